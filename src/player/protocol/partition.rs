//! Views of a partition run.

use serde::{Deserialize, Serialize};

pub use crate::analysis::{Skew, SkewCause};
pub use crate::partition::Hashing;

/// Where all of the records end up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionOverview {
    pub records: u64,
    /// How many records the animation plays: fewer than `records` when counts are animated to scale.
    pub animated: u64,
    /// With more receivers than a simulation can have, the keys are only placed, and the run has no steps.
    pub simulated: bool,
    /// Whether the loads count every record. They are scaled up from the animated ones when counts are animated to
    /// scale and the key does not choose the channel.
    pub exact: bool,
    pub distinct_keys: u64,
    pub senders: u32,
    pub max_parallelism: u32,
    /// Every channel, or none when there are more than 4,096.
    pub channels: Vec<ChannelLoad>,
    pub receivers: Vec<ReceiverLoad>,
    /// The key groups that hold records, in order. Empty unless the partitioner is keyBy.
    pub key_groups: Vec<KeyGroupLoad>,
    /// The 200 most frequent keys, by rank.
    pub keys: Vec<KeyRow>,
    pub skew: Skew,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChannelLoad {
    pub from: u32,
    pub to: u32,
    pub records: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReceiverLoad {
    pub records: u64,
    /// Under keyBy, the first and last key group that this subtask owns.
    pub key_groups: Option<(u32, u32)>,
    /// How many keys it gets records of. Where the loads are not exact, this counts the animated records only.
    pub distinct_keys: u64,
    /// The six keys of which it gets the most, the largest first.
    pub keys: Vec<KeyShare>,
}

/// The records of one key in some place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyShare {
    pub rank: u32,
    pub label: String,
    /// The key column by column, for a file. `None` is NULL.
    pub cells: Vec<Option<String>>,
    pub records: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyGroupLoad {
    pub key_group: u32,
    pub subtask: u32,
    pub records: u64,
    pub distinct_keys: u64,
    pub top_key: KeyShare,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyRow {
    /// 0 for the most frequent key.
    pub rank: u32,
    pub label: String,
    pub records: u64,
    pub key_group: Option<u32>,
    /// Absent when the key does not choose the subtask.
    pub subtask: Option<u32>,
}

/// A partition run at one step. Its counts are of animated records.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartitionFrame {
    pub senders: Vec<SenderState>,
    pub receivers: Vec<ReceiverState>,
    /// What the step did; absent before the first.
    pub last: Option<Handled>,
    /// Why the selected key or record goes where it does.
    pub route: Option<Route>,
}

/// A record that a subtask has just sent or counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handled {
    pub key: String,
    pub subtask: u32,
    pub by_sender: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SenderState {
    pub sent: u64,
    /// It holds a record whose channel is full.
    pub backpressured: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReceiverState {
    pub received: u64,
}

/// The way of one key or record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub rank: u32,
    pub label: String,
    /// The sender, when a record is selected.
    pub from: Option<u32>,
    /// The receiver, when there is just one.
    pub to: Option<u32>,
    pub reason: RouteReason,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RouteReason {
    /// `murmur = murmurHash(hash_code)`, `key_group = murmur % max_parallelism`, and the subtask is
    /// `key_group * parallelism / max_parallelism`.
    KeyBy {
        hashing: Hashing,
        hash_code: i32,
        murmur: i32,
        key_group: u32,
    },
    Custom {
        expression: String,
    },
    Forward,
    /// The record is the sender's `nth`, from 0. The sender deals to the `count` subtasks from `lowest` in turn, and
    /// began with the subtask `first`.
    RoundRobin {
        nth: u64,
        first: u32,
        lowest: u32,
        count: u32,
    },
    Shuffle,
    Broadcast,
    Global,
    /// A key is selected, but the key has no say in where its records go.
    KeyIgnored,
}
