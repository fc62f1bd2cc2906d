-- compare: final
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), p AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (k STRING, n BIGINT) WITH ('connector' = 'print');
INSERT INTO sink
SELECT b.k, COUNT(*) FROM m a JOIN m b ON a.k = b.k GROUP BY b.k, SESSION(b.ts, INTERVAL '3' SECOND);
