-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '1';

CREATE TEMPORARY VIEW t AS
SELECT
  CAST(id AS INT) AS id,
  CAST(name AS STRING) AS name
FROM (VALUES
  (1, 'ann'),
  (1, 'bo')
) AS t_rows (id, name);

-- This stands in for the jdbc connector.
-- An upsert sink would not be sent the -U rows that the print connector shows.
CREATE TEMPORARY TABLE db (
  id INT,
  name STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print'
);

-- For inserts alone, print does not take ON CONFLICT DO DEDUPLICATE. It shows every row.
INSERT INTO db SELECT * FROM t -- newest wins
;
