-- compare: exact
-- A CASE that is true for one amount only does not make that a constant, so it is still the upsert key.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k INT, n BIGINT, PRIMARY KEY (k) NOT ENFORCED) WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT amount, COUNT(*) FROM orders WHERE CASE WHEN amount = 30 THEN order_id END > 0 GROUP BY amount;
