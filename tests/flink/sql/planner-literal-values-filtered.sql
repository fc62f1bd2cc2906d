-- compare: exact
-- A condition is not worked out on VALUES that are all literals, even of mixed types.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (n BIGINT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT COUNT(*) FROM (VALUES (1, 4), (2, 5000000000)) AS t (a, b) WHERE a > 7;
