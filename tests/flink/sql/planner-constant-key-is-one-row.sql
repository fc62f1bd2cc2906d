-- compare: exact
-- Grouping by a constant gives one row, so DISTINCT over it goes.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (s STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT DISTINCT UPPER(s) FROM (SELECT 'all' AS tag, LAST_VALUE(status) AS s FROM orders GROUP BY 'all');
