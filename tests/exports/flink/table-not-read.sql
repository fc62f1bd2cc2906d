-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '1';

-- No row of orders can change the result, so it is left empty.
CREATE TEMPORARY VIEW orders AS
SELECT
  CAST(NULLIF(id, 'NULL') AS INT) AS id,
  CAST(NULLIF(`user`, 'NULL') AS INT) AS `user`
FROM (VALUES
  ('NULL', 'NULL')
) AS orders_rows (id, `user`)
WHERE FALSE;

CREATE TEMPORARY TABLE result_rows (
  id INT
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT id FROM orders WHERE 1 = 0 UNION ALL SELECT 7;
