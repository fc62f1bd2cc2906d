-- compare: final
-- An INT key is hashed as the BIGINT that it is compared with.
SET 'parallelism.default' = '4';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (u BIGINT, c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT o.user_id, p.city FROM orders AS o JOIN people AS p ON p.id = o.user_id;
