-- compare: exact
-- A left join with nothing on its right only pads, and so only inserts.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (o INT, c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT o.order_id, p.city FROM orders AS o LEFT JOIN (SELECT * FROM people WHERE 1 = 0) AS p ON o.order_id = p.id;
