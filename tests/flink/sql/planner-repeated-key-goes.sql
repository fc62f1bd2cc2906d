-- compare: final
-- With nothing computed, a key's two equal columns become one.
SET 'parallelism.default' = '4';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (a INT, b INT, n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT a, b, COUNT(city) FROM (SELECT city, amount AS a, amount AS b, status FROM orders) GROUP BY a, b;
