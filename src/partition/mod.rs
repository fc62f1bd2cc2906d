//! How a record finds its subtask.
//!
//! Between two operators, each sending subtask has a channel to some or all of the receiving ones, and a
//! [`ChannelSelector`] that picks among them for every record. Most partitioners never look at the record. keyBy does,
//! in four stages:
//!
//! ```text
//! key ──hashCode──▶ i32 ──murmurHash──▶ i32 ──% max parallelism──▶ key group ──ranges──▶ subtask
//! ```
//!
//! The first stage is where the DataStream API ([`crate::data::java_hash`]) and SQL ([`binary_row`]) part ways.

pub(crate) mod binary_row;
pub(crate) mod kafka;
mod key;
mod key_group;
mod selector;

pub use key::Hashing;
pub(crate) use key::KeySelector;
pub(crate) use key_group::{KeyGroup, KeyGroups, MAX_KEY_GROUPS, Subtask, murmur_hash};
pub(crate) use selector::{ChannelSelector, Partitioning};

use crate::diagnostic::{Cause, Place, Result, causes};

causes! {
    /// Why an exchange cannot be set up, or cannot route a record.
    enum PartitionError {
        #[error("it must be from 1 to {most}, and is {value}")]
        ParallelismOutOfRange { value: u64, most: u32 },
        #[error("parallelism {parallelism} needs at least as many key groups, but max parallelism is {max}")]
        TooFewKeyGroups { parallelism: u32, max: u32 },
        #[error("forward needs equal parallelism on both sides, not {senders} and {receivers}; use rescale or rebalance")]
        ForwardNeedsEqualParallelism { senders: u32, receivers: u32 },
        #[error("the expression gives {value} for the key {key}, but subtasks go from 0 to {last}")]
        NoSuchSubtask { value: String, key: String, last: u32 },
        #[error("SQL has no {data_type} type to hash; use STRING")]
        NotASqlKey { data_type: String },
    }
}

/// Passes a parallelism from 1 to `most`.
pub(crate) fn check_parallelism(value: u32, most: u32, setting: &str) -> Result<u32> {
    if (1..=most).contains(&value) {
        return Ok(value);
    }
    Err(PartitionError::ParallelismOutOfRange { value: value.into(), most }.at(Place::Setting(setting.into())))
}
