-- compare: final
SET 'parallelism.default' = '1';
CREATE TABLE l (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-left.csv', 'format' = 'csv');
CREATE TABLE r (a STRING, b INT, c STRING) WITH ('connector' = 'filesystem', 'path' = 'data/set-right.csv', 'format' = 'csv');
CREATE TABLE sink (a STRING, c STRING) WITH ('connector' = 'print');
INSERT INTO sink
SELECT s.a, r.c FROM (SELECT * FROM l INTERSECT ALL SELECT * FROM r) s JOIN r ON s.a = r.a;
