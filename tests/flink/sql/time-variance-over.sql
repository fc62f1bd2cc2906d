-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (k STRING, a INT, b DOUBLE, c FLOAT, e DECIMAL(38, 6)) WITH ('connector' = 'print');
INSERT INTO sink
SELECT k, VAR_POP(i) OVER w, STDDEV(d) OVER w, STDDEV_POP(f) OVER w, VAR_SAMP(n) OVER w
FROM m WINDOW w AS (PARTITION BY k ORDER BY ts ROWS BETWEEN 2 PRECEDING AND CURRENT ROW);
