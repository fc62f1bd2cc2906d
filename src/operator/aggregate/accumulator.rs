//! What each aggregate function keeps. Mirrors Flink's `*AggFunction` and `*WithRetractAggFunction` classes.
//!
//! Undoing a row is cheap for COUNT, SUM and AVG, which subtract. MAX cannot subtract: when the largest value leaves,
//! it needs the second largest, so on an updating input it keeps every value. The same holds for FIRST_VALUE,
//! LAST_VALUE and LISTAGG.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::extreme::Extreme;
use super::in_order::InOrder;
use super::welford::Welford;
use super::{AggregateCall, AggregateFunction as Function};
use crate::data::{DataType, Decimal, Map, Value};
use crate::expr::{add, average, subtract};
use crate::operator::StatePart;

/// How many kept values are spelled out for a reader.
const SHOWN_VALUES: usize = 12;

#[derive(Clone, Debug)]
pub(super) enum Accumulator {
    Count(i64),
    /// The count tells a sum of no values, which is NULL, from values that add up to 0.
    Sum {
        sum: Value,
        count: i64,
    },
    Deviations(Welford),
    /// MIN, MAX, FIRST_VALUE or LAST_VALUE where nothing is ever undone: just the answer so far.
    Best(Value),
    /// MIN or MAX that can undo.
    Extreme(Box<Extreme>),
    /// LISTAGG where nothing is ever undone: its text so far.
    Listed(Option<String>),
    /// FIRST_VALUE, LAST_VALUE or LISTAGG that can undo.
    InOrder(Box<InOrder>),
    /// COLLECT: how often each value is there.
    Counts(Box<Map<Value, i64>>),
}

impl Accumulator {
    pub(super) fn new(call: &AggregateCall) -> Self {
        match call.function {
            Function::Count => Self::Count(0),
            Function::Sum | Function::SumOrZero | Function::Avg => Self::Sum { sum: zero(call.sum_type()), count: 0 },
            Function::WelfordM2 => Self::Deviations(Welford::default()),
            Function::Min if call.retractable => Self::Extreme(Extreme::new(Ordering::Less).into()),
            Function::Max if call.retractable => Self::Extreme(Extreme::new(Ordering::Greater).into()),
            Function::Min | Function::Max | Function::FirstValue | Function::LastValue if !call.retractable => {
                Self::Best(Value::Null)
            }
            Function::ListAgg { .. } if !call.retractable => Self::Listed(None),
            Function::Collect => Self::Counts(Box::default()),
            _ => Self::InOrder(Box::default()),
        }
    }

    /// The result of a call that has had no value.
    pub(super) fn value_of_none(call: &AggregateCall) -> Value {
        match call.function {
            Function::Count | Function::SumOrZero => zero(call.sum_type()),
            Function::Collect => Value::map([]),
            _ => Value::Null,
        }
    }

    #[inline]
    pub(super) fn accumulate(&mut self, call: &AggregateCall, value: &Value) {
        match self {
            Self::Count(count) => *count += 1,
            Self::Sum { sum, count } => (*sum, *count) = (combine(add, sum, value, call), *count + 1),
            Self::Deviations(own) => own.add(value.double(), 1),
            Self::Best(best) if beats(&call.function, value, best) => *best = value.clone(),
            Self::Best(_) => {}
            Self::Extreme(extreme) => extreme.add(value),
            Self::Listed(list) => append(list, call, value.as_text().unwrap_or_default()),
            Self::InOrder(kept) => kept.add(value),
            Self::Counts(counts) => *counts.entry(value.clone()).or_default() += 1,
        }
    }

    pub(super) fn retract(&mut self, call: &AggregateCall, value: &Value) {
        match self {
            Self::Count(count) => *count -= 1,
            Self::Sum { sum, count } => (*sum, *count) = (combine(subtract, sum, value, call), *count - 1),
            Self::Deviations(own) => own.add(value.double(), -1),
            Self::Best(_) | Self::Listed(_) => {}
            Self::Extreme(extreme) => extreme.retract(value),
            Self::InOrder(kept) => kept.retract(value),
            Self::Counts(counts) if counts.get(value) == Some(&1) => _ = counts.shift_remove(value),
            Self::Counts(counts) => *counts.entry(value.clone()).or_default() -= 1,
        }
    }

    pub(super) fn merge(&mut self, call: &AggregateCall, other: &Self) {
        match (&mut *self, other) {
            (Self::Count(count), Self::Count(more)) => *count += more,
            (Self::Sum { sum, count }, Self::Sum { sum: other_sum, count: more }) => {
                (*sum, *count) = (combine(add, sum, other_sum, call), *count + more);
            }
            (Self::Deviations(own), Self::Deviations(part)) => own.merge(*part),
            (Self::Best(_), Self::Best(value)) if !value.is_null() => self.accumulate(call, value),
            (Self::Extreme(extreme), Self::Extreme(other)) => extreme.merge(other),
            (Self::Listed(list), Self::Listed(Some(later))) => append(list, call, later),
            (Self::InOrder(kept), Self::InOrder(later)) => kept.merge(later),
            (Self::Counts(counts), Self::Counts(more)) => {
                more.iter().for_each(|(value, count)| *counts.entry(value.clone()).or_default() += count);
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn value(&self, call: &AggregateCall) -> Value {
        match self {
            Self::Count(count) => Value::Int(*count),
            Self::Best(best) => best.clone(),
            _ => self.work_out_value(call).unwrap_or(Value::Null),
        }
    }

    fn work_out_value(&self, call: &AggregateCall) -> Option<Value> {
        match (self, &call.function) {
            (Self::Sum { sum, .. }, Function::SumOrZero) => Some(sum.clone()),
            (Self::Sum { count: 0, .. } | Self::Sum { sum: Value::Null, .. }, _) => None,
            (Self::Sum { sum, count }, Function::Avg) => Some(average(sum, *count, call.data_type)),
            (Self::Sum { sum, .. }, _) => Some(sum.clone()),
            (Self::Deviations(own), _) => own.value().map(Value::Double),
            (Self::Extreme(extreme), _) => Some(extreme.value()),
            (Self::Listed(list), _) => list.as_deref().map(Value::text),
            (Self::InOrder(kept), Function::FirstValue) => kept.values.iter().next().cloned(),
            (Self::InOrder(kept), Function::LastValue) => kept.values.iter().next_back().cloned(),
            (Self::InOrder(kept), _) => {
                let mut list = None;
                kept.values.iter().flat_map(Value::as_text).for_each(|text| append(&mut list, call, text));
                list.as_deref().map(Value::text)
            }
            (Self::Counts(counts), _) => {
                let entries = counts.iter().map(|(value, count)| (value.clone(), Value::Int(*count)));
                Some(Value::hash_map(entries, call.data_type.part(0)))
            }
            (Self::Count(_) | Self::Best(_), _) => Some(self.value(call)),
        }
    }

    /// What is kept beyond the answer itself.
    pub(super) fn parts(&self, call: &AggregateCall) -> Vec<(StatePart, String)> {
        match self {
            Self::Sum { sum, count } if call.retractable || call.function == Function::Avg => {
                vec![(StatePart::Sum, sum.to_string()), (StatePart::Count, count.to_string())]
            }
            Self::Extreme(extreme) => vec![(StatePart::Values, describe_tally(&extreme.counts))],
            Self::InOrder(kept) => {
                vec![(StatePart::Values, abridge(kept.values.iter().map(Value::to_string), kept.values.len()))]
            }
            _ => Vec::new(),
        }
    }
}

#[inline]
fn append(list: &mut Option<String>, call: &AggregateCall, text: &str) {
    if let (Some(list), Function::ListAgg { separator }) = (&mut *list, &call.function) {
        list.push_str(separator.as_deref().unwrap_or(","));
    }
    list.get_or_insert_default().push_str(text);
}

#[inline]
fn beats(function: &Function, value: &Value, best: &Value) -> bool {
    best.is_null()
        || match function {
            Function::Min => value.compare_primitives(best) == Some(Ordering::Less),
            Function::Max => value.compare_primitives(best) == Some(Ordering::Greater),
            Function::LastValue => true,
            _ => false,
        }
}

fn zero(data_type: DataType) -> Value {
    match data_type {
        DataType::Float => Value::Float(0.0),
        DataType::Double => Value::Double(0.0),
        DataType::Decimal { scale, .. } => Value::Decimal(Decimal::new(0, scale)),
        _ => Value::Int(0),
    }
}

/// Adds to or subtracts from a running sum, which is NULL once a decimal has overflowed.
fn combine(
    operation: fn(&Value, &Value, DataType) -> Value,
    sum: &Value,
    value: &Value,
    call: &AggregateCall,
) -> Value {
    match (sum, value) {
        (_, Value::Null) => sum.clone(),
        (Value::Null, _) if call.function == Function::Sum => operation(&zero(call.sum_type()), value, call.sum_type()),
        (Value::Null, _) => Value::Null,
        _ => operation(sum, value, call.sum_type()),
    }
}

/// Changes how often a value is counted, and gives the new count.
pub(super) fn tally(counts: &mut BTreeMap<Value, i64>, value: &Value, times: i64) -> i64 {
    let count = counts.entry(value.clone()).or_default();
    *count += times;
    let count = *count;
    if count == 0 {
        counts.remove(value);
    }
    count
}

fn describe_tally(counts: &BTreeMap<Value, i64>) -> String {
    abridge(counts.iter().map(|(value, count)| with_count(value, *count)), counts.len())
}

pub(super) fn with_count(value: &Value, count: i64) -> String {
    if count == 1 { value.to_string() } else { format!("{value} ×{count}") }
}

pub(super) fn abridge(values: impl Iterator<Item = String>, count: usize) -> String {
    let hidden = count.saturating_sub(SHOWN_VALUES);
    let shown = values.take(SHOWN_VALUES).chain((hidden > 0).then(|| format!("… +{hidden}")));
    shown.collect::<Vec<_>>().join(", ")
}
