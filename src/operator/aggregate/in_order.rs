//! The values of a FIRST_VALUE, LAST_VALUE or LISTAGG that can undo. Mirrors the accumulator of
//! `LastValueWithRetractAggFunction`.

use std::slice::from_ref;

use crate::data::{Arrivals, Value};

#[derive(Clone, Debug, Default)]
pub(super) struct InOrder {
    pub values: Arrivals<Value>,
    /// The retractions that found nothing to undo, which a later merge may settle.
    owed: Vec<Value>,
}

impl InOrder {
    pub(super) fn add(&mut self, value: &Value) {
        self.values.push(from_ref(value), value.clone());
    }

    /// A retraction names a value and not a row, so of several equal values the oldest goes.
    pub(super) fn retract(&mut self, value: &Value) {
        match self.values.find(from_ref(value), |kept| kept == value) {
            Some(oldest) => drop(self.values.remove(oldest)),
            None => self.owed.push(value.clone()),
        }
    }

    pub(super) fn merge(&mut self, later: &Self) {
        later.values.iter().for_each(|value| self.add(value));
        let debts = std::mem::take(&mut self.owed);
        debts.iter().chain(&later.owed).for_each(|value| self.retract(value));
    }
}
