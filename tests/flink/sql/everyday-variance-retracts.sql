-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (a DOUBLE, b DOUBLE) WITH ('connector' = 'print');
INSERT INTO sink
SELECT VAR_POP(s), STDDEV_SAMP(s) FROM (SELECT k, SUM(d) AS s FROM m GROUP BY k);
