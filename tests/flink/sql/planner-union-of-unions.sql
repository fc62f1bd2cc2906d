-- compare: final
-- One DISTINCT serves a chain of UNIONs.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE people (id INT, city STRING, score INT)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE moves (person STRING, city STRING, ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/moves.csv', 'format' = 'csv');
CREATE TABLE result_rows (c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city FROM orders UNION SELECT city FROM people UNION SELECT city FROM moves;
