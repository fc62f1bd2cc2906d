-- compare: exact
-- Flink does not see that a function that is NULL cannot be above 2, and keeps the aggregate.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (x DECIMAL(10, 1)) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT x FROM (SELECT x FROM (SELECT DISTINCT ROUND(price, 1) AS x FROM orders) WHERE x > 2) WHERE x IS NULL;
