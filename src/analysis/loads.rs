//! Where all of a partition job's records end up.
//!
//! This asks the very selectors that the simulator uses, without moving anything, so it is ready at once. Where the key
//! decides the subtask, each distinct key is asked about once and counts of any size are exact.

use crate::data::Row;
use crate::datastream::Flow;
use crate::diagnostic::Result;
use crate::partition::Subtask;

/// Where the key has no say, only this many of the most frequent keys are followed.
const FOLLOWED_KEYS: usize = 6;

/// What one receiver gets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Load {
    pub records: u64,
    /// Its records by key rank, in order of rank.
    pub keys: Vec<(u32, u64)>,
}

#[derive(Debug)]
pub(crate) struct Loads {
    pub receivers: Vec<Load>,
    /// Records by sender and then receiver. They are scaled up when not every record is animated.
    pub channels: Vec<Vec<u64>>,
    /// The subtask of each key, where the key decides it.
    pub targets: Option<Vec<Subtask>>,
    pub exact: bool,
}

impl Loads {
    pub(crate) fn of(flow: &Flow) -> Result<Self> {
        let (table, ranks) = (&flow.records.table, &flow.records.ranks);
        let target = |(key, _): &(Row, u64)| flow.partitioning().fixed_target(key, flow.receivers());
        let targets: Option<Vec<_>> = table.keys.iter().map(target).collect::<Result<Vec<_>>>()?.into_iter().collect();

        let senders = if flow.is_simulated() { flow.senders() } else { 0 };
        let mut channels = vec![vec![0; flow.receivers() as usize]; senders as usize];
        let mut followed = vec![[0; FOLLOWED_KEYS]; flow.receivers() as usize];
        let mut selectors: Vec<_> = (0..senders).map(|sender| flow.job.selector(0, Subtask(sender))).collect();
        for (&rank, sender) in ranks.iter().zip((0..selectors.len()).cycle()) {
            let reached = match &targets {
                Some(targets) => targets[rank as usize].0..targets[rank as usize].0 + 1,
                None => selectors[sender].select(flow.partitioning(), &table.keys[rank as usize].0)?,
            };
            for receiver in reached.map(|receiver| receiver as usize) {
                channels[sender][receiver] += 1;
                if let Some(count) = followed[receiver].get_mut(rank as usize) {
                    *count += 1;
                }
            }
        }

        let (total, animated) = (table.records(), ranks.len() as u64);
        let scale = |count: u64| (u128::from(count) * u128::from(total) / u128::from(animated.max(1))) as u64;
        let dealt = |receiver: usize| Load {
            records: scale(channels.iter().map(|sent| sent[receiver]).sum()),
            keys: (0..).zip(followed[receiver].map(scale)).filter(|(_, records)| *records > 0).collect(),
        };
        let mut receivers: Vec<_> = (0..followed.len()).map(dealt).collect();
        if let Some(targets) = &targets {
            receivers.fill(Load::default());
            for ((rank, (_, records)), target) in (0..).zip(&table.keys).zip(targets).filter(|((_, (_, n)), _)| *n > 0)
            {
                receivers[target.index()].records += records;
                receivers[target.index()].keys.push((rank, *records));
            }
        }
        channels.iter_mut().flatten().for_each(|count| *count = scale(*count));
        let exact = targets.is_some() || total == animated || flow.copies() > 1;
        Ok(Self { receivers, channels, targets, exact })
    }
}
