//! What a table's `WITH (..)` options mean: how its file is read, or which changes it accepts as a sink.

use super::error::QueryError;
use super::options::Setting;
use super::script::{TableDefinition, TableOption};
use crate::diagnostic::{Cause, Result, Span};
use crate::input::{Format, Syntax};
use crate::scenario::SinkMode;
use crate::sim::MAX_PARALLELISM;

impl TableOption {
    fn setting(&self) -> Setting<'_> {
        Setting { key: &self.key, value: &self.value, span: self.span }
    }
}

impl TableDefinition {
    fn option(&self, key: &str) -> Option<&TableOption> {
        self.options.iter().rfind(|option| option.key == key)
    }

    fn required(&self, key: &str) -> Result<&TableOption> {
        self.option(key).ok_or_else(|| QueryError::MissingOption { key: key.into() }.at(self.span))
    }

    /// Empty for a table without one, whose rows can then only come from the scenario.
    pub(super) fn connector(&self) -> &str {
        self.option("connector").map_or("", |option| &option.value)
    }

    /// The file of a filesystem table.
    pub(super) fn path(&self) -> Result<Option<&str>> {
        (self.connector() == "filesystem").then(|| Ok(self.required("path")?.value.as_str())).transpose()
    }

    /// Whether the table's format can describe updates and deletes.
    pub(super) fn is_changelog(&self) -> bool {
        let format = self.option("format").or_else(|| self.option("value.format")).map_or("", |option| &option.value);
        ["debezium", "canal", "maxwell", "ogg"].iter().any(|name| format.starts_with(name))
            || self.connector().ends_with("-cdc")
    }

    /// How a filesystem table's file is read.
    pub(super) fn format(&self) -> Result<Format> {
        let name = self.required("format")?;
        let syntaxes = [Syntax::Csv, Syntax::Json, Syntax::Debezium];
        let mut format = Format::new(syntaxes[name.setting().choice(&["csv", "json", "debezium-json"])?]);
        for option in
            self.options.iter().filter(|option| !["connector", "path", "format"].contains(&option.key.as_str()))
        {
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

    /// The parallelism that the table has as a sink, if it has its own.
    pub(super) fn sink_parallelism(&self) -> Result<Option<(u32, Span)>> {
        let Some(option) = self.option("sink.parallelism") else { return Ok(None) };
        if self.connector() == "blackhole" {
            return Err(QueryError::UnsupportedOption { key: option.key.clone() }.at(option.span));
        }
        Ok(Some((option.setting().count(MAX_PARALLELISM)?, option.span)))
    }

    /// The changes that the table accepts as a sink.
    pub(super) fn sink_mode(&self) -> Result<SinkMode> {
        let changes_output = |key: &str| ["print-identifier", "standard-error"].contains(&key);
        if let Some(option) = self.options.iter().find(|option| changes_output(&option.key)) {
            return Err(QueryError::UnsupportedOption { key: option.key.clone() }.at(option.span));
        }
        Ok(match self.required("connector")?.value.as_str() {
            "print" => SinkMode::Retract,
            "blackhole" | "upsert-print" | "upsert-kafka" => SinkMode::Upsert,
            "filesystem" | "kafka" if self.is_changelog() => SinkMode::Retract,
            "filesystem" | "kafka" => SinkMode::Append,
            // Databases and search indexes overwrite by primary key, and otherwise only append.
            _ if self.primary_key.is_empty() => SinkMode::Append,
            _ => SinkMode::Upsert,
        })
    }
}

fn one_byte(setting: &Setting<'_>) -> Result<u8> {
    match setting.value.as_bytes() {
        b"\\t" => Ok(b'\t'),
        [byte] => Ok(*byte),
        _ => Err(setting.refuse("';', '|', '\\t'")),
    }
}
