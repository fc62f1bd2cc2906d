-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '2';

CREATE TEMPORARY VIEW orders_rows_with_kinds AS
SELECT
  CAST(kind AS STRING) AS kind,
  CAST(id AS INT) AS id,
  CAST(item AS STRING) AS item
FROM (VALUES
  ('+I', 1, 'tea'),
  ('-U', 1, 'tea'),
  ('+U', 1, 'cake')
) AS orders_rows (kind, id, item);

CREATE TEMPORARY VIEW orders AS
SELECT id, item
FROM FROM_CHANGELOG(
  input => TABLE orders_rows_with_kinds,
  op => DESCRIPTOR(kind),
  op_mapping => MAP['+I', 'INSERT', '-U', 'UPDATE_BEFORE', '+U', 'UPDATE_AFTER', '-D', 'DELETE']
);

CREATE TEMPORARY VIEW menu AS
SELECT
  CAST(item AS STRING) AS item,
  CAST(price AS INT) AS price
FROM (VALUES
  ('tea', 3),
  ('cake', 5)
) AS menu_rows (item, price);

-- This stands in for the upsert-kafka connector.
CREATE TEMPORARY TABLE priced (
  id INT,
  price INT,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print'
);

INSERT INTO priced
SELECT o.id, m.price FROM orders o
JOIN menu m ON o.item = m.item
ON CONFLICT DO DEDUPLICATE;
