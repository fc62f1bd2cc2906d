-- compare: final
SET 'parallelism.default' = '1';
CREATE TABLE m (k STRING, i INT, d DOUBLE, f FLOAT, n DECIMAL(6, 2), ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'filesystem', 'path' = 'data/measures.csv', 'format' = 'csv', 'csv.null-literal' = 'N');
CREATE TABLE sink (k STRING, n INT) WITH ('connector' = 'print');
INSERT INTO sink
SELECT r['k'], r[2] FROM (SELECT CAST(ROW(k, i) AS ROW<k STRING, i INT>) AS r FROM m);
