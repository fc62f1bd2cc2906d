-- compare: exact
-- An unused aggregate beneath a row number is still computed.
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (c STRING, s STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, status FROM (SELECT city, status, ROW_NUMBER() OVER (ORDER BY city DESC, status) AS rn
  FROM (SELECT city, status, COUNT(*) AS n FROM orders GROUP BY city, status))
WHERE rn <= 3;
