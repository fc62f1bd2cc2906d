-- compare: exact
-- Counts only rise, so the ranking takes its updates without -U.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, n BIGINT, r BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT * FROM (SELECT city, COUNT(*) AS n, ROW_NUMBER() OVER (ORDER BY COUNT(*) DESC) AS rn FROM orders GROUP BY city)
WHERE rn <= 2;
