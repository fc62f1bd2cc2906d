-- Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE
-- The print connector writes to the task manager's standard output, in log/*.out.
-- On Flink, timing decides which input or channel is read next, so the changelog can vary.
SET 'parallelism.default' = '2';

CREATE TEMPORARY VIEW transfers AS
SELECT
  CAST(payer AS INT) AS payer,
  CAST(payee AS INT) AS payee,
  CAST(amount AS INT) AS amount
FROM (VALUES
  (0, 1, 50),
  (2, 3, 20),
  (1, 4, 30),
  (5, 6, 40),
  (4, 0, 10),
  (7, 8, 60),
  (3, 9, 15),
  (6, 2, 25),
  (8, 5, 35),
  (9, 7, 5)
) AS transfers_rows (payer, payee, amount);

CREATE TEMPORARY TABLE result_rows (
  total INT
) WITH (
  'connector' = 'print'
);

INSERT INTO result_rows
SELECT SUM(balance) AS total FROM (
  SELECT account, SUM(delta) AS balance
  FROM (
    SELECT payer AS account,
      -amount AS delta FROM transfers
    UNION ALL
    SELECT payee, amount FROM transfers
  ) GROUP BY account
);
