//! Flink's partitioners, as a menu lists them.

use skewlab::scenario::Partitioner::{self, *};

/// Each with its name. What keyBy is called, and the expression that a custom one begins with, depend on the job.
pub(crate) fn partitioners(key_by: String, expression: &str) -> [(Partitioner, String); 8] {
    [KeyBy, Forward, Rebalance, Rescale, Shuffle, Broadcast, Global, Custom(expression.to_owned())].map(|partitioner| {
        let name = if partitioner == KeyBy { key_by.clone() } else { partitioner_name(&partitioner) };
        (partitioner, name)
    })
}

/// `rebalance()`
pub(crate) fn partitioner_name(partitioner: &Partitioner) -> String {
    format!("{}({})", partitioner.method(), if matches!(partitioner, Custom(_)) { "…" } else { "" })
}
