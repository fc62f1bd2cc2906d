-- compare: exact
-- No branch of the CASE can pass the test, so there are no rows, and COUNT says so at once.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*) FROM orders WHERE CASE WHEN amount IN (30, 20) THEN amount END < 20;
