-- compare: exact
-- interleave: orders people
SET 'state.backend.type' = 'rocksdb';
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (o INT, a INT, p DECIMAL(10, 2), c STRING, n INT)
WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT o.order_id, o.amount, o.price, p.city, p.score FROM orders AS o LEFT JOIN people AS p ON MOD(o.order_id, 1) = MOD(p.id, 2);
