-- compare: exact
-- A CASE that is the condition itself is looked into too.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*) FROM orders WHERE CASE WHEN amount > 20 THEN amount < 5 ELSE FALSE END;
