-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (r BIGINT, o INT, n BIGINT, PRIMARY KEY (r) NOT ENFORCED)
WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT rn, order_id, n FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY n DESC) AS rn FROM (SELECT order_id, COUNT(*) AS n, MAX(amount) AS m FROM orders GROUP BY order_id)) WHERE rn BETWEEN 3 AND 6;
