//! How uneven a set of loads is, and the main reason.

use serde::{Deserialize, Serialize};

use super::Placement;
use super::placement::Load;
use crate::data::join_values;
use crate::datastream::Flow;
use crate::partition::{Partitioning, Subtask};

/// Up to this busiest ÷ mean, loads count as even.
pub(crate) const EVEN: f64 = 1.1;

/// How uneven the receivers' loads are, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skew {
    pub busiest: u32,
    /// The busiest subtask's part of all deliveries, from 0 to 1.
    pub busiest_share: f64,
    pub busiest_over_mean: f64,
    /// The score in Flink's web UI.
    pub percent: f64,
    pub idle: u32,
    pub cause: SkewCause,
}

/// The main reason for the loads being as they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SkewCause {
    NoRecords,
    /// The busiest subtask is within a tenth of the mean.
    Even,
    /// Every subtask gets every record.
    Broadcast,
    /// Subtask 0 gets everything.
    Global,
    /// One key is most of the busiest subtask's load, and more than a subtask's fair share; `share` is of all records.
    HotKey {
        key: String,
        share: f64,
    },
    /// There are fewer keys than subtasks.
    TooFewKeys {
        keys: u64,
    },
    /// The busiest subtask owns `most` key groups where others own `fewest`.
    UnevenKeyGroups {
        most: u32,
        fewest: u32,
    },
    /// `keys` keys land on the busiest subtask, and these are the two largest.
    Collision {
        first: String,
        second: String,
        keys: u64,
    },
    /// The custom expression picks the busiest subtask most often.
    Expression,
    /// Under rescale, senders and receivers do not divide evenly.
    UnevenWiring,
    /// Random choices, or too few records to go round.
    Chance,
}

fn mean(loads: &[u64]) -> f64 {
    loads.iter().map(|&load| load as f64).sum::<f64>() / loads.len().max(1) as f64
}

/// The job is as slow as its busiest subtask, so this is how many times longer it takes than if the load were even.
pub(crate) fn busiest_over_mean(loads: &[u64]) -> f64 {
    loads.iter().max().filter(|&&most| most > 0).map_or(0.0, |&most| most as f64 / mean(loads))
}

/// The score in Flink's web UI: mean absolute deviation over the mean, capped at 100. It saturates, and it hides one
/// hot subtask among many, so it is always shown beside [`busiest_over_mean`].
pub(crate) fn skew_percent(loads: &[u64]) -> f64 {
    let mean = mean(loads);
    let deviation = loads.iter().map(|&load| (load as f64 - mean).abs()).sum::<f64>() / loads.len().max(1) as f64;
    if mean == 0.0 { 0.0 } else { (100.0 * deviation / mean).min(100.0) }
}

impl Skew {
    /// Whether this subtask is the busiest, and the loads are not even.
    pub fn is_hot(&self, subtask: u32) -> bool {
        subtask == self.busiest && self.busiest_over_mean > EVEN
    }

    pub(crate) fn of(flow: &Flow, loads: &Placement) -> Self {
        let records: Vec<_> = loads.receivers.iter().map(|load| load.records).collect();
        let busiest = (0..flow.receivers()).rev().max_by_key(|&subtask| records[subtask as usize]).unwrap_or(0);
        let ratio = busiest_over_mean(&records);
        let cause = match flow.partitioning() {
            _ if ratio == 0.0 => SkewCause::NoRecords,
            Partitioning::Broadcast => SkewCause::Broadcast,
            _ if ratio <= EVEN => SkewCause::Even,
            Partitioning::Global => SkewCause::Global,
            Partitioning::KeyBy(..) | Partitioning::Custom(_) => {
                keyed_cause(flow, Subtask(busiest), &loads.receivers[busiest as usize], ratio)
            }
            Partitioning::Rescale if !divides_evenly(flow.senders(), flow.receivers()) => SkewCause::UnevenWiring,
            _ => SkewCause::Chance,
        };
        Self {
            busiest,
            busiest_share: ratio / records.len() as f64,
            busiest_over_mean: ratio,
            percent: skew_percent(&records),
            idle: records.iter().filter(|&&load| load == 0).count() as u32,
            cause,
        }
    }
}

fn divides_evenly(a: u32, b: u32) -> bool {
    a.max(b).is_multiple_of(a.min(b))
}

fn keyed_cause(flow: &Flow, busiest: Subtask, load: &Load, ratio: f64) -> SkewCause {
    let table = &flow.records.table;
    let label = |place: usize| {
        load.keys.get(place).map(|(rank, _)| join_values(&table.keys[*rank as usize].0)).unwrap_or_default()
    };
    let (total, keys) = (table.records() as f64, table.keys.len() as f64);
    let top = load.keys.first().map_or(0.0, |(_, records)| *records as f64);
    let mean = total / f64::from(flow.receivers());
    let owned = |subtask: u32| flow.key_groups.owned_by(Subtask(subtask)).count() as u32;
    let fair_groups = f64::from(flow.key_groups.max_parallelism()) / f64::from(flow.receivers());

    // A hot key stands out among the keys, and explains most of its subtask's load or most of the excess.
    let stands_out = top > 1.5 * total / keys;
    let dominates = top > mean && top >= 0.6 * load.records as f64;
    let explains_excess =
        top >= 0.9 * (load.records as f64 - mean) && top > 3.0 * load.keys.get(1).map_or(0.0, |key| key.1 as f64);
    if stands_out && (dominates || explains_excess) {
        SkewCause::HotKey { key: label(0), share: top / total }
    } else if keys < f64::from(flow.receivers()) {
        SkewCause::TooFewKeys { keys: table.keys.len() as u64 }
    } else if matches!(flow.partitioning(), Partitioning::Custom(_)) {
        SkewCause::Expression
    } else if f64::from(owned(busiest.0)) / fair_groups - 1.0 >= (ratio - 1.0) / 2.0 {
        SkewCause::UnevenKeyGroups {
            most: owned(busiest.0),
            fewest: (0..flow.receivers()).map(owned).min().unwrap_or(0),
        }
    } else if load.distinct_keys == 1 {
        SkewCause::HotKey { key: label(0), share: top / total }
    } else {
        SkewCause::Collision { first: label(0), second: label(1), keys: load.distinct_keys }
    }
}
