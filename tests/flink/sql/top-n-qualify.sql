-- compare: exact
-- QUALIFY can use a name from the SELECT list.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (o INT, r BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT order_id, ROW_NUMBER() OVER (ORDER BY price DESC) AS rn FROM orders QUALIFY rn <= 2;
