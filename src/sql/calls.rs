//! Looks aggregate functions up by name, and compares and derives calls of them for the planner's rewrites.

use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};

/// The aggregate functions, by their names in capitals.
#[rustfmt::skip]
pub(super) const AGGREGATES: [&str; 16] = [
    "COUNT", "SUM", "AVG", "MIN", "MAX", "FIRST_VALUE", "LAST_VALUE", "LISTAGG", "COLLECT", "LASTVALUE",
    "VARIANCE", "VAR_POP", "VAR_SAMP", "STDDEV", "STDDEV_POP", "STDDEV_SAMP",
];

impl AggregateCall {
    /// Whether the two differ at most in how they were written.
    pub(super) fn computes_the_same_as(&self, other: &Self) -> bool {
        Self { label: other.label.clone(), ..self.clone() } == *other
    }

    /// Its place in a list, which gains it unless it has a call that computes the same.
    pub(super) fn place_among(self, calls: &mut Vec<Self>) -> usize {
        calls.iter().position(|listed| listed.computes_the_same_as(&self)).unwrap_or_else(|| {
            calls.push(self);
            calls.len() - 1
        })
    }

    /// The function's name as it was written.
    pub(super) fn written_name(&self) -> &str {
        self.label.split('(').next().unwrap_or_default()
    }

    /// Another function of the same argument, with the same DISTINCT and FILTER.
    pub(super) fn of_same_rows(&self, function: Function, name: &str) -> Self {
        let label = format!("{name}{}", &self.label[self.written_name().len()..]);
        Self { function, label, ..self.clone() }
    }

    /// In a split DISTINCT, calls that keep every value gain from a bucket; sums do not.
    pub(super) fn wants_bucket(&self) -> bool {
        self.distinct
            || matches!(self.function, Function::Min | Function::Max | Function::FirstValue | Function::LastValue)
    }
}
