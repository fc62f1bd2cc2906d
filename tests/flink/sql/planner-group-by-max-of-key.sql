-- compare: exact
-- The MIN of a key is as unique as the key, so the GROUP BY on it goes.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT c, SUM(s) FROM (SELECT city, MIN(city) AS c, SUM(amount) AS s FROM orders GROUP BY city) GROUP BY c;
