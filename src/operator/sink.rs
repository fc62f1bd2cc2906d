//! The end of a job. It checks NOT NULL columns, as Flink's constraint enforcer does, and hands each row to whoever
//! runs the simulation.

use super::{Change, Context, Operator, OperatorError, Reason};
use crate::data::{Value, join_values};
use crate::diagnostic::{Cause, Result, Span};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sink {
    /// The place, name and declaration of each column that refuses NULL.
    pub not_null: Vec<(usize, String, Span)>,
}

impl Sink {
    pub(super) fn check(&self, row: &[Value]) -> Result<()> {
        match self.not_null.iter().find(|(index, ..)| row[*index].is_null()) {
            Some((_, column, span)) => {
                Err(OperatorError::NullInSink { column: column.clone(), row: join_values(row) }.at(*span))
            }
            None => Ok(()),
        }
    }
}

impl Operator for Sink {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        self.check(&change.row)?;
        context.emit(change.clone());
        context.report(Reason::Written, Some(change), None);
        Ok(())
    }
}
