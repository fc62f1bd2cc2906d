-- compare: exact
-- VALUES that are not all literals are a union of constant rows, and the condition is worked out on each.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*) FROM (VALUES (1, 2 + 2), (2, 5)) AS t (a, b) WHERE a > 7;
