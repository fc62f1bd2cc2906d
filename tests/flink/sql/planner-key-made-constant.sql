-- compare: refused upsert key
-- WHERE id = 3 turns the column into a constant, which is no key.
SET 'parallelism.default' = '1';
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (id INT, city STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT id, city FROM people WHERE id = 3;
