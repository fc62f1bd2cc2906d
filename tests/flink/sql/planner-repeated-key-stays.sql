-- compare: final
-- A computed argument keeps a key's two equal columns apart, and both are hashed.
SET 'parallelism.default' = '4';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (a INT, b INT, n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT a, b, COUNT(UPPER(city)) + 0 * MAX(CHAR_LENGTH(city)) FROM (SELECT city, MAX(amount) AS a, MAX(amount) AS b, COUNT(*) AS status FROM orders GROUP BY city) GROUP BY a, b;
