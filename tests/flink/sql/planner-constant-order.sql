-- compare: refused same value
-- After the filter, the column to order by is a constant.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (o INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT order_id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY city ORDER BY amount) AS rn FROM orders WHERE amount IS NULL)
WHERE rn = 1;
