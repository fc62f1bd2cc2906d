//! A job as a script that runs unchanged on Flink 2.3, with nothing but the connectors that Flink comes with.
//!
//! The user's statements stay, in their order and with their comments. What changes is the two ends: the table that is
//! read gets its rows written into the script, and the result goes to the `print` connector. `docs/export.md` shows
//! each form, and says what a script cannot show.

mod inline;
mod quote;
mod row_number;
mod source;
mod table;
mod text;

pub use quote::backticked;

use super::Plan;
use super::script::{Statement, TableDefinition, parse_script};
use crate::data::Field;
use crate::diagnostic::Result;
use crate::input::Files;
use crate::scenario::{SinkMode, SqlJob};
use quote::{comment, literal, name, reserved_names};
pub(crate) use row_number::row_number_rewrite;
use table::{Content, Schema, options_of};
use text::{Text, unused_name};

/// The script for a job that skewlab can plan. Small files are read from `files`.
pub(crate) fn flink_script(job: &SqlJob, files: &dyn Files) -> Result<String> {
    // Planned as the user wrote it, so that errors point into the user's text.
    let plan = Plan::new(job)?;
    let script = row_number_rewrite(job.script.trim_start_matches('\u{feff}'))?;
    let statements = parse_script(&script)?;
    let exporter = Exporter { job, plan, files, script: Text::new(&script)? };
    let mut parts = vec![exporter.preamble()];
    parts.extend(exporter.undeclared_tables(&statements)?);
    for statement in &statements {
        let comments = exporter.script.comments_before(statement.span());
        let sql = exporter.statement(statement)?;
        parts.push(if comments.is_empty() { sql } else { format!("{comments}\n{sql}") });
    }
    Ok(parts.join("\n"))
}

struct Exporter<'a> {
    job: &'a SqlJob,
    plan: Plan,
    files: &'a dyn Files,
    script: Text<'a>,
}

impl Exporter<'_> {
    fn preamble(&self) -> String {
        let mut sql = comment("Exported by skewlab for Apache Flink 2.3. Run it with: bin/sql-client.sh -f FILE");
        sql += &comment("The print connector writes to the task manager's standard output, in log/*.out.");
        if self.job.drop_retractions {
            sql += &comment(
                "Retractions were switched off. Flink has no such switch, so it gives the correct result instead.",
            );
        }
        if self.job.row_gap_ms > 0 {
            sql += &comment(&format!(
                "The rows came {} ms apart. Flink reads them all at once, so state TTL and",
                self.job.row_gap_ms
            ));
            sql += &comment("mini-batch latency have no time to act.");
        }
        if self.plan.options.parallelism.is_none() {
            sql += &set("parallelism.default", &self.plan.parallelism.to_string());
        }
        sql
    }

    fn statement(&self, statement: &Statement) -> Result<String> {
        let written = || reserved_names(self.script.at(statement.span()));
        Ok(match statement {
            Statement::Set { key, value, .. } => set(key, value),
            Statement::CreateTable(table) => self.table(table)?,
            Statement::CreateView { .. } | Statement::Insert { .. } => format!("{};\n", written()?),
            Statement::Select { .. } => {
                let sink = self.result_table();
                format!("{}\nINSERT INTO {}\n{};\n", self.print_sink(&sink), name(&sink.name), written()?)
            }
        })
    }

    fn table(&self, table: &TableDefinition) -> Result<String> {
        let mut schema = Schema::declared(table, &self.script)?;
        if table.name == self.plan.scans[0].source.name {
            return self.source(&schema, Some(table));
        }
        if table.name != self.plan.sink.name {
            return Ok(schema.create(options_of(table)));
        }
        schema.columns.retain(|column| matches!(column.content, Content::Type(_)));
        schema.watermark = None;
        // Flink refuses a sink's key unless it can derive the same one, and it cannot from a source that lost its own.
        if self.loses_primary_key() {
            schema.primary_key.clear();
        }
        Ok(match table.connector() {
            "blackhole" => schema.create([("connector", "blackhole")]),
            "print" => self.print_sink(&schema),
            other => comment(&format!("This stands in for the {other} connector.")) + &self.print_sink(&schema),
        })
    }

    fn print_sink(&self, sink: &Schema) -> String {
        let note = comment("An upsert sink would not be sent the -U rows that the print connector shows.");
        (if self.plan.sink.mode == SinkMode::Upsert { note } else { String::new() })
            + &sink.create([("connector", "print")])
    }

    /// The sink for a bare SELECT, whose columns may share a name where a table's may not.
    fn result_table(&self) -> Schema {
        let mut fields: Vec<Field> = Vec::new();
        for column in &self.plan.result.columns {
            let taken: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
            fields.push(Field { name: unused_name(&column.name, &taken), data_type: column.data_type });
        }
        Schema::of_fields(&self.script.unused_name("result_rows", &[]), &fields)
    }
}

fn set(key: &str, value: &str) -> String {
    format!("SET {} = {};\n", literal(key), literal(value))
}
