//! Where a file's keys land under keyBy. Nothing is animated, so this works at any parallelism that Flink allows.

use std::fmt;

use serde::Serialize;

use crate::analysis::{busiest_over_mean, skew_percent};
use crate::data::{DataType, Row, Value};
use crate::datastream::{key_selector, routable};
use crate::diagnostic::{Diagnostic, Result};
use crate::input::{COUNTED_NULL, File, KeyFile, KeyReader};
use crate::partition::KeyGroups;
use crate::scenario::{Api, KeyColumn, Reading};
use crate::sql::backticked;

/// How many keys the text form lists.
const LISTED_KEYS: usize = 20;

/// The options of `skewlab keys`.
#[derive(Debug)]
pub struct KeyQuery {
    pub key: Vec<KeyColumn>,
    pub count_column: Option<String>,
    pub null_literal: Option<String>,
    pub reading: Reading,
    pub api: Api,
    pub parallelism: u32,
    pub max_parallelism: Option<u32>,
}

impl KeyQuery {
    pub(super) fn open(&self, name: &str, file: File, keep_order: bool) -> Result<KeyReader> {
        let (count_column, null_literal) = (self.count_column.as_deref(), self.null_literal.as_deref());
        let file = file.with_reading(&self.reading);
        KeyReader::new(&KeyFile { name, key: &self.key, count_column, null_literal, keep_order }, file)
    }
}

/// A Flink SQL script that counts a table's keys on a cluster. It writes a file that `skewlab keys` and the page read.
/// The key keeps whatever type it has.
pub fn counting_script(column: &str) -> String {
    let name = backticked(column);
    format!(
        "SET 'execution.runtime-mode' = 'batch';
-- A Kafka table needs 'scan.bounded.mode' = 'latest-offset'.
CREATE TABLE default_catalog.default_database.key_counts WITH (
  'connector' = 'filesystem', 'path' = '/tmp/key-counts', 'format' = 'csv',
  'csv.null-literal' = '{COUNTED_NULL}', 'sink.parallelism' = '1')
AS SELECT {name}, COUNT(*) AS records FROM your_table GROUP BY {name};
"
    )
}

/// The command that reads that file, for a SQL job that groups by a BIGINT.
pub fn counting_command() -> String {
    let file = format!("/tmp/key-counts/part-* --header=false --null-literal '{COUNTED_NULL}'");
    format!("skewlab keys {file} \\\n  --api sql --column 1:BIGINT --count-column 2 --parallelism 8\n")
}

#[derive(Debug, Serialize)]
pub struct KeyReport {
    /// Whose hash placed the keys, and the types that it was given.
    api: Api,
    key_types: Vec<String>,
    max_parallelism: u32,
    subtasks: Vec<u64>,
    skew_percent: f64,
    busiest_over_mean: f64,
    /// Records that a DataStream job would fail on.
    null_records: u64,
    /// The most frequent first.
    keys: Vec<PlacedKey>,
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
struct PlacedKey {
    key: Vec<Option<String>>,
    records: u64,
    hash_code: i32,
    key_group: u32,
    subtask: u32,
}

pub fn keys(name: &str, file: File, query: &KeyQuery) -> Result<KeyReport> {
    let groups = KeyGroups::new(query.parallelism, query.max_parallelism)?;
    let (table, notices) = query.open(name, file, false)?.finish()?;
    let (selector, all_records) = (key_selector(query.api, &table.types)?, table.records());
    let (table, null_notices) = routable(query.api, table.into());

    let mut subtasks = vec![0; query.parallelism as usize];
    let place = |(key, records): &(Row, u64)| {
        let hash_code = selector.hash_code(key);
        let group = groups.group_of(hash_code);
        let subtask = groups.owner_of(group);
        subtasks[subtask.index()] += records;
        PlacedKey {
            key: key.iter().map(Value::to_cell).collect(),
            records: *records,
            hash_code,
            key_group: group.0,
            subtask: subtask.0,
        }
    };
    let keys = table.keys.iter().map(place).collect();
    let two_places = |figure: f64| (figure * 100.0).round() / 100.0;
    Ok(KeyReport {
        api: query.api,
        key_types: table.types.iter().map(DataType::to_string).collect(),
        max_parallelism: groups.max_parallelism(),
        skew_percent: two_places(skew_percent(&subtasks)),
        busiest_over_mean: two_places(busiest_over_mean(&subtasks)),
        null_records: all_records - table.records(),
        subtasks,
        keys,
        notices: [notices, null_notices].concat(),
    })
}

impl fmt::Display for KeyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const BAR: u64 = 40;
        let most = self.subtasks.iter().copied().max().unwrap_or(0).max(1);
        writeln!(f, "{} hash of {} (--api, --column)\n", self.api.name(), self.key_types.join(", "))?;
        writeln!(f, "subtask     records")?;
        for (subtask, records) in self.subtasks.iter().enumerate() {
            let line = format!("{subtask:>7} {records:>11}  {}", "█".repeat((records * BAR).div_ceil(most) as usize));
            writeln!(f, "{}", line.trim_end())?;
        }
        let idle = self.subtasks.iter().filter(|&&records| records == 0).count();
        let Self { busiest_over_mean: ratio, skew_percent: score, max_parallelism: groups, .. } = self;
        writeln!(f, "\nbusiest ÷ mean {ratio:.2}, Flink's skew score {score:.2}%, {idle} idle, {groups} key groups\n")?;
        writeln!(f, "    records    hash code  key group  subtask  key")?;
        for PlacedKey { key, records, hash_code, key_group, subtask } in self.keys.iter().take(LISTED_KEYS) {
            // Quoting shows spaces, and keeps a key's control characters away from the terminal.
            let fields: Vec<_> =
                key.iter().map(|field| field.as_ref().map_or("NULL".into(), |text| format!("{text:?}"))).collect();
            writeln!(f, "{records:>11} {hash_code:>12} {key_group:>10} {subtask:>8}  {}", fields.join(", "))?;
        }
        match self.keys.len().saturating_sub(LISTED_KEYS) {
            0 => Ok(()),
            more => writeln!(f, "and {more} more keys; --json lists them all"),
        }
    }
}
