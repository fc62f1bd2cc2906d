-- compare: refused primary key
SET 'parallelism.default' = '2';
CREATE TABLE moves (person_id STRING, city_id STRING, event_time TIMESTAMP(3))
WITH ('connector' = 'filesystem', 'path' = 'data/moves.csv', 'format' = 'csv');
CREATE TABLE result_rows (person STRING, city STRING)
WITH ('connector' = 'print', 'sink.parallelism' = '2');
INSERT INTO result_rows
SELECT person_id, LAST_VALUE(city_id) FROM moves GROUP BY person_id;
