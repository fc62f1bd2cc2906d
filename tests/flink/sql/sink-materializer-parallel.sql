-- compare: per-subtask
SET 'parallelism.default' = '3';
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (id INT, city STRING, score INT, PRIMARY KEY (city) NOT ENFORCED)
WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT * FROM people
ON CONFLICT DO DEDUPLICATE;
