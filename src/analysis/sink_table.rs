//! The table behind a sink: one table outside Flink, to which all of the sink's subtasks write.
//!
//! With a key it does what a database does: +I and +U overwrite the key's row, and -U and -D delete it, whichever row
//! that is by now. Without one it is a bag, and a retraction takes out one equal row if there is any.

use crate::data::{Map, Row, RowKind};
use crate::operator::Change;
use crate::scenario::SinkMode;
use crate::sql::Plan;

/// Each row in the table is stood for by a `T`: the row itself, or the place of the change that wrote it.
#[derive(Clone, Debug)]
pub(crate) struct SinkTable<T> {
    key: Option<Vec<usize>>,
    ignores_before: bool,
    /// By key, or else by the whole row.
    rows: Map<Row, Vec<T>>,
}

impl<T> SinkTable<T> {
    /// An empty table. An upsert sink without a primary key overwrites by the query's own key.
    pub(crate) fn new(plan: &Plan) -> Self {
        let declared = Some(plan.sink.primary_key.clone()).filter(|key| !key.is_empty());
        let inferred = || plan.result.upsert_key().filter(|_| plan.sink.mode == SinkMode::Upsert);
        Self { key: declared.or_else(inferred), ignores_before: plan.sink_ignores_before, rows: Map::default() }
    }

    /// The columns by which it overwrites, if it does.
    pub(crate) fn key(&self) -> Option<&[usize]> {
        self.key.as_deref()
    }

    /// Applies a change, for which `entry` stands if it adds a row. Gives the row that it overwrites or deletes.
    pub(crate) fn write(&mut self, change: &Change, entry: T) -> Option<T> {
        let identity = identify(&change.row, self.key());
        if !change.kind.is_retraction() {
            let rows = self.rows.entry(identity).or_default();
            let overwritten = rows.pop_if(|_| self.key.is_some());
            rows.push(entry);
            return overwritten;
        }
        if self.ignores_before && change.kind == RowKind::UpdateBefore {
            return None;
        }
        let rows = self.rows.get_mut(&identity)?;
        let deleted = rows.pop();
        if rows.is_empty() {
            self.rows.swap_remove(&identity);
        }
        deleted
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &T> {
        self.rows.values().flatten()
    }

    /// What a batch job that writes these rows leaves: with a key, the last for each.
    pub(crate) fn after_batch(&self, rows: Vec<Row>) -> Vec<Row> {
        let Some(key) = self.key() else { return rows };
        rows.into_iter().map(|row| (identify(&row, Some(key)), row)).collect::<Map<_, _>>().into_values().collect()
    }
}

/// A row's key, or the whole row if there is none.
pub(crate) fn identify(row: &Row, key: Option<&[usize]>) -> Row {
    key.map_or_else(|| row.clone(), |key| key.iter().map(|&column| row[column].clone()).collect())
}
