-- compare: final
-- UNION is UNION ALL with DISTINCT on top.
SET 'parallelism.default' = '3';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city FROM orders UNION SELECT city FROM people;
