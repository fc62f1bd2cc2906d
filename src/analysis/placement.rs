//! Where all of a partition job's records end up.
//!
//! This asks the very selectors that the simulator uses, without moving anything, so it is ready at once. Where the key
//! decides the subtask, each distinct key is asked about once and counts of any size are exact.

use std::cmp::Reverse;

use crate::data::Row;
use crate::datastream::Flow;
use crate::diagnostic::Result;
use crate::partition::{Partitioning, Subtask};

/// How many of a receiver's keys are named.
const LARGEST_KEYS: usize = 6;

/// What one receiver gets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Load {
    pub records: u64,
    pub distinct_keys: u64,
    /// The keys of which it gets the most, the largest first, each as its rank and its records here.
    pub keys: Vec<(u32, u64)>,
}

#[derive(Debug)]
pub(crate) struct Placement {
    pub receivers: Vec<Load>,
    /// Records by sender and then receiver. They are scaled up when not every record is animated.
    pub channels: Vec<Vec<u64>>,
    /// The subtask of each key, where the key decides it.
    pub targets: Option<Vec<Subtask>>,
    pub exact: bool,
}

impl Placement {
    pub(crate) fn of(flow: &Flow) -> Result<Self> {
        let (table, ranks) = (&flow.records.table, &flow.records.ranks);
        let target = |(key, _): &(Row, u64)| flow.partitioning().fixed_target(key, flow.receivers());
        let targets: Option<Vec<_>> = table.keys.iter().map(target).collect::<Result<Vec<_>>>()?.into_iter().collect();

        let senders = if flow.is_simulated() { flow.senders() } else { 0 };
        let mut channels = vec![vec![0; flow.receivers() as usize]; senders as usize];
        let is_broadcast = matches!(flow.partitioning(), Partitioning::Broadcast);
        // Where neither the key nor a broadcast decides, the key of each record that each receiver is dealt.
        let mut dealt = vec![Vec::new(); flow.receivers() as usize];
        let mut selectors: Vec<_> = (0..senders).map(|sender| flow.job.selector(0, Subtask(sender))).collect();
        for (&rank, sender) in ranks.iter().zip((0..selectors.len()).cycle()) {
            let reached = match &targets {
                Some(targets) => targets[rank as usize].0..targets[rank as usize].0 + 1,
                None => selectors[sender].select(flow.partitioning(), &table.keys[rank as usize].0)?,
            };
            for receiver in reached.map(|receiver| receiver as usize) {
                channels[sender][receiver] += 1;
                if targets.is_none() && !is_broadcast {
                    dealt[receiver].push(rank);
                }
            }
        }

        let (total, animated) = (table.records(), ranks.len() as u64);
        let scale = |count: u64| match total == animated {
            true => count,
            false => (u128::from(count) * u128::from(total) / u128::from(animated.max(1))) as u64,
        };
        let mut receivers = vec![Load::default(); dealt.len()];
        let counts = (0..).zip(&table.keys).map(|(rank, (_, records))| (rank, *records));
        if let Some(targets) = &targets {
            counts.zip(targets).for_each(|((rank, records), target)| receivers[target.index()].add(rank, records));
        } else if is_broadcast {
            let mut everything = Load::default();
            counts.for_each(|(rank, records)| everything.add(rank, records));
            receivers.fill(everything);
        } else {
            let mut tally = vec![0; table.keys.len()];
            for (load, ranks) in receivers.iter_mut().zip(dealt) {
                ranks.iter().for_each(|&rank| tally[rank as usize] += 1);
                ranks.iter().for_each(|&rank| load.add(rank, scale(std::mem::take(&mut tally[rank as usize]))));
                // Scaling the sum, and not each key, rounds only once.
                load.records = scale(ranks.len() as u64);
            }
        }
        channels.iter_mut().flatten().for_each(|count| *count = scale(*count));
        let exact = targets.is_some() || total == animated || is_broadcast;
        Ok(Self { receivers, channels, targets, exact })
    }
}

impl Load {
    /// Counts all the records that it gets of one key.
    fn add(&mut self, rank: u32, records: u64) {
        if records == 0 {
            return;
        }
        self.records += records;
        self.distinct_keys += 1;
        let place = self.keys.partition_point(|&(other, theirs)| (Reverse(theirs), other) < (Reverse(records), rank));
        if place < LARGEST_KEYS {
            self.keys.insert(place, (rank, records));
            self.keys.truncate(LARGEST_KEYS);
        }
    }
}
