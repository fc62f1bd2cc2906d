//! Whole scripts as people write them: sessions, several queries, and what is refused.

#[allow(dead_code, reason = "these tests read no JSON")]
mod common;

use common::{Outcome, folder_with, skewlab};

const KAFKA: &str = "WITH ('connector' = 'kafka', 'format' = 'json')";

fn ask(command: &str, script: &str) -> Outcome {
    skewlab(&folder_with(&[("job.sql", script.replace("KAFKA", KAFKA).as_bytes())]), &[command, "job.sql"])
}

fn rows(script: &str) -> String {
    ask("run", script).text().trim_end().replace('\n', " ")
}

#[test]
fn values_that_are_inserted_become_a_tables_rows() {
    let script = "SET parallelism.default = 1; CREATE CATALOG c WITH ('type' = 'generic_in_memory'); USE CATALOG c;
        CREATE DATABASE IF NOT EXISTS db; DROP TABLE IF EXISTS db.t; SHOW TABLES;
        CREATE TABLE db.t (k STRING, n INT) PARTITIONED BY (k) KAFKA;
        INSERT INTO db.t VALUES ('a', 1), ('a', 2); INSERT INTO c.db.t (n, k) VALUES (4, 'b');
        SELECT db.t.k, SUM(n) FROM db.t GROUP BY db.t.k";
    assert_eq!(rows(script), "+I[a, 1] -U[a, 1] +U[a, 3] +I[b, 4]");
}

#[test]
fn a_query_reads_what_an_earlier_one_writes() {
    let script = |store: &str| {
        format!(
            "CREATE TABLE sums (k STRING, n INT, PRIMARY KEY (k) NOT ENFORCED) WITH ({store});
            INSERT INTO sums SELECT k, SUM(n) FROM (VALUES ('a', 1), ('a', 2)) AS t (k, n) GROUP BY k;
            SELECT * FROM sums"
        )
    };
    let topic = "'connector' = 'upsert-kafka', 'key.format' = 'json', 'value.format' = 'json'";
    assert_eq!(rows(&script(topic)), "+I[a, 1] -U[a, 1] +U[a, 3]");
    assert_eq!(rows(&script("'connector' = 'jdbc'")), "+I[a, 3]");
}

#[test]
fn each_of_several_sinks_names_its_rows() {
    let script = "CREATE VIEW v AS SELECT * FROM (VALUES (1), (2)) AS t (n);
        CREATE TABLE odd KAFKA AS SELECT n FROM v WHERE MOD(n, 2) = 1; SELECT n * 10 FROM v WHERE n = 2";
    assert_eq!(rows(script), "odd> +I[1] select_2> +I[20]");
}

#[test]
fn what_no_query_reads_is_no_reason_to_refuse() {
    let table = "CREATE FUNCTION mine AS 'com.example.Mine'; CREATE TABLE t (n INT, v VARIANT, c AS mine(n)) KAFKA;
        INSERT INTO t (n) VALUES (7);";
    assert_eq!(rows(&format!("{table} SELECT n FROM t")), "+I[7]");
    for (query, refusal) in
        [("c", "MINE is the script's own function"), ("v", "not support VARIANT"), ("*", "not support VARIANT")]
    {
        let outcome = ask("run", &format!("{table} SELECT {query} FROM t"));
        assert!(outcome.code == Some(1) && outcome.stderr.contains(refusal), "{query}: {}", outcome.stderr);
    }
}

#[test]
fn every_error_is_listed_once_with_its_place() {
    let script = "CREATE TABLE t (n INT) KAFKA;\nCREATE VIEW v AS SELECT nope(n) FROM t;\nDELETE FROM t;
SELECT a, n + 'x' FROM t WHERE b;\nSELECT * FROM v";
    let outcome = ask("explain", script);
    let places: Vec<_> =
        outcome.stderr.lines().filter_map(|line| line.strip_prefix("error: job.sql, ")?.split(':').next()).collect();
    assert_eq!(
        places,
        ["line 2, column 25", "line 3, column 1", "line 4, column 8", "line 4, column 11", "line 4, column 32"]
    );
}

#[test]
fn an_export_and_its_notes_hold_no_secret() {
    let script = "SET 's3.secret-key' = 'hunter2'; CREATE TABLE unused (n INT) WITH ('connector' = 'jdbc', 'password' = 'hunter2');
        -- 'password' = 'hunter2'
        SELECT 1";
    for outcome in ["export", "run"].map(|command| ask(command, script)) {
        assert!(
            !format!("{}{}", outcome.text(), outcome.stderr).contains("hunter2"),
            "{}{}",
            outcome.stdout,
            outcome.stderr
        );
    }
}

#[test]
fn the_clock_is_virtual_and_in_the_sessions_zone() {
    let script = "SET 'table.local-time-zone' = 'America/New_York';
        CREATE TABLE t (n INT, pt AS PROCTIME()) KAFKA; INSERT INTO t VALUES (1);
        SELECT pt, NOW(), CURRENT_DATE, DATE_FORMAT(pt, 'HH:mm'), UNIX_TIMESTAMP() FROM t";
    assert_eq!(rows(script), "+I[2025-01-01T00:00:00Z, 2025-01-01T00:00:00Z, 2024-12-31, 19:00, 1735689600]");
}

#[test]
fn a_random_column_has_one_value_wherever_it_is_read() {
    let numbers: Vec<_> = (0..50).map(|number| format!("({number})")).collect();
    let salted = format!("(SELECT RAND() AS r FROM (VALUES {}) AS t (n))", numbers.join(", "));
    let changelog = rows(&format!("SELECT COUNT(DISTINCT r), MAX(r - r), MIN(r) >= 0.5 FROM {salted} WHERE r >= 0.5"));
    let (count, rest) = changelog.rsplit_once('[').unwrap().1.split_once(", ").unwrap();
    assert!((10..40).contains(&count.parse().unwrap()) && rest == "0.0, true]", "{changelog}");
}

#[test]
fn a_file_in_a_format_that_cannot_be_read_takes_its_rows_from_elsewhere() {
    let script = |format: &str| {
        format!(
            "CREATE TABLE t (k STRING) WITH ('connector' = 'filesystem', 'path' = 'users', 'format' = '{format}');
            INSERT INTO t VALUES ('a'); SELECT * FROM t"
        )
    };
    assert_eq!(rows(&script("avro")), "+I[a]");
    assert!(ask("run", &script("arvo")).stderr.contains("format cannot be 'arvo'"));
}
