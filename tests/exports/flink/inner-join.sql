-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '2';

CREATE TEMPORARY VIEW orders AS
SELECT
  CAST(id AS INT) AS id,
  CAST(customer AS STRING) AS customer
FROM (VALUES
  (1, 'ann'),
  (2, 'bo'),
  (3, 'ann'),
  (4, 'cy')
) AS orders_rows (id, customer);

CREATE TEMPORARY VIEW customers_rows_with_kinds AS
SELECT
  CAST(kind AS STRING) AS kind,
  CAST(name AS STRING) AS name,
  CAST(city AS STRING) AS city
FROM (VALUES
  ('+I', 'bo', 'Köln'),
  ('+I', 'ann', 'Beijing'),
  ('-U', 'ann', 'Beijing'),
  ('+U', 'ann', '上海')
) AS customers_rows (kind, name, city);

CREATE TEMPORARY VIEW customers AS
SELECT name, city
FROM FROM_CHANGELOG(
  input => TABLE customers_rows_with_kinds,
  op => DESCRIPTOR(kind),
  op_mapping => MAP['+I', 'INSERT', '-U', 'UPDATE_BEFORE', '+U', 'UPDATE_AFTER', '-D', 'DELETE']
);

CREATE TEMPORARY TABLE result_rows (
  id INT,
  name STRING,
  city STRING
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT o.id, c.name, c.city
FROM orders o
JOIN customers c ON o.customer = c.name;
