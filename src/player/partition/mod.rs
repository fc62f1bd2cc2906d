//! The views of a partition run.

mod route;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::protocol::{
    ChannelLoad, Focus, Frame, Handled, JobFrame, JobOverview, KeyGroupLoad, KeyRow, KeyShare, Overview,
    PartitionFrame, PartitionOverview, ReceiverLoad, ReceiverState, SenderState, Skew,
};
use super::spreadsheet::free_name;
use super::{Shown, Stepped};
use crate::analysis::Placement;
use crate::data::{Row, Value, join_values};
use crate::datastream::Flow;
use crate::diagnostic::Result;
use crate::input::KeyTable;
use crate::partition::{KeyGroup, Partitioning, Subtask};
use crate::runtime::{Task, Timeline};
use crate::scenario::PartitionJob;

const LISTED_KEYS: u32 = 200;
const MAX_CHANNELS: usize = 4096;

pub(super) struct PartitionRun {
    job: PartitionJob,
    flow: Flow,
    loads: Placement,
}

impl PartitionRun {
    pub(super) fn prepare(job: PartitionJob, seed: u32, table: Rc<KeyTable>) -> Result<Shown> {
        let flow = Flow::for_analysis(&job, seed, table)?;
        let run = Box::new(Self::new(job, flow)?);
        let stepped = run.flow.is_simulated().then(|| run.stepped());
        Ok(if let Some(stepped) = stepped { Shown::Partition(run, stepped.into()) } else { Shown::Placed(run) })
    }

    pub(super) fn new(job: PartitionJob, flow: Flow) -> Result<Self> {
        Ok(Self { loads: Placement::of(&flow)?, job, flow })
    }

    /// Each record is sent in one step, and each copy of it is received in another.
    pub(super) fn stepped(&self) -> Stepped {
        let steps = self.flow.records.ranks.len() as u64 * (1 + self.flow.copies());
        Stepped { timeline: Timeline::new(self.flow.job.clone()), steps }
    }

    pub(super) fn overview(&self, steps: u64) -> Overview {
        let table = &self.flow.records.table;
        let key_row = |(rank, (key, records)): (u32, &(Row, u64))| KeyRow {
            rank,
            label: join_values(key),
            records: *records,
            key_group: self.key_group(key).map(|group| group.0),
            subtask: self.loads.targets.as_ref().map(|targets| targets[rank as usize].0),
        };
        let overview = PartitionOverview {
            records: table.records(),
            animated: self.flow.records.ranks.len() as u64,
            simulated: self.flow.is_simulated(),
            exact: self.loads.exact,
            distinct_keys: table.keys.len() as u64,
            senders: self.flow.senders(),
            max_parallelism: self.flow.key_groups.max_parallelism(),
            channels: if self.flow.is_simulated() { self.channels() } else { Vec::new() },
            receivers: (0..self.flow.receivers()).map(|subtask| self.receiver(Subtask(subtask))).collect(),
            key_groups: self.key_groups(),
            keys: (0..LISTED_KEYS).zip(&table.keys).map(key_row).collect(),
            skew: Skew::of(&self.flow, &self.loads),
        };
        Overview { steps, notices: self.flow.notices.clone(), job: JobOverview::Partition(overview) }
    }

    /// A heading, and a row for every key: its columns, its records, and where it lands if the key decides that.
    pub(super) fn key_rows(&self) -> impl Iterator<Item = Vec<Option<String>>> {
        let names: Vec<_> = self.job.key.iter().map(|column| column.name.clone()).collect();
        let is_hashed = matches!(self.flow.partitioning(), Partitioning::KeyBy(..));
        let own = [
            Some("records"),
            is_hashed.then_some("key_group"),
            self.loads.targets.as_ref().map(|_| "subtask"),
            is_hashed.then_some("api"),
        ];
        let own = own.into_iter().flatten().map(|name| free_name(name, &names));
        let heading = names.iter().cloned().chain(own).map(Some).collect();
        let row = move |(rank, (key, records)): (usize, &(Row, u64))| {
            let own = [
                Some(records.to_string()),
                self.key_group(key).map(|group| group.0.to_string()),
                self.loads.targets.as_ref().map(|targets| targets[rank].0.to_string()),
                is_hashed.then(|| self.job.api.name().into()),
            ];
            key.iter().map(Value::to_cell).chain(own.into_iter().filter(Option::is_some)).collect()
        };
        std::iter::once(heading).chain(self.flow.records.table.keys.iter().enumerate().map(row))
    }

    pub(super) fn frame(&self, stepped: &mut Stepped, step: u64, focus: &Focus) -> Result<Frame> {
        stepped.timeline.seek(step.min(stepped.steps))?;
        let timeline = &stepped.timeline;
        let sender = |task: &Task| SenderState { sent: task.rows_in, backpressured: task.is_backpressured() };
        let receiver = |task: &Task| ReceiverState { received: task.rows_in };
        let frame = PartitionFrame {
            senders: timeline.current().tasks_of(0).iter().map(sender).collect(),
            receivers: timeline.current().tasks_of(1).iter().map(receiver).collect(),
            last: self.handled(timeline),
            ..self.still(focus)?
        };
        Ok(stepped.frame(JobFrame::Partition(frame), |input| self.rank_of(input)))
    }

    /// The part of a frame that needs no simulation.
    pub(super) fn still(&self, focus: &Focus) -> Result<PartitionFrame> {
        let route = focus.selection.as_ref().map(|selection| self.route(selection)).transpose()?.flatten();
        Ok(PartitionFrame { senders: Vec::new(), receivers: Vec::new(), last: None, route })
    }

    fn handled(&self, timeline: &Timeline) -> Option<Handled> {
        let step = timeline.last_step();
        let (rank, task) = (self.rank_of(step.origin?)?, timeline.current().task(step.task));
        Some(Handled { key: join_values(self.key(rank)), subtask: task.subtask.0, by_sender: task.vertex == 0 })
    }

    /// The rank of a record's key.
    pub(super) fn rank_of(&self, record: u64) -> Option<u32> {
        self.flow.records.ranks.get(usize::try_from(record).ok()?).copied()
    }

    fn key(&self, rank: u32) -> &Row {
        &self.flow.records.table.keys[rank as usize].0
    }

    fn share(&self, rank: u32, records: u64) -> KeyShare {
        let key = self.key(rank);
        KeyShare { rank, label: join_values(key), cells: key.iter().map(Value::to_cell).collect(), records }
    }

    fn key_group(&self, key: &Row) -> Option<KeyGroup> {
        let Partitioning::KeyBy(selector, groups) = self.flow.partitioning() else { return None };
        Some(groups.group_of(selector.hash_code(key)))
    }

    fn receiver(&self, subtask: Subtask) -> ReceiverLoad {
        let is_keyed = matches!(self.flow.partitioning(), Partitioning::KeyBy(..));
        let load = &self.loads.receivers[subtask.index()];
        ReceiverLoad {
            records: load.records,
            distinct_keys: load.distinct_keys,
            key_groups: is_keyed.then(|| self.flow.key_groups.owned_by(subtask).into_inner()),
            keys: load.keys.iter().map(|&(rank, records)| self.share(rank, records)).collect(),
        }
    }

    fn channels(&self) -> Vec<ChannelLoad> {
        let (senders, receivers) = (self.flow.senders(), self.flow.receivers());
        let of_sender = |from: u32| {
            let load =
                move |to: u32| ChannelLoad { from, to, records: self.loads.channels[from as usize][to as usize] };
            self.flow.partitioning().reach(Subtask(from), senders, receivers).map(load)
        };
        let channels: Vec<_> = (0..senders).flat_map(of_sender).take(MAX_CHANNELS + 1).collect();
        if channels.len() > MAX_CHANNELS { Vec::new() } else { channels }
    }

    fn key_groups(&self) -> Vec<KeyGroupLoad> {
        let mut loads = BTreeMap::new();
        for (rank, (key, records)) in (0..).zip(&self.flow.records.table.keys) {
            let Some(group) = self.key_group(key) else { break };
            // Keys come by rank, so a group's first is its largest.
            let load = loads.entry(group).or_insert_with(|| KeyGroupLoad {
                key_group: group.0,
                subtask: self.flow.key_groups.owner_of(group).0,
                records: 0,
                distinct_keys: 0,
                top_key: self.share(rank, *records),
            });
            load.records += records;
            load.distinct_keys += 1;
        }
        loads.into_values().collect()
    }
}
