//! Choosing the operators of one GROUP BY.
//!
//! | options | operators, with ⇄ for an exchange |
//! | --- | --- |
//! | none | ⇄ GroupAggregate |
//! | mini-batch | LocalGroupAggregate ⇄ GlobalGroupAggregate, if every call can merge; else ⇄ GroupAggregate on batches |
//! | mini-batch and split distinct | LocalGroupAggregate ⇄ IncrementalGroupAggregate ⇄ GlobalGroupAggregate |

use std::rc::Rc;

use super::trend::Reasoning;
use super::{Changelog, Distribution, KindReason, Lowering, PlannedOperator, key_names, key_selector};
use crate::diagnostic::{Cause, Diagnostic, Result};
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
    ) -> Result<Changelog> {
        let input = relation.input();
        if let (Split::Final, Some(size)) = (split, self.two_phase_size(calls))
            && let Node::Aggregate { key: bucket_key, calls: partial_calls, .. } = &input.node
            && !self.options.no_incremental
        {
            return self.incremental(relation, key.len(), bucket_key, partial_calls, size, wants_before);
        }
        let (calls, input_updates) = self.aggregate_input(relation, calls)?;
        let delete = if input_updates { KindReason::KeyCanEmpty } else { KindReason::KeyNeverEmpties };
        let changelog = Changelog::updating(wants_before, delete);
        let aggregation = Aggregation { key: key_selector(input, key), calls };
        if let Some(size) = self.two_phase_size(&aggregation.calls) {
            let partials = self.local(relation, aggregation, size);
            return Ok(self.global(relation, partials, size, changelog));
        }
        let (exchanges, planned) = (vec![Distribution::by(input, key)], labels(&aggregation.calls));
        let aggregate = GroupAggregate::new(aggregation, wants_before, self.options.ttl_ms);
        let (kind, changelog, operator): (_, _, Box<dyn Operator>) = match self.mini_batch {
            _ if self.options.batch_mode => {
                ("HashAggregate", Changelog::all(KindReason::BatchMode), Box::new(aggregate.in_batch_mode()))
            }
            Some(limits) => ("GroupAggregate", changelog, Box::new(MiniBatch::new(aggregate, limits.size))),
            None => ("GroupAggregate", changelog, Box::new(aggregate)),
        };
        let fault = stale_extreme(relation).filter(|_| input_updates).or_else(|| key_counted_per_bucket(relation));
        let operator = PlannedOperator { fault, ..PlannedOperator::new(kind, relation, changelog, operator) };
        Ok(self.push(PlannedOperator { detail: planned, key: key_names(input, key), exchanges, ..operator }))
    }

    /// Lowers an aggregate's input. Gives the calls, able to retract if they have to, and whether the input updates.
    fn aggregate_input(&mut self, relation: &Relation, calls: &[AggregateCall]) -> Result<(Vec<AggregateCall>, bool)> {
        let input = relation.input();
        let changelog = self.lower(input, true)?;
        self.batches = true;
        let retractable = changelog.is_updating();
        if retractable && self.drop_retractions {
            let changelog =
                Changelog { before: KindReason::SwitchedOff, delete: KindReason::SwitchedOff, ..changelog.passed_on() };
            let drop = PlannedOperator::new("DropUpdateBefore", input, changelog, Box::new(DropRows::Retractions));
            self.push(PlannedOperator { detail: "-U, -D".into(), spans: Vec::new(), ..drop });
        }
        let fit = |(call, ignores): (&AggregateCall, bool)| AggregateCall {
            retractable: retractable && !ignores,
            ..call.clone()
        };
        Ok((calls.iter().zip(Reasoning::AsFlink.ignoring_retractions(relation)).map(fit).collect(), retractable))
    }

    /// The mini-batch size, if these calls are to be computed in a local and a global phase.
    fn two_phase_size(&self, calls: &[AggregateCall]) -> Option<usize> {
        let can_merge = calls.iter().all(|call| call.function.can_merge());
        self.mini_batch.filter(|_| can_merge && !self.options.one_phase).map(|limits| limits.size)
    }

    /// Gives the aggregation as the next phase sees it, with the key at the front of each row.
    fn local(&mut self, relation: &Relation, aggregation: Aggregation, size: usize) -> Aggregation {
        let next = Aggregation {
            key: KeySelector::whole_row(Api::Sql, aggregation.key.types.clone()),
            calls: aggregation.calls.clone(),
        };
        let operator = Box::new(MiniBatch::new(LocalAggregate(Rc::new(aggregation)), size));
        let planned =
            phase("LocalGroupAggregate", relation, &next, Changelog::all(KindReason::PartialResults), operator);
        let fault = stale_extreme(relation).or_else(|| key_counted_per_bucket(relation));
        self.push(PlannedOperator { exchanges: Vec::new(), fault, ..planned });
        next
    }

    fn global(
        &mut self,
        relation: &Relation,
        aggregation: Aggregation,
        size: usize,
        changelog: Changelog,
    ) -> Changelog {
        let aggregate = GroupAggregate::new(aggregation.clone(), changelog.before.is_carried(), self.options.ttl_ms);
        self.push(phase(
            "GlobalGroupAggregate",
            relation,
            &aggregation,
            changelog,
            Box::new(MiniBatch::new(aggregate, size)),
        ))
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
    ) -> Result<Changelog> {
        let partial = relation.input();
        let (calls, input_updates) = self.aggregate_input(partial, calls)?;
        let by_bucket =
            self.local(partial, Aggregation { key: key_selector(partial.input(), bucket_key), calls }, size);
        let by_key = Aggregation {
            key: KeySelector::whole_row(Api::Sql, by_bucket.key.types[..keys].to_vec()),
            calls: by_bucket.calls.iter().map(|call| AggregateCall { distinct: false, ..call.clone() }).collect(),
        };
        let operator =
            MiniBatch::new(IncrementalAggregate::new(by_bucket.clone(), by_key.clone(), self.options.ttl_ms), size);
        let partials = Changelog::all(KindReason::PartialResults);
        let planned = phase("IncrementalGroupAggregate", partial, &by_bucket, partials, Box::new(operator));
        self.push(PlannedOperator { columns: relation.names(), ..planned });
        let delete = if input_updates { KindReason::KeyCanEmpty } else { KindReason::PlannedOnly };
        Ok(self.global(relation, by_key, size, Changelog::updating(wants_before, delete)))
    }
}

/// Warns of a MIN or MAX that Flink lets ignore retractions although it should not.
fn stale_extreme(relation: &Relation) -> Option<Diagnostic> {
    let Node::Aggregate { calls, .. } = &relation.node else { return None };
    let [ignores, may] = [Reasoning::AsFlink, Reasoning::Sound].map(|by| by.ignoring_retractions(relation));
    let call = calls.iter().enumerate().find(|(place, _)| ignores[*place] && !may[*place])?.1;
    Some(QueryNotice::StaleExtreme { call: call.label.clone() }.at(relation.span()))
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

/// One phase of `relation`, behind an exchange on the aggregation's key.
fn phase(
    kind: &'static str,
    relation: &Relation,
    aggregation: &Aggregation,
    changelog: Changelog,
    operator: Box<dyn Operator>,
) -> PlannedOperator {
    let key = key_names(relation, &aggregation.key.columns);
    PlannedOperator {
        detail: labels(&aggregation.calls),
        key: key.clone(),
        exchanges: vec![Distribution::named(aggregation.key.clone(), key)],
        ..PlannedOperator::new(kind, relation, changelog, operator)
    }
}

fn labels(calls: &[AggregateCall]) -> String {
    if calls.is_empty() {
        "DISTINCT".into()
    } else {
        calls.iter().map(|call| call.label.as_str()).collect::<Vec<_>>().join(", ")
    }
}
