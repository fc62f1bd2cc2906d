-- compare: exact
-- One branch contradicts itself, and the other contradicts the second condition.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*) FROM orders WHERE CASE WHEN amount > 20 THEN amount ELSE order_id END < 20 AND order_id > 30;
