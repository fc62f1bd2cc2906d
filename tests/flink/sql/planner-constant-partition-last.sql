-- compare: per-subtask
-- A column that WHERE fixes moves to the end of the partition key.
SET 'parallelism.default' = '4';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, s STRING, p DECIMAL(10,2)) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, status, price FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY city, status ORDER BY price DESC) rn FROM orders WHERE city = 'Beijing') WHERE rn = 1;
