//! A whole script, from its text to a job that the simulator can run.

use std::rc::Rc;

use super::error::QueryNotice;
use super::options::Options;
use super::physical::lower;
use super::relation::{Node, Relation};
use super::rewrite::{simplify, split_distinct};
use super::session::{BoundQuery, Session};
use super::sink::{SinkPlan, name_printers};
use super::written::connect;
use crate::diagnostic::{Cause, Diagnostic, Place, Result, both, every};
use crate::graph::{JobGraph, MAX_PARALLELISM};
use crate::input::{Input, Origin, Pacing, TableScan};
use crate::operator::Operator;
use crate::partition::{KeyGroups, Subtask, check_parallelism};
use crate::runtime::{Ending, Job, OperatorSet, Source, Timing};
use crate::scenario::{Schedule, SqlJob};

/// Under the virtual-time schedule: a row takes this long in a subtask, and three times as long in a channel.
const ROW_COST_US: u64 = 10;
const CHANNEL_CAPACITY: u32 = 16;
/// For a job that cannot do without a running clock, and has not been given one.
const USUAL_ROW_GAP_MS: u32 = 1000;

/// One INSERT or bare SELECT.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    /// What it computes.
    pub result: Relation,
    pub sink: SinkPlan,
    pub options: Options,
    /// Its place among the script's statements.
    pub statement: usize,
}

/// `result`, `sink`, `options` and `parallelism` are those of the query whose sink the scenario looks at.
#[derive(Debug)]
pub(crate) struct Plan {
    pub queries: Vec<Query>,
    pub result: Relation,
    pub graph: Rc<JobGraph>,
    /// The tables that the queries read, from left to right.
    pub scans: Vec<TableScan>,
    pub sink: SinkPlan,
    /// The table behind the sink does nothing on a -U.
    pub sink_ignores_before: bool,
    pub options: Options,
    pub parallelism: u32,
    pub notices: Vec<Diagnostic>,
    /// How many operators Flink plans wrongly, as they are here.
    pub faults: usize,
    schedule: Schedule,
    pub pacing: Pacing,
}

impl Plan {
    pub(crate) fn new(job: &SqlJob) -> Result<Self> {
        let Session { binder, queries, errors, .. } = Session::run(job, false)?;
        let (queries, mut notices) = (connect(queries), binder.notices);
        let shown = job.shown_sink.map_or(usize::MAX, |it| it as usize).min(queries.len().saturating_sub(1));
        let planned = every(queries.into_iter().map(|query| Query::new(query, job, &mut notices)));
        // The queries that can be planned are lowered all the same, since that can find errors too.
        let lowered = planned.and_then(|mut queries| {
            queries.get_mut(shown).into_iter().for_each(|query| query.sink.adapt_to(job));
            name_printers(&mut queries);
            let scans = scans_of(&queries);
            let split = every(queries.iter().map(Query::with_split_distinct))?;
            let (graph, faults) = lower(&mut queries, &split, &scans, &binder.state_ttls, job, &mut notices)?;
            Ok((queries, scans, graph, faults))
        });
        let ((), (queries, scans, graph, faults)) = both(Diagnostic::of_all(errors), lowered)?;
        let Query { result, sink, options, .. } = queries[shown].clone();
        let unread = job.topics.iter().filter(|topic| scans.iter().all(|scan| scan.source.name != topic.table));
        notices.extend(
            unread
                .map(|it| QueryNotice::TopicOfNoTable { table: it.table.clone() }.at(Place::Setting("topics".into()))),
        );
        let has_timetable = scans.iter().any(|scan| scan.source.topic.is_some() || scan.source.alignment.is_some());
        let waits_for_clock = graph.nodes.iter().any(|node| node.operator.sets_clock_timers())
            && scans.iter().any(|scan| scan.source.is_unbounded && !scan.source.is_looked_up);
        // A batch job's input has an end by definition.
        let is_open = job.open_input && !options.batch_mode;
        let needs_clock = job.row_gap_ms == 0 && (is_open || has_timetable || waits_for_clock);
        let row_gap_ms = if needs_clock { USUAL_ROW_GAP_MS } else { job.row_gap_ms };
        let pacing = Pacing { interleave: job.interleave.clone(), row_gap_ms, is_open };
        let fault_count = faults.len();
        notices.extend(faults.into_iter().chain(queries.iter().filter_map(|query| query.sink.idle_conflict())));
        Ok(Self {
            parallelism: sink.job_parallelism,
            queries,
            result,
            graph: graph.into(),
            faults: fault_count,
            scans,
            sink,
            sink_ignores_before: job.sink_ignores_before,
            options,
            notices,
            schedule: job.schedule,
            pacing,
        })
    }

    /// Every node of every query.
    pub(crate) fn relations(&self) -> impl Iterator<Item = &Relation> {
        self.queries.iter().flat_map(|query| query.result.descendants())
    }

    /// Those of the job's keyed operators.
    pub(crate) fn key_groups(&self) -> Result<KeyGroups> {
        KeyGroups::new(self.parallelism, self.options.max_parallelism)
    }

    pub(crate) fn job(&self, input: &Rc<Input>, seed: u32) -> Job {
        let graph = &self.graph;
        let source = |(index, scan): (usize, &TableScan)| {
            let table = &scan.source;
            let reader = (0..graph.vertices.len()).find(|&vertex| graph.source_of(vertex) == Some(index));
            let readers = reader.filter(|_| table.origin.is_dealt()).map_or(1, |it| graph.vertices[it].parallelism);
            let splits = match &table.topic {
                Some(topic) => {
                    let watermark = scan.watermark().filter(|_| graph.has_watermarks);
                    let partitions = (0..).zip(input.partitions(index, topic.settings.partitions, watermark.as_ref()));
                    partitions.map(|(nth, split)| (topic.reader_of(nth), Rc::new(split) as _)).collect()
                }
                None => (0..readers).map(|nth| (Subtask(nth), input.split(index, nth, readers))).collect(),
            };
            let ending = match &table.origin {
                Origin::Values { .. } if self.pacing.is_open => Ending::AfterOwnRows,
                _ if self.pacing.is_open => Ending::Never,
                _ if table.is_unbounded && graph.nodes.iter().any(|it| it.operator.sets_clock_timers()) => {
                    Ending::AfterTimers
                }
                _ if input.is_live => Ending::AfterAllRows,
                _ => Ending::AfterOwnRows,
            };
            // A lone source has nobody to make way for.
            let has_others = self.scans.len() > 1 || table.topic.is_some();
            let idle_timeout_ms = table.idle_timeout_ms.filter(|_| has_others);
            Source { splits, ending, idle_timeout_ms, has_partitions: table.topic.is_some(), mentions: scan.mentions }
        };
        Job {
            operators: OperatorSet::ALL,
            graph: self.graph_with_lookup_tables(input),
            sources: self.scans.iter().enumerate().map(source).collect(),
            input_rows: input.rows(),
            schedule: self.schedule,
            timing: Timing {
                row_gap_us: f64::from(self.pacing.row_gap_ms) * 1000.0,
                row_times_us: input.row_times_us.clone(),
                row_us: vec![ROW_COST_US; graph.vertices.len()],
                latency_us: 3 * ROW_COST_US,
                state_access_us: 0,
                channel_capacity: CHANNEL_CAPACITY,
            },
            seed,
        }
    }

    /// A lookup join's table is no stream, so its operator is handed the rows before the job starts.
    fn graph_with_lookup_tables(&self, input: &Input) -> Rc<JobGraph> {
        let mut graph = self.graph.clone();
        for (place, node) in self.graph.nodes.iter().enumerate() {
            if let Operator::LookupJoin(join) = &node.operator {
                let table = &input.scans[join.table];
                let filled = join.with_rows((0..table.len()).map(|nth| table.get(nth).row));
                Rc::make_mut(&mut graph).nodes[place].operator = Operator::LookupJoin(filled.into());
            }
        }
        graph
    }
}

impl Query {
    fn new(query: BoundQuery, job: &SqlJob, notices: &mut Vec<Diagnostic>) -> Result<Self> {
        let BoundQuery { rows, into, options, statement, span } = query;
        let parallelism = options.parallelism().or(job.parallelism).unwrap_or(1);
        let sink = match &into {
            Some((table, target)) => SinkPlan::insert(&table.as_sink(), target, notices),
            None => Ok(SinkPlan::print(span)),
        };
        let (mut sink, result) = both(sink, simplify(rows, notices))?;
        sink.job_parallelism = check_parallelism(parallelism, MAX_PARALLELISM, "parallelism")?;
        Ok(Self { result, sink, options, statement })
    }

    /// What is run in place of the result, if that is something else.
    fn with_split_distinct(&self) -> Result<Option<Relation>> {
        self.options.distinct_buckets().map(|buckets| split_distinct(self.result.clone(), buckets)).transpose()
    }
}

fn scans_of(queries: &[Query]) -> Vec<TableScan> {
    let mut scans: Vec<TableScan> = Vec::new();
    for relation in queries.iter().flat_map(|query| query.result.descendants()) {
        let Node::Scan { source, fields } = &relation.node else { continue };
        if matches!(source.origin, Origin::Written(_)) {
            continue;
        }
        let Some(scan) = scans.iter_mut().find(|scan| scan.reads(source)) else {
            scans.push(TableScan { source: source.clone(), fields: fields.clone(), mentions: 1 });
            continue;
        };
        scan.mentions += 1;
        if scan.fields != *fields {
            scan.fields.extend(fields);
            scan.fields.sort_unstable();
            scan.fields.dedup();
        }
    }
    for scan in &mut scans {
        let fills = scan.source.topic.as_ref().and_then(|topic| topic.field);
        scan.fields.extend(fills.filter(|field| !scan.fields.contains(field)));
    }
    scans
}
