-- compare: exact
-- Three calls become a sum and a count. The count changes the row where SUM alone would not.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k INT, a INT, b INT, s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT order_id, MIN(order_id), MAX(order_id), SUM(amount * 0) FROM orders GROUP BY order_id;
