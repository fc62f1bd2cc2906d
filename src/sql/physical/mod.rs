//! From the logical plan to operators: which of Flink's classes runs each node, where the exchanges go, and which row
//! kinds flow between them.

mod aggregate;
mod changelog;
mod distribution;
mod join;
mod sink;
mod top_n;
mod top_one;
mod trend;
mod updates;

pub(crate) use changelog::Changelog;
pub use changelog::{KindReason, KindView};
pub(crate) use distribution::Distribution;
use distribution::{key_names, key_selector};
pub(crate) use sink::MATERIALIZER;

use super::error::QueryError;
use super::options::{MiniBatchLimits, Options};
use super::relation::{Node, Relation};
use super::sink::SinkPlan;
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::expr::Expr;
use crate::input::{Origin, Source};
use crate::operator::{
    BatchClock, Calc, DropRows, EndingScan, Keep, MiniBatchAssigner, Operator, Scan, WatermarkAssigner,
};
use crate::partition::Partitioning;

/// One operator of the plan, with all that a reader is told about it.
#[derive(Clone, Debug)]
pub(crate) struct PlannedOperator {
    /// Flink's name for it.
    pub kind: &'static str,
    pub detail: String,
    /// The names of the columns that it groups by.
    pub key: Vec<String>,
    pub columns: Vec<String>,
    pub spans: Vec<Span>,
    pub changelog: Changelog,
    /// An exchange for each of its ports; none if it is a source, or chained to the operator before it.
    pub exchanges: Vec<Distribution>,
    /// For a source, how many subtasks it has.
    pub scan_parallelism: u32,
    pub operator: Box<dyn Operator>,
    /// A warning that Flink plans this operator wrongly, and that the mistake is mirrored.
    pub fault: Option<Diagnostic>,
}

impl PlannedOperator {
    pub(crate) fn is_source(&self) -> bool {
        matches!(self.kind, "TableSourceScan" | "Values")
    }

    /// An operator that is chained to the one before, and gives `relation`'s columns.
    fn new(kind: &'static str, relation: &Relation, changelog: Changelog, operator: Box<dyn Operator>) -> Self {
        let (columns, spans) = (relation.names(), relation.spans.clone());
        let (detail, key) = (String::new(), Vec::new());
        Self {
            kind,
            detail,
            key,
            columns,
            spans,
            changelog,
            exchanges: Vec::new(),
            scan_parallelism: 1,
            operator,
            fault: None,
        }
    }
}

/// Appends the operators of each node after those of its inputs, from left to right.
struct Lowering<'a> {
    options: &'a Options,
    mini_batch: Option<MiniBatchLimits>,
    batch_clock: BatchClock,
    needs_watermarks: bool,
    drop_retractions: bool,
    /// Whether some operator collects mini-batches, if they are on.
    batches: bool,
    /// Whether the job has several sources, so that one can begin or end while another is running.
    has_several_sources: bool,
    job_parallelism: u32,
    /// The exchange after a source that has a parallelism of its own, until an operator takes it.
    after_scan: Option<Distribution>,
    /// A condition on its way down to the `ChangelogNormalize` that will test it.
    normalize_condition: Option<Expr>,
    operators: Vec<PlannedOperator>,
    notices: &'a mut Vec<Diagnostic>,
}

/// The operators that run `result` into `sink`, from the source on.
pub(super) fn lower(
    result: &Relation,
    sink: &SinkPlan,
    options: &Options,
    drop_retractions: bool,
    notices: &mut Vec<Diagnostic>,
) -> Result<Vec<PlannedOperator>> {
    let mini_batch = options.mini_batch()?;
    let any_keeps = |test: fn(&Keep) -> bool| {
        result.descendants().iter().any(|relation| matches!(&relation.node, Node::TopOne { keep, .. } if test(keep)))
    };
    let first_by_time = any_keeps(|keep| matches!(keep, Keep::FirstByEventTime(_)));
    let by_time = first_by_time || any_keeps(|keep| matches!(keep, Keep::LastByEventTime(_)));
    let mut lowering = Lowering {
        options,
        mini_batch,
        batch_clock: if by_time { BatchClock::EventTime } else { BatchClock::ProcessingTime },
        needs_watermarks: if mini_batch.is_some() { by_time } else { first_by_time },
        drop_retractions,
        batches: false,
        has_several_sources: result.descendants().iter().filter(|it| matches!(it.node, Node::Scan { .. })).count() > 1,
        job_parallelism: sink.job_parallelism,
        after_scan: None,
        normalize_condition: None,
        operators: Vec::new(),
        notices,
    };
    lowering.sink(result, sink)?;
    lowering.assign_mini_batches();
    Ok(lowering.operators)
}

impl Lowering<'_> {
    /// `wants_before` says whether the consumer needs -U. Gives what the relation's last operator sends.
    fn lower(&mut self, relation: &Relation, wants_before: bool) -> Result<Changelog> {
        let wants_before = wants_before || !self.can_spare_before(relation);
        let changelog = match &relation.node {
            Node::Scan { source, .. } => self.scan(relation, source, wants_before)?,
            Node::Watermark { column, expression } => self.watermark(relation, *column, expression, wants_before)?,
            Node::Calc { filter, projections } => {
                self.calc(relation, relation.input(), filter.as_ref(), projections, wants_before)?
            }
            Node::Expand { shapes } => {
                let changelog = self.lower(relation.input(), wants_before)?.passed_on();
                let expand = Box::new(Calc { filter: None, shapes: shapes.as_slice().into() });
                self.push(PlannedOperator {
                    detail: format!("× {}", shapes.len()),
                    ..PlannedOperator::new("Expand", relation, changelog, expand)
                })
            }
            Node::Aggregate { key, calls, split } => self.aggregate(relation, key, calls, *split, wants_before)?,
            Node::Normalize { key } => self.normalize(relation, key, wants_before)?,
            Node::TopOne { key, keep } => self.top_one(relation, key, keep, wants_before)?,
            Node::TopN(top) => self.top_n(relation, top, wants_before)?,
            Node::Join(join) => self.join(relation, join, wants_before)?,
            Node::Union => self.union(relation, wants_before)?,
            Node::RowNumber { .. } => return Err(QueryError::RowNumberWithoutLimit.at(relation.span())),
        };
        Ok(changelog)
    }

    fn push(&mut self, mut operator: PlannedOperator) -> Changelog {
        if operator.exchanges.is_empty() && !operator.is_source() {
            operator.exchanges.extend(self.after_scan.clone());
        }
        self.after_scan = None;
        let changelog = operator.changelog;
        self.operators.push(operator);
        changelog
    }

    fn scan(&mut self, relation: &Relation, source: &Source, wants_before: bool) -> Result<Changelog> {
        if source.updating && self.options.batch_mode {
            return Err(QueryError::UpdatesInBatchMode { table: source.name.clone() }.at(relation.span()));
        }
        let kind = if matches!(source.origin, Origin::Values { .. }) { "Values" } else { "TableSourceScan" };
        let changelog =
            Changelog::all(if source.updating { KindReason::SourceChanges } else { KindReason::AppendOnly });
        let sends_watermarks = (self.has_several_sources || source.parallelism.is_some())
            && (self.needs_watermarks || self.mini_batch.is_some());
        let scan: Box<dyn Operator> = if sends_watermarks { Box::new(EndingScan) } else { Box::new(Scan) };
        self.push(PlannedOperator {
            detail: source.name.clone(),
            scan_parallelism: source.parallelism.map_or(1, |(own, _)| own),
            ..PlannedOperator::new(kind, relation, changelog, scan)
        });
        if let Some((_, span)) = source.parallelism.filter(|(own, _)| *own != self.job_parallelism) {
            self.after_scan = Some(self.exchange_after_scan(relation, source, span)?);
        }
        if source.updating && !wants_before {
            let changelog = Changelog { before: KindReason::SinkOverwrites, ..changelog.passed_on() };
            return Ok(self.push(PlannedOperator::new(
                "DropUpdateBefore",
                relation,
                changelog,
                Box::new(DropRows::UpdateBefore),
            )));
        }
        Ok(changelog)
    }

    /// What follows a source runs at the job's parallelism. The updates of one row have to get there by one channel.
    fn exchange_after_scan(&self, scan: &Relation, source: &Source, span: Span) -> Result<Distribution> {
        match scan.upsert_key() {
            _ if !source.updating => {
                Ok(Distribution::Explicit(Partitioning::Rebalance, "rebalance".into(), self.job_parallelism))
            }
            Some(key) => Ok(Distribution::by(scan, &key)),
            None => Err(QueryError::ScanParallelismNeedsKey.at(span)),
        }
    }

    fn watermark(
        &mut self,
        relation: &Relation,
        column: usize,
        expression: &Expr,
        wants_before: bool,
    ) -> Result<Changelog> {
        let changelog = self.lower(relation.input(), wants_before)?.passed_on();
        if self.options.batch_mode {
            return Ok(changelog);
        }
        let name = relation.columns[column].name.clone();
        let assigner = WatermarkAssigner::new(column, name, expression.clone(), relation.span(), self.needs_watermarks);
        let planned = PlannedOperator::new("WatermarkAssigner", relation, changelog, Box::new(assigner));
        Ok(self.push(PlannedOperator { detail: expression.describe(&relation.names()), ..planned }))
    }

    fn calc(
        &mut self,
        relation: &Relation,
        input: &Relation,
        mut filter: Option<&Expr>,
        projections: &[Expr],
        wants_before: bool,
    ) -> Result<Changelog> {
        if input.is_normalized() {
            self.normalize_condition = filter.take().cloned().or(self.normalize_condition.take());
        }
        let changelog = self.lower(input, wants_before)?;
        if filter.is_none() && input.is_handed_on_by(projections) {
            return Ok(changelog);
        }
        let names = input.names();
        let list = projections.iter().map(|value| value.describe(&names)).collect::<Vec<_>>().join(", ");
        let detail = filter.map_or_else(|| list.clone(), |filter| format!("{list} WHERE {}", filter.describe(&names)));
        let calc = Box::new(Calc { filter: filter.cloned().map(Into::into), shapes: [projections.to_vec()].into() });
        Ok(self.push(PlannedOperator {
            detail: detail.trim().into(),
            ..PlannedOperator::new("Calc", relation, changelog.passed_on(), calc)
        }))
    }

    /// Flink puts an assigner right after each source and its watermarks, if anything batches.
    fn assign_mini_batches(&mut self) {
        let Some(limits) = self.mini_batch.filter(|_| self.batches) else { return };
        let mut end = self.operators.len();
        while let Some(source) = self.operators[..end].iter().rposition(PlannedOperator::is_source) {
            let watermarks = self.operators[source..end].iter().position(|it| it.kind == "WatermarkAssigner");
            let after = source + watermarks.unwrap_or(0);
            let previous = &self.operators[after];
            let assigner = PlannedOperator {
                kind: "MiniBatchAssigner",
                detail: format!("{} ms", limits.latency_ms),
                spans: Vec::new(),
                changelog: previous.changelog.passed_on(),
                operator: Box::new(MiniBatchAssigner::new(
                    self.batch_clock,
                    limits.latency_ms,
                    self.has_several_sources,
                )),
                exchanges: Vec::new(),
                ..previous.clone()
            };
            self.operators.insert(after + 1, assigner);
            end = source;
        }
    }
}
