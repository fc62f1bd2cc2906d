-- compare: exact
-- Behind a watermark, a GROUP BY on the primary key stays.
SET 'parallelism.default' = '1';
CREATE TABLE moves (person_id STRING, city_id STRING, event_time TIMESTAMP(3), WATERMARK FOR event_time AS event_time,
  PRIMARY KEY (person_id, event_time) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/moves.csv', 'format' = 'csv');
CREATE TABLE result_rows (p STRING, c STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT person_id, MAX(city_id) FROM moves GROUP BY person_id, event_time;
