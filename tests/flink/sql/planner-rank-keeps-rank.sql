-- compare: exact
-- A Top-N carries the rank of the one before it, as that is a key of its input.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, a INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, amount FROM (SELECT city, amount, ROW_NUMBER() OVER (ORDER BY amount DESC) AS r2 FROM (
  SELECT city, amount FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY city ORDER BY price DESC) AS r1 FROM orders) WHERE r1 <= 2))
WHERE r2 <= 3;
