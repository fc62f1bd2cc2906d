-- compare: exact
-- The bound may stand on either side.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, t BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, total FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) rn FROM (SELECT city, SUM(amount) total FROM orders WHERE 0 < amount GROUP BY city)) WHERE rn <= 2;
