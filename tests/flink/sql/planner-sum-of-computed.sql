-- compare: exact
-- A filter on a computed value does not tell Flink that its sum only rises.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT MAX(s) FROM (SELECT city, SUM(a) AS s FROM (SELECT city, amount + 1 AS a FROM orders) WHERE a > 0 GROUP BY city);
