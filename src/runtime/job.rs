//! A graph with all else that fixes a run: its input, the schedule, the model of time and the seed.

use std::fmt::Debug;
use std::rc::Rc;

use super::OperatorSet;
use crate::graph::JobGraph;
use crate::operator::Change;
use crate::partition::{ChannelSelector, Subtask};
use crate::scenario::Schedule;

#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub graph: Rc<JobGraph>,
    pub operators: OperatorSet,
    pub sources: Vec<Source>,
    /// The rows of all sources are numbered from 0 up to this, in the one order in which they come to exist.
    pub input_rows: u64,
    pub schedule: Schedule,
    pub timing: Timing,
    pub seed: u32,
}

/// A table or a topic.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// Each split, with the subtask that it is dealt to.
    pub splits: Vec<(Subtask, Rc<dyn SourceSplit>)>,
    /// Whether a subtask ends right after its last row. If not, it stays open until all of the job's input has been read.
    pub ends_early: bool,
    /// How many input rows go by, at other sources, before a subtask without any declares itself idle.
    pub idle_after: Option<u64>,
    /// How often the query names it. A bookmark counts each row so many times, whether or not the planner shares it.
    pub mentions: u64,
}

/// A part of a source whose rows are in order, such as a file or a partition of a topic. Mirrors `SourceSplit`.
pub(crate) trait SourceSplit: Debug {
    /// The number of its nth row among all of the job's, if it has so many.
    fn number(&self, nth: u64) -> Option<u64>;

    fn row(&self, nth: u64) -> Change;
}

/// The model of time and room.
#[derive(Clone, Debug)]
pub(crate) struct Timing {
    /// Input row n exists from n times this.
    pub row_gap_us: f64,
    /// For each vertex, the virtual time that one row takes.
    pub row_us: Vec<u64>,
    /// The virtual time that it takes to cross a channel.
    pub latency_us: u64,
    /// The virtual time that it takes to read and write one entry of state.
    pub state_access_us: u64,
    /// How many rows one channel holds.
    pub channel_capacity: u32,
}

impl Source {
    /// One that is named once, and stays open.
    pub(crate) fn new(splits: Vec<(Subtask, Rc<dyn SourceSplit>)>) -> Self {
        Self { splits, ends_early: false, idle_after: None, mentions: 1 }
    }
}

impl Timing {
    /// When an input row comes to exist. Half the range is left, so that costs can still be added to any such time.
    #[inline]
    pub(super) fn row_at_us(&self, number: u64) -> u64 {
        if self.row_gap_us == 0.0 { 0 } else { ((number as f64 * self.row_gap_us) as u64).min(u64::MAX / 2) }
    }
}

impl Job {
    /// A sender's selector as it is before its first row.
    pub(crate) fn selector(&self, exchange: usize, sender: Subtask) -> ChannelSelector {
        let exchange = &self.graph.exchanges[exchange];
        let (senders, receivers) = self.graph.ends(exchange);
        let seed = u64::from(self.seed) << 32 | u64::from(exchange.numbers[0]);
        ChannelSelector::new(&exchange.partitioning, sender, senders, receivers, seed)
    }
}
