-- compare: exact
-- Literals of mixed types are still one table, whose unique column makes the GROUP BY needless.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (k INT, n DOUBLE) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT a, MAX(b) FROM (VALUES (1, 4.5), (2, 5)) AS t (a, b) GROUP BY a;
