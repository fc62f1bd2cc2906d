-- compare: per-subtask
SET 'parallelism.default' = '1';
CREATE TABLE moves (person_id STRING, city_id STRING, event_time TIMESTAMP(3),
  WATERMARK FOR event_time AS event_time - INTERVAL '1' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/moves.csv', 'format' = 'csv');
CREATE TABLE result_rows (person STRING, city STRING, PRIMARY KEY (city) NOT ENFORCED)
WITH ('connector' = 'upsert-print', 'sink.parallelism' = '3');
INSERT INTO result_rows
SELECT person_id, LAST_VALUE(city_id) FROM moves GROUP BY person_id on conflict do nothing;
