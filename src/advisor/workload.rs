//! The records that every cure is tried on, and which source subtask reads each.

use std::rc::Rc;

use rand::Rng;
use rand_pcg::Pcg32;

use crate::data::{RowKind, Value, join_values};
use crate::datastream::Flow;
use crate::operator::Change;
use crate::partition::{Subtask, kafka};
use crate::scenario::{SkewJob, Work};
use crate::sim::Feed;

/// The most records that are simulated. They are taken at even steps, which keeps how the keys change over time.
const SAMPLED_RECORDS: usize = 20_000;
const USERS: i64 = 10_000;
/// How often an endless source repeats its records, which is far longer than anyone watches.
pub(crate) const ENDLESS_PASSES: u64 = 100;

/// The columns that follow the key's, all BIGINT.
pub(super) const OWN_COLUMNS: [&str; 3] = ["record_id", "amount", "user_id"];

pub(super) struct Workload {
    /// The key's fields, and then [`OWN_COLUMNS`].
    pub rows: Vec<Change>,
    /// The rank of each row's key.
    pub ranks: Vec<u32>,
    /// The rows of each source subtask, without a cure.
    pub dealt: Rc<[Vec<u32>]>,
    /// For a topic, the partitions of each source subtask.
    pub partitions: Vec<Vec<u32>>,
}

impl Workload {
    pub(super) fn new(job: &SkewJob, seed: u32, flow: &Flow) -> Self {
        let (all, keys, readers) = (&flow.records.ranks, &flow.records.table.keys, flow.senders());
        let count = all.len().min(SAMPLED_RECORDS);
        let mut random = Pcg32::new(seed.into(), 0x776f_726b);
        // One from each stretch, at a random place in it, so that keys which take turns are not stepped over.
        let edge = |n: usize| (n as u64 * all.len() as u64 / count as u64) as u32;
        let ranks: Vec<u32> = (0..count).map(|n| all[random.random_range(edge(n)..edge(n + 1)) as usize]).collect();
        let row = |(id, rank): (i64, &u32)| {
            let own = [id, random.random_range(1..=1000), random.random_range(1..=USERS)].map(Value::Int);
            Change::new(RowKind::Insert, keys[*rank as usize].0.iter().cloned().chain(own).collect())
        };
        let rows = (0..).zip(&ranks).map(row).collect();

        let mut partitions = Vec::new();
        if let Some(topic) = &job.source.topic {
            partitions.resize(readers as usize, Vec::new());
            (0..topic.partitions)
                .for_each(|number| partitions[kafka::reader_of(&topic.name, number, readers).index()].push(number));
        }
        Self { rows, dealt: deal(job, flow, &ranks, readers), ranks, partitions }
    }
}

/// The rows that each of `readers` source subtasks reads, given the rank of each row's key.
pub(super) fn deal(job: &SkewJob, flow: &Flow, ranks: &[u32], readers: u32) -> Rc<[Vec<u32>]> {
    let keys = &flow.records.table.keys;
    // A pattern needs each key's records in order, so one subtask has to read them all.
    let by_key = job.work == Work::Pattern;
    let reader = |number: u32, rank: u32| match &job.source.topic {
        Some(topic) if topic.keyed || by_key => {
            let partition = kafka::partition_of(join_values(&keys[rank as usize].0).as_bytes(), topic.partitions);
            kafka::reader_of(&topic.name, partition, readers)
        }
        Some(topic) => kafka::reader_of(&topic.name, number % topic.partitions, readers),
        None => Subtask(if by_key { rank } else { number } % readers),
    };
    let mut dealt = vec![Vec::new(); readers as usize];
    (0..).zip(ranks).for_each(|(number, &rank)| dealt[reader(number, rank).index()].push(number));
    dealt.into()
}

/// A workload's rows as a source gives them.
#[derive(Debug)]
pub(super) struct DealtRows {
    pub rows: Vec<Change>,
    pub dealt: Rc<[Vec<u32>]>,
    pub passes: u64,
}

impl Feed for DealtRows {
    fn rows(&self) -> u64 {
        self.rows.len() as u64 * self.passes
    }

    fn row(&self, index: u64) -> Change {
        self.rows[(index % self.rows.len() as u64) as usize].clone()
    }

    fn nth_row_of(&self, subtask: Subtask, _parallelism: u32, nth: u64) -> u64 {
        let own = &self.dealt[subtask.index()];
        let Some(pass) = nth.checked_div(own.len() as u64).filter(|&pass| pass < self.passes) else {
            return self.rows();
        };
        pass * self.rows.len() as u64 + u64::from(own[(nth % own.len() as u64) as usize])
    }
}
