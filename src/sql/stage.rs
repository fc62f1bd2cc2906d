//! Chaining: cutting a plan's operators into stages at each exchange.

use std::ops::Range;

use super::physical::{Distribution, PlannedOperator};
use crate::diagnostic::Result;
use crate::partition::{KeyGroups, Partitioning};

/// Operators that share their subtasks.
#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// Their places in [`super::Plan::operators`].
    pub operators: Range<usize>,
    pub parallelism: u32,
    /// For a source, its place in [`super::Plan::scans`].
    pub scan: Option<usize>,
    /// One for each port of its first operator.
    pub inputs: Vec<StageInput>,
}

/// An exchange from an earlier stage.
#[derive(Clone, Debug)]
pub(crate) struct StageInput {
    pub from: usize,
    pub partitioning: Partitioning,
    /// As in Flink's plans: `hash(person_id)` or `single`.
    pub label: String,
}

/// Each stage comes after its inputs. One subtask reads a table, so that the order of its rows is kept.
pub(super) fn chain(
    operators: &[PlannedOperator],
    parallelism: u32,
    max_parallelism: Option<u32>,
) -> Result<Vec<Stage>> {
    let mut stages: Vec<Stage> = Vec::new();
    // The stages whose output nothing reads yet. An operator with n ports takes the last n.
    let mut unread = Vec::new();
    for chained in operators.chunk_by(|_, next| !next.is_source() && next.exchanges.is_empty()) {
        let head = &chained[0];
        let senders: Vec<usize> = unread.split_off(unread.len() - head.exchanges.len());
        let own_parallelism = match head.exchanges.first() {
            None => head.scan_parallelism,
            Some(Distribution::Single) => 1,
            Some(Distribution::Forward) => senders.iter().map(|&from| stages[from].parallelism).fold(1, u32::max),
            Some(Distribution::Hash(..)) => parallelism,
            Some(Distribution::Explicit(.., writers)) => *writers,
        };
        let key_groups = KeyGroups::new(parallelism, max_parallelism)?;
        let input = |(from, distribution): (usize, &Distribution)| {
            let (partitioning, label) = distribution.exchange(stages[from].parallelism, key_groups);
            partitioning.check(stages[from].parallelism, own_parallelism)?;
            Ok(StageInput { from, partitioning, label })
        };
        let inputs = senders.into_iter().zip(&head.exchanges).map(input).collect::<Result<_>>()?;
        let start = stages.last().map_or(0, |stage| stage.operators.end);
        unread.push(stages.len());
        stages.push(Stage {
            operators: start..start + chained.len(),
            parallelism: own_parallelism,
            scan: head.is_source().then(|| stages.iter().filter(|stage| stage.scan.is_some()).count()),
            inputs,
        });
    }
    Ok(stages)
}
