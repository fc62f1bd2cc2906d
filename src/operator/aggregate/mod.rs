//! GROUP BY on a stream.
//!
//! A stream has no end at which to give the answer, so an aggregate gives an answer after every row and corrects it
//! later: it takes back the old result (-U) and sends the new one (+U). When such a changelog feeds a second aggregate,
//! that one must be able to undo a row, and that is what *retraction* means.
//!
//! - [`accumulator`]: what one function keeps in order to add, undo and merge.
//! - [`group`]: the operator that holds accumulators by key and writes the changelog.
//! - [`phases`]: the operators that pre-aggregate before an exchange.

mod accumulator;
mod arrivals;
mod distinct;
mod extreme;
mod group;
mod phases;

use std::rc::Rc;

use accumulator::Accumulator;
use distinct::DistinctValues;
pub(crate) use group::GroupAggregate;
pub(crate) use phases::{IncrementalAggregate, LocalAggregate};
use smallvec::SmallVec;

use super::state::Describe;
use super::{Change, StateField, StatePart};
use crate::data::{DataType, ENTRY_BYTES, Row, Value, build_row};
use crate::partition::KeySelector;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AggregateFunction {
    Count,
    Sum,
    /// A sum that is 0 rather than NULL for no rows. The planner uses it to add up partial counts.
    SumOrZero,
    Avg,
    Min,
    Max,
    FirstValue,
    LastValue,
    ListAgg {
        /// A comma if the call names none.
        separator: Option<String>,
    },
}

impl AggregateFunction {
    /// Two partial "last values" do not say which came last, so these cannot be computed in phases.
    pub(crate) fn can_merge(&self) -> bool {
        !matches!(self, Self::FirstValue | Self::LastValue)
    }
}

/// One use of an aggregate function in a query.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AggregateCall {
    pub function: AggregateFunction,
    /// The input column and its type; absent for `COUNT(*)`.
    pub argument: Option<(usize, DataType)>,
    pub distinct: bool,
    /// The boolean input column of its FILTER clause.
    pub filter: Option<usize>,
    pub data_type: DataType,
    /// Whether it has to keep enough to undo a row.
    pub retractable: bool,
    /// The call as the user wrote it.
    pub label: String,
}

impl AggregateCall {
    /// The input columns that it reads.
    pub(crate) fn columns(&self) -> impl Iterator<Item = usize> {
        self.argument.map(|(column, _)| column).into_iter().chain(self.filter)
    }

    /// The value that a row gives to this call. Every function skips NULL.
    pub(crate) fn value_in<'a>(&self, row: &'a [Value]) -> Option<&'a Value> {
        if self.filter.is_some_and(|column| row[column] != Value::Boolean(true)) {
            return None;
        }
        Some(self.argument.map_or(&Value::Boolean(true), |(column, _)| &row[column])).filter(|value| !value.is_null())
    }

    /// Whether the order of its values can show in its result.
    fn goes_by_order(&self) -> bool {
        matches!(self.function, AggregateFunction::ListAgg { .. })
            || matches!(self.data_type, DataType::Float | DataType::Double)
    }

    /// The type of its running sum. AVG adds up in a wider type than it returns.
    pub(crate) fn sum_type(&self) -> DataType {
        match (&self.function, self.argument) {
            (AggregateFunction::Avg, Some((_, terms @ DataType::Decimal { .. }))) => type_of_sum(terms),
            (AggregateFunction::Avg, Some((_, data_type))) if data_type.is_integer() => DataType::BigInt,
            (AggregateFunction::Avg, _) => DataType::Double,
            _ => self.data_type,
        }
    }
}

/// The type of a SUM of such numbers. Only a DECIMAL is given more room.
pub(crate) fn type_of_sum(terms: DataType) -> DataType {
    match terms {
        DataType::Decimal { scale, .. } => DataType::Decimal { precision: 38, scale },
        other => other,
    }
}

/// A key and the calls computed for it. Its output rows hold the key and then one value for each call.
#[derive(Clone, Debug)]
pub(crate) struct Aggregation {
    pub key: KeySelector,
    pub calls: Vec<AggregateCall>,
}

/// Everything that is kept for one key.
#[derive(Clone, Debug)]
pub(crate) struct Accumulators {
    /// Rows added less rows retracted. When it reaches 0 the key's result is deleted.
    rows: i64,
    /// One for each call. A lone one lies here, which saves a second trip to memory.
    slots: SmallVec<[Slot; 1]>,
}

#[derive(Clone, Debug)]
struct Slot {
    accumulator: Accumulator,
    /// Empty unless the call is DISTINCT.
    seen: DistinctValues,
}

impl Slot {
    fn add(&mut self, call: &AggregateCall, value: &Value, times: i64) {
        let change = if call.distinct { self.seen.count(value, times) } else { times };
        match change {
            0 => {}
            1.. => self.accumulator.accumulate(call, value),
            _ => self.accumulator.retract(call, value),
        }
    }
}

impl Aggregation {
    fn empty(&self) -> Accumulators {
        let slot = |call: &AggregateCall| Slot { accumulator: Accumulator::new(call), seen: DistinctValues::default() };
        Accumulators { rows: 0, slots: self.calls.iter().map(slot).collect() }
    }

    /// Adds a row, undoes one, or merges in the partial result that the row stands for.
    fn apply(&self, accumulators: &mut Accumulators, change: &Change) {
        if let Some(partial) = &change.partial {
            return self.merge(accumulators, partial);
        }
        let times = if change.kind.is_retraction() { -1 } else { 1 };
        accumulators.rows += times;
        for (slot, call) in accumulators.slots.iter_mut().zip(&self.calls) {
            if let Some(value) = call.value_in(&change.row) {
                slot.add(call, value, times);
            }
        }
    }

    fn merge(&self, accumulators: &mut Accumulators, other: &Accumulators) {
        accumulators.rows += other.rows;
        for ((slot, other), call) in accumulators.slots.iter_mut().zip(&other.slots).zip(&self.calls) {
            // Both sides may have counted the same DISTINCT value, so their results cannot simply be added.
            match call.argument {
                _ if !call.distinct => slot.accumulator.merge(call, &other.accumulator),
                Some((_, data_type)) if call.goes_by_order() => {
                    other.seen.in_javas_order(data_type).into_iter().for_each(|(value, n)| slot.add(call, value, n));
                }
                _ => other.seen.iter().for_each(|(value, times)| slot.add(call, value, times)),
            }
        }
    }

    fn fold(&self, changes: &[Change]) -> Accumulators {
        let mut accumulators = self.empty();
        changes.iter().for_each(|change| self.apply(&mut accumulators, change));
        accumulators
    }

    fn result(&self, key: &[Value], accumulators: &Accumulators) -> Row {
        let field = |place: usize| match place.checked_sub(key.len()) {
            None => key[place].clone(),
            Some(call) => accumulators.slots[call].accumulator.value(&self.calls[call]),
        };
        build_row(key.len() + self.calls.len(), field)
    }
}

impl Accumulators {
    pub(super) fn distinct_values(&self) -> usize {
        self.slots.iter().map(|slot| slot.seen.len()).sum()
    }
}

impl Describe<Accumulators> for Rc<Aggregation> {
    fn entries(&self, accumulators: &Accumulators) -> usize {
        1 + accumulators.distinct_values()
    }

    fn bytes(&self, accumulators: &Accumulators) -> u64 {
        let values = |slot: &Slot| (2 + slot.seen.len() + slot.accumulator.kept_values()) as u64;
        ENTRY_BYTES / 2 + accumulators.slots.iter().map(values).sum::<u64>() * ENTRY_BYTES / 4
    }

    fn describe(&self, accumulators: &Accumulators) -> Vec<StateField> {
        let field = |(slot, call): (&Slot, &AggregateCall)| {
            let mut parts = slot.accumulator.parts(call);
            if call.distinct {
                parts.push((StatePart::Distinct, slot.seen.describe()));
            }
            StateField { name: call.label.clone(), value: slot.accumulator.value(call).to_string(), parts }
        };
        accumulators.slots.iter().zip(&self.calls).map(field).collect()
    }
}
