-- compare: exact
-- A key that was a literal all along is not unique, though a condition leaves only one row.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k INT, x BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT k, MAX(n) FROM (SELECT 1 AS k, COUNT(*) AS n FROM orders WHERE city = 'Beijing' GROUP BY city) GROUP BY k;
