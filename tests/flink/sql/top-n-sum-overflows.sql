-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE scores (player STRING, points INT)
WITH ('connector' = 'filesystem', 'path' = 'data/points.csv', 'format' = 'csv');
CREATE TABLE result_rows (player STRING, total INT, r BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT * FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY total DESC) AS rn
  FROM (SELECT player, SUM(points) AS total FROM scores WHERE points > 0 GROUP BY player))
WHERE rn <= 3;
