//! Jobs whose state or output is far larger than their input.

use super::*;

const TOO_MUCH: &str = "this job needs more than 60 MB of memory";

fn over_rows(command: &str, rows: usize, query: &str) -> Outcome {
    let script = format!(
        "CREATE TABLE t (k INT, v INT) WITH ('connector' = 'filesystem', 'path' = 't.csv', 'format' = 'csv');\n{query}"
    );
    let table = joined(rows, "\n", |row| format!("1,{row}"));
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("t.csv", table.as_bytes())]);
    capped(&folder, &format!("skewlab {command} job.sql --max-memory 60"))
}

#[test]
fn wide_rows_in_state_count_against_the_limit() {
    let query = "SELECT COUNT(DISTINCT LPAD(CAST(v AS STRING), 500000, 'a')) FROM t";
    assert_eq!(over_rows("run", 20, query).text().lines().last(), Some("+U[20]"));
    for command in ["run", "loads"] {
        assert_refused(&over_rows(command, 300, query), TOO_MUCH);
    }
}

#[test]
fn the_search_refuses_a_join_that_squares_its_input() {
    let query = "SET 'parallelism.default' = '2'; SELECT a.v, b.v FROM t AS a JOIN t AS b ON a.k = b.k";
    assert_refused(&over_rows("race --budget 100", 3000, query), TOO_MUCH);
}

#[test]
fn a_split_distinct_keeps_for_each_key_only_the_calls_that_it_has_values_for() {
    let calls = joined(300, ", ", |nth| format!("COUNT(DISTINCT v + {nth})"));
    let query = format!("SET 'table.optimizer.distinct-agg.split.enabled' = 'true'; SELECT {calls} FROM t GROUP BY k");
    assert!(over_rows("loads", 4, &query).text().contains("The sink received"));
}
