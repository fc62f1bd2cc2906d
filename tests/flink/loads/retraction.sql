SET 'parallelism.default' = '8';
CREATE TABLE visits (seller STRING, visitor BIGINT, amount INT, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/visits.csv', 'format' = 'csv');
CREATE TABLE result_rows (s STRING, n BIGINT) WITH ('connector' = 'blackhole');
INSERT INTO result_rows
SELECT seller, COUNT(*) FROM (SELECT visitor, LAST_VALUE(seller) AS seller FROM visits GROUP BY visitor) GROUP BY seller;
