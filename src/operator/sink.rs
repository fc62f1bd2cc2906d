//! The end of a job. It checks NOT NULL columns, as Flink's constraint enforcer does, and hands each row to whoever
//! runs the simulation.

use super::{Change, Context, Function, KeepsState, OperatorError, Reason, State};
use crate::data::{Value, join_values};
use crate::diagnostic::{Cause, Result, Span};

#[derive(Clone, Debug, Default, PartialEq)]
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

impl KeepsState for Sink {
    type Value = ();
}

impl Function for Sink {
    type Local = ();

    #[inline]
    fn on_row(&self, change: Change, _: &mut State<Self>, context: &mut Context) -> Result<()> {
        if !self.not_null.is_empty() {
            self.check(&change.row)?;
        }
        context.emit_change(change);
        context.report(Reason::Written);
        Ok(())
    }
}
