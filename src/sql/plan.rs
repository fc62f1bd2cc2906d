//! A whole script, from its text to a job that the simulator can run.

use std::rc::Rc;

use super::bind::Catalog;
use super::error::QueryError;
use super::options::Options;
use super::physical::{PlannedOperator, lower};
use super::relation::{Node, Relation};
use super::rewrite::{simplify, split_distinct};
use super::script::{Statement, parse_script};
use super::sink::SinkPlan;
use super::stage::{Stage, chain};
use crate::diagnostic::{Cause, Diagnostic, Position, Result, Span};
use crate::input::{Input, Origin, TableScan};
use crate::partition::check_parallelism;
use crate::scenario::{Schedule, SqlJob};
use crate::sim::{Exchange, Job, MAX_PARALLELISM, Timing, Vertex};

/// Under the virtual-time schedule: a row takes this long in a subtask, and three times as long in a channel.
const ROW_COST_US: u64 = 10;
const CHANNEL_CAPACITY: u32 = 16;

#[derive(Debug)]
pub(crate) struct Plan {
    /// What the query computes.
    pub result: Relation,
    pub operators: Vec<PlannedOperator>,
    pub stages: Vec<Stage>,
    /// The tables that the query reads, from left to right.
    pub scans: Vec<TableScan>,
    pub sink: SinkPlan,
    /// The table behind the sink does nothing on a -U.
    pub sink_ignores_before: bool,
    pub options: Options,
    pub parallelism: u32,
    pub notices: Vec<Diagnostic>,
    schedule: Schedule,
    row_gap_ms: u32,
}

impl Plan {
    pub(crate) fn new(job: &SqlJob) -> Result<Self> {
        let mut catalog = Catalog::new(&job.tables);
        let mut options = Options::default();
        let (mut sink, query) = read_script(&job.script, &mut catalog, &mut options)?;
        let parallelism =
            check_parallelism(options.parallelism.or(job.parallelism).unwrap_or(1), MAX_PARALLELISM, "parallelism")?;
        sink.adapt_to(job, parallelism);
        let result = simplify(query, &mut catalog.notices)?;
        let split = options.distinct_buckets().map(|buckets| split_distinct(result.clone(), buckets)).transpose()?;
        let operators =
            lower(split.as_ref().unwrap_or(&result), &sink, &options, job.drop_retractions, &mut catalog.notices)?;
        let stages = chain(&operators, parallelism, options.max_parallelism)?;
        let scans = scans_of(&result);
        let (mut notices, schedule, row_gap_ms) = (catalog.notices, job.schedule, job.row_gap_ms);
        notices.extend(operators.iter().filter_map(|operator| operator.fault.clone()));
        notices.extend(sink.idle_conflict(&operators));
        Ok(Self {
            result,
            operators,
            stages,
            scans,
            sink,
            sink_ignores_before: job.sink_ignores_before,
            options,
            parallelism,
            notices,
            schedule,
            row_gap_ms,
        })
    }

    pub(crate) fn job(&self, input: &Rc<Input>, seed: u32) -> Job {
        // Only another source can go on while one is quiet, and only while the clock runs.
        let timeout_ms = self.options.idle_timeout_ms.filter(|_| self.scans.len() > 1 && self.row_gap_ms > 0);
        let idle_after = timeout_ms.map(|timeout| timeout.div_ceil(self.row_gap_ms.into()));
        let has_watermarks =
            |stage: &Stage| self.operators[stage.operators.clone()].iter().any(|it| it.kind == "WatermarkAssigner");
        let vertex = |stage: &Stage| Vertex {
            feed: stage.scan.map(|scan| input.feed(scan, idle_after.filter(|_| has_watermarks(stage)))),
            chain: self.operators[stage.operators.clone()].iter().map(|planned| planned.operator.clone()).collect(),
            parallelism: stage.parallelism,
            cost_us: ROW_COST_US,
        };
        let mut exchanges = Vec::new();
        for (to, stage) in self.stages.iter().enumerate() {
            for (port, input) in stage.inputs.iter().enumerate() {
                exchanges.push(Exchange { from: input.from, to, port, partitioning: input.partitioning.clone() });
            }
        }
        let row_gap_us = f64::from(self.row_gap_ms) * 1000.0;
        Job {
            vertices: self.stages.iter().map(vertex).collect(),
            exchanges,
            schedule: self.schedule,
            timing: Timing {
                row_gap_us,
                latency_us: 3 * ROW_COST_US,
                state_access_us: 0,
                channel_capacity: CHANNEL_CAPACITY,
            },
            seed,
        }
    }

    /// Whether the sink runs in parallel, so that Flink's `print` puts the subtask before each row.
    pub(crate) fn sink_is_parallel(&self) -> bool {
        match &self.stages[..] {
            // Flink starts a file's reader at full parallelism, though one subtask gets all of a small file.
            [_] => self.parallelism > 1 && !matches!(self.scans[0].source.origin, Origin::Values { .. }),
            stages => stages.last().is_some_and(|stage| stage.parallelism > 1),
        }
    }
}

/// Applies each statement in turn, and gives the one query with its sink.
fn read_script(script: &str, catalog: &mut Catalog<'_>, options: &mut Options) -> Result<(SinkPlan, Relation)> {
    let mut query = None;
    for statement in parse_script(script)? {
        match statement {
            Statement::Insert { span, .. } | Statement::Select { span, .. } if query.is_some() => {
                return Err(QueryError::SecondQuery.at(span));
            }
            Statement::Set { key, value, span } => {
                // In Flink, a SET after the query comes too late for it.
                let notice = if query.is_none() { options.set(&key, &value, span)? } else { None };
                catalog.notices.extend(notice);
                catalog.is_batch = options.batch_mode;
            }
            Statement::CreateTable(table) => catalog.add_table(table)?,
            Statement::CreateView { name, columns, query, span } => catalog.add_view(name, &columns, &query, span)?,
            Statement::Insert { target, query: select, .. } => {
                let rows = catalog.query(&select)?;
                let table = catalog.table(&target.table, target.span)?.as_sink();
                query = Some(SinkPlan::insert(&table, &target, rows, &mut catalog.notices)?);
            }
            Statement::Select { query: select, span } => query = Some((SinkPlan::print(span), catalog.query(&select)?)),
        }
    }
    let start = Position { line: 1, column: 1 };
    query.ok_or_else(|| QueryError::NoQuery.at(Span { start, end: start }))
}

fn scans_of(result: &Relation) -> Vec<TableScan> {
    let scan = |relation: &Relation| match &relation.node {
        Node::Scan { source, fields } => Some(TableScan { source: source.clone(), fields: fields.clone() }),
        _ => None,
    };
    result.descendants().into_iter().filter_map(scan).collect()
}
