SET 'parallelism.default' = '8';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';
SET 'table.optimizer.distinct-agg.split.bucket-num' = '16';
CREATE TABLE visits (seller STRING, visitor BIGINT, amount INT, ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/visits.csv', 'format' = 'csv');
CREATE TABLE result_rows (s STRING, n BIGINT) WITH ('connector' = 'blackhole');
INSERT INTO result_rows
SELECT seller, COUNT(DISTINCT visitor) FROM visits GROUP BY seller;
