//! Each cure as Flink SQL, on a table `events` with the user's key columns.
//!
//! The other columns stand for the user's own, whose types are not known here, so the SQL must not depend on them.

use super::names::Names;
use crate::advisor::workload::OWN_COLUMNS;
use crate::advisor::{Language, Study};
use crate::data::{DataType, Row, Value};
use crate::diagnostic::Result;
use crate::partition::KeyGroups;
use crate::scenario::{Column, Cure, Rows, SqlJob, Table, Work};
use crate::sql::{backticked, literal};

const TABLE: &str = "events";

impl Study {
    /// The scenario that a cure is planned in, with mini-batches of `batch_size`. `None` where the cure has no query.
    ///
    /// It is the SQL that is handed out, but for the source's parallelism, which the simulation sets itself.
    pub(in crate::advisor) fn sql_job(&self, cure: Cure, batch_size: u32) -> Result<Option<SqlJob>> {
        let Some(query) = self.query(cure, TABLE) else { return Ok(None) };
        let script = format!("{}\n{query};\n", self.settings(cure, batch_size)?);
        // SQL has no UUID. It only groups by the key, and the values hash as what they are.
        let sql_type = |data_type: &DataType| if *data_type == DataType::Uuid { DataType::String } else { *data_type };
        let names = self.column_names();
        let own = OWN_COLUMNS.map(|name| (names.own(name), DataType::BigInt));
        let key = names.key.into_iter().zip(self.flow.records.table.types.iter().map(sql_type));
        let columns =
            key.chain(own).map(|(name, data_type)| Column { name, data_type: data_type.to_string() }).collect();
        let tables = vec![Table { name: TABLE.into(), columns, rows: Rows::Grid(Vec::new()) }];
        Ok(Some(SqlJob { script, tables, drop_retractions: cure == Cure::SumWithoutRetraction, ..SqlJob::default() }))
    }

    pub(super) fn sql(&self, cure: Cure) -> Result<String> {
        let mut notes: Vec<String> = self.savepoint_note(cure).map(String::from).into_iter().collect();
        let (mut source, readers) = (TABLE.to_owned(), self.source_parallelism(cure));
        if readers != self.key_groups(cure)?.parallelism() {
            source += &format!(" /*+ OPTIONS('scan.parallelism' = '{readers}') */");
            notes.push("scan.parallelism needs Flink 1.19 or later, and a connector that has the option.".into());
        }
        let query = match self.query(cure, &source) {
            Some(query) => query + ";",
            // The cures of a pattern are only settings.
            None => format!("-- Your own query goes here, reading FROM {source}"),
        };
        let notes: String = notes.iter().map(|note| format!("-- {note}\n")).collect();
        Ok(format!("{}\n{notes}{query}\n", self.settings(cure, self.job.tuning.batch_size)?))
    }

    /// The `SET` statements, a line each.
    fn settings(&self, cure: Cure, batch_size: u32) -> Result<String> {
        let groups = self.key_groups(cure)?;
        let mut settings = vec![("parallelism.default", groups.parallelism().to_string())];
        if self.pins_max_parallelism(cure) {
            if self.language() == Language::Sql {
                // The setting holds for the source too.
                KeyGroups::new(self.source_parallelism(cure), Some(groups.max_parallelism()))?;
            }
            settings.push(("pipeline.max-parallelism", groups.max_parallelism().to_string()));
        }
        if !matches!(cure, Cure::None | Cure::Parallelism | Cure::MaxParallelism | Cure::SumWithoutRetraction) {
            let phases =
                if matches!(cure, Cure::LocalGlobal | Cure::SplitDistinct) { "TWO_PHASE" } else { "ONE_PHASE" };
            settings.extend([
                ("table.exec.mini-batch.enabled", "true".into()),
                ("table.exec.mini-batch.allow-latency", "1 s".into()),
                ("table.exec.mini-batch.size", batch_size.to_string()),
                ("table.optimizer.agg-phase-strategy", phases.into()),
            ]);
        }
        if cure == Cure::SplitDistinct {
            settings.push(("table.optimizer.distinct-agg.split.enabled", "true".into()));
            settings.push(("table.optimizer.distinct-agg.split.bucket-num", self.salts.to_string()));
        }
        Ok(settings.iter().map(|(key, value)| format!("SET '{key}' = '{value}';\n")).collect())
    }

    fn query(&self, cure: Cure, source: &str) -> Option<String> {
        let names = self.column_names();
        let key = names.key.iter().map(|name| backticked(name)).collect::<Vec<_>>().join(", ");
        let [record_id, amount, user_id] = OWN_COLUMNS.map(|name| names.own(name));
        let [records, average, users, total] = ["records", "average", "users", "total"].map(|name| names.own(name));
        let whole = match (self.job.work, cure) {
            (Work::Pattern | Work::Stateless, _) | (_, Cure::RandomKeySelector) => return None,
            (Work::Count, _) => format!("COUNT(*) AS {records}"),
            (Work::Average, _) => format!("AVG({amount}) AS {average}"),
            (Work::CountDistinct, _) => format!("COUNT(DISTINCT {user_id}) AS {users}"),
        };
        if !matches!(cure, Cure::Salt | Cure::SaltHotKeys) && !cure.is_mistake() {
            return Some(format!("SELECT {key}, {whole}\nFROM {source}\nGROUP BY {key}"));
        }

        let (column, mut notes) = match (self.job.work, cure) {
            (Work::CountDistinct, Cure::Salt | Cure::SaltHotKeys) => (
                user_id,
                "-- The salt has to come from the distinct value. Change how it is made only with empty state.\n"
                    .into(),
            ),
            _ => (
                record_id.clone(),
                format!("-- For {record_id}, take any column that differs from record to record.\n"),
            ),
        };
        let (partial, merged) = match (self.job.work, cure) {
            (Work::Average, Cure::AverageOfAverages) => (whole, format!("AVG({average}) AS {average}")),
            (Work::Average, _) => {
                // A CAST to BIGINT would cut off fractions, and adding a BIGINT costs the widest decimals a digit.
                notes += &format!(
                    "-- AVG adds up in a wider type, and SUM does not. COALESCE makes any integer a BIGINT, so that it cannot\n\
                     -- overflow, and keeps a DECIMAL or a DOUBLE whole. For a FLOAT, write SUM(CAST({amount} AS DOUBLE)).\n"
                );
                (
                    format!("SUM(COALESCE({amount}, CAST(0 AS BIGINT))) AS {total}, COUNT({amount}) AS {records}"),
                    format!("SUM({total}) / NULLIF(SUM({records}), 0) AS {average}"),
                )
            }
            (Work::CountDistinct, _) => (whole, format!("SUM({users}) AS {users}")),
            _ => (whole, format!("SUM({records}) AS {records}")),
        };
        let salt = format!("MOD(HASH_CODE({column}), {})", self.salts);
        let salt = match cure {
            Cure::SaltHotKeys => format!("\n    CASE WHEN {}\n      THEN {salt} ELSE 0 END", self.is_hot(&names)),
            _ => format!(" {salt}"),
        };
        let inner = format!("  SELECT {key}, {partial}\n  FROM {source}\n  GROUP BY {key},{salt}");
        Some(format!("{notes}SELECT {key}, {merged}\nFROM (\n{inner}\n)\nGROUP BY {key}"))
    }

    /// In backticks a name may be anything but empty or of several lines.
    fn column_names(&self) -> Names {
        let name = |name: &str| if name.is_empty() { "key".into() } else { name.replace(['\r', '\n'], " ") };
        Names::new(self.job.flow.key.iter().map(|column| name(&column.name)).collect())
    }

    fn is_hot(&self, names: &Names) -> String {
        let types = &self.flow.records.table.types;
        let equals = |((name, data_type), value): ((&String, &DataType), &Value)| match value.to_cell() {
            None => format!("{} IS NULL", backticked(name)),
            Some(text) if data_type.is_integer() => format!("{} = {text}", backticked(name)),
            Some(text) if data_type.is_text() => format!("{} = {}", backticked(name), literal(&text)),
            Some(text) => format!("{} = CAST('{text}' AS {data_type})", backticked(name)),
        };
        let is_key =
            |key: &Row| names.key.iter().zip(types).zip(key.iter()).map(equals).collect::<Vec<_>>().join(" AND ");
        self.hot_keys().into_iter().map(is_key).collect::<Vec<_>>().join("\n      OR ")
    }
}
