-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '1';

-- These rows stand in for the mysql-cdc connector.
-- A view cannot declare PRIMARY KEY (id). As long as the rows keep to
-- that key, this can change the plan and the changelog, but not the final table.
CREATE TEMPORARY VIEW orders_rows_with_kinds AS
SELECT
  CAST(kind AS STRING) AS kind,
  CAST(id AS INT) AS id,
  CAST(`user` AS INT) AS `user`
FROM (VALUES
  ('+I', 1, 1),
  ('+I', 2, 2),
  ('-U', 1, 1),
  ('+U', 1, 2),
  ('+I', 3, 9),
  ('-D', 2, 2)
) AS orders_rows (kind, id, `user`);

CREATE TEMPORARY VIEW orders AS
SELECT id, `user`
FROM FROM_CHANGELOG(
  input => TABLE orders_rows_with_kinds,
  op => DESCRIPTOR(kind),
  op_mapping => MAP['+I', 'INSERT', '-U', 'UPDATE_BEFORE', '+U', 'UPDATE_AFTER', '-D', 'DELETE']
);

-- These rows stand in for the kafka connector.
CREATE TEMPORARY VIEW extra AS
SELECT
  CAST(`left` AS INT) AS `left`
FROM (VALUES
  (4),
  (1)
) AS extra_rows (`left`);

CREATE TEMPORARY TABLE result_rows (
  id INT,
  `rank` BIGINT
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT * FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY id DESC) AS `rank` FROM (
  SELECT a.id + b.id AS id FROM orders a INNER JOIN orders b USING (`user`) UNION ALL SELECT `left` FROM extra)) WHERE `rank` <= 3;
