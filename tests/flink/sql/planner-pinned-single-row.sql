-- compare: exact
-- A condition that fixes the key does not hide that there is only one row.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k BIGINT, x BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT n, MAX(m) FROM (SELECT COUNT(*) AS n, SUM(user_id) AS m FROM orders) WHERE n = 3 GROUP BY n;
