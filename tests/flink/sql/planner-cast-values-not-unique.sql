-- compare: final
-- One cast makes VALUES a union, whose columns are not known to be unique.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (k INT, n DOUBLE) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT a, MAX(b) FROM (VALUES (1, CAST(4 AS INT)), (2, 5)) AS t (a, b) GROUP BY a;
