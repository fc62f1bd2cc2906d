-- compare: exact
-- Flink sees that a column of VALUES has no repeats, and drops the GROUP BY.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (k STRING, s INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT k, SUM(n) FROM (VALUES ('a', 1), ('bb', 1)) AS v (k, n) GROUP BY k;
