//! Keys and names that look like code stay text in the SQL and the Java that are handed out.

#[allow(dead_code)]
mod common;

use common::{folder_with, skewlab};
use serde_json::json;

const AWKWARD: &str = "a'\"`\\u000a*/ --\n, \n    CASE\r;";

#[test]
fn a_backtick_in_a_name_is_read_wherever_a_name_can_stand() {
    let script = "SELECT ```l`.* FROM (VALUES (1)) AS ```l` (`k```) JOIN (VALUES (1), (2)) AS r (`k```) USING (`k```)";
    assert_eq!(skewlab(&folder_with(&[("job.sql", script.as_bytes())]), &["run", "job.sql"]).text(), "+I[1]\n");
}

/// The exported script is SQL that skewlab reads too, so it has to give the scenario's own rows.
#[test]
fn an_export_holds_awkward_names_and_cells() {
    let name = format!("`{}`", AWKWARD.replace('`', "``"));
    let table = json!({
        "name": AWKWARD, "columns": [{"name": AWKWARD, "type": "STRING"}], "rows": {"grid": [{"cells": [AWKWARD]}]},
    });
    let script = format!("-- a\rDROP TABLE t;\nSELECT {name} -- b\rc\nFROM {name}");
    let scenario = json!({"version": 1, "job": {"sql": {"script": script, "tables": [table]}}}).to_string();
    let exported = skewlab(&folder_with(&[("job.json", scenario.as_bytes())]), &["export", "job.json"]);
    // Flink ends a comment at a carriage return.
    assert!(!exported.text().contains('\r'), "{}", exported.text());
    let run = skewlab(&folder_with(&[("job.sql", exported.text().as_bytes())]), &["run", "job.sql"]);
    assert_eq!(run.text(), format!("+I[{AWKWARD}]\n"));
}

#[test]
fn a_cure_names_an_awkward_hot_key() {
    let cell = format!("\"{}\"", AWKWARD.replace('"', "\"\""));
    let csv = format!("{cell},n\n{cell},90\nb,5\nc,5\n");
    let folder = folder_with(&[("k.csv", csv.as_bytes())]);
    let code = |api: &str| {
        let arguments = ["advise", "k.csv", "--header", "--count-column=n", "--parallelism=4", "--json", api];
        let advice = skewlab(&folder, &arguments).json();
        let cure = advice["cures"].as_array().unwrap().iter().find(|it| it["cure"] == "salt-hot-keys").unwrap();
        cure["code"][0]["text"].as_str().unwrap().to_owned()
    };
    let (sql, java) = (code("--api=sql"), code("--api=datastream"));
    assert!(
        sql.contains(r#"`a'"``\u000a*/ -- ,      CASE ;` = U&'a''"`\005Cu000a*/ --\000A, \000A    CASE\000D;'"#),
        "{sql}"
    );
    // Once in the comment on its field, and once among the hot keys.
    assert_eq!(java.matches(r#""a'\"`\\u000a*/ --\n, \n    CASE\r;""#).count(), 2, "{java}");
}
