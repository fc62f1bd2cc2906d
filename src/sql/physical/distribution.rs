//! How rows reach an operator that is not chained to the one before it. Mirrors `FlinkRelDistribution`.

use crate::partition::{KeyGroups, KeySelector, Partitioning};
use crate::scenario::Api;
use crate::sql::relation::Relation;

#[derive(Clone, Debug)]
pub(super) enum Distribution {
    /// Equal keys meet in one subtask. The names are those of the key's columns.
    Hash(KeySelector, Vec<String>),
    /// Everything goes to one subtask.
    Single,
    /// Rows stay with their subtask's number.
    Forward,
    /// A source or a sink can have a parallelism of its own. This is the exchange beside it, that exchange's name, and the
    /// parallelism after it.
    Explicit(Partitioning, String, u32),
}

impl Distribution {
    /// By these of `input`'s columns; to a single subtask if there are none.
    pub(super) fn by(input: &Relation, key: &[usize]) -> Self {
        Self::named(key_selector(input, key), key_names(input, key))
    }

    pub(super) fn named(key: KeySelector, names: Vec<String>) -> Self {
        if key.columns.is_empty() { Self::Single } else { Self::Hash(key, names) }
    }

    /// How many subtasks it leads to. `key_groups` are those of the job.
    pub(super) fn receivers(&self, senders: u32, key_groups: KeyGroups) -> u32 {
        match self {
            Self::Hash(..) => key_groups.parallelism(),
            Self::Single => 1,
            Self::Forward => senders,
            Self::Explicit(.., receivers) => *receivers,
        }
    }

    /// The exchange that does it, with its name in Flink's plans.
    pub(super) fn exchange(&self, senders: u32, receivers: u32, key_groups: KeyGroups) -> (Partitioning, String) {
        match self {
            Self::Hash(key, names) => {
                (Partitioning::KeyBy(key.clone(), key_groups), format!("hash({})", names.join(", ")))
            }
            Self::Single => (Partitioning::Global, "single".into()),
            Self::Explicit(partitioning, label, _) => (partitioning.clone(), label.clone()),
            Self::Forward if senders == 1 => (Partitioning::Global, "forward".into()),
            Self::Forward if senders != receivers => (Partitioning::Rebalance, "rebalance".into()),
            Self::Forward => (Partitioning::Forward, "forward".into()),
        }
    }
}

/// The key of a SQL operator that reads `input`.
pub(super) fn key_selector(input: &Relation, key: &[usize]) -> KeySelector {
    let types = key.iter().map(|&column| input.columns[column].data_type).collect();
    KeySelector { api: Api::Sql, columns: key.to_vec(), types }
}

pub(super) fn key_names(input: &Relation, key: &[usize]) -> Vec<String> {
    key.iter().map(|&column| input.columns[column].name.clone()).collect()
}
