//! The job that each cure makes of the user's.

use std::rc::Rc;

use rand::Rng;
use rand_pcg::Pcg32;

use super::workload::{DealtRows, ENDLESS_PASSES, deal};
use super::{Language, Role, Study};
use crate::data::{DataType, Value};
use crate::diagnostic::Result;
use crate::operator::{Change, Count, Effort, KeyGroupCheck, Operator, Scan, Sink, SmallThenLarge};
use crate::partition::{KeySelector, Partitioning};
use crate::scenario::{Cure, Schedule, Work};
use crate::sim::{Exchange, Job, Timing, Vertex};
use crate::sql::Plan;

/// Small enough to see fill. A bounded job's finish time hardly depends on it.
const CHANNEL_CAPACITY: u32 = 32;

/// A job, and what each of its stages is for.
pub(crate) struct CuredJob {
    pub job: Rc<Job>,
    pub roles: Vec<Role>,
}

/// A stage, and the exchange in front of it.
struct Link {
    role: Role,
    partitioning: Option<Partitioning>,
    chain: Vec<Box<dyn Operator>>,
}

impl Study {
    /// A trial takes the records once. Only a run that is `watched` repeats them when the source is endless.
    pub(crate) fn build(&self, cure: Cure, watched: bool) -> Result<CuredJob> {
        let (links, rows) = match self.plan(cure, self.job.tuning.batch_size)? {
            Some(plan) => (self.links_as_coded(&plan, cure)?, self.rows_for(&plan)),
            None => self.own_links(cure)?,
        };
        let passes = if watched && self.job.source.endless { ENDLESS_PASSES } else { 1 };
        let readers = self.source_parallelism(cure);
        let feed =
            Rc::new(DealtRows { rows, dealt: deal(&self.job, &self.flow, &self.workload.ranks, readers), passes });
        let (parallelism, costs) = (self.key_groups(cure)?.parallelism(), self.job.costs);
        let mut job = Job {
            vertices: Vec::new(),
            exchanges: Vec::new(),
            schedule: Schedule::VirtualTime,
            timing: Timing {
                row_gap_us: self.job.source.rate.map_or(0.0, |rate| 1e6 / f64::from(rate)),
                latency_us: costs.hop_us.into(),
                state_access_us: costs.state_us.into(),
                channel_capacity: CHANNEL_CAPACITY,
            },
            seed: self.seed,
        };
        let roles = links.iter().map(|link| link.role).collect();
        for (to, Link { partitioning, chain, .. }) in links.into_iter().enumerate() {
            let (feed, parallelism) = if to == 0 { (Some(feed.clone() as _), readers) } else { (None, parallelism) };
            job.vertices.push(Vertex { feed, chain, parallelism, cost_us: costs.hop_us.into() });
            job.exchanges.extend(partitioning.map(|partitioning| Exchange { from: to - 1, to, port: 0, partitioning }));
        }
        Ok(CuredJob { job: Rc::new(job), roles })
    }

    /// The plan of a cure's SQL, if it has any.
    pub(super) fn plan(&self, cure: Cure, batch_size: u32) -> Result<Option<Plan>> {
        self.sql_job(cure, batch_size)?.map(|job| Plan::new(&job)).transpose()
    }

    /// The workload, with the columns that a plan reads.
    pub(super) fn rows_for(&self, plan: &Plan) -> Vec<Change> {
        let narrow = |change: &Change| {
            Change::new(change.kind, plan.scans[0].fields.iter().map(|&field| change.row[field].clone()).collect())
        };
        self.workload.rows.iter().map(narrow).collect()
    }

    fn work(&self) -> Box<dyn Operator> {
        Box::new(Effort::Work { micros: self.job.costs.work_us.into() })
    }

    /// The plan's stages, changed where the code that is handed out runs in another way.
    fn links_as_coded(&self, plan: &Plan, cure: Cure) -> Result<Vec<Link>> {
        let mut links = self.planned_links(plan, cure)?;
        let has_own_parallelism = self.source_parallelism(cure) != self.key_groups(cure)?.parallelism();
        match self.language() {
            // In SQL, nothing after a source takes on its `scan.parallelism`.
            Language::Sql if links[0].role == Role::Local && has_own_parallelism => {
                let chain = links[0].chain.split_off(1);
                links[0].role = Role::Source;
                links.insert(1, Link { role: Role::PreAggregate, partitioning: Some(Partitioning::Rebalance), chain });
            }
            // The Java's last stage goes to its state for each partial result.
            Language::Java if cure == Cure::LocalGlobal => {
                if let Some(unbatched) = self.plan(cure, 1)? {
                    links.pop();
                    links.extend(self.planned_links(&unbatched, cure)?.pop());
                }
            }
            _ => {}
        }
        Ok(links)
    }

    /// The plan's stages, with the time for the work put where the records are first aggregated.
    fn planned_links(&self, plan: &Plan, cure: Cure) -> Result<Vec<Link>> {
        let groups = self.key_groups(cure)?;
        let first_aggregate = plan.operators.iter().position(|planned| planned.kind.ends_with("GroupAggregate"));
        let first_with_state = plan.operators.iter().position(|planned| planned.operator.state().is_some());
        let mut links = Vec::new();
        for (place, stage) in plan.stages.iter().enumerate() {
            let mut chain = Vec::new();
            for index in stage.operators.clone() {
                chain.extend((Some(index) == first_aggregate).then(|| self.work()));
                if Some(index) == first_with_state && self.job.work == Work::CountDistinct {
                    chain.push(Box::new(Effort::DistinctLookups));
                }
                chain.push(plan.operators[index].operator.clone());
            }
            let aggregates = first_aggregate.is_some_and(|index| stage.operators.contains(&index));
            let role = match (place, place + 1 == plan.stages.len(), aggregates) {
                (0, _, true) => Role::Local,
                (0, _, false) => Role::Source,
                (_, true, true) => Role::Work,
                (_, true, false) => Role::Merge,
                (_, false, _) => Role::Partial,
            };
            let partitioning = stage.inputs.first().map(|input| match input.partitioning.clone() {
                Partitioning::KeyBy(key, _) => {
                    Partitioning::KeyBy(KeySelector { api: self.job.flow.api, ..key }, groups)
                }
                other => other,
            });
            links.push(Link { role, partitioning, chain });
        }
        Ok(links)
    }

    /// The jobs that SQL cannot say.
    fn own_links(&self, cure: Cure) -> Result<(Vec<Link>, Vec<Change>)> {
        let groups = self.key_groups(cure)?;
        let key = KeySelector::whole_row(self.job.flow.api, self.flow.records.table.types.clone());
        let (amount, width) = (key.columns.len() + 1, self.workload.rows[0].row.len());
        let salted = |salt: usize| KeySelector {
            api: key.api,
            columns: key.columns.iter().copied().chain([salt]).collect(),
            types: key.types.iter().copied().chain([DataType::Int]).collect(),
        };
        let pattern = |key: &KeySelector| Box::new(SmallThenLarge::new(key.clone(), amount));
        let (role, partitioning, operators): (_, _, Vec<Box<dyn Operator>>) = match (cure, self.job.work) {
            (Cure::RandomKeySelector, _) => {
                let check = KeyGroupCheck { sent_by: salted(width), received_by: salted(width + 1), groups };
                (
                    Role::Partial,
                    Partitioning::KeyBy(salted(width), groups),
                    vec![Box::new(check), Box::new(Count::new())],
                )
            }
            (Cure::SplitPattern, _) => {
                (Role::Partial, Partitioning::KeyBy(salted(width), groups), vec![pattern(&salted(width))])
            }
            (_, Work::Pattern) => (Role::Work, Partitioning::KeyBy(key.clone(), groups), vec![pattern(&key)]),
            (Cure::Rebalance, _) => (Role::Work, Partitioning::Rebalance, Vec::new()),
            // The key is at the front of a record, so the partitioner reads one as it read a bare key.
            _ => (Role::Work, self.flow.partitioning().clone(), Vec::new()),
        };
        let chain = std::iter::once(self.work()).chain(operators).chain([Box::new(Sink::default()) as _]).collect();
        let source = Link { role: Role::Source, partitioning: None, chain: vec![Box::new(Scan)] };
        Ok((vec![source, Link { role, partitioning: Some(partitioning), chain }], self.rows_with_salts()))
    }

    /// Each row with two random salts after it: what a key selector would draw at the sender, and then at the receiver.
    fn rows_with_salts(&self) -> Vec<Change> {
        let mut random = Pcg32::new(self.seed.into(), 0x7361_6c74);
        let salt = |change: &Change| {
            let salts = [(); 2].map(|()| Value::Int(random.random_range(0..self.salts).into()));
            Change::new(change.kind, change.row.iter().cloned().chain(salts).collect())
        };
        self.workload.rows.iter().map(salt).collect()
    }
}
