//! Choosing the operators of one GROUP BY.
//!
//! | options | operators, with ⇄ for an exchange |
//! | --- | --- |
//! | none | ⇄ GroupAggregate |
//! | mini-batch | LocalGroupAggregate ⇄ GlobalGroupAggregate, if every call can merge; else ⇄ GroupAggregate on batches |
//! | mini-batch and split distinct | LocalGroupAggregate ⇄ IncrementalGroupAggregate ⇄ GlobalGroupAggregate |

use super::monotonicity::Reasoning;
use super::{Changelog, Distribution, KindReason, Lowering, Stream, key_names, key_selector};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::graph;
use crate::operator::aggregate::{
    AggregateCall, AggregateFunction as Function, Aggregation, GroupAggregate, IncrementalAggregate, LocalAggregate,
};
use crate::operator::{DropRows, MiniBatch, Operator};
use crate::partition::KeySelector;
use crate::scenario::Api;
use crate::sql::error::QueryNotice;
use crate::sql::relation::{Node, Relation, Split};

impl Lowering<'_> {
    pub(super) fn aggregate(
        &mut self,
        relation: &Relation,
        key: &[usize],
        calls: &[AggregateCall],
        split: Split,
        wants_before: bool,
    ) -> Result<Stream> {
        if let Some(windows) = relation.window_of_key() {
            return self.window_aggregate(relation, key, calls, &windows, wants_before);
        }
        let input = relation.input();
        if let (Split::Final, Some(size)) = (split, self.two_phase_size(calls))
            && let Node::Aggregate { key: bucket_key, calls: partial_calls, .. } = &input.node
            && !self.options.no_incremental
        {
            return self.incremental(relation, key.len(), bucket_key, partial_calls, size, wants_before);
        }
        let (stream, calls) = self.aggregate_input(relation, calls)?;
        let input_updates = stream.changelog.is_updating();
        let delete = if input_updates { KindReason::KeyCanEmpty } else { KindReason::KeyNeverEmpties };
        let changelog = Changelog::updating(wants_before, delete);
        let aggregation = Aggregation { key: key_selector(input, key), calls };
        if let Some(size) = self.two_phase_size(&aggregation.calls) {
            let (partials, aggregation) = self.local(stream, relation, aggregation, size)?;
            return self.global(partials, relation, aggregation, size, changelog);
        }
        let (detail, at_end) = (labels(&aggregation.calls), self.options.batch_mode);
        let function = GroupAggregate { aggregation, send_update_before: wants_before, at_end };
        let operator = match self.mini_batch {
            Some(limits) => Operator::MiniBatchAggregate(MiniBatch { function, size: limits.size }.into()),
            None => Operator::GroupAggregate(function.into()),
        };
        self.warn(stale_extreme(relation).filter(|_| input_updates).or_else(|| key_counted_per_bucket(relation)));
        let node =
            self.node(operator, relation, if at_end { Changelog::all(KindReason::BatchMode) } else { changelog });
        self.then(
            stream,
            Some(Distribution::by(input, key)),
            graph::Node { detail, key: key_names(input, key), ..node },
        )
    }

    /// Lowers an aggregate's input, and gives the calls, able to retract if they have to.
    fn aggregate_input(
        &mut self,
        relation: &Relation,
        calls: &[AggregateCall],
    ) -> Result<(Stream, Vec<AggregateCall>)> {
        let mut stream = self.lower(relation.input(), true)?;
        let retractable = stream.changelog.is_updating();
        if retractable && self.drop_retractions {
            let off = KindReason::SwitchedOff;
            let changelog = Changelog { before: off, delete: off, ..stream.changelog.passed_on() };
            let drop = self.node(Operator::DropRows(DropRows::Retractions.into()), relation.input(), changelog);
            stream = self.then(stream, None, graph::Node { detail: "-U, -D".into(), spans: Vec::new(), ..drop })?;
        }
        let fit = |(call, ignores): (&AggregateCall, bool)| AggregateCall {
            retractable: retractable && !ignores,
            ..call.clone()
        };
        Ok((stream, calls.iter().zip(Reasoning::AsFlink.ignoring_retractions(relation)).map(fit).collect()))
    }

    /// The mini-batch size, if these calls are to be computed in a local and a global phase.
    fn two_phase_size(&self, calls: &[AggregateCall]) -> Option<usize> {
        let can_merge = calls.iter().all(|call| call.function.can_merge());
        self.mini_batch.filter(|_| can_merge && !self.options.one_phase).map(|limits| limits.size)
    }

    /// Also gives the aggregation as the next phase sees it, with the key at the front of each row.
    fn local(
        &mut self,
        input: Stream,
        relation: &Relation,
        aggregation: Aggregation,
        size: usize,
    ) -> Result<(Stream, Aggregation)> {
        self.warn(variance_in_phases(relation, &aggregation.calls));
        let key = KeySelector::whole_row(Api::Sql, aggregation.key.types.clone());
        let next = Aggregation { key, calls: aggregation.calls.clone() };
        let operator = Operator::LocalAggregate(MiniBatch { function: LocalAggregate(aggregation), size }.into());
        let (_, node) = self.phase(operator, relation, &next, Changelog::all(KindReason::PartialResults));
        self.warn(stale_extreme(relation).or_else(|| key_counted_per_bucket(relation)));
        Ok((self.then(input, None, node)?, next))
    }

    fn global(
        &mut self,
        partials: Stream,
        relation: &Relation,
        aggregation: Aggregation,
        size: usize,
        changelog: Changelog,
    ) -> Result<Stream> {
        let send_update_before = changelog.before.is_carried();
        let function = GroupAggregate { aggregation: aggregation.clone(), send_update_before, at_end: false };
        let operator = Operator::GlobalAggregate(MiniBatch { function, size }.into());
        let (distribution, node) = self.phase(operator, relation, &aggregation, changelog);
        self.then(partials, Some(distribution), node)
    }

    /// Fuses the partial aggregate's global phase with the final one's local phase, so that no -U crosses between them.
    fn incremental(
        &mut self,
        relation: &Relation,
        keys: usize,
        bucket_key: &[usize],
        calls: &[AggregateCall],
        size: usize,
        wants_before: bool,
    ) -> Result<Stream> {
        let partial = relation.input();
        let (input, calls) = self.aggregate_input(partial, calls)?;
        let delete = if input.changelog.is_updating() { KindReason::KeyCanEmpty } else { KindReason::PlannedOnly };
        let by_bucket = Aggregation { key: key_selector(partial.input(), bucket_key), calls };
        let (partials, by_bucket) = self.local(input, partial, by_bucket, size)?;
        let by_key = Aggregation {
            key: KeySelector::whole_row(Api::Sql, by_bucket.key.types[..keys].to_vec()),
            calls: by_bucket.calls.iter().map(|call| AggregateCall { distinct: false, ..call.clone() }).collect(),
        };
        let function = IncrementalAggregate { by_bucket: by_bucket.clone(), by_key: by_key.clone() };
        let operator = Operator::IncrementalAggregate(MiniBatch { function, size }.into());
        let (distribution, node) = self.phase(operator, partial, &by_bucket, partials.changelog);
        let increments = self.then(partials, Some(distribution), graph::Node { columns: relation.names(), ..node })?;
        self.global(increments, relation, by_key, size, Changelog::updating(wants_before, delete))
    }

    /// One phase of `relation`, and the exchange on the aggregation's key.
    fn phase(
        &self,
        operator: Operator,
        relation: &Relation,
        aggregation: &Aggregation,
        changelog: Changelog,
    ) -> (Distribution, graph::Node) {
        let (key, detail) = (key_names(relation, &aggregation.key.columns), labels(&aggregation.calls));
        let distribution = Distribution::named(aggregation.key.clone(), key.clone());
        (distribution, graph::Node { detail, key, ..self.node(operator, relation, changelog) })
    }
}

/// Warns of a MIN or MAX that Flink lets ignore retractions although it should not.
fn stale_extreme(relation: &Relation) -> Option<Diagnostic> {
    let Node::Aggregate { calls, .. } = &relation.node else { return None };
    let [ignores, may] = [Reasoning::AsFlink, Reasoning::Sound].map(|by| by.ignoring_retractions(relation));
    let call = calls.iter().enumerate().find(|(place, _)| ignores[*place] && !may[*place])?.1;
    Some(QueryNotice::StaleExtreme { call: call.label.clone() }.at(relation.span()))
}

/// Warns of a variance whose partial results would have to take rows back, which Flink cannot merge.
fn variance_in_phases(relation: &Relation, calls: &[AggregateCall]) -> Option<Diagnostic> {
    let is_wrong = |call: &AggregateCall| call.function == Function::WelfordM2 && call.retractable && !call.distinct;
    calls.iter().any(is_wrong).then(|| QueryNotice::VarianceInPhases.at(relation.span()))
}

/// Warns of a DISTINCT count or sum of a key column that Flink spreads over another call's buckets.
fn key_counted_per_bucket(relation: &Relation) -> Option<Diagnostic> {
    let Node::Aggregate { key, calls, split: Split::Partial } = &relation.node else { return None };
    let of_key = |call: &AggregateCall| call.argument.is_some_and(|(column, _)| key.contains(&column));
    let shares_buckets = !matches!(relation.input().node, Node::Expand { .. })
        && calls.iter().any(|call| call.wants_bucket() && !of_key(call));
    let adds_up = |call: &AggregateCall| !matches!(call.function, Function::FirstValue | Function::LastValue);
    let call = calls.iter().find(|call| shares_buckets && call.distinct && of_key(call) && adds_up(call))?;
    Some(QueryNotice::KeyCountedPerBucket { call: call.label.clone() }.at(relation.span()))
}

pub(super) fn labels(calls: &[AggregateCall]) -> String {
    if calls.is_empty() {
        "DISTINCT".into()
    } else {
        calls.iter().map(|call| call.label.as_str()).collect::<Vec<_>>().join(", ")
    }
}
