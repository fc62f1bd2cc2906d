//! Data files, scenarios, links and lessons that are too large in some way.

use serde_json::{Value, json};
use skewlab::Scenario;
use skewlab::scenario::{Bookmark, Link};

use super::*;

const KEYS: &str = "keys --parallelism 2 --json";

#[test]
fn keys_are_placed_on_32768_subtasks() {
    let place = |subtasks| on_file(&format!("keys --json --parallelism {subtasks}"), "k.txt", "a\nb\na\n");
    assert_eq!(place(32_768).json()["subtasks"].as_array().unwrap().len(), 32_768);
    assert_refused(&place(32_769), "from 1 to 32768");
}

#[test]
fn input_without_an_end_is_refused() {
    let folder = folder_with(&[("word", &[b'x'; 4096]), ("scenario.json", HASHED.as_bytes())]);
    const HASHED: &str = r#"{"version": 1, "job": {"partition": {"key": [{"name": "1", "type": "STRING"}],
        "keys": {"file": {"file": {"name": "/dev/zero", "hash": "0"}}},
        "partitioner": "key-by", "source_parallelism": 1, "parallelism": 1}}}"#;
    let keys_of = |endless: &str| capped(&folder, &format!("({endless}) | skewlab {KEYS} /dev/stdin"));
    assert_refused(&keys_of("echo a; tr '\\0' x </dev/zero"), "line 2: this row is longer than 67108864 bytes");
    let open_quote = "yes a,1 | head -n 20000; echo '\"b,2'; yes $(cat word)";
    assert_refused(&keys_of(open_quote), "line 20001: this row is longer than 67108864 bytes");
    for command in ["run /dev/zero", "lesson /dev/zero"] {
        assert_refused(&capped(&folder, &format!("skewlab {command}")), "larger than 268435456 bytes");
    }
    assert_refused(&capped(&folder, "skewlab run scenario.json"), "not the file that the scenario was made with");
}

#[test]
fn a_row_has_64_mebibytes() {
    let row_of = |bytes: usize| {
        let cell = format!("head -c {} /dev/zero | tr '\\0' x", bytes - "b,\n".len());
        capped(
            &folder_with(&[]),
            &format!("(yes a,x | head -n 20000; printf b,; {cell}; echo) | skewlab {KEYS} /dev/stdin"),
        )
    };
    assert_eq!(row_of(64 << 20).json()["keys"][1]["key"], json!(["b"]));
    assert_refused(&row_of((64 << 20) + 1), "line 20001: this row is longer");
}

#[test]
fn a_table_has_a_hundred_thousand_columns() {
    let csv =
        |columns| format!("{}\n{}\n", joined(columns, ",", |n| format!("c{n}")), joined(columns, ",", |_| "1".into()));
    let keys = format!("{KEYS} --layout comma --header");
    assert_eq!(on_file(&keys, "t.csv", &csv(100_000)).json()["keys"][0]["key"], json!(["1"]));
    assert_refused(&on_file(&keys, "t.csv", &csv(100_001)), "more than 100000 columns");
    let line = |line| format!("{{{}}}", joined(21, ",", |member| format!("\"m{line}-{member}\":1")));
    assert_refused(&on_file(KEYS, "t.jsonl", &joined(5000, "\n", line)), "more than 100000 columns");
}

#[test]
fn no_nesting_of_json_or_toml_overflows_the_stack() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let data = on_file(KEYS, "t.jsonl", &format!("{{\"k\": \"a\", \"deep\": {deep}}}"));
    assert_eq!(data.json()["keys"][0]["key"], json!(["a"]));
    assert_refused(
        &on_file("run", "s.json", &format!("{{\"version\": 1, \"job\": {deep}}}")),
        "not a skewlab scenario",
    );
    for toml in [format!("a = {deep}"), format!("{}a = 1", "a.".repeat(100_000))] {
        assert_refused(&on_file("lesson", "l.toml", &toml), "this is not TOML");
    }
}

#[test]
fn a_link_unpacks_to_32_mebibytes() {
    use base64::Engine;
    let unpacking_to = |bytes: usize| {
        let json = Scenario::from_sql("SELECT 1").to_json();
        let padded = json.clone() + &" ".repeat(bytes - json.len());
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(padded.as_bytes(), 1);
        Link::from_fragment(&format!("s={}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed)))
    };
    assert_eq!(unpacking_to(32 << 20), Ok(Link { scenario: Scenario::from_sql("SELECT 1"), at: Bookmark::default() }));
    assert_eq!(unpacking_to((32 << 20) + 1).unwrap_err().code(), "link-too-large");
}

#[test]
fn each_number_of_a_scenario_has_a_range() {
    let scenario = json!({"version": 1, "job": {"skew": {
        "flow": {
            "keys": {"generated": {"distribution": "uniform", "keys": 5, "records": 10}},
            "key": [{"name": "k", "type": "INT"}], "partitioner": "key-by", "source_parallelism": 1, "parallelism": 1,
        },
        "source": {"rate": 1, "topic": {"name": "t", "partitions": 1}},
        "costs": {"work_us": 1, "state_us": 1, "hop_us": 1},
        "tuning": {"salts": 2, "batch_size": 1},
    }}});
    for (field, most) in [
        ("flow/keys/generated/keys", 1_000_000),
        ("flow/keys/generated/records", 1_000_000),
        ("flow/source_parallelism", 1024),
        ("flow/parallelism", 1024),
        ("source/rate", 1_000_000),
        ("source/topic/partitions", 10_000),
        ("costs/work_us", 10_000_000),
        ("costs/state_us", 10_000_000),
        ("costs/hop_us", 10_000_000),
        ("tuning/salts", 65_536),
        ("tuning/batch_size", 1_000_000),
    ] {
        let with = |command: &str, value: u32| {
            let mut scenario = scenario.clone();
            *scenario.pointer_mut(&format!("/job/skew/{field}")).unwrap() = Value::from(value);
            on_file(command, "s.json", &scenario.to_string())
        };
        // Advice runs every cure, which takes long unoptimised for the largest jobs.
        assert!(!with(if field.starts_with("flow") { "run" } else { "advise" }, most).text().is_empty());
        for value in [most + 1, u32::MAX] {
            assert_refused(&with("advise", value), &format!("to {most}"));
        }
    }
}

#[test]
fn a_lesson_and_its_formulas_are_bounded() {
    let lesson = |facts: &str, formula: &str| {
        let scenario = "[scenario.sql]\nscript = 'SELECT 1'";
        format!(
            "version = 1\ntitle.en = 't'\nsummary.en = 's'\n{scenario}\n[facts]\n{facts}\n[[beat]]\nen = '{{{formula}}}'\n"
        )
    };
    let check = |text: &str| on_file("lesson", "l.toml", text);
    let doubling = |body: &str| {
        let fact = |n: usize| format!("'f{}(x)' = \"{}\"", n + 1, body.replace('@', &format!("f{n}")));
        format!("'f0(x)' = 'x'\n{}", joined(40, "\n", fact))
    };
    assert!(check(&lesson(&doubling("@(x) + @(x)"), "f10(1)")).text().contains("1,024"));
    for body in ["@(x) + @(x)", "@([x, x])", "@(join([x, x, x], plain(1)))"] {
        assert_refused(&check(&lesson(&doubling(body), "f40(1)")), "more than 5000000 steps");
    }
    let small = lesson("", "6 * 7");
    let padded = |bytes: usize| format!("{small}#{}", "x".repeat(bytes - small.len() - 1));
    assert!(check(&padded(8 << 20)).text().contains("42"));
    assert_refused(&check(&padded((8 << 20) + 1)), "larger than 8388608 bytes");
}
