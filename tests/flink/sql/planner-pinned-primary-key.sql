-- compare: exact
-- A primary key that a condition leaves one value no longer makes a GROUP BY needless.
SET 'parallelism.default' = '1';
CREATE TABLE p (id INT, u BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (k INT, x INT) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT id, SUM(amount) FROM p WHERE id = 7 GROUP BY id;
