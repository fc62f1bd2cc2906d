//! What a table's `WITH (..)` options mean: which changes it gives or takes, and how its file is read.
//!
//! skewlab connects to nothing, but a connector still shapes the plan. One that gives upserts needs a
//! `ChangelogNormalize` after it, and one that takes them spares the query its -U. [`known`] has the facts for each.

mod datagen;
mod known;

use known::{CONNECTORS, Connector, LEGACY, SCAN_PARALLELISM, SINK_PARALLELISM, UNKNOWN};

use super::error::{QueryError, QueryNotice};
use super::options::Setting;
use super::script::{TableDefinition, TableOption};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::graph::MAX_PARALLELISM;
use crate::input::{Format, Syntax};
use crate::scenario::is_simulated_option;

/// The changes that a source gives. Mirrors the `ChangelogMode` of a `ScanTableSource`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reads {
    Inserts,
    /// New rows and deletes by key, without the old rows.
    Upserts,
    Changelog,
}

/// The changes that a sink takes. Mirrors the `ChangelogMode` of a `DynamicTableSink`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Writes {
    Inserts,
    Upserts,
    /// Every kind, whatever the query sends.
    Changelog,
    /// The kinds that the query sends.
    Anything,
}

impl TableOption {
    pub(super) fn setting(&self) -> Setting<'_> {
        Setting { key: &self.key, value: &self.value, span: self.span }
    }
}

impl TableDefinition {
    fn option(&self, key: &str) -> Option<&TableOption> {
        debug_assert!(is_simulated_option(key), "a link would leave out {key}");
        self.options.iter().rfind(|option| option.key == key)
    }

    fn says(&self, key: &str, value: &str) -> bool {
        self.option(key).is_some_and(|option| option.value.trim().eq_ignore_ascii_case(value))
    }

    fn required(&self, key: &str) -> Result<&TableOption> {
        self.option(key).ok_or_else(|| QueryError::MissingOption { key: key.into() }.at(self.span))
    }

    /// Empty for a table without one, whose rows can then only come from the scenario.
    pub(super) fn connector(&self) -> &str {
        self.connector_option().map_or("", |option| &option.value)
    }

    fn connector_option(&self) -> Option<&TableOption> {
        self.option("connector").or_else(|| self.option("connector.type"))
    }

    /// Whether it has the options of Flink before 1.11, of which only the connector's name is read.
    fn is_legacy(&self) -> bool {
        self.option("connector").is_none() && self.option("connector.type").is_some()
    }

    /// Whether its reader goes on to rows that are written after it has started.
    pub(super) fn is_unbounded(&self) -> bool {
        !["filesystem", "jdbc", "hbase", "mongodb", "doris", "starrocks"].contains(&self.connector())
    }

    /// Whether it can be asked for the rows of one key. Mirrors `LookupTableSource`.
    pub(super) fn has_lookups(&self) -> bool {
        let name = self.connector();
        let streams = ["filesystem", "datagen", "kafka", "upsert-kafka", "pulsar", "upsert-pulsar", "kinesis"];
        (self.is_legacy() && name != "kafka") || !(streams.contains(&name) || name.ends_with("-cdc"))
    }

    /// Kafka's name for it.
    pub(super) fn topic(&self) -> &str {
        self.option("topic").map_or(&self.name, |option| &option.value)
    }

    pub(super) fn idle_timeout_ms(&self) -> Result<Option<u64>> {
        self.option("scan.watermark.idle-timeout").map(|option| option.setting().millis()).transpose()
    }

    /// The group whose watermarks it keeps in step with, and the drift that is allowed.
    pub(super) fn alignment(&self) -> Result<Option<(String, i64)>> {
        let keys = ["scan.watermark.alignment.group", "scan.watermark.alignment.max-drift"];
        if keys.iter().all(|key| self.option(key).is_none()) {
            return Ok(None);
        }
        let drift = self.required(keys[1])?.setting().millis()?;
        Ok(Some((self.required(keys[0])?.value.clone(), i64::try_from(drift).unwrap_or(i64::MAX))))
    }

    /// What the print connector writes before each row.
    pub(super) fn print_identifier(&self) -> Option<&str> {
        self.option("print-identifier").map(|option| option.value.as_str())
    }

    /// The file of a filesystem table, unless skewlab cannot read its format. Its rows are then given, as a topic's are.
    pub(super) fn path(&self) -> Result<Option<&str>> {
        let is_file = self.connector() == "filesystem" && !self.is_legacy();
        let path = is_file.then(|| self.required("path")).transpose()?;
        let is_read = !["avro", "orc", "raw", "protobuf"].contains(&self.format_name().unwrap_or_default());
        Ok(path.filter(|_| is_read).map(|path| path.value.as_str()))
    }

    fn format_name(&self) -> Option<&str> {
        self.option("format").or_else(|| self.option("value.format")).map(|option| option.value.as_str())
    }

    fn has_changelog_format(&self) -> bool {
        let format = self.format_name().unwrap_or_default();
        ["debezium", "canal", "maxwell", "ogg", "changelog"].iter().any(|name| format.starts_with(name))
    }

    /// The changes that the table gives as a source.
    pub(super) fn reads(&self, notices: &mut Vec<Diagnostic>) -> Result<Reads> {
        let connector = self.checked_connector()?;
        let refusal = || QueryError::NotASource { connector: self.connector().into() }.at(self.span);
        let reads = connector.reads.ok_or_else(refusal)?(self);
        if reads == Reads::Upserts && self.primary_key.is_empty() {
            return Err(QueryError::UpsertsNeedKey { connector: self.connector().into() }.at(self.span));
        }
        notices.extend(self.assumption(connector, ["+I", "+I, +U, -D", "+I, -U, +U, -D"][reads as usize], true));
        Ok(reads)
    }

    /// The changes that the table takes as a sink.
    pub(super) fn writes(&self, notices: &mut Vec<Diagnostic>) -> Result<Writes> {
        if self.connector_option().is_none() {
            self.required("connector")?;
        }
        let connector = self.checked_connector()?;
        if ["upsert-kafka", "upsert-pulsar"].contains(&connector.name) && self.primary_key.is_empty() {
            return Err(QueryError::UpsertsNeedKey { connector: self.connector().into() }.at(self.span));
        }
        let refusal = || QueryError::NotASink { connector: self.connector().into() }.at(self.span);
        let writes = connector.writes.ok_or_else(refusal)?(self);
        notices.extend(self.assumption(connector, if writes == Writes::Inserts { "+I" } else { "+I, +U, -D" }, false));
        Ok(writes)
    }

    fn assumption(&self, known: &Connector, kinds: &str, is_source: bool) -> Option<Diagnostic> {
        let TableOption { value, span, .. } = self.connector_option().filter(|_| known.name.is_empty())?;
        let (connector, kinds) = (value.clone(), kinds.into());
        let notice = match is_source {
            true => QueryNotice::UnknownSource { connector, kinds },
            false => QueryNotice::UnknownSink { connector, kinds },
        };
        Some(notice.at(*span))
    }

    /// The table's connector, after the checks that its factory makes.
    fn checked_connector(&self) -> Result<&'static Connector> {
        if self.is_legacy() {
            return Ok(&LEGACY);
        }
        let name = self.connector();
        let family = name.trim_end_matches(|it: char| it.is_ascii_digit() || matches!(it, '.' | '-'));
        let connector = CONNECTORS.iter().find(|known| known.name == name || known.name == family).unwrap_or(&UNKNOWN);
        if let Some(meant) =
            likely_meant(name, CONNECTORS.iter().map(|it| it.name)).filter(|_| connector.name.is_empty())
        {
            let cause = QueryError::MisspeltConnector { connector: name.into(), meant: meant.into() };
            return Err(cause.at(self.required("connector")?.span));
        }
        self.options.iter().try_for_each(|option| self.check_option(connector, option))?;
        match self.format_name() {
            Some(format)
                if ["kafka", "pulsar"].contains(&name)
                    && !self.primary_key.is_empty()
                    && !self.has_changelog_format() =>
            {
                Err(QueryError::KeyOnAppendOnlyTopic { connector: name.into(), format: format.into() }.at(self.span))
            }
            _ => Ok(connector),
        }
    }

    /// Where a connector's options are not all known, only those that would change the simulation can be checked.
    fn check_option(&self, connector: &Connector, TableOption { key, span, .. }: &TableOption) -> Result<()> {
        const OF_ALL: [&str; 3] = ["connector", "property-version", "scan.watermark."];
        const DECISIVE: [&str; 6] =
            ["connector", SCAN_PARALLELISM, SINK_PARALLELISM, "changelog-mode", "changelog-producer", "value.format"];
        let listed =
            || OF_ALL.iter().chain(connector.parallelism).chain(connector.options.unwrap_or_default()).copied();
        let is_listed = listed().any(|it| it == key || (it.ends_with('.') && key.starts_with(it)));
        let is_of_format = self.format_name().is_some_and(|format| key.starts_with(&format!("{format}.")));
        let is_open = connector.options.is_none() && likely_meant(key, DECISIVE.into_iter()).is_none_or(|it| it == key);
        if is_listed || is_of_format || (is_open && ![SCAN_PARALLELISM, SINK_PARALLELISM].contains(&key.as_str())) {
            return Ok(());
        }
        let (connector, option) = (self.connector().into(), key.clone());
        Err(match likely_meant(key, listed().chain(DECISIVE)).filter(|meant| meant != key) {
            Some(meant) => QueryError::MisspeltOption { key: option, meant: meant.into() },
            None => QueryError::NoSuchOption { connector, key: option },
        }
        .at(*span))
    }

    /// The parallelism that the table has as a source, if it has its own.
    pub(super) fn scan_parallelism(&self) -> Result<Option<(u32, Span)>> {
        self.parallelism(SCAN_PARALLELISM)
    }

    /// The parallelism that the table has as a sink, if it has its own.
    pub(super) fn sink_parallelism(&self) -> Result<Option<(u32, Span)>> {
        self.parallelism(SINK_PARALLELISM)
    }

    fn parallelism(&self, key: &str) -> Result<Option<(u32, Span)>> {
        self.option(key).map(|option| Ok((option.setting().count(MAX_PARALLELISM)?, option.span))).transpose()
    }

    /// How a file is read that stands in for a topic. Other formats than a changelog's show in the file itself.
    pub(super) fn format_of_dump(&self) -> Option<Format> {
        let syntax = Syntax::ALL[2..].iter().find(|syntax| Some(syntax.name()) == self.format_name())?;
        let in_payload = self.says("debezium-json.schema-include", "true");
        let iso_timestamps = self.says(&format!("{}.timestamp-format.standard", syntax.name()), "ISO-8601");
        Some(Format { in_payload, iso_timestamps, ..Format::new(*syntax) })
    }

    /// How a filesystem table's file is read.
    pub(super) fn format(&self) -> Result<Format> {
        let name = self.required("format")?;
        let choice = name.setting().choice(&[&Syntax::ALL.map(Syntax::name)[..], &["parquet"]].concat())?;
        // A Parquet file describes itself.
        let Some(&syntax) = Syntax::ALL.get(choice) else {
            return Ok(Format { is_declared: false, ..Format::new(Syntax::Json) });
        };
        let mut format = Format::new(syntax);
        // The options of a sink say nothing about reading.
        let is_for_reading = |key: &str| !["connector", "path", "format"].contains(&key) && !key.starts_with("sink.");
        for option in self.options.iter().filter(|option| is_for_reading(&option.key)) {
            let setting = option.setting();
            match option.key.strip_prefix(&name.value).unwrap_or_default() {
                ".ignore-parse-errors" => format.skip_errors = setting.flag()?,
                ".null-literal" if format.syntax == Syntax::Csv => format.null_literal = Some(option.value.clone()),
                ".field-delimiter" if format.syntax == Syntax::Csv => format.delimiter = one_byte(&setting)?,
                ".quote-character" if format.syntax == Syntax::Csv => format.quote = Some(one_byte(&setting)?),
                ".disable-quote-character" if format.syntax == Syntax::Csv => {
                    format.quote = if setting.flag()? { None } else { format.quote };
                }
                ".timestamp-format.standard" if format.syntax != Syntax::Csv => {
                    format.iso_timestamps = setting.choice(&["SQL", "ISO-8601"])? == 1;
                }
                ".schema-include" if format.syntax == Syntax::Debezium => format.in_payload = setting.flag()?,
                _ => return Err(QueryError::UnsupportedOption { key: option.key.clone() }.at(option.span)),
            }
        }
        Ok(format)
    }
}

/// The name that this one is, but for letter case and a slip or two of the keyboard.
pub(super) fn likely_meant<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.trim().to_ascii_lowercase();
    let slips = |known: &str| if name.len() > 64 { usize::MAX } else { strsim::osa_distance(&name, known) };
    known.filter(|known| slips(known) <= 1 + usize::from(known.len() >= 10)).min_by_key(|known| slips(known))
}

fn one_byte(setting: &Setting<'_>) -> Result<u8> {
    match setting.value.as_bytes() {
        b"\\t" => Ok(b'\t'),
        [byte] => Ok(*byte),
        _ => Err(setting.refuse("';', '|', '\\t'")),
    }
}
