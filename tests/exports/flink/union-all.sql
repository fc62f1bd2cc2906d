-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '2';

CREATE TEMPORARY VIEW shop AS
SELECT
  CAST(item AS STRING) AS item,
  CAST(sold AS INT) AS sold
FROM (VALUES
  ('tea', 2),
  ('cake', 1),
  ('tea', 1)
) AS shop_rows (item, sold);

CREATE TEMPORARY VIEW web AS
SELECT
  CAST(item AS STRING) AS item,
  CAST(sold AS INT) AS sold
FROM (VALUES
  ('tea', 2),
  ('jam', 4)
) AS web_rows (item, sold);

CREATE TEMPORARY TABLE result_rows (
  item STRING,
  sold INT
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT item, SUM(sold) AS sold FROM (
  SELECT item, sold FROM shop
  UNION ALL
  SELECT item, sold FROM web
) GROUP BY item;
