-- compare: final
SET 'parallelism.default' = '1';
CREATE TABLE l (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-left.csv', 'format' = 'csv');
CREATE TABLE r (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-right.csv', 'format' = 'csv');
CREATE TABLE sink (a STRING) WITH ('connector' = 'print');
INSERT INTO sink
SELECT a FROM (SELECT * FROM l EXCEPT ALL SELECT * FROM r) WHERE b < 4;
