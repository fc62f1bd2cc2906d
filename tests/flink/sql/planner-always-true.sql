-- compare: exact
-- A condition that always holds goes, and the count that it read with it.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (city STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city FROM orders GROUP BY city HAVING COUNT(*) > 1 OR COUNT(*) <= 1;
