-- compare: exact
SET 'state.backend.type' = 'rocksdb';
SET 'parallelism.default' = '1';
CREATE TABLE orders (order_id INT, user_id BIGINT, city STRING, amount INT, price DECIMAL(10, 2), status STRING,
  pt AS PROCTIME())
WITH ('connector' = 'filesystem', 'path' = 'data/orders.csv', 'format' = 'csv', 'csv.null-literal' = '');
CREATE TABLE result_rows (city STRING, status STRING) WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT city, status
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY city ORDER BY pt DESC) AS rn FROM orders)
WHERE rn = 1;
