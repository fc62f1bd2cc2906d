-- compare: per-subtask
-- Constants leave PARTITION BY and ORDER BY, which leaves one descending column.
SET 'parallelism.default' = '3';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, p DECIMAL(10, 2)) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, price FROM (
  SELECT *, ROW_NUMBER() OVER (PARTITION BY amount, city ORDER BY amount, price DESC) AS rn FROM orders WHERE amount IS NULL)
WHERE rn = 1;
