-- compare: exact
-- An aggregate without GROUP BY, over rows that cannot exist, has its one row at once.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (n BIGINT, s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*), SUM(amount) FROM orders WHERE amount > 50 AND amount < 10;
