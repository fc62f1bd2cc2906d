-- compare: exact
SET 'parallelism.default' = '1';
CREATE TABLE result_rows (person STRING, city STRING, PRIMARY KEY (city) NOT ENFORCED)
WITH ('connector' = 'upsert-print');
INSERT INTO result_rows
VALUES ('a', 'x'), ('b', 'y'), ('c', 'x'), ('d', 'z'), ('e', 'w')
ON CONFLICT DO NOTHING;
