-- compare: refused upsert key
-- A query that cannot have rows is planned as VALUES, which has no key.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (city STRING, n BIGINT, PRIMARY KEY (city) NOT ENFORCED) WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT city, COUNT(*) FROM orders GROUP BY city HAVING COUNT(*) IS NULL;
