//! Three small experiments on ideas that come before Flink: kinds of stream, waiting for an end, and parallel reduce.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LabJob {
    Subscribers(SubscribersJob),
    Totals(TotalsJob),
    Reduce(ReduceJob),
}

/// A source that emits 1, 2, 3 and so on, one record a step, and those who listen to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SubscribersJob {
    /// How many records the source has. Without this it is unbounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub records: Option<u32>,
    /// A hot source runs once, whoever listens. A cold one starts afresh for each subscription.
    #[serde(default)]
    pub hot: bool,
    #[serde(default)]
    pub sharing: Sharing,
    /// How many records [`Sharing::Replay`] keeps.
    #[serde(default = "default_history")]
    pub history: u32,
    pub subscribers: Vec<Subscriber>,
}

fn default_history() -> u32 {
    2
}

/// What stands between the source and its subscribers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sharing {
    /// Nothing: each subscribes to the source itself.
    #[default]
    Direct,
    Unicast,
    Multicast,
    Broadcast,
    Share,
    Cache,
    Replay,
}

/// The steps at which a subscriber comes and goes, each just after that step's record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Subscriber {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joins: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leaves: Option<u32>,
}

/// Seven operations on one stream of random numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TotalsJob {
    /// How many records the source has. Without this it is unbounded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub records: Option<u32>,
    /// The numbers are drawn from 1 to this.
    pub largest: u32,
    /// Whether an operation answers after each record, and not only at the end.
    #[serde(default)]
    pub running: bool,
}

/// Numbers reduced to one result, once in order and once in parallel parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReduceJob {
    /// Whole numbers with commas or spaces between them, exactly as typed.
    pub values: String,
    pub form: ReduceForm,
    /// A constant SQL expression. Like `combiner`, it is kept but not read by a form that has none.
    #[serde(default)]
    pub identity: String,
    /// A SQL expression over `a`, the result so far, and `b`, the next value.
    pub accumulator: String,
    /// A SQL expression over `a` and `b`, the results of two neighbouring parts.
    #[serde(default)]
    pub combiner: String,
    pub parallelism: u32,
}

/// The three forms of `java.util.stream.Stream.reduce`, each named after what it adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ReduceForm {
    Accumulator,
    Identity,
    Combiner,
}
