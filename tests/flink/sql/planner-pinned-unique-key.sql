-- compare: exact
-- A unique key that a condition leaves one value is still unique, so the second GROUP BY goes.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k STRING, x BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, MAX(n) AS x FROM (SELECT city, COUNT(*) AS n FROM orders GROUP BY city) WHERE city = 'Beijing' GROUP BY city;
