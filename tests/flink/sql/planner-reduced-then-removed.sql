-- compare: exact
-- Once AVG of the key is the key, only MAX is left, and that needs no GROUP BY on a unique key.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (u BIGINT, m INT, a BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT user_id, MAX(s), AVG(user_id) FROM (SELECT user_id, SUM(amount) AS s FROM orders GROUP BY user_id) GROUP BY user_id;
