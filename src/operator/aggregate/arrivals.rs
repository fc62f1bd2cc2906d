//! Values in their order of arrival, of which any can be taken back. Mirrors the accumulator of
//! `LastValueWithRetractAggFunction`, which also keeps a map in each direction, so that a retraction need not search.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::data::Value;

#[derive(Clone, Default)]
pub(super) struct Arrivals {
    by_order: BTreeMap<u64, Value>,
    by_value: BTreeSet<(Value, u64)>,
    /// The retractions that found nothing to undo, which a later merge may settle.
    owed: Vec<Value>,
}

impl Arrivals {
    /// The oldest first.
    pub(super) fn values(&self) -> impl ExactSizeIterator<Item = &Value> + DoubleEndedIterator {
        self.by_order.values()
    }

    pub(super) fn add(&mut self, value: &Value) {
        let order = self.by_order.last_key_value().map_or(0, |(latest, _)| latest + 1);
        self.by_order.insert(order, value.clone());
        self.by_value.insert((value.clone(), order));
    }

    /// A retraction names a value and not a row, so of several equal values the oldest goes.
    pub(super) fn retract(&mut self, value: &Value) {
        match self.by_value.range((value.clone(), 0)..).next().filter(|(kept, _)| kept == value).cloned() {
            Some(oldest) => {
                self.by_value.remove(&oldest);
                self.by_order.remove(&oldest.1);
            }
            None => self.owed.push(value.clone()),
        }
    }

    pub(super) fn merge(&mut self, later: &Self) {
        later.values().for_each(|value| self.add(value));
        let debts = std::mem::take(&mut self.owed);
        debts.iter().chain(&later.owed).for_each(|value| self.retract(value));
    }
}

/// The numbers are left out. They change no result, and the search for a bad order would take them for a difference.
impl fmt::Debug for Arrivals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { by_order, by_value: _, owed } = self;
        f.debug_list().entries(by_order.values()).entry(owed).finish()
    }
}
