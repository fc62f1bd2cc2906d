-- compare: exact
-- A CASE that is decided by a NOT NULL type no longer reads its aggregate.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (city STRING, s STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, CASE WHEN n IS NOT NULL THEN 'some' END FROM (SELECT city, COUNT(*) AS n FROM orders GROUP BY city);
