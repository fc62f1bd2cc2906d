-- compare: exact
-- Nothing reads an aggregate without a key, so it keeps its first call, and that still sends updates.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (a INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT z FROM (SELECT c, 1 AS z FROM (SELECT MAX(amount) AS a, COUNT(*) AS b, MIN(order_id) AS c FROM orders));
