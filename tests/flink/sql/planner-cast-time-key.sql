-- compare: refused upsert key
-- No cast of a timestamp keeps a key.
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (t TIMESTAMP(6), n BIGINT, PRIMARY KEY (t) NOT ENFORCED) WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
SELECT t, COUNT(*) FROM (VALUES (TIMESTAMP '2024-03-01 09:00:01'), (TIMESTAMP '2024-03-01 09:00:01')) AS v (t) GROUP BY t;
