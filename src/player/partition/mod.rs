//! The views of a partition run.

mod route;

use std::rc::Rc;

use super::protocol::{
    ChannelLoad, Focus, Frame, Handled, JobFrame, JobOverview, KeyGroupLoad, KeyRow, KeyShare, Measure, Overview,
    PartitionFrame, PartitionOverview, Skew, StageLoad, SubtaskLoad,
};
use super::spreadsheet::free_name;
use super::{Shown, Stepped, stage};
use crate::analysis::Placement;
use crate::data::{Row, Value, join_values};
use crate::datastream::Flow;
use crate::diagnostic::Result;
use crate::input::KeyTable;
use crate::partition::{KeyGroup, Partitioning, Subtask};
use crate::runtime::Timeline;
use crate::scenario::PartitionJob;

const LISTED_KEYS: u32 = 200;
const MAX_CHANNELS: usize = 4096;

pub(super) struct PartitionRun {
    job: PartitionJob,
    flow: Flow,
    loads: Placement,
    /// The records of all keys.
    total: u64,
}

impl PartitionRun {
    pub(super) fn prepare(job: PartitionJob, seed: u32, table: Rc<KeyTable>) -> Result<Shown> {
        let flow = Flow::for_analysis(&job, seed, table)?;
        let run = Box::new(Self::new(job, flow)?);
        let stepped = run.flow.is_simulated().then(|| run.stepped());
        Ok(if let Some(stepped) = stepped { Shown::Partition(run, stepped.into()) } else { Shown::Placed(run) })
    }

    pub(super) fn new(job: PartitionJob, flow: Flow) -> Result<Self> {
        Ok(Self { loads: Placement::of(&flow)?, total: flow.records.table.records(), job, flow })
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
        let skew = Skew::of(&self.flow, &self.loads);
        let load = StageLoad {
            stage: 1,
            measure: Measure::Records,
            is_forecast: true,
            subtasks: (0..self.flow.receivers()).map(|subtask| self.receiver(Subtask(subtask), &skew)).collect(),
            max_parallelism: self.flow.key_groups.max_parallelism(),
            key_groups: self.key_groups(),
        };
        let overview = PartitionOverview {
            records: self.total,
            animated: self.flow.records.ranks.len() as u64,
            simulated: self.flow.is_simulated(),
            exact: self.loads.exact,
            distinct_keys: table.keys.len() as u64,
            channels: if self.flow.is_simulated() { self.channels() } else { Vec::new() },
            load,
            keys: (0..LISTED_KEYS).zip(&table.keys).map(key_row).collect(),
            skew,
        };
        let graph = stage::graph(&self.flow.job.graph);
        Overview { steps, notices: self.flow.notices.clone(), graph, job: JobOverview::Partition(overview) }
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
        let job = JobFrame::Partition(PartitionFrame { last: self.handled(&stepped.timeline) });
        let mut frame = stepped.frame(job, &|input| self.rank_of(input));
        frame.graph.route = self.route(focus)?;
        Ok(frame)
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
        stage::key_share(rank, self.key(rank), records, self.total, self.flow.receivers())
    }

    fn key_group(&self, key: &Row) -> Option<KeyGroup> {
        let Partitioning::KeyBy(selector, groups) = self.flow.partitioning() else { return None };
        Some(groups.group_of(selector.hash_code(key)))
    }

    fn receiver(&self, subtask: Subtask, skew: &Skew) -> SubtaskLoad {
        let is_keyed = matches!(self.flow.partitioning(), Partitioning::KeyBy(..));
        let load = &self.loads.receivers[subtask.index()];
        SubtaskLoad {
            records: load.records,
            // A counter holds one row for each key, and every record takes it the same time.
            rows_in_state: load.distinct_keys,
            busy_us: load.records.saturating_mul(self.flow.job.timing.row_us[1]),
            is_hot: skew.is_hot(subtask.0),
            distinct_keys: load.distinct_keys,
            key_groups: is_keyed.then(|| self.flow.key_groups.owned_by(subtask).into_inner()),
            keys: load.keys.iter().map(|&(rank, records)| self.share(rank, records)).collect(),
            ..SubtaskLoad::default()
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
        let mut loads = vec![None; self.flow.key_groups.max_parallelism() as usize];
        for (rank, (key, records)) in (0..).zip(&self.flow.records.table.keys) {
            let Some(group) = self.key_group(key) else { break };
            // Keys come by rank, so a group's first is its largest.
            let load = loads[group.0 as usize].get_or_insert_with(|| KeyGroupLoad {
                key_group: group.0,
                subtask: self.flow.key_groups.owner_of(group).0,
                records: 0,
                distinct_keys: Some(0),
                top_key: self.share(rank, *records),
            });
            load.records += records;
            load.distinct_keys = load.distinct_keys.map(|keys| keys + 1);
        }
        loads.into_iter().flatten().collect()
    }
}
