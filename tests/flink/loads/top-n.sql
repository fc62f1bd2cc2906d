SET 'parallelism.default' = '8';
CREATE TABLE visits (seller STRING, visitor BIGINT, amount INT, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/visits.csv', 'format' = 'csv');
CREATE TABLE result_rows (s STRING, a INT) WITH ('connector' = 'blackhole');
INSERT INTO result_rows
SELECT seller, amount FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY seller ORDER BY amount DESC) AS rn FROM visits) WHERE rn <= 3;
