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
mod distinct;
mod extreme;
mod group;
mod in_order;
mod phases;
mod welford;

use accumulator::Accumulator;
use distinct::DistinctValues;
pub(crate) use group::GroupAggregate;
pub(crate) use phases::{IncrementalAggregate, LocalAggregate};
use smallvec::SmallVec;

use super::{Change, KeepsState, StateField, StatePart};
use crate::data::{DataType, Row, Value};
use crate::partition::KeySelector;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AggregateFunction {
    Count,
    Sum,
    /// A sum that is 0 rather than NULL for no rows. The planner uses it to add up partial counts.
    SumOrZero,
    Avg,
    /// The squared deviations from the mean, added up.
    WelfordM2,
    Min,
    Max,
    FirstValue,
    LastValue,
    /// How often each value has come, as a MULTISET.
    Collect,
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
    #[inline]
    pub(crate) fn value_in<'a>(&self, row: &'a [Value]) -> Option<&'a Value> {
        if self.filter.is_some_and(|column| !row[column].is_true()) {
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
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Aggregation {
    pub key: KeySelector,
    pub calls: Vec<AggregateCall>,
}

/// Everything that is kept for one key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Accumulators {
    /// Rows added less rows retracted. When it reaches 0 the key's result is deleted.
    rows: i64,
    /// One for each call that has had a value, in the calls' order. A split DISTINCT gives most keys a value for one call
    /// only. A lone one lies here, which saves a second trip to memory.
    slots: SmallVec<[Slot; 1]>,
}

#[derive(Clone, Debug)]
struct Slot {
    call: usize,
    accumulator: Accumulator,
    /// Absent unless the call is DISTINCT.
    seen: Option<Box<DistinctValues>>,
}

impl Slot {
    #[inline(always)]
    fn add(&mut self, call: &AggregateCall, value: &Value, times: i64) {
        let change = if call.distinct { self.seen.get_or_insert_default().count(value, times) } else { times };
        match change {
            0 => {}
            1.. => self.accumulator.accumulate(call, value),
            _ => self.accumulator.retract(call, value),
        }
    }
}

impl Accumulators {
    pub(super) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// How many rows it stands for.
    pub(super) fn rows(&self) -> u64 {
        self.rows.unsigned_abs()
    }

    pub(super) fn distinct_values(&self) -> usize {
        self.slots.iter().flat_map(|slot| &slot.seen).map(|seen| seen.len()).sum()
    }

    #[inline]
    fn place_of(&self, call: usize) -> Result<usize, usize> {
        match self.slots.get(call) {
            Some(slot) if slot.call == call => Ok(call),
            _ => self.slots.binary_search_by_key(&call, |slot| slot.call),
        }
    }
}

impl Aggregation {
    #[inline]
    fn slot<'a>(&self, accumulators: &'a mut Accumulators, call: usize) -> &'a mut Slot {
        let place = accumulators.place_of(call).unwrap_or_else(|place| {
            let accumulator = Accumulator::new(&self.calls[call]);
            accumulators.slots.insert(place, Slot { call, accumulator, seen: None });
            place
        });
        &mut accumulators.slots[place]
    }

    /// Adds a row, undoes one, or merges in the partial result that the row stands for.
    #[inline]
    pub(super) fn apply(&self, accumulators: &mut Accumulators, change: &Change) {
        if let Some(partial) = &change.partial {
            return self.merge(accumulators, partial);
        }
        let times = if change.kind.is_retraction() { -1 } else { 1 };
        accumulators.rows += times;
        for (index, call) in self.calls.iter().enumerate() {
            if let Some(value) = call.value_in(&change.row) {
                self.slot(accumulators, index).add(call, value, times);
            }
        }
    }

    pub(super) fn merge(&self, accumulators: &mut Accumulators, other: &Accumulators) {
        accumulators.rows += other.rows;
        for other in &other.slots {
            let (slot, call) = (self.slot(accumulators, other.call), &self.calls[other.call]);
            // Both sides may have counted the same DISTINCT value, so their results cannot simply be added.
            match (other.seen.as_ref().filter(|_| call.distinct), call.argument) {
                (None, _) => slot.accumulator.merge(call, &other.accumulator),
                (Some(seen), Some((_, data_type))) if call.goes_by_order() => {
                    seen.in_javas_order(data_type).into_iter().for_each(|(value, n)| slot.add(call, value, n));
                }
                (Some(seen), _) => seen.iter().for_each(|(value, times)| slot.add(call, value, times)),
            }
        }
    }

    fn fold(&self, changes: &[Change]) -> Accumulators {
        let mut accumulators = Accumulators::default();
        changes.iter().for_each(|change| self.apply(&mut accumulators, change));
        accumulators
    }

    #[inline]
    pub(super) fn result(&self, key: &[Value], accumulators: &Accumulators) -> Row {
        Row::build(
            key.len() + self.calls.len(),
            #[inline(always)]
            |place| match place.checked_sub(key.len()) {
                None => key[place].clone(),
                Some(call) => match accumulators.place_of(call) {
                    Ok(slot) => accumulators.slots[slot].accumulator.value(&self.calls[call]),
                    Err(_) => Accumulator::value_of_none(&self.calls[call]),
                },
            },
        )
    }

    pub(super) fn describe(&self, accumulators: &Accumulators) -> Vec<StateField> {
        let field = |(index, call): (usize, &AggregateCall)| {
            let unused = Slot { call: index, accumulator: Accumulator::new(call), seen: None };
            let slot = accumulators.place_of(index).map_or(&unused, |place| &accumulators.slots[place]);
            let mut parts = slot.accumulator.parts(call);
            if call.distinct {
                parts.push((StatePart::Distinct, slot.seen.as_ref().map(|seen| seen.describe()).unwrap_or_default()));
            }
            StateField { parts, ..StateField::new(&call.label, &slot.accumulator.value(call)) }
        };
        self.calls.iter().enumerate().map(field).collect()
    }
}

/// An operator that keeps accumulators in state.
pub(super) trait Aggregates {
    fn aggregation(&self) -> &Aggregation;
}

impl<T: Aggregates> KeepsState for T {
    type Value = Accumulators;

    fn key(&self) -> Option<&KeySelector> {
        Some(&self.aggregation().key)
    }

    fn describe(&self, accumulators: &Accumulators) -> Vec<StateField> {
        self.aggregation().describe(accumulators)
    }

    fn rows_in(&self, accumulators: &Accumulators) -> usize {
        1 + accumulators.distinct_values()
    }
}
