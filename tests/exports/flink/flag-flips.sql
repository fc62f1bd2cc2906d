-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '1';

CREATE TEMPORARY VIEW members AS
SELECT
  CAST(name AS STRING) AS name,
  CAST(tier AS STRING) AS tier,
  CAST(active AS BOOLEAN) AS active
FROM (VALUES
  ('ann', 'gold', 'true'),
  ('bo', 'basic', 'true'),
  ('bo', 'gold', 'true'),
  ('ann', 'gold', 'false')
) AS members_rows (name, tier, active);

-- An upsert sink would not be sent the -U rows that the print connector shows.
-- The table behind the sink ignored each -U. The print connector shows them.
CREATE TEMPORARY TABLE result_rows (
  name STRING,
  tier STRING
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT name, tier FROM (
  SELECT name, LAST_VALUE(tier) AS tier,
    LAST_VALUE(active) AS active
  FROM members GROUP BY name
) WHERE active;
