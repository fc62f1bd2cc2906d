-- compare: exact
-- With a WHERE of its own, a Top-N does not see the rank of the one before it.
SET 'parallelism.default' = '1';
CREATE TABLE people (id INT, city STRING, score INT, PRIMARY KEY (id) NOT ENFORCED)
WITH ('connector' = 'filesystem', 'path' = 'data/people.jsonl', 'format' = 'debezium-json');
CREATE TABLE result_rows (i INT, r BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT id, r2 FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY id) AS r2 FROM (
  SELECT id FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY score DESC) AS r1 FROM people) WHERE r1 <= 3) WHERE id > 0)
WHERE r2 <= 2;
