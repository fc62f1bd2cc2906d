//! Flink's partitioners: which channels a sender has, and which one it picks.
//!
//! Mirrors the subclasses of `StreamPartitioner`. Flink seeds shuffle and rebalance from the clock; here the scenario's
//! seed decides, so their choices are one possible run and not a prediction.

use std::ops::Range;

use rand::Rng;
use rand_pcg::Pcg32;

use super::{KeyGroups, KeySelector, PartitionError, Subtask};
use crate::data::{Value, join_values};
use crate::diagnostic::{Cause, Place, Result};
use crate::expr::Expr;
use crate::scenario::Partitioner;

/// The rule of one exchange.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Partitioning {
    /// To the subtask with the sender's own number.
    Forward,
    /// To a subtask drawn at random.
    Shuffle,
    /// To every subtask in turn, beginning with a random one.
    Rebalance,
    /// To each of a few nearby subtasks in turn.
    Rescale,
    /// A copy to every subtask.
    Broadcast,
    /// To subtask 0.
    Global,
    /// To the subtask that the expression gives.
    Custom(Expr),
    /// To the owner of the key's group.
    KeyBy(KeySelector, KeyGroups),
}

impl Partitioning {
    /// A partitioner as it is wired. keyBy and custom can reach every subtask, as shuffle can.
    pub(crate) fn keyless(partitioner: &Partitioner) -> Self {
        match partitioner {
            Partitioner::Forward => Self::Forward,
            Partitioner::Rebalance => Self::Rebalance,
            Partitioner::Rescale => Self::Rescale,
            Partitioner::Broadcast => Self::Broadcast,
            Partitioner::Global => Self::Global,
            Partitioner::Shuffle | Partitioner::KeyBy | Partitioner::Custom(_) => Self::Shuffle,
        }
    }

    /// Refuses what Flink refuses when it builds the job.
    pub(crate) fn check(&self, senders: u32, receivers: u32) -> Result<()> {
        if matches!(self, Self::Forward) && senders != receivers {
            let cause = PartitionError::ForwardNeedsEqualParallelism { senders, receivers };
            return Err(cause.at(Place::Setting("partitioner".into())));
        }
        Ok(())
    }

    /// The subtasks that one sender can reach.
    pub(crate) fn reach(&self, Subtask(sender): Subtask, senders: u32, receivers: u32) -> Range<u32> {
        let just = |subtask: u32| subtask..subtask + 1;
        match self {
            Self::Global => just(0),
            // Flink wires these two point to point, and rounds differently when fanning in and when fanning out.
            Self::Forward | Self::Rescale if senders >= receivers => just(((sender + 1) * receivers - 1) / senders),
            Self::Forward | Self::Rescale => {
                (sender * receivers).div_ceil(senders)..((sender + 1) * receivers).div_ceil(senders)
            }
            _ => 0..receivers,
        }
    }

    /// The one subtask that gets this row whoever sends it, if the rule is of that sort.
    #[inline]
    pub(crate) fn fixed_target(&self, row: &[Value], receivers: u32) -> Result<Option<Subtask>> {
        Ok(match self {
            Self::Global => Some(Subtask(0)),
            Self::KeyBy(..) if receivers == 1 => Some(Subtask(0)),
            Self::KeyBy(key, groups) => Some(groups.owner_of(key.group_of(&key.key_of(row), *groups))),
            Self::Custom(expression) => Some(custom_target(expression, row, receivers)?),
            _ => None,
        })
    }
}

fn custom_target(expression: &Expr, row: &[Value], receivers: u32) -> Result<Subtask> {
    let value = expression.eval(row)?;
    let subtask = value.as_i64().and_then(|number| u32::try_from(number).ok()).filter(|&number| number < receivers);
    subtask.map(Subtask).ok_or_else(|| {
        PartitionError::NoSuchSubtask { value: value.to_string(), key: join_values(row), last: receivers - 1 }
            .at(Place::Setting("partitioner".into()))
    })
}

/// One sender's side of an exchange. Senders never talk to each other, so each keeps its own turn.
#[derive(Clone, Debug)]
pub(crate) struct ChannelSelector {
    reach: Range<u32>,
    receivers: u32,
    turn: u32,
    random: Pcg32,
}

impl ChannelSelector {
    pub(crate) fn new(partitioning: &Partitioning, sender: Subtask, senders: u32, receivers: u32, seed: u64) -> Self {
        let reach = partitioning.reach(sender, senders, receivers);
        let mut random = Pcg32::new(seed, sender.0.into());
        let turn = match partitioning {
            // If all began at 0, a burst of one record per sender would land on one subtask.
            Partitioning::Rebalance => random.random_range(reach.clone()),
            _ => reach.start,
        };
        Self { reach, receivers, turn, random }
    }

    /// The subtask that is next when dealing in turn.
    pub(crate) fn turn(&self) -> Subtask {
        Subtask(self.turn)
    }

    pub(crate) fn reach(&self) -> Range<u32> {
        self.reach.clone()
    }

    /// The subtasks that get this row: one, unless it is broadcast.
    #[inline(always)]
    pub(crate) fn select(&mut self, partitioning: &Partitioning, row: &[Value]) -> Result<Range<u32>> {
        let subtask = match (partitioning.fixed_target(row, self.receivers)?, partitioning) {
            (Some(Subtask(target)), _) => target,
            (None, Partitioning::Broadcast) => return Ok(self.reach()),
            (None, Partitioning::Shuffle) => self.random.random_range(self.reach.clone()),
            (None, _) => self.take_turn(),
        };
        Ok(subtask..subtask + 1)
    }

    fn take_turn(&mut self) -> u32 {
        let next = if self.turn + 1 == self.reach.end { self.reach.start } else { self.turn + 1 };
        std::mem::replace(&mut self.turn, next)
    }
}
