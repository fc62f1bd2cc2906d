//! What there is to run. Mirrors Flink's `JobGraph`: operators are already chained, and every edge is an exchange.

use std::fmt::Debug;
use std::rc::Rc;

use crate::operator::{Change, Operator};
use crate::partition::{ChannelSelector, KeyGroups, Partitioning, Subtask};
use crate::scenario::Schedule;

/// The most subtasks that one operator can have in a simulation.
pub(crate) const MAX_PARALLELISM: u32 = 1024;

/// The rows of a source. Unless it says otherwise, they are dealt to its subtasks in turn.
pub(crate) trait Feed: Debug {
    fn rows(&self) -> u64;

    fn row(&self, index: u64) -> Change;

    /// The number of the nth row that a subtask reads; at least [`Self::rows`] when it has no more.
    fn nth_row_of(&self, subtask: Subtask, parallelism: u32, nth: u64) -> u64 {
        nth * u64::from(parallelism) + u64::from(subtask.0)
    }

    /// Whether a subtask ends right after its last row. If not, it stays open until all of the job's input has been read.
    fn ends_early(&self) -> bool {
        false
    }

    /// How many input rows go by, at other sources, before a subtask without any declares itself idle.
    fn idle_after(&self) -> Option<u64> {
        None
    }
}

impl Feed for Vec<Change> {
    fn rows(&self) -> u64 {
        self.len() as u64
    }

    fn row(&self, index: u64) -> Change {
        self[index as usize].clone()
    }
}

/// A chain of operators that run in the same subtasks, handing rows on without a channel.
#[derive(Debug)]
pub(crate) struct Vertex {
    /// Present for a source.
    pub feed: Option<Rc<dyn Feed>>,
    /// Each subtask starts with its own copy.
    pub chain: Vec<Box<dyn Operator>>,
    pub parallelism: u32,
    /// The virtual time that one row takes.
    pub cost_us: u64,
}

/// The channels from one vertex to a later one.
#[derive(Debug)]
pub(crate) struct Exchange {
    pub from: usize,
    pub to: usize,
    /// Which input of the receiver it is: 0, or 1 for the right side of a join.
    pub port: usize,
    pub partitioning: Partitioning,
}

/// The model of time and room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// Input row n exists from n times this.
    pub row_gap_us: f64,
    /// The virtual time that it takes to cross a channel.
    pub latency_us: u64,
    /// The virtual time that it takes to read and write one entry of state.
    pub state_access_us: u64,
    /// How many rows one channel holds.
    pub channel_capacity: u32,
}

impl Timing {
    /// When an input row comes to exist. Half the range is left, so that costs can still be added to any such time.
    pub(super) fn row_at_us(&self, number: u64) -> u64 {
        ((number as f64 * self.row_gap_us) as u64).min(u64::MAX / 2)
    }
}

/// A directed acyclic graph of vertices. Rows that a vertex without exchanges emits are the job's output.
#[derive(Debug)]
pub(crate) struct Job {
    pub vertices: Vec<Vertex>,
    pub exchanges: Vec<Exchange>,
    pub schedule: Schedule,
    pub timing: Timing,
    pub seed: u32,
}

impl Job {
    /// A sender's selector as it is before its first row.
    pub(crate) fn selector(&self, exchange: usize, sender: Subtask) -> ChannelSelector {
        let Exchange { from, to, partitioning, .. } = &self.exchanges[exchange];
        let seed = u64::from(self.seed) << 32 | exchange as u64;
        ChannelSelector::new(
            partitioning,
            sender,
            self.vertices[*from].parallelism,
            self.vertices[*to].parallelism,
            seed,
        )
    }

    /// For each exchange into a subtask, how many of its channels lead there.
    pub(crate) fn channels_into(&self, vertex: usize, receiver: Subtask) -> impl Iterator<Item = usize> {
        let receivers = self.vertices[vertex].parallelism;
        let count = move |exchange: &Exchange| {
            let senders = self.vertices[exchange.from].parallelism;
            let reach = |sender: &u32| exchange.partitioning.reach(Subtask(*sender), senders, receivers);
            (0..senders).filter(|sender| reach(sender).contains(&receiver.0)).count()
        };
        self.exchanges.iter().filter(move |exchange| exchange.to == vertex).map(count)
    }

    /// The key groups of a vertex's state. Without a key, all of it is in one.
    pub(super) fn key_groups(&self, vertex: usize) -> Option<KeyGroups> {
        self.exchanges.iter().find_map(|exchange| match exchange.partitioning {
            Partitioning::KeyBy(_, groups) if exchange.to == vertex => Some(groups),
            _ => None,
        })
    }
}
