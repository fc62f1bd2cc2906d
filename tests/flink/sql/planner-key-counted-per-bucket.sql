-- compare: exact
-- Flink counts the one distinct city once in each bucket of user_id, and so gives 2.
SET 'parallelism.default' = '1';
SET 'table.optimizer.distinct-agg.split.enabled' = 'true';
SET 'table.optimizer.distinct-agg.split.bucket-num' = '2';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, n BIGINT, d BIGINT, u BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, COUNT(*), COUNT(DISTINCT city), COUNT(DISTINCT user_id) FROM orders GROUP BY city;
