//! The limits of `docs/limits.md`, at them and past them, and output that cannot be written.
//!
//! The program runs under a cap on processor time and on memory. The caps are far above what any case needs: they turn a
//! hang or a runaway allocation into a failure, and measure nothing.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
#[allow(dead_code)]
mod common;
mod files;
mod memory;
mod output;
mod sql;

use std::path::Path;
use std::process::Command;

use common::{Outcome, folder_with};

/// Runs a line of shell in which `skewlab` is the program.
fn capped(folder: &Path, line: &str) -> Outcome {
    let script = format!("ulimit -t 60; ulimit -v 2000000; skewlab() {{ \"$PROGRAM\" \"$@\"; }}; {line}");
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", &script]).env("PROGRAM", env!("CARGO_BIN_EXE_skewlab")).current_dir(folder).output();
    let (output, text) = (output.unwrap(), |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned());
    Outcome { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// Runs a command on a file.
fn on_file(command: &str, name: &str, contents: &str) -> Outcome {
    capped(&folder_with(&[(name, contents.as_bytes())]), &format!("skewlab {command} {name}"))
}

#[track_caller]
fn assert_refused(outcome: &Outcome, reason: &str) {
    let said: String = outcome.stderr.chars().take(400).collect();
    assert!(outcome.code == Some(1) && outcome.stderr.contains(reason), "{:?}: {said}", outcome.code);
}

fn joined(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}
