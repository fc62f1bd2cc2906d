//! Partitions, idleness, alignment and the clock, which no recording from Flink covers. Each figure is worked out from
//! the rows: row `n` is at `10 * n` seconds, comes at second `n`, and is in partition `n % 3`.

pub mod common;
#[path = "common/page.rs"]
pub mod page;
#[path = "common/sql.rs"]
pub mod sql;

use common::{Outcome, folder_with, skewlab};
use serde_json::{Value, json};
use skewlab::scenario::{Job, Scenario};

const TABLE: &str = "CREATE TABLE clicks (page STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts)
WITH ('connector' = 'kafka', 'format' = 'csv');";
const COUNT: &str = "SELECT MINUTE(window_start), COUNT(*)
FROM TUMBLE(TABLE clicks, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end";

fn script(option: &str, value: &str) -> String {
    format!("SET '{option}' = '{value}';\n{TABLE}\n{COUNT}")
}

fn at_parallelism(subtasks: &str) -> String {
    script("parallelism.default", subtasks)
}

fn on_clicks(script: &str, command: &str) -> Outcome {
    let rows: String = (0..18).map(|n| format!("home,2024-03-01 09:{:02}:{}0\n", n / 6, n % 6)).collect();
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("clicks.csv", rows.as_bytes())]);
    skewlab(&folder, &Vec::from_iter(command.split(' ').chain(["job.sql", "--table=clicks=clicks.csv"])))
}

/// Each window's minute and count.
fn fired(script: &str, flags: &str) -> Vec<String> {
    let run = on_clicks(script, &format!("run {flags}"));
    run.text().lines().map(|line| line.split(['[', ']']).nth(1).unwrap().to_owned()).collect()
}

fn stall(script: &str, flags: &str) -> Value {
    on_clicks(script, &format!("advise --json {flags}")).json()["stall"].clone()
}

#[test]
fn only_the_end_of_the_input_fires_the_last_window() {
    assert_eq!(fired(&at_parallelism("3"), "--partitions=clicks=3"), ["0, 6", "1, 6", "2, 6"]);
    assert_eq!(fired(&at_parallelism("3"), "--partitions=clicks=3 --open"), ["0, 6", "1, 6"]);
    assert_eq!(stall(&at_parallelism("3"), "--partitions=clicks=3 --open"), Value::Null);
}

#[test]
fn a_silent_partition_stops_every_window_until_it_is_taken_for_idle() {
    let flags = "--partitions=clicks=3 --silent=clicks=2 --open";
    for script in ["1", "2", "3"].map(at_parallelism) {
        assert_eq!(fired(&script, flags), [""; 0]);
        let found = stall(&script, flags);
        assert_eq!(found["cause"], json!({"quiet-partition": {"partition": 2}}));
        let cured = found["cures"][0]["script"].as_str().unwrap();
        assert_eq!((fired(cured, flags), stall(cured, flags)), (vec!["0, 4".into(), "1, 4".into()], Value::Null));
    }
}

#[test]
fn a_reader_without_a_partition_has_two_cures() {
    let (script, flags) = (at_parallelism("4"), "--partitions=clicks=3 --open");
    assert_eq!(fired(&script, flags), [""; 0]);
    let found = stall(&script, flags);
    assert_eq!(found["cause"]["reader-without-partition"]["readers"], 4);
    for nth in 0..2 {
        assert_eq!(fired(found["cures"][nth]["script"].as_str().unwrap(), flags), ["0, 6", "1, 6"]);
    }
}

#[test]
fn a_slow_partition_loses_rows_only_under_an_idle_timeout() {
    let flags = "--partitions=clicks=3 --slow=clicks=2:60 --open";
    assert_eq!(fired(&at_parallelism("1"), flags), ["0, 6", "1, 6"]);
    let impatient = script("table.exec.source.idle-timeout", "5 s");
    assert_eq!(fired(&impatient, flags), ["0, 4", "1, 4"]);
    assert_eq!(stall(&impatient, flags), Value::Null);
    // The slow rows wait in the local phase, and are counted as late once the end of the input flushes that.
    let loads = on_clicks(&impatient, "loads --json --partitions=clicks=3 --slow=clicks=2:60").json();
    assert_eq!(loads["tasks"].as_array().unwrap().last().unwrap()["late_rows"], json!([4]));
}

#[test]
fn alignment_makes_the_other_partitions_wait_for_a_slow_one() {
    let every_row = format!("{TABLE}\nSELECT CAST(ts AS STRING), CURRENT_WATERMARK(ts) FROM clicks");
    let aligned = every_row.replace(
        "'format'",
        "'scan.watermark.alignment.group' = 'all', 'scan.watermark.alignment.max-drift' = '5 s', 'format'",
    );
    let flags = "--partitions=clicks=3 --slow=clicks=2:4 --open";
    // The slow partition's rows are at 20 s, 50 s and so on. How many rows of the others are read before its last?
    let ahead = |script: &str| fired(script, flags).iter().position(|row| row.contains("09:01:50.000,"));
    assert!(ahead(&aligned) < ahead(&every_row), "{:?}", fired(&aligned, flags));
    let found = stall(&at_parallelism("3"), flags);
    assert_eq!(found["cures"][0]["kind"], "alignment");
    assert_eq!(fired(found["cures"][0]["script"].as_str().unwrap(), flags), ["0, 6", "1, 6"]);
}

#[test]
fn a_partition_that_does_not_exist_is_refused() {
    let run = on_clicks(&at_parallelism("1"), "run --partitions=clicks=3 --silent=clicks=3");
    assert!(run.code == Some(1) && run.stderr.contains("has no partition 3"), "{}", run.stderr);
}

#[test]
fn windows_on_the_clock_fire_as_it_runs_and_leave_no_state() {
    let script = "CREATE TABLE t (n INT, at_time AS PROCTIME()) WITH ('connector' = 'datagen', 'rows-per-second' = '1');
        SELECT COUNT(*) FROM TUMBLE(TABLE t, DESCRIPTOR(at_time), INTERVAL '10' SECOND) GROUP BY window_start, window_end";
    let folder = folder_with(&[("job.sql", script.as_bytes())]);
    assert_eq!(skewlab(&folder, &["run", "job.sql", "--open", "--rows=30"]).text(), "+I[10]\n".repeat(3));
    let loads = skewlab(&folder, &["loads", "job.sql", "--json", "--open", "--rows=3000"]).json();
    let held = loads["tasks"].as_array().unwrap().iter().flat_map(|task| task["rows_in_state"].as_array().unwrap());
    assert_eq!((held.map(|rows| rows.as_u64().unwrap()).sum::<u64>(), &loads["sink_rows"]), (0, &json!(300)));
}

#[test]
fn a_hot_key_in_a_window_is_cured() {
    let page = |n: u32| if n.is_multiple_of(4) { format!("p{n}") } else { "home".into() };
    let rows: String = (0..2400).map(|n| format!("{},2024-03-01 09:{:02}:00\n", page(n), n / 600)).collect();
    let script = format!(
        "SET 'parallelism.default' = '8';\n{TABLE}\nSELECT page, COUNT(*) FROM clicks GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE), page"
    );
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("clicks.csv", rows.as_bytes())]);
    let advice = skewlab(&folder, &["advise", "job.sql", "--json", "--table=clicks=clicks.csv"]).json();
    assert_eq!(
        (&advice["diagnosis"]["cause"], &advice["diagnosis"]["keys"][0]["key"]),
        (&json!("hot-key"), &json!(["home"]))
    );
    assert!(advice["cures"][0]["figures"]["busiest_rows"].as_u64().unwrap() < 600, "{advice}");
}

#[test]
fn the_chart_has_each_row_the_windows_and_the_late_row() {
    let (_, overview) = page::load(&Scenario::new(Job::Sql(sql::example("tumble"))));
    let chart = sql::sql_overview(overview).time_chart.unwrap();
    let start = chart.windows[0].bounds[0];
    let late = chart.rows.iter().filter(|row| row.dropped.is_some());
    assert_eq!((chart.rows.len(), Vec::from_iter(late.map(|row| row.time - start))), (10, vec![40_000]));
    // Rows 6 and 9 are the first that are ten seconds past a minute. The end of the input fires the third.
    assert_eq!(Vec::from_iter(chart.windows.iter().map(|it| it.closed.unwrap().arrived)), [6, 9, 10]);
}

#[test]
fn at_rest_each_subtask_has_the_watermark_of_the_lowest_partition() {
    let mut job = sql::example("quiet-partition");
    job.topics[0].silent.clear();
    let (mut player, overview) = page::load(&Scenario::new(Job::Sql(job)));
    // The partitions end at 02:30, 02:40 and 02:50, and the watermark trails by ten seconds.
    assert_eq!(sql::sql_frame(&mut player, overview.steps, None).time.holdup.unwrap().partition, Some(0));
    for subtask in &page::show(&mut player, overview.steps, None).graph.stages[1].subtasks {
        assert_eq!(subtask.state.as_ref().unwrap().watermark.as_deref(), Some("2024-03-01 09:02:20"));
    }
}

#[test]
fn a_run_says_when_rows_are_left_waiting() {
    let waits = |flags| on_clicks(&at_parallelism("3"), flags).stderr.contains("wait for the watermark");
    assert!(waits("run --partitions=clicks=3 --silent=clicks=2 --open"));
    assert!(!waits("run --partitions=clicks=3 --silent=clicks=2"));
}

#[test]
fn a_batch_jobs_input_ends_even_if_it_is_left_open() {
    assert_eq!(fired(&script("execution.runtime-mode", "batch"), "--open"), ["0, 6", "1, 6", "2, 6"]);
}
