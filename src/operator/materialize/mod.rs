//! The operators in front of a sink whose primary key is not the query's upsert key.
//!
//! Such a sink overwrites and deletes by its key. But a retraction and the row that replaces it may then have crossed
//! different subtasks, and if the retraction comes last, it deletes the new row. A materializer sees all of a primary
//! key's changes, matches each retraction with the row that it was meant for, and tells the sink only what remains.

mod compacting;

pub(crate) use compacting::CompactingMaterializer;

use super::state::{Describe, KeptColumns, KeyedState};
use super::{Change, Context, Operator, Reason, StateField, StateView};
use crate::data::{Row, RowKind};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

#[derive(Clone, Debug)]
pub(crate) struct MaterializerSpec {
    pub primary_key: KeySelector,
    /// Empty if the query has none.
    pub upsert_key: Vec<usize>,
    pub names: Vec<String>,
}

impl MaterializerSpec {
    /// Where the first version of a row is. Without an upsert key, only an equal row is one.
    fn find(&self, history: &[Row], row: &Row) -> Option<usize> {
        history.iter().position(|old| match &self.upsert_key[..] {
            [] => old == row,
            key => key.iter().all(|&column| old[column] == row[column]),
        })
    }

    fn add(&self, history: &mut Vec<Row>, row: &Row) {
        match (!self.upsert_key.is_empty()).then(|| self.find(history, row)).flatten() {
            Some(index) => history[index] = row.clone(),
            None => history.push(row.clone()),
        }
    }

    /// Gives the place that the row had.
    fn retract(&self, history: &mut Vec<Row>, row: &Row) -> Option<usize> {
        self.find(history, row).inspect(|&index| drop(history.remove(index)))
    }

    fn columns(&self) -> KeptColumns {
        KeptColumns::new(&self.names, &self.primary_key.columns)
    }
}

impl Describe<Vec<Row>> for KeptColumns {
    fn width(&self) -> usize {
        self.len()
    }

    fn describe(&self, history: &Vec<Row>) -> Vec<StateField> {
        self.numbered(history.iter(), history.len())
    }

    fn entries(&self, history: &Vec<Row>) -> usize {
        history.len()
    }
}

/// `ON CONFLICT DO DEDUPLICATE`: the sink shows the newest row that has not been retracted. Mirrors
/// `SinkUpsertMaterializer`.
#[derive(Clone, Debug)]
pub(crate) struct Materializer {
    spec: MaterializerSpec,
    /// Each primary key's rows, oldest first.
    state: KeyedState<Vec<Row>, KeptColumns>,
}

impl Materializer {
    pub(crate) fn new(spec: MaterializerSpec, ttl_ms: Option<u64>) -> Self {
        Self { state: KeyedState::new(spec.columns(), ttl_ms), spec }
    }
}

impl Operator for Materializer {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let key = self.spec.primary_key.key_of(&change.row);
        let before = self.state.open(&key, context);
        let reason = if !change.kind.is_retraction() {
            let (history, is_first) = self.state.write(&key, context.now_ms, Vec::new);
            self.spec.add(history, &change.row);
            let kind = if is_first { RowKind::Insert } else { RowKind::UpdateAfter };
            context.emit(Change::new(kind, change.row.clone()));
            Reason::NewestForKey
        } else if let Some(index) = self.state.get_mut(&key).and_then(|rows| self.spec.retract(rows, &change.row)) {
            match &self.state.write(&key, context.now_ms, Vec::new).0[..] {
                [] => {
                    self.state.remove(&key);
                    context.emit(Change::new(RowKind::Delete, change.row.clone()));
                    Reason::Emptied
                }
                left @ [.., newest] if index == left.len() => {
                    context.emit_update(None, newest.clone());
                    Reason::PreviousRestored
                }
                _ => Reason::OlderRetracted,
            }
        } else {
            Reason::NothingToRetract
        };
        context.report(reason, Some(change), self.state.close(&key, before, context));
        Ok(())
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
