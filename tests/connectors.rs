//! What a table's connector and options mean for the plan, and which of them are refused.

mod common;

use common::{Outcome, folder_with, skewlab};
use serde_json::{Value, json};

const PEOPLE: &str = "CREATE TABLE t (id INT, city STRING, PRIMARY KEY (id) NOT ENFORCED)";
const UPSERTS: &str = "+I 1,a; +I 2,a; +U 1,b; +U 1,b; +I 2,c; -D 1,b; -D 3,b; +U 4,a";

/// Rows such as `+I 1,a`, parted by semicolons.
fn table(name: &str, rows: &str) -> Value {
    let row = |row: &str| json!({"kind": row.trim()[..2], "cells": row.trim()[3..].split(',').collect::<Vec<_>>()});
    json!({"name": name, "rows": {"grid": rows.split(';').map(row).collect::<Vec<_>>()}})
}

fn on_job(arguments: &[&str], job: &Value) -> Outcome {
    let scenario = json!({"version": 1, "job": {"sql": job}}).to_string();
    skewlab(&folder_with(&[("job.json", scenario.as_bytes())]), &[arguments, &["job.json"]].concat())
}

fn on(arguments: &[&str], script: &str, rows: &str) -> Outcome {
    on_job(arguments, &json!({"script": script, "tables": [table("t", rows)]}))
}

fn printed(script: &str, rows: &str) -> String {
    on(&["run"], script, rows).text().trim_end().replace('\n', " ")
}

/// The changelogs are Flink 2.3.0's, from a source that declares the changelog mode `upsert`.
#[test]
fn a_source_of_upserts_is_normalized() {
    let counts = "+I[1, a] -U[1, a] +U[2, a] -U[2, a] +U[1, a] +I[1, b] -D[1, a] +I[1, c] -D[1, b] +I[1, a]";
    for options in [
        "'connector' = 'postgres-cdc', 'changelog-mode' = 'upsert'",
        "'connector' = 'mongodb-cdc'",
        "'connector' = 'paimon'",
        "'connector' = 'upsert-kafka'",
    ] {
        let script = format!("{PEOPLE} WITH ({options}); SELECT COUNT(*), city FROM t GROUP BY city");
        assert_eq!(printed(&script, UPSERTS), counts, "{options}");
    }
    let source = format!("{PEOPLE} WITH ('connector' = 'mongodb-cdc');");
    let into_upserts = "CREATE TABLE o (id INT, city STRING, PRIMARY KEY (id) NOT ENFORCED)
        WITH ('connector' = 'upsert-print'); INSERT INTO o";
    let in_threes = "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '3';
        SET 'table.exec.mini-batch.allow-latency' = '1 d';";
    for (before, query, expected) in [
        ("", "SELECT * FROM t", "+I[1, a] +I[2, a] -U[1, a] +U[1, b] -U[2, a] +U[2, c] -D[1, b] +I[4, a]"),
        (into_upserts, "SELECT * FROM t", "+I[1, a] +I[2, a] +U[1, b] +U[2, c] -D[1, b] +I[4, a]"),
        (in_threes, "SELECT * FROM t", "+I[2, a] +I[1, b] -U[2, a] +U[2, c] -D[1, b] +I[4, a]"),
        ("", "SELECT * FROM t WHERE city = 'a'", "+I[1, a] +I[2, a] -D[1, a] -D[2, a] +I[4, a]"),
        (into_upserts, "SELECT * FROM t WHERE city = 'a'", "+I[1, a] +I[2, a] -D[1, a] -D[2, a] +I[4, a]"),
        (into_upserts, "SELECT id, UPPER(city) FROM t WHERE id < 3", "+I[1, A] +I[2, A] +U[1, B] +U[2, C] -D[1, B]"),
        ("", "SELECT id, 'x' FROM t", "+I[1, x] +I[2, x] -D[1, x] +I[4, x]"),
    ] {
        assert_eq!(printed(&format!("{source} {before} {query}"), UPSERTS), expected, "{before} {query}");
    }
}

#[test]
fn what_flink_refuses_is_refused() {
    let source = |options: &str| format!("CREATE TABLE t (id INT, city STRING) WITH ({options}); SELECT * FROM t");
    let sink = |options: &str| {
        format!("{PEOPLE}; CREATE TABLE o (id INT, city STRING) WITH ({options}); INSERT INTO o SELECT * FROM t")
    };
    for (script, cause) in [
        (sink("'connector' = 'print', 'sink.paralellism' = '2'"), "is it 'sink.parallelism'?"),
        (sink("'connector' = 'doris', 'sink.paralellism' = '2'"), "is it 'sink.parallelism'?"),
        (sink("'connector' = 'print', 'colour' = 'red'"), "the print connector has no option 'colour'"),
        (sink("'connector' = 'mysql-cdc'"), "can only be read from"),
        (source("'connector' = 'filesytem'"), "is it 'filesystem'?"),
        (source("'connector' = 'jdbc', 'scan.parallelism' = '2'"), "has no option 'scan.parallelism'"),
        (source("'connector' = 'mongodb-cdc'"), "needs a PRIMARY KEY"),
        (format!("{PEOPLE} WITH ('connector' = 'kafka', 'format' = 'json'); SELECT * FROM t"), "cannot have a PRIMARY"),
        (format!("{PEOPLE}; SELECT * FROM nope.nada.t"), "nope.nada.t"),
    ] {
        let run = on(&["run"], &script, "+I 1,a");
        assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""), "{script}");
        assert!(run.stderr.contains(cause), "{script}: {}", run.stderr);
    }
    assert_eq!(printed(&format!("{PEOPLE}; SELECT * FROM default_catalog.default_database.t"), "+I 1,a"), "+I[1, a]");
}

#[test]
fn run_and_explain_say_what_is_assumed_of_an_unknown_connector() {
    let script = format!("{PEOPLE} WITH ('connector' = 'house-cdc'); SELECT * FROM t");
    for command in ["run", "explain"] {
        let notices = on(&[command], &script, "+I 1,a").stderr;
        assert!(notices.contains("'house-cdc', and assumes that it gives +I, -U, +U, -D"), "{command}: {notices}");
    }
}

#[test]
fn scan_parallelism_is_obeyed() {
    let script = "SET 'parallelism.default' = '4';
        CREATE TABLE t (id INT, city STRING) WITH ('connector' = 'kafka', 'format' = 'json', 'scan.parallelism' = '3');
        SELECT city, COUNT(*) FROM t GROUP BY city";
    let plan = on(&["explain", "--json"], script, "+I 1,a").json();
    let operators = plan["operators"].as_array().unwrap();
    assert_eq!((&operators[0]["parallelism"], &operators.last().unwrap()["parallelism"]), (&json!(3), &json!(4)));
}

#[test]
fn a_virtual_column_is_not_written() {
    let script = format!(
        "{PEOPLE}; CREATE TABLE o (id INT, `offset` BIGINT METADATA VIRTUAL, city STRING) WITH ('connector' = 'print');
        INSERT INTO o SELECT * FROM t"
    );
    assert_eq!(printed(&script, "+I 1,a"), "+I[1, a]");
}

/// `quiet` has no row after its first. Only if it is idle can `busy` move the watermark, and make its third row late.
#[test]
fn an_idle_source_does_not_hold_the_watermark_back() {
    let first_rows = |timeout: &str| {
        let script = format!(
            "SET 'table.exec.source.idle-timeout' = '{timeout}';
            CREATE TABLE quiet (k STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts);
            CREATE TABLE busy (k STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts);
            SELECT k FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS rn
              FROM (SELECT * FROM quiet UNION ALL SELECT * FROM busy)) WHERE rn = 1"
        );
        let busy = "+I a,2024-05-01 10:00:10; +I b,2024-05-01 10:00:30; +I late,2024-05-01 10:00:20";
        let tables = [table("quiet", "+I q,2024-05-01 10:00:00"), table("busy", busy)];
        let job = json!({"script": script, "tables": tables, "interleave": ["quiet", "busy"], "row_gap_ms": 1000});
        on_job(&["run"], &job).text().replace('\n', "")
    };
    assert_eq!(first_rows("1 h"), "+I[q]+I[a]+I[late]+I[b]");
    assert_eq!(first_rows("1500 ms"), "+I[q]+I[a]+I[b]");
}
