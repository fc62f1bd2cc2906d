-- compare: exact
-- FILTER tells Flink that the sum only rises, so the Top-N needs no -U.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, t INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, total FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) rn FROM (SELECT city, SUM(amount) FILTER (WHERE amount >= 0) total FROM orders GROUP BY city)) WHERE rn <= 2;
