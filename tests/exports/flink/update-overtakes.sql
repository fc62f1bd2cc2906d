-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '1';

CREATE TEMPORARY VIEW edits AS
SELECT
  CAST(id AS INT) AS id,
  CAST(val AS STRING) AS val
FROM (VALUES
  (1, 'a'),
  (1, 'b')
) AS edits_rows (id, val);

CREATE TEMPORARY TABLE latest (
  id INT,
  val STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print',
  'sink.parallelism' = '3'
);

SET 'table.exec.sink.keyed-shuffle' = 'NONE';
INSERT INTO latest
SELECT id, LAST_VALUE(val)
FROM edits GROUP BY id;
