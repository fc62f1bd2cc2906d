-- compare: exact
-- interleave: people moves
SET 'parallelism.default' = '1';
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE moves (person_id STRING, city_id STRING, event_time TIMESTAMP(3))
WITH ('connector' = 'filesystem', 'path' = 'data/moves.csv', 'format' = 'csv');
CREATE TABLE result_rows (id INT, person STRING, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT p.id, m.person_id FROM people AS p LEFT JOIN moves AS m ON p.city = m.city_id
ON CONFLICT DO DEDUPLICATE;
