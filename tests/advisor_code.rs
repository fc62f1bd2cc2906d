//! The code that the advisor hands out, on the user's own names and types.
//!
//! `./dev flink advice` runs that code on Flink. These tests hold it to what was learned there, and need no Java.

mod common;

use std::path::{Path, PathBuf};

use common::{folder_with, skewlab};
use serde_json::{Value, json};

const AGGREGATES: [&str; 3] = ["count", "average", "count-distinct"];
const WORKS: [&str; 5] = ["count", "average", "count-distinct", "pattern", "stateless"];

/// A folder with `keys.csv`: one column, in which one key has half of the records.
fn keys_named(column: &str) -> PathBuf {
    let rows: String = (0..400).map(|n| format!("hot\ns{}\n", n % 20)).collect();
    folder_with(&[("keys.csv", format!("{column}\n{rows}").as_bytes())])
}

fn advise(folder: &Path, flags: &str) -> Value {
    skewlab(folder, &["advise", "keys.csv", "--json"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>()).json()
}

/// The uncured job and each right cure.
fn outcomes(advice: &Value) -> impl Iterator<Item = &Value> {
    [&advice["uncured"]].into_iter().chain(advice["cures"].as_array().unwrap())
}

fn outcome<'a>(advice: &'a Value, cure: &str) -> &'a Value {
    outcomes(advice).find(|outcome| outcome["cure"] == cure).unwrap()
}

fn code(outcome: &Value) -> &str {
    outcome["code"][0]["text"].as_str().unwrap()
}

/// The last row that handed-out SQL gives on a table of the user's.
fn last_row(sql: &str, columns: &str, rows: &str) -> String {
    let table = "WITH ('connector' = 'filesystem', 'path' = 'events.csv', 'format' = 'csv')";
    let script = format!("CREATE TABLE events ({columns}) {table};\n{sql}");
    let folder = folder_with(&[("job.sql", script.as_bytes()), ("events.csv", rows.as_bytes())]);
    let run = skewlab(&folder, &["run", "job.sql"]);
    run.text().lines().last().unwrap().split_once('[').unwrap().1.trim_end_matches(']').into()
}

#[test]
fn a_salted_average_neither_overflows_nor_loses_a_fraction() {
    let advice = advise(&keys_named("shop"), "--parallelism=4 --api=sql --work=average");
    // The average of equal amounts is that amount. Flink gives a decimal average at least six places.
    let cases = [
        ("TINYINT", "100", "100"),
        ("SMALLINT", "30000", "30000"),
        ("INT", "1000000", "1000000"),
        ("INT NOT NULL", "-2000000000", "-2000000000"),
        ("DECIMAL(5, 2)", "999.99", "999.990000"),
        ("DECIMAL(38, 18)", "1.000000000000000001", "1.000000000000000001"),
        ("DOUBLE", "0.25", "0.25"),
    ];
    for (data_type, amount, average) in cases {
        let rows: String = (0..3000).map(|id| format!("hot,{id},{amount}\n")).collect();
        let columns = format!("shop STRING, record_id BIGINT, amount {data_type}");
        for cure in ["salt", "salt-hot-keys"] {
            assert_eq!(
                last_row(code(outcome(&advice, cure)), &columns, &rows),
                format!("hot, {average}"),
                "{data_type}"
            );
        }
    }
}

#[test]
fn a_key_column_keeps_its_name_in_sql_and_the_codes_own_names_give_way() {
    for name in ["user_id", "amount", "record_id", "total", "records", "average", "users", "select"] {
        let own =
            ["record_id", "amount", "user_id"].map(|own| if own == name { format!("{own}_2") } else { own.into() });
        let columns = format!("`{name}` STRING, {} INT", own.join(" INT, "));
        for (work, expected) in AGGREGATES.into_iter().zip(["hot, 3", "hot, 20", "hot, 2"]) {
            let advice = advise(&keys_named(name), &format!("--parallelism=4 --api=sql --work={work} --column={name}"));
            for outcome in outcomes(&advice) {
                assert_eq!(last_row(code(outcome), &columns, "hot,1,10,7\nhot,2,20,7\nhot,3,30,8\n"), expected);
            }
        }
    }
}

#[test]
fn a_key_column_is_named_as_the_file_spells_it_however_it_was_chosen() {
    for choice in ["", " --column=1", " --column=shop"] {
        let advice = advise(&keys_named("Shop"), &format!("--parallelism=4 --api=sql{choice}"));
        assert!(code(&advice["uncured"]).contains("GROUP BY `Shop`"), "{choice}");
    }
}

#[test]
fn a_key_column_keeps_its_name_in_java_too() {
    for (name, work, own) in
        [("amount", "average", "long"), ("userId", "count-distinct", "long"), ("salt", "count", "int")]
    {
        let advice = advise(&keys_named(name), &format!("--parallelism=4 --work={work} --column={name}"));
        let java = code(outcome(&advice, "salt"));
        assert!(java.contains(&format!("public String {name};\n")), "{java}");
        assert!(java.contains(&format!("public {own} {name}_2;\n")), "{java}");
        // Only `key` reads the key's field.
        assert_eq!(
            java.matches(&format!("event.{name}")).count(),
            java.matches(&format!("event.{name}_2")).count() + 1
        );
    }
}

#[test]
fn savepoints_and_parallelisms_are_as_on_flink() {
    let folder = keys_named("shop");
    for line in include_str!("flink/advice.tsv").lines().skip(1) {
        let [api, work, parallelism, source, other, cure, restores, parallelisms] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let job = format!("--api={api} --work={work} --parallelism={parallelism} --source-parallelism={source}");
        let advice = advise(&folder, &format!("{job} --try-parallelism={other} --try-max-parallelism=20"));
        let outcome = outcome(&advice, cure);
        let has = |cost| outcome["costs"].as_array().unwrap().contains(&json!(cost));
        // Whether ids change without uids depends on what the user has chained, so the advice may ask for them needlessly.
        assert_eq!(has("no-restore"), restores == "never", "{line}");
        assert!(has("needs-uids") || restores != "with-uids", "{line}");
        assert_eq!(code(outcome).contains("savepoints no longer restore"), restores == "never", "{line}");
        if api == "sql" {
            let stages = outcome["stages"].as_array().unwrap();
            let mut on_flink: Vec<_> = parallelisms.split(' ').map(|it| it.parse::<u64>().unwrap()).collect();
            let mut ranked: Vec<_> = stages.iter().map(|stage| stage["parallelism"].as_u64().unwrap()).collect();
            // Operators are listed on one side and chains on the other.
            on_flink.dedup();
            ranked.dedup();
            assert_eq!(ranked, on_flink, "{line}");
        }
    }
}

#[test]
fn sql_is_ranked_with_the_source_parallelism_that_it_sets() {
    let folder = keys_named("shop");
    let flags = "--parallelism=2 --source-parallelism=8";
    let advice = advise(&folder, &format!("{flags} --api=sql"));
    assert!(outcomes(&advice).all(|it| code(it).contains("FROM events /*+ OPTIONS('scan.parallelism' = '8') */")));
    // On Flink two subtasks pre-aggregate, not eight, and 800 records of 100 µs take those two 40 ms.
    let finish_us = |advice: &Value| outcome(advice, "local-global")["finish_us"].as_u64().unwrap();
    assert!(finish_us(&advice) >= 40_000);
    // The Java gives its bundler the source's parallelism.
    assert!(finish_us(&advise(&folder, flags)) < 20_000);

    // A source without a parallelism of its own needs no option, and is rescaled with the job.
    let advice = advise(&folder, "--parallelism=4 --try-parallelism=5 --api=sql");
    assert!(outcomes(&advice).all(|it| !code(it).contains("scan.parallelism")));
    assert_eq!(outcome(&advice, "parallelism")["stages"][0]["parallelism"], 5);
}

#[test]
fn sqls_max_parallelism_holds_for_the_source_too() {
    let flags = "--parallelism=2 --source-parallelism=8 --try-max-parallelism=4 --api=sql";
    let advice = advise(&keys_named("shop"), flags);
    assert_eq!(outcome(&advice, "max-parallelism")["verdict"]["result"], "fails");
}

#[test]
fn the_javas_last_stage_pays_for_state_at_each_partial_result() {
    // Each of 8 readers has 100 records, and sends a sum for every 10. At least half of those 80 batches hold the hot key.
    let flags = "--parallelism=4 --source-parallelism=8 --batch-size=10 --work-us=0 --state-us=1000";
    let advice = advise(&keys_named("shop"), flags);
    assert!(outcome(&advice, "local-global")["finish_us"].as_u64().unwrap() >= 40_000);
}

#[test]
fn advice_names_its_hash_and_hands_out_no_code_that_hashes_otherwise() {
    let folder = keys_named("shop");
    for (api, name, language) in [("datastream", "the DataStream API", "java"), ("sql", "Flink SQL", "sql")] {
        let text = skewlab(&folder, &["advise", "keys.csv", "--parallelism=4", "--api", api]);
        assert!(text.text().contains(&format!("keys hashed as {name} does")));
        for work in WORKS {
            let advice = advise(&folder, &format!("--parallelism=4 --api={api} --work={work}"));
            assert_eq!(advice["api"], api);
            for snippet in outcomes(&advice).flat_map(|outcome| outcome["code"].as_array().unwrap()) {
                assert!(snippet["language"] == language || !snippet["text"].as_str().unwrap().contains("keyBy"));
            }
        }
    }
}

#[test]
fn every_java_operator_has_a_uid_and_nothing_is_used_that_flink_1_lacks() {
    let folder = keys_named("shop");
    for work in WORKS {
        for java in outcomes(&advise(&folder, &format!("--parallelism=4 --work={work}"))).map(code) {
            let operators: usize =
                [".map(", ".filter(", ".transform(", ".process("].map(|it| java.matches(it).count()).iter().sum();
            assert_eq!(java.matches(".uid(\"").count(), operators, "{java}");
            // The first two are not in Flink 1.18, the third is not in Flink 2, and the others are not in Java 8.
            for absent in ["OpenContext", "Types.SET", "Configuration", "Set.of", "requireNonNullElse"] {
                assert!(!java.contains(absent), "{java}");
            }
        }
    }
}

#[test]
fn the_bundler_keeps_timestamps_and_is_empty_before_event_time_moves_on() {
    let advice = advise(&keys_named("shop"), "--parallelism=4");
    for cure in ["local-global", "salt", "salt-hot-keys"] {
        let java = code(outcome(&advice, cure)).split_whitespace().collect::<Vec<_>>().join(" ");
        for needed in [
            "next.setTimestamp(element.getTimestamp())",
            "Math.floorDiv(next.getTimestamp(), SLICE_MS)",
            "flush(); super.processWatermark(watermark);",
            "flush(); super.processWatermarkStatus(status);",
        ] {
            assert!(java.contains(needed), "{cure}: {needed}");
        }
    }
}
