//! What Flink's recordings cannot show, because on Flink the clock or chance decides it.

use serde_json::{Value, json};

use crate::diagnostic::Result;
use crate::{NoFiles, Run, Scenario};

/// Runs a script on the tables `a` and `b`. Each row is written as `a +I 1 x`, and they are read in the order given.
fn run(script: &str, rows: &[&str], mut job: Value) -> Result<String> {
    let rows: Vec<Vec<&str>> = rows.iter().map(|row| row.split(' ').collect()).collect();
    let table = |name: &str| {
        let own = rows.iter().filter(|row| row[0] == name);
        let grid: Vec<_> = own.map(|row| json!({"kind": row[1], "cells": row[2..]})).collect();
        let columns = json!([{"name": "k", "type": "INT"}, {"name": "v", "type": "STRING"}]);
        json!({"name": name, "columns": columns, "rows": {"grid": grid}})
    };
    job["script"] = script.into();
    job["tables"] = json!([table("a"), table("b")]);
    job["interleave"] = rows.iter().map(|row| row[0]).collect();
    let scenario: Scenario = serde_json::from_value(json!({"version": 1, "job": {"sql": job}})).unwrap();
    let printed = Run::new(&scenario, &NoFiles)?.map(|row| Ok(row?.to_string()));
    Ok(printed.collect::<Result<Vec<_>>>()?.join(" "))
}

#[test]
fn each_row_of_a_join_expires_on_its_own() {
    let script = "SET 'table.exec.state.ttl' = '25 ms'; SELECT a.v, b.v FROM a JOIN b ON a.k = b.k";
    // At 30 ms, `old` is 30 ms old and `new` 20.
    let rows = ["a +I 1 old", "a +I 1 new", "a +I 2 other", "b +I 1 x"];
    assert_eq!(run(script, &rows, json!({"row_gap_ms": 10})).unwrap(), "+I[new, x]");
}

#[test]
fn a_row_outside_the_top_does_not_keep_the_top_alive() {
    let script = "SET 'table.exec.state.ttl' = '25 ms';
        SELECT v FROM (SELECT v, ROW_NUMBER() OVER (ORDER BY k) AS rn FROM a) WHERE rn <= 2";
    // The top is last written at 10 ms, so it is there at 30 ms and gone at 40.
    let rows = ["a +I 1 p", "a +I 2 q", "a +I 3 r", "a +I 4 s", "a +I 5 t"];
    assert_eq!(run(script, &rows, json!({"row_gap_ms": 10})).unwrap(), "+I[p] +I[q] +I[t]");
}

#[test]
fn a_mini_batch_folds_changes_and_joins_the_inner_side_first() {
    let script = "SET 'table.exec.mini-batch.enabled' = 'true'; SET 'table.exec.mini-batch.size' = '4';
        SET 'table.exec.mini-batch.allow-latency' = '1 d'; SELECT a.v, b.v FROM a LEFT JOIN b ON a.k = b.k";
    // Each source's first watermark ends a batch, so `z` goes alone.
    let rows = ["b +I 9 z", "a +I 1 p", "b +I 1 x", "b -U 1 x", "b +U 1 y"];
    assert_eq!(run(script, &rows, json!({})).unwrap(), "+I[p, y]");
}

#[test]
fn writers_get_a_changelog_through_the_chosen_partitioner() {
    let rows = ["a +I 1 x", "a -U 1 x", "a +U 1 y"];
    let through = |partitioner: Value| {
        run("SELECT * FROM a", &rows, json!({"writers": {"partitioner": partitioner, "parallelism": 3}}))
    };
    assert_eq!(through(json!("rescale")).unwrap(), "1> +I[1, x] 2> -U[1, x] 3> +U[1, y]");
    assert_eq!(through(json!({"custom": "MOD(k, n)"})).unwrap(), "2> +I[1, x] 2> -U[1, x] 2> +U[1, y]");
    assert_eq!(through(json!("key-by")).unwrap_err().code(), "no-key-for-writers");
    assert_eq!(through(json!("forward")).unwrap_err().code(), "forward-needs-equal-parallelism");
    assert!(through(json!({"custom": "nothing"})).unwrap_err().to_string().starts_with("writers: "));
}
