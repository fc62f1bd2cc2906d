//! A long input goes through a straight line of operators in batches. The sink gets what it would step by step.

#[path = "common/page.rs"]
pub mod page;
#[path = "common/sql.rs"]
pub mod sql;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use skewlab::player::protocol::{Command, Export, Reply};
use skewlab::scenario::{GridRow, Job, Scenario, SqlJob};
use skewlab::{File, Files, RowKind, Run};
use sql::{grid_row, sql_job};

const COLUMNS: &str = "id INT, city STRING, ts TIMESTAMP(3)";
const TABLE: &str =
    "CREATE TABLE t (id INT, city STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
    WITH ('connector' = 'kafka');";
const CITY_COUNT: &str =
    "SELECT city, COUNT(id) FROM (SELECT id, LAST_VALUE(city) AS city FROM t GROUP BY id) GROUP BY city";

const QUERIES: &[&str] = &[
    CITY_COUNT,
    "SELECT id + 1, city FROM t WHERE id > 2",
    "SELECT city, COUNT(DISTINCT id), MAX(ts) FROM t GROUP BY city",
    "SELECT n, COUNT(*) FROM (SELECT id, COUNT(*) AS n FROM t GROUP BY id) GROUP BY n",
    "SELECT city, COUNT(*) FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts) AS r FROM t) WHERE r = 1 GROUP BY city",
    "SELECT city, COUNT(*) FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY ts DESC) AS r FROM t) WHERE r = 1 GROUP BY city",
    "SELECT id, r FROM (SELECT *, ROW_NUMBER() OVER (ORDER BY id DESC) AS r FROM t) WHERE r <= 20",
];

const OPTIONS: &[&str] = &[
    "",
    "SET 'table.exec.state.ttl' = '3 s';",
    "SET 'execution.runtime-mode' = 'batch';",
    "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '25';
     SET 'table.exec.mini-batch.allow-latency' = '5 s';",
    "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '1000';
     SET 'table.exec.mini-batch.allow-latency' = '2 s'; SET 'table.optimizer.distinct-agg.split.enabled' = 'true';",
];

struct NoFiles;

impl Files for NoFiles {
    fn open(&self, _name: &str, _hash: Option<&str>) -> std::io::Result<Option<File>> {
        Ok(None)
    }
}

fn row(id: usize, city: usize, second: usize) -> GridRow {
    grid_row(RowKind::Insert, &format!("{id},c{city},2024-03-01 09:{:02}:{:02}", second / 60 % 60, second % 60))
}

/// Event time rises, with some disorder. Half of the inputs end just before, on or just after the end of a batch.
fn rows() -> impl Strategy<Value = Vec<GridRow>> {
    prop_oneof![65..200_usize, 127..130_usize]
        .prop_flat_map(|length| prop::collection::vec((0..40_usize, 0..4_usize, 0..6_usize), length))
        .prop_map(|rows| rows.into_iter().enumerate().map(|(n, (id, city, delay))| row(id, city, n + delay)).collect())
}

fn scenario(script: &str, rows: Vec<GridRow>, row_gap_ms: u32) -> Scenario {
    let job = sql_job(&format!("{TABLE}{script}"), COLUMNS, rows);
    Scenario::new(Job::Sql(SqlJob { parallelism: Some(1), row_gap_ms, ..job }))
}

fn in_batches(scenario: &Scenario) -> String {
    Run::new(scenario, &NoFiles).unwrap().map(|row| format!("{}\n", row.unwrap())).collect()
}

fn step_by_step(scenario: &Scenario) -> String {
    match page::load(scenario).0.handle(Command::Export(Export::ChangelogText)) {
        Reply::Exported { text, .. } => text,
        other => panic!("{other:?}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_changelog_is_the_same(query in select(QUERIES), options in select(OPTIONS), rows in rows(), gap in select(vec![0, 400])) {
        let scenario = scenario(&format!("{options}{query}"), rows, gap);
        prop_assert_eq!(in_batches(&scenario), step_by_step(&scenario));
    }
}

#[test]
fn state_too_large_for_the_cache_gives_the_same_changelog() {
    let scenario = scenario(CITY_COUNT, (0..9000).map(|n| row(n * 7 % 5000, n % 3, n)).collect(), 0);
    assert_eq!(in_batches(&scenario), step_by_step(&scenario));
}

#[test]
fn every_row_before_a_failure_reaches_the_sink_once() {
    let script = "SELECT 0 / (150 - n) + n FROM (SELECT city, COUNT(*) AS n FROM t GROUP BY city)";
    let mut run = Run::new(&scenario(script, (0..300).map(|n| row(n, 0, n)).collect(), 0), &NoFiles).unwrap();
    let updates = (2..150).flat_map(|n| [format!("-U[{}]", n - 1), format!("+U[{n}]")]);
    for expected in std::iter::once("+I[1]".to_owned()).chain(updates) {
        assert_eq!(run.next().unwrap().unwrap().to_string(), expected);
    }
    assert!(run.next().unwrap().unwrap_err().to_string().contains("zero"));
    assert!(run.next().is_none());
}
