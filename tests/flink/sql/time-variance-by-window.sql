-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (k STRING, a DOUBLE, b DOUBLE) WITH ('connector' = 'print');
INSERT INTO sink
SELECT k, STDDEV_SAMP(d), AVG(d)
FROM HOP(TABLE m, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND) GROUP BY window_start, window_end, k;
