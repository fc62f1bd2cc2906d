//! Every command, with nowhere to write.

use std::process::Stdio;

use super::*;

/// Each with the code that it exits with when all is well.
const COMMANDS: [(&str, i32); 18] = [
    ("run tests/flink/sql/city-last-value.sql", 0),
    ("run --trace www/gallery/average.json", 0),
    ("explain tests/flink/sql/city-last-value.sql", 0),
    ("explain --json tests/flink/sql/city-last-value.sql", 0),
    ("loads tests/flink/sql/city-last-value.sql", 0),
    ("loads --json tests/flink/sql/city-last-value.sql", 0),
    ("export tests/flink/sql/city-last-value.sql", 0),
    ("race www/gallery/update-overtakes.json", 3),
    ("channels shuffle 200 200", 0),
    ("channels shuffle 200 200 --json", 0),
    ("keys tests/flink/sql/data/moves.csv --parallelism 32768", 0),
    ("keys tests/flink/sql/data/moves.csv --parallelism 32768 --json", 0),
    ("advise tests/flink/sql/data/moves.csv --parallelism 2", 0),
    ("lesson tests/formats/v1-lesson.toml", 0),
    ("run absent.sql", 1),
    ("keys", 2),
    ("--help", 0),
    ("--version", 0),
];

fn run_into(arguments: &str, stdout: Stdio, stderr: Stdio) -> (Option<i32>, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_skewlab"));
    program.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).stdout(stdout).stderr(stderr);
    let output = program.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
}

fn full_disk() -> Stdio {
    std::fs::File::options().write(true).open("/dev/full").unwrap().into()
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    for (arguments, code) in COMMANDS {
        assert_eq!(run_into(arguments, closed_pipe(), closed_pipe()).0, Some(code), "{arguments}");
    }
}

#[test]
fn a_full_disk_is_an_error_where_it_loses_a_result() {
    for (arguments, code) in COMMANDS {
        assert_eq!(run_into(arguments, Stdio::null(), full_disk()).0, Some(code), "{arguments}");
        let (actual, said) = run_into(arguments, full_disk(), Stdio::piped());
        if matches!(code, 0 | 3) && !arguments.starts_with("--") {
            assert!(actual == Some(1) && said.contains("cannot write the output"), "{arguments}: {said}");
        } else {
            assert_eq!(actual, Some(code), "{arguments}");
        }
    }
    let (code, said) =
        run_into("race www/gallery/update-overtakes.json --save /dev/full", Stdio::null(), Stdio::piped());
    assert!(code == Some(1) && said.contains("cannot write /dev/full"), "{said}");
}
