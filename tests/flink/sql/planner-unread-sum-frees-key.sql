-- compare: exact
-- A SUM that nobody reads still turns the MAX of the key into the key, so the DISTINCT goes.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (a INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT DISTINCT x FROM (SELECT amount, SUM(order_id) AS y, MAX(amount) AS x FROM orders GROUP BY amount);
