-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE people (id INT, city STRING, score INT)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (id INT, city STRING, score INT)
WITH ('connector' = 'print', 'sink.parallelism' = '1');
INSERT INTO result_rows
SELECT * FROM people;
