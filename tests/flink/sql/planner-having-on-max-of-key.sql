-- compare: exact
-- A HAVING on the MAX of the key runs before the aggregate, so the upsert sink needs no -U.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (o INT, s INT, PRIMARY KEY (o) NOT ENFORCED) WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT order_id, SUM(amount) FROM orders GROUP BY order_id HAVING MAX(order_id) > 7;
