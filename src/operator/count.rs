//! The simplest stateful DataStream operator: it counts the records of each key, and hands them on.

use super::{Change, Context, Function, KeepsState, Reason, State, StateField};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// Unless keyBy comes before it, each subtask counts only a part of every key.
#[derive(Debug, PartialEq)]
pub(crate) struct Count(pub KeySelector);

impl KeepsState for Count {
    type Value = u64;

    fn key(&self) -> Option<&KeySelector> {
        Some(&self.0)
    }

    fn describe(&self, count: &u64) -> Vec<StateField> {
        vec![StateField::new("count", count)]
    }
}

impl Function for Count {
    type Local = ();

    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let key = self.0.key_of(&change.row);
        let mut count = state.keyed.entry(self, &key, context);
        *count.write(|| 0) += 1;
        context.emit_change(change.clone());
        count.report(Reason::Accumulated, context);
        Ok(())
    }
}
