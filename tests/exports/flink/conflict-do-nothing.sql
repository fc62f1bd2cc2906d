-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '1';

-- Only a table can have a watermark, so a counter picks each row out of these arrays.
CREATE TEMPORARY TABLE t_rows (
  n INT,
  id AS CAST(ARRAY[1, 1, 2][n + 1] AS INT),
  name AS CAST(ARRAY['ann', 'bo', 'cy'][n + 1] AS STRING),
  ts AS CAST(ARRAY['2024-03-01 09:00:01', '2024-03-01 09:00:02', '2024-03-01 09:00:03'][n + 1] AS TIMESTAMP(3)),
  WATERMARK FOR ts AS ts
) WITH (
  'connector' = 'datagen',
  'fields.n.kind' = 'sequence',
  'fields.n.start' = '0',
  'fields.n.end' = '2'
);

CREATE TEMPORARY VIEW t AS
SELECT
  id,
  name,
  ts
FROM t_rows;

-- This stands in for the jdbc connector.
CREATE TEMPORARY TABLE db (
  id INT,
  name STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print',
  'sink.parallelism' = '2'
);

INSERT INTO db SELECT MAX(id), name FROM t GROUP BY name ON CONFLICT DO NOTHING;
