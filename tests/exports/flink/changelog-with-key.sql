-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
SET 'parallelism.default' = '2';

-- These rows stand in for the kafka connector.
-- A view cannot declare PRIMARY KEY (id). As long as the rows keep to
-- that key, this can change the plan and the changelog, but not the final table.
CREATE TEMPORARY VIEW t_rows_with_kinds AS
SELECT
  CAST(kind AS STRING) AS kind,
  CAST(id AS INT) AS id,
  CAST(NULLIF(city, 'NULL') AS STRING) AS city
FROM (VALUES
  ('+I', 1, 'a'),
  ('+I', 2, 'NULL'),
  ('-U', 1, 'a'),
  ('+U', 1, 'b'),
  ('+I', 3, 'c'),
  ('-D', 3, 'c')
) AS t_rows (kind, id, city);

CREATE TEMPORARY VIEW t AS
SELECT id, city
FROM FROM_CHANGELOG(
  input => TABLE t_rows_with_kinds,
  op => DESCRIPTOR(kind),
  op_mapping => MAP['+I', 'INSERT', '-U', 'UPDATE_BEFORE', '+U', 'UPDATE_AFTER', '-D', 'DELETE']
);

-- This stands in for the upsert-kafka connector.
-- An upsert sink would not be sent the -U rows that the print connector shows.
CREATE TEMPORARY TABLE s (
  id INT,
  city STRING,
  PRIMARY KEY (id) NOT ENFORCED
) WITH (
  'connector' = 'print'
);

-- The original tables need no materializer, so their stand-ins get none.
SET 'table.exec.sink.upsert-materialize' = 'NONE';
INSERT INTO s SELECT id, city FROM t;
