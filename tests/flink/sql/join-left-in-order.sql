-- compare: exact
-- interleave: page_views page_views regions regions regions
SET 'parallelism.default' = '1';
CREATE TABLE page_views (user_id INT)
WITH ('connector' = 'filesystem', 'path' = 'data/views.csv', 'format' = 'csv');
CREATE TABLE regions (user_id INT, region STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/regions.csv', 'format' = 'csv');
CREATE TABLE result_rows (user_id INT, region STRING)
WITH ('connector' = 'print');
INSERT INTO result_rows
SELECT v.user_id, r.region FROM page_views AS v
LEFT JOIN (SELECT user_id, LAST_VALUE(region) AS region FROM regions GROUP BY user_id) AS r ON v.user_id = r.user_id;
