-- compare: exact
-- A constant that fails ON leaves the join nothing to match.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (o INT, c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT o.order_id, p.city FROM (SELECT order_id, 'b' AS tag FROM orders) AS o LEFT JOIN people AS p
ON o.order_id = p.id AND o.tag < 'a';
