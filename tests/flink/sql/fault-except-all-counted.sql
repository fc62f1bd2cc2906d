-- compare: final
SET 'parallelism.default' = '1';
CREATE TABLE l (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-left.csv', 'format' = 'csv');
CREATE TABLE r (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-right.csv', 'format' = 'csv');
CREATE TABLE sink (n BIGINT) WITH ('connector' = 'print');
INSERT INTO sink
SELECT COUNT(*) FROM (SELECT * FROM l EXCEPT ALL SELECT * FROM r);
