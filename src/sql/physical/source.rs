//! The chain that reads a table: the scan, and the operators that give it watermarks.

use std::rc::Rc;

use super::sink::Written;
use super::{Distribution, Lowering, Stream};
use crate::diagnostic::{Cause, Result, Span, every};
use crate::expr::Expr;
use crate::graph::{Changelog, KindReason, Node};
use crate::input::{Origin, Source};
use crate::operator::{
    DropRows, KeptColumns, MiniBatchAssigner, Operator, ReadBack, Scan, SourceKind, Store, WatermarkAssigner,
    WatermarkGenerator,
};
use crate::partition::Partitioning;
use crate::sql::error::QueryError;
use crate::sql::relation::Node::{Normalize, Scan as Scanned};
use crate::sql::relation::Relation;

impl Lowering<'_> {
    pub(super) fn scan(
        &mut self,
        relation: &Relation,
        source: &Rc<Source>,
        fields: &[usize],
        wants_before: bool,
    ) -> Result<Stream> {
        if source.updating && self.options.batch_mode {
            return Err(QueryError::UpdatesInBatchMode { table: source.name.clone() }.at(relation.span()));
        }
        let changelog =
            Changelog::all(if source.updating { KindReason::SourceChanges } else { KindReason::AppendOnly });
        let stream = match &source.origin {
            Origin::Written(writers) => self.read_back(relation, source, fields, writers, changelog)?,
            _ => self.read(relation, source, fields, changelog)?,
        };
        if source.updating && !wants_before {
            let changelog = Changelog { before: KindReason::SinkOverwrites, ..changelog.passed_on() };
            let node = self.node(Operator::DropRows(DropRows::UpdateBefore.into()), relation, changelog);
            return self.then(stream, None, node);
        }
        Ok(stream)
    }

    /// One scan reads the fields that any mention of its table needs, as after Flink's `ScanReuser`.
    fn read(
        &mut self,
        relation: &Relation,
        source: &Rc<Source>,
        fields: &[usize],
        changelog: Changelog,
    ) -> Result<Stream> {
        let index = self.scans.iter().position(|scan| scan.reads(source)).unwrap_or_default();
        let (scan, job_parallelism) = (&self.scans[index], self.key_groups.parallelism());
        let kind = if matches!(source.origin, Origin::Values { .. }) { SourceKind::Values } else { SourceKind::Table };
        let is_dealt = source.origin.is_dealt() || source.topic.is_some();
        let ends_time = (self.has_several_inputs || source.parallelism.is_some() || is_dealt)
            && (self.needs_watermarks || self.has_mini_batch);
        let mut node = self.node(Operator::Scan(Scan { source: index, kind, ends_time }.into()), relation, changelog);
        node.detail.clone_from(&source.name);
        if scan.fields != fields {
            node.columns = scan.fields.iter().map(|&field| source.fields[field].name.clone()).collect();
        }

        let names = node.columns.clone();
        let readers = source.topic.as_ref().map_or(if is_dealt { job_parallelism } else { 1 }, |topic| topic.readers);
        let head = self.graph.begin(Vec::new(), source.parallelism.map_or(readers, |(own, _)| own), node);
        let mut stream =
            Stream::new(head, changelog, Some(if kind == SourceKind::Values { 1 } else { job_parallelism }));
        let as_read =
            source.watermark.as_ref().and_then(|[time, watermark]| scan.as_read(time).zip(scan.as_read(watermark)));
        if let Some(((name, span), (time, expression))) = self.early_watermark.take().zip(as_read) {
            let detail = expression.describe(&names);
            let assigner = Operator::WatermarkAssigner(
                WatermarkAssigner { time, name, generator: WatermarkGenerator::new(&expression), span, wanted: true }
                    .into(),
            );
            let node = Node { detail, columns: names.clone(), spans: vec![span], changelog, ..Node::new(assigner) };
            stream = self.chain(stream, node);
        }
        if !std::mem::take(&mut self.awaits_watermark) {
            stream = self.assign_mini_batches(stream, names.clone());
        }
        if scan.fields != fields {
            let column = |(place, own): (usize, &crate::sql::relation::Column)| Expr::column(place, own.data_type);
            let own: Vec<_> = scan.places_of(fields).into_iter().zip(&relation.columns).map(column).collect();
            let node = self.calc_node(relation, &names, None, &own, changelog);
            stream = self.chain(stream, Node { spans: Vec::new(), ..node });
        }
        if let Some((_, span)) = source.parallelism.filter(|(own, _)| *own != job_parallelism) {
            stream = stream.leaving_by(Some(self.exchange_after_scan(relation, source, span)?));
        }
        Ok(stream)
    }

    /// A table that earlier queries write is read by one subtask, as any other is.
    fn read_back(
        &mut self,
        relation: &Relation,
        source: &Source,
        fields: &[usize],
        writers: &[usize],
        changelog: Changelog,
    ) -> Result<Stream> {
        let written = every(writers.iter().map(|&query| self.written[query].clone()))?;
        let Written { names, key, .. } = &written[0];
        let has_updates = written.iter().any(|it| it.stream.changelog.is_updating());
        let store = match (source.updating, source.primary_key.is_empty()) {
            _ if source.has_upserts => Store::Upserts,
            (true, false) if written.iter().any(|it| it.overwrites) => Store::Changes,
            (false, is_keyless) if has_updates || !is_keyless => Store::Snapshot,
            _ => Store::Log,
        };
        let places = source.places_among(names);
        let function = ReadBack {
            places: fields.iter().map(|&field| places.get(field).copied().flatten()).collect(),
            store,
            key: key.clone(),
            has_primary_key: !source.primary_key.is_empty(),
            columns: KeptColumns::new(names, &[]),
            ends_time: self.needs_watermarks || self.has_mini_batch,
        };
        let node = self.node(Operator::ReadBack(function.into()), relation, changelog);
        let node = Node { detail: source.name.clone(), ttl_ms: None, ..node };
        let all = written[1..].iter().fold(written[0].stream.clone(), |all, it| self.union([all, it.stream.clone()]));
        let mut stream =
            self.then(all, Some(Distribution::Explicit(Partitioning::Global, source.name.clone(), 1)), node)?;
        stream.declared_parallelism = Some(self.key_groups.parallelism());
        Ok(if std::mem::take(&mut self.awaits_watermark) {
            stream
        } else {
            self.assign_mini_batches(stream, relation.names())
        })
    }

    /// What follows a source runs at the job's parallelism. The updates of one row have to get there by one channel.
    fn exchange_after_scan(&self, scan: &Relation, source: &Source, span: Span) -> Result<Distribution> {
        match scan.upsert_key() {
            _ if !source.updating => {
                Ok(Distribution::Explicit(Partitioning::Rebalance, "rebalance".into(), self.key_groups.parallelism()))
            }
            Some(key) => Ok(Distribution::by(scan, &key)),
            None => Err(QueryError::ScanParallelismNeedsKey.at(span)),
        }
    }

    pub(super) fn watermark(
        &mut self,
        relation: &Relation,
        column: usize,
        expression: &Expr,
        wants_before: bool,
    ) -> Result<Stream> {
        let (name, span, wanted) = (relation.columns[column].name.clone(), relation.span(), self.needs_watermarks);
        let beneath = relation.descendants();
        let Some(Scanned { source, .. }) = beneath.last().map(|scan| &scan.node) else {
            return self.lower(relation.input(), wants_before);
        };
        // Flink pushes a topic's watermark into its source, and any other beneath a ChangelogNormalize.
        let is_read = !matches!(source.origin, Origin::Written(_));
        let is_early = wanted && beneath.iter().any(|it| matches!(it.node, Normalize { .. }));
        if is_read && source.watermark.is_some() && (source.topic.is_some() || is_early) {
            self.early_watermark = source.topic.is_none().then_some((name, span));
            return self.lower(relation.input(), wants_before);
        }
        self.awaits_watermark = true;
        let input = self.lower(relation.input(), wants_before)?;
        if self.options.batch_mode {
            return Ok(input);
        }
        let assigner = WatermarkAssigner {
            time: relation.column(column),
            name,
            generator: WatermarkGenerator::new(expression),
            span,
            wanted,
        };
        let node = self.node(Operator::WatermarkAssigner(assigner.into()), relation, input.changelog.passed_on());
        let stream = self.then(input, None, Node { detail: expression.describe(&relation.names()), ..node })?;
        Ok(self.assign_mini_batches(stream, relation.names()))
    }

    /// Flink puts an assigner right after each source and its watermarks, if anything batches.
    fn assign_mini_batches(&mut self, input: Stream, columns: Vec<String>) -> Stream {
        let Some(limits) = self.mini_batch.filter(|_| self.batches) else { return input };
        let assigner = MiniBatchAssigner::new(self.batch_clock, limits.latency_ms, self.has_several_inputs);
        let (detail, changelog) = (format!("{} ms", limits.latency_ms), input.changelog.passed_on());
        self.chain(
            input,
            Node { detail, columns, changelog, ..Node::new(Operator::MiniBatchAssigner(assigner.into())) },
        )
    }
}
