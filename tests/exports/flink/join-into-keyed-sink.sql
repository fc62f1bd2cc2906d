-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '2';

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

-- These rows stand in for the upsert-kafka connector.
CREATE TEMPORARY VIEW users_rows_with_kinds AS
SELECT
  CAST(kind AS STRING) AS kind,
  CAST(id AS INT) AS id,
  CAST(name AS STRING) AS name
FROM (VALUES
  ('+I', 1, 'ann'),
  ('+I', 2, 'bo'),
  ('+U', 2, 'cy')
) AS users_rows (kind, id, name);

CREATE TEMPORARY VIEW users AS
SELECT id, name
FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY PROCTIME() DESC) AS rn
  FROM users_rows_with_kinds
)
WHERE rn = 1 AND kind IN ('+I', '+U');

-- This stands in for the jdbc connector.
CREATE TEMPORARY TABLE db (
  id INT,
  name STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print'
);

INSERT INTO db SELECT o.id, name FROM orders o LEFT OUTER JOIN users ON o.`user` = users.id
ON CONFLICT DO DEDUPLICATE;
