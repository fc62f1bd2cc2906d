//! The simplest stateful DataStream operator: it counts the records of each key, and hands them on.

use super::state::{Describe, KeyedState};
use super::{Change, Context, Operator, Reason, StateField, StateView};
use crate::diagnostic::Result;

/// Counts rows that hold just a key. Unless keyBy comes before it, each subtask counts only a part of every key.
#[derive(Clone, Debug)]
pub(crate) struct Count(KeyedState<u64, Counter>);

#[derive(Clone, Debug)]
struct Counter;

impl Describe<u64> for Counter {
    fn describe(&self, count: &u64) -> Vec<StateField> {
        vec![StateField { name: "count".into(), value: count.to_string(), parts: Vec::new() }]
    }
}

impl Count {
    pub(crate) fn new() -> Self {
        Self(KeyedState::new(Counter, None))
    }
}

impl Operator for Count {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let before = self.0.open(&change.row, context);
        *self.0.write(&change.row, context.now_ms, || 0).0 += 1;
        context.emit(change.clone());
        context.report(Reason::Accumulated, Some(change), self.0.close(&change.row, before, context));
        Ok(())
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.0)
    }
}
