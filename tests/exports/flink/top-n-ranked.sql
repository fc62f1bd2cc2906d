-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '2';

CREATE TEMPORARY VIEW scores AS
SELECT
  CAST(game AS STRING) AS game,
  CAST(player AS STRING) AS player,
  CAST(points AS INT) AS points
FROM (VALUES
  ('chess', 'ann', 50),
  ('go', 'di', 40),
  ('chess', 'bo', 70),
  ('chess', 'cy', 30),
  ('go', 'ed', 20),
  ('chess', 'fay', 90)
) AS scores_rows (game, player, points);

CREATE TEMPORARY TABLE result_rows (
  game STRING,
  player STRING,
  points INT,
  place BIGINT
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT game, player, points, place
FROM (
  SELECT *, ROW_NUMBER() OVER (
    PARTITION BY game
    ORDER BY points DESC) AS place
  FROM scores
) WHERE place <= 2;
