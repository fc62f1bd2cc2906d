-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (o INT, n BIGINT, m INT)
WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT order_id, n, m FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY m DESC) AS rn FROM (SELECT order_id, COUNT(*) AS n, MAX(amount) AS m FROM orders GROUP BY order_id)) WHERE rn <= 1;
