-- compare: final
-- A key that is one constant on both sides is no key, so one subtask joins.
SET 'parallelism.default' = '4';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (a INT, s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT o.amount, p.score FROM orders AS o LEFT JOIN people AS p ON o.order_id = p.id WHERE o.order_id = 3;
