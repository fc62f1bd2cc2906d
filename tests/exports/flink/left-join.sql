-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '1';

CREATE TEMPORARY VIEW page_views AS
SELECT
  CAST(user_id AS INT) AS user_id
FROM (VALUES
  (1),
  (2)
) AS page_views_rows (user_id);

CREATE TEMPORARY VIEW regions AS
SELECT
  CAST(user_id AS INT) AS user_id,
  CAST(region AS STRING) AS region
FROM (VALUES
  (1, 'A'),
  (2, 'B'),
  (1, 'B')
) AS regions_rows (user_id, region);

CREATE TEMPORARY TABLE result_rows (
  user_id INT,
  region STRING
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT v.user_id, r.region
FROM page_views v
LEFT JOIN (
  SELECT user_id,
    LAST_VALUE(region) AS region
  FROM regions GROUP BY user_id
) r ON v.user_id = r.user_id;
