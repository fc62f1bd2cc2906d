-- compare: exact
SET 'state.backend.type' = 'rocksdb';
SET 'parallelism.default' = '1';
CREATE TABLE people (id INT, city STRING, score INT)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (id INT, city STRING, score INT)
WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT id, city, score FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY score DESC) AS rn FROM people) WHERE rn BETWEEN 2 AND 3;
