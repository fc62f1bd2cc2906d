-- compare: exact
-- The same holds when the condition fixes one of a key's two columns.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k STRING, s STRING, x BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, status, MAX(n) FROM (SELECT city, status, COUNT(*) AS n FROM orders GROUP BY city, status) WHERE city = 'Beijing' GROUP BY city, status;
