//! `loads` and `--table`, and what a job's graph shares.

mod common;

use std::fs;
use std::path::Path;

use common::{folder_with, skewlab};
use serde_json::{Value, json};

const ORDERS: &str = "SET 'parallelism.default' = '2';
CREATE TABLE orders (seller STRING, amount INT) WITH ('connector' = 'kafka', 'topic' = 'orders', 'format' = 'json');";
const ROWS: &[u8] = b"seller,amount\nhot,1\nhot,2\ncold,3\nhot,4\n";

fn tasks(loads: &Value) -> &[Value] {
    loads["tasks"].as_array().unwrap()
}

fn total(counts: &Value) -> u64 {
    counts.as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).sum()
}

fn loads_of(query: &str) -> Value {
    let script = format!("{ORDERS}\n{query}");
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("rows.csv", ROWS)]);
    skewlab(&folder, &["loads", "job.sql", "--json", "--table", "orders=rows.csv"]).json()
}

/// Which of a source's subtasks reads a file is chance on Flink, so only their sum is compared.
fn counts(task: &Value, is_source: bool) -> String {
    let both = [&task["records_in"], &task["records_out"]];
    if is_source { json!(both.map(total)) } else { json!(both) }.to_string()
}

#[test]
fn every_task_counts_what_flinks_rest_api_does() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/flink/loads");
    let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let scripts: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "sql")).collect();
    assert!(scripts.len() >= 10);
    for script in scripts {
        let recorded = fs::read_to_string(script.with_extension("jsonl")).unwrap();
        let flinks = recorded.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let mut expected: Vec<_> =
            flinks.map(|it| counts(&it, it["task"].as_str().unwrap().starts_with("Source"))).collect();
        let loads = skewlab(&folder, &["loads", script.to_str().unwrap(), "--json"]).json();
        let mut actual: Vec<_> = tasks(&loads).iter().map(|it| counts(it, it["exchanges"] == json!([]))).collect();
        expected.sort();
        actual.sort();
        assert_eq!(actual, expected, "{}", script.display());
    }
}

#[test]
fn keys_key_groups_and_state_add_up_to_the_subtasks() {
    let loads = loads_of("SELECT seller, COUNT(DISTINCT amount) FROM orders GROUP BY seller");
    let aggregate = &tasks(&loads)[1];
    let keys = aggregate["heaviest_keys"].as_array().unwrap().iter().map(|it| json!([it["key"], it["records"]]));
    assert_eq!(keys.collect::<Vec<_>>(), [json!([["hot"], 3]), json!([["cold"], 1])]);
    let in_groups = |field: &str| {
        aggregate["key_groups"].as_array().unwrap().iter().map(|it| it[field].as_u64().unwrap()).sum::<u64>()
    };
    // Two keys and four distinct values; two inserts and two updates of two rows each.
    assert_eq!([total(&aggregate["records_in"]), in_groups("records")], [4, 4]);
    assert_eq!([total(&aggregate["rows_in_state"]), in_groups("rows_in_state")], [6, 6]);
    assert_eq!(loads["sink_rows"], 6);
}

#[test]
fn as_text_each_subtask_has_a_bar_and_a_null_key_is_named() {
    let script = format!("{ORDERS} SELECT NULLIF(seller, 'hot'), COUNT(*) FROM orders GROUP BY NULLIF(seller, 'hot')");
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("rows.csv", ROWS)]);
    let loads = skewlab(&folder, &["loads", "job.sql", "--table", "orders=rows.csv"]);
    for part in [&"█".repeat(40), "75.0%  NULL", "25.0%  'cold'", "read 4 rows"] {
        assert!(loads.text().contains(part), "{part}\n{}", loads.text());
    }
}

#[test]
fn what_is_used_twice_is_computed_once_and_a_union_is_no_task() {
    let names = |query: &str| {
        tasks(&loads_of(query)).iter().map(|it| it["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let twice = "WITH sums AS (SELECT seller, SUM(amount) AS total FROM orders GROUP BY seller)
        SELECT * FROM sums AS a JOIN sums AS b ON a.total = b.total";
    assert_eq!(names(twice), ["TableSourceScan", "GroupAggregate", "Join -> Sink"]);
    let union = "SELECT seller, SUM(amount) FROM (SELECT * FROM orders WHERE amount > 1 UNION ALL SELECT * FROM orders WHERE amount > 2) GROUP BY seller";
    assert_eq!(names(union), ["TableSourceScan -> (Calc, Calc)", "GroupAggregate -> Sink"]);
    assert_eq!(total(&tasks(&loads_of(union))[1]["records_in"]), 3 + 2);
}

#[test]
fn a_table_takes_its_rows_from_a_file_for_every_command() {
    let script = format!("{ORDERS} SELECT amount FROM orders WHERE seller = 'cold'");
    let (clean, saved) =
        (("rows.csv", ROWS), ("saved.csv", &b"Orders of May\n\nAMOUNT;Seller\r\n1;hot\r\n3;cold\r\n"[..]));
    let lines = ("rows.json", &b"{\"seller\": \"hot\", \"amount\": 1}\n{\"amount\": 3, \"seller\": \"cold\"}\n"[..]);
    let folder = folder_with(&[("job.sql", script.as_bytes()), clean, saved, lines]);
    for (file, _) in [clean, saved, lines] {
        assert!(
            skewlab(&folder, &["run", "job.sql", "--table", &format!("orders={file}")]).text().ends_with("> +I[3]\n"),
            "{file}"
        );
    }
    for (command, part) in [("export", "'cold'"), ("explain", "TableSourceScan(orders)"), ("race", "order")] {
        assert!(
            skewlab(&folder, &[command, "job.sql", "--table", "orders=rows.csv"]).text().contains(part),
            "{command}"
        );
    }
}

#[test]
fn a_table_that_cannot_be_given_is_refused_by_name() {
    let script = format!("{ORDERS} SELECT * FROM orders");
    let folder =
        folder_with(&[("job.sql", script.as_bytes()), ("rows.csv", ROWS), ("bad.csv", b"seller,amount\na,1\nb,x\n")]);
    let cases: [(&[&str], _, _); 5] = [
        (&["order=rows.csv"], 1, "--table order: the job reads no such table; it reads orders"),
        (&["orders=absent.csv"], 1, "absent.csv: "),
        (&["orders=bad.csv"], 1, "bad.csv, line 3, column amount"),
        (&["orders=rows.csv", "--table", "orders=bad.csv"], 2, "--table names orders twice"),
        (&["rows.csv"], 2, "NAME=FILE"),
    ];
    for (flags, code, words) in cases {
        let refusal = skewlab(&folder, &[&["loads", "job.sql", "--table"], flags].concat());
        assert!(refusal.code == Some(code) && refusal.stderr.contains(words), "{flags:?}: {}", refusal.stderr);
    }
}

#[test]
fn a_column_of_another_name_is_never_read_in_silence() {
    let script = format!("{ORDERS} SELECT seller FROM orders");
    let files: [(_, &[u8]); 3] = [
        ("job.sql", script.as_bytes()),
        ("a.csv", b"shop,amount\nx,1\n"),
        ("a.json", br#"{"shop": "x", "amount": 1}"#),
    ];
    let folder = folder_with(&files);
    let csv = skewlab(&folder, &["run", "job.sql", "--table", "orders=a.csv"]);
    assert!(
        csv.text().ends_with("+I[x]\n") && csv.stderr.contains("no column seller, so \"shop\" is read"),
        "{}",
        csv.stderr
    );
    let json = skewlab(&folder, &["run", "job.sql", "--table", "orders=a.json"]);
    assert!(json.code == Some(1) && json.stderr.contains("no column seller"), "{}", json.stderr);
    assert!(skewlab(&folder, &["loads", "job.sql"]).stderr.contains("--table orders=FILE"));
}

#[test]
fn a_dumps_nulls_are_null_keys() {
    let script = format!("{ORDERS} SELECT seller, COUNT(*) FROM orders GROUP BY seller");
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("a.csv", b"seller,amount\n\\N,1\n\\N,2\nb,3\n")]);
    let loads =
        skewlab(&folder, &["loads", "job.sql", "--json", "--table", "orders=a.csv", "--null-literal", "\\N"]).json();
    assert_eq!(tasks(&loads)[1]["heaviest_keys"][0]["key"], json!([null]));
}
