//! Flink's partitioners, as a menu lists them.

use skewlab::scenario::Partitioner;

/// Each with its name. What keyBy is called, and the expression that a custom one begins with, depend on the job.
pub(crate) fn partitioners(key_by: String, expression: &str) -> [(Partitioner, String); 8] {
    [
        (Partitioner::KeyBy, key_by),
        (Partitioner::Forward, "forward()".to_owned()),
        (Partitioner::Rebalance, "rebalance()".to_owned()),
        (Partitioner::Rescale, "rescale()".to_owned()),
        (Partitioner::Shuffle, "shuffle()".to_owned()),
        (Partitioner::Broadcast, "broadcast()".to_owned()),
        (Partitioner::Global, "global()".to_owned()),
        (Partitioner::Custom(expression.to_owned()), "partitionCustom(…)".to_owned()),
    ]
}
