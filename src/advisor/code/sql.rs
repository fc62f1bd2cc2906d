//! Each cure as Flink SQL, on a table `events` with the user's key columns.

use crate::advisor::Study;
use crate::advisor::workload::OWN_COLUMNS;
use crate::data::{DataType, Row, Value};
use crate::diagnostic::Result;
use crate::scenario::{Column, Cure, Rows, SqlJob, Table, Work};
use crate::sql::{backticked, literal};

const TABLE: &str = "events";
/// What the queries below call their results.
const RESULT_COLUMNS: [&str; 4] = ["records", "average", "users", "total"];

impl Study {
    /// The scenario that a cure's SQL is planned in.
    pub(in crate::advisor) fn sql_job(&self, cure: Cure) -> Result<Option<SqlJob>> {
        let Some(script) = self.sql(cure)? else { return Ok(None) };
        // SQL has no UUID. It only groups by the key, and the values hash as what they are.
        let sql_type = |data_type: &DataType| if *data_type == DataType::Uuid { DataType::String } else { *data_type };
        let key = self.key_names().into_iter().zip(self.flow.records.table.types.iter().map(sql_type));
        let own = OWN_COLUMNS.map(|name| (name.to_owned(), DataType::BigInt));
        let columns =
            key.chain(own).map(|(name, data_type)| Column { name, data_type: data_type.to_string() }).collect();
        let tables = vec![Table { name: TABLE.into(), columns, rows: Rows::Grid(Vec::new()) }];
        Ok(Some(SqlJob { script, tables, drop_retractions: cure == Cure::SumWithoutRetraction, ..SqlJob::default() }))
    }

    /// `None` where SQL cannot say it.
    pub(super) fn sql(&self, cure: Cure) -> Result<Option<String>> {
        let Some(query) = self.query(cure) else { return Ok(None) };
        let groups = self.key_groups(cure)?;
        let mut settings = vec![("parallelism.default", groups.parallelism().to_string())];
        if self.pins_max_parallelism(cure) {
            settings.push(("pipeline.max-parallelism", groups.max_parallelism().to_string()));
        }
        if !matches!(cure, Cure::None | Cure::Parallelism | Cure::MaxParallelism | Cure::SumWithoutRetraction) {
            let phases =
                if matches!(cure, Cure::LocalGlobal | Cure::SplitDistinct) { "TWO_PHASE" } else { "ONE_PHASE" };
            settings.extend([
                ("table.exec.mini-batch.enabled", "true".into()),
                ("table.exec.mini-batch.allow-latency", "1 s".into()),
                ("table.exec.mini-batch.size", self.job.tuning.batch_size.to_string()),
                ("table.optimizer.agg-phase-strategy", phases.into()),
            ]);
        }
        if cure == Cure::SplitDistinct {
            settings.push(("table.optimizer.distinct-agg.split.enabled", "true".into()));
            settings.push(("table.optimizer.distinct-agg.split.bucket-num", self.salts.to_string()));
        }
        let lines: String = settings.iter().map(|(key, value)| format!("SET '{key}' = '{value}';\n")).collect();
        Ok(Some(format!("{lines}\n{query};\n")))
    }

    fn query(&self, cure: Cure) -> Option<String> {
        let key = self.key_names().iter().map(|name| backticked(name)).collect::<Vec<_>>().join(", ");
        let (whole, partial, merged) = match (self.job.work, cure) {
            (Work::Pattern | Work::Stateless, _) | (_, Cure::RandomKeySelector) => return None,
            (Work::Count, _) => ("COUNT(*) AS records", "COUNT(*) AS records", "SUM(records) AS records"),
            (Work::Average, Cure::AverageOfAverages) => ("", "AVG(amount) AS average", "AVG(average) AS average"),
            (Work::Average, _) => (
                "AVG(amount) AS average",
                "SUM(amount) AS total, COUNT(amount) AS records",
                "SUM(total) / NULLIF(SUM(records), 0) AS average",
            ),
            (Work::CountDistinct, _) => {
                ("COUNT(DISTINCT user_id) AS users", "COUNT(DISTINCT user_id) AS users", "SUM(users) AS users")
            }
        };
        if !matches!(cure, Cure::Salt | Cure::SaltHotKeys) && !cure.is_mistake() {
            return Some(format!("SELECT {key}, {whole}\nFROM {TABLE}\nGROUP BY {key}"));
        }
        let (column, note) = match (self.job.work, cure) {
            (Work::CountDistinct, Cure::Salt | Cure::SaltHotKeys) => {
                ("user_id", "The salt has to come from the distinct value.")
            }
            _ => ("record_id", "For record_id, take any column that differs from record to record."),
        };
        let salt = format!("MOD(HASH_CODE({column}), {})", self.salts);
        let salt = match cure {
            Cure::SaltHotKeys => format!("\n    CASE WHEN {}\n      THEN {salt} ELSE 0 END", self.is_hot()),
            _ => format!(" {salt}"),
        };
        let inner = format!("  SELECT {key}, {partial}\n  FROM {TABLE}\n  GROUP BY {key},{salt}");
        Some(format!("-- {note}\nSELECT {key}, {merged}\nFROM (\n{inner}\n)\nGROUP BY {key}"))
    }

    /// The key's column names, made to differ from each other and from the query's own.
    pub(super) fn key_names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for column in &self.job.flow.key {
            let mut name =
                if column.name.is_empty() { "key".into() } else { column.name.replace(char::is_control, " ") };
            while names.contains(&name)
                || OWN_COLUMNS.contains(&name.as_str())
                || RESULT_COLUMNS.contains(&name.as_str())
            {
                name.push_str("_key");
            }
            names.push(name);
        }
        names
    }

    fn is_hot(&self) -> String {
        let (names, types) = (self.key_names(), &self.flow.records.table.types);
        let equals = |((name, data_type), value): ((&String, &DataType), &Value)| match value.to_cell() {
            None => format!("{} IS NULL", backticked(name)),
            Some(text) if data_type.is_integer() => format!("{} = {text}", backticked(name)),
            Some(text) if data_type.is_text() => format!("{} = {}", backticked(name), literal(&text)),
            Some(text) => format!("{} = CAST('{text}' AS {data_type})", backticked(name)),
        };
        let is_key = |key: &Row| names.iter().zip(types).zip(key.iter()).map(equals).collect::<Vec<_>>().join(" AND ");
        self.hot_keys().into_iter().map(is_key).collect::<Vec<_>>().join("\n      OR ")
    }
}
