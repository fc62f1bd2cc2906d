-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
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

-- This stands in for the jdbc connector.
-- An upsert sink would not be sent the -U rows that the print connector shows.
CREATE TEMPORARY TABLE db (
  id INT,
  name STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print',
  'sink.parallelism' = '3'
);

-- The original tables need no materializer, so their stand-ins get none.
SET 'table.exec.sink.upsert-materialize' = 'NONE';
SET 'table.exec.sink.keyed-shuffle' = 'FORCE';
INSERT INTO db SELECT id, CAST(`user` AS STRING) FROM orders;
