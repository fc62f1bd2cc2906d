-- compare: exact
-- Two conditions leave one rank.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (o INT, r BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT order_id, rn FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY price DESC) rn FROM orders) WHERE rn <= 3 AND rn IN (3, 4);
