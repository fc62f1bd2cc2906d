-- compare: refused ON CONFLICT says to fail
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (person STRING, city STRING, PRIMARY KEY (city) NOT ENFORCED)
WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
VALUES ('a', 'x'), ('b', 'x')
ON CONFLICT DO ERROR;
