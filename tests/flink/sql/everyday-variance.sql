-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (k STRING, a INT, b DOUBLE, c FLOAT, e DECIMAL(38, 6), g INT, h DOUBLE, j INT) WITH ('connector' = 'print');
INSERT INTO sink
SELECT k, STDDEV(i), STDDEV_POP(d), VAR_POP(f), VARIANCE(n), VAR_POP(DISTINCT i), VAR_SAMP(d) FILTER (WHERE i > 0), AVG(i)
FROM m GROUP BY k;
