//! Choosing the operator that keeps one row for each key.

use super::{Changelog, Distribution, KindReason, Lowering, PlannedOperator, key_names, key_selector};
use crate::diagnostic::{Cause, Result};
use crate::expr::Expr;
use crate::operator::{Deduplicate, Keep, KeepFirstByEventTime, MiniBatch, Operator, SortKey};
use crate::sql::error::QueryNotice;
use crate::sql::keys::covers;
use crate::sql::options::Options;
use crate::sql::relation::{Relation, TopNode};

impl Lowering<'_> {
    pub(super) fn top_one(
        &mut self,
        relation: &Relation,
        key: &[usize],
        keep: &Keep,
        wants_before: bool,
    ) -> Result<Changelog> {
        if self.updates(relation.input()) {
            let top = TopNode { key: key.to_vec(), keep: keep.clone(), ranks: 1..=1, numbered: false };
            return self.top_n(relation, &top, wants_before);
        }
        self.lower(relation.input(), true)?;
        let (selector, names, ttl_ms) = (key_selector(relation, key), relation.names(), self.options.ttl_ms);
        let misplanned = keep.passes_for_first_arrival() && self.mini_batch.is_none() && !self.options.batch_mode;
        let deduplicate = Deduplicate::new(
            selector.clone(),
            keep.clone(),
            &names,
            wants_before && !misplanned,
            ttl_ms,
            self.options.backend,
        );
        let updating = Changelog::updating(wants_before, KindReason::PlannedOnly);
        let append_only = Changelog::all(KindReason::AppendOnly);
        let (operator, changelog): (Box<dyn Operator>, _) = match (keep, self.mini_batch) {
            _ if self.options.batch_mode => {
                (Box::new(deduplicate.in_batch_mode()), Changelog::all(KindReason::BatchMode))
            }
            _ if misplanned => (Box::new(deduplicate), append_only),
            (Keep::Top(_), _) | (Keep::LastArrival | Keep::LastByEventTime(_), None) => {
                (Box::new(deduplicate), updating)
            }
            (_, Some(limits)) => {
                self.batches = true;
                (Box::new(MiniBatch::new(deduplicate, limits.size)), updating)
            }
            (Keep::FirstArrival, None) => (Box::new(deduplicate), append_only),
            (Keep::FirstByEventTime(time), None) => (
                Box::new(KeepFirstByEventTime::new(
                    selector.clone(),
                    *time,
                    &names,
                    ttl_ms,
                    self.options.timer_backend(),
                )),
                append_only,
            ),
        };
        let kind = if matches!(keep, Keep::Top(_)) { "Rank" } else { "Deduplicate" };
        Ok(self.push(PlannedOperator {
            detail: describe_order(keep, &names),
            key: key_names(relation, key),
            exchanges: vec![Distribution::by(relation, key)],
            fault: misplanned.then(|| QueryNotice::UnannouncedUpdates.at(relation.span())),
            ..PlannedOperator::new(kind, relation, changelog, operator)
        }))
    }

    /// An upsert topic has no -U, so this operator remembers each key's row in order to make one.
    pub(super) fn normalize(&mut self, relation: &Relation, key: &[usize], wants_before: bool) -> Result<Changelog> {
        let conditions = self.normalize_condition.take().into_iter().flat_map(|condition| condition.conjuncts());
        let (on_key, others): (Vec<_>, Vec<_>) = conditions.partition(|it| covers(key, &it.columns()));
        let input = relation.input();
        let columns: Vec<_> = (0..input.columns.len()).map(|column| input.column(column)).collect();
        self.calc(input, input, Expr::all(on_key).as_ref(), &columns, false)?;
        let (names, condition) = (relation.names(), Expr::all(others));
        let detail = condition.as_ref().map(|it| format!("WHERE {}", it.describe(&names))).unwrap_or_default();
        let Options { ttl_ms, backend, .. } = *self.options;
        let operator =
            Deduplicate::new(key_selector(relation, key), Keep::LastArrival, &names, wants_before, ttl_ms, backend);
        let operator: Box<dyn Operator> = match (operator.normalizing(condition), self.mini_batch) {
            (operator, Some(limits)) => Box::new(MiniBatch::new(operator, limits.size)),
            (operator, None) => Box::new(operator),
        };
        let changelog = Changelog::updating(wants_before, KindReason::KeyCanEmpty);
        let planned =
            PlannedOperator { detail, ..PlannedOperator::new("ChangelogNormalize", relation, changelog, operator) };
        Ok(self.push(PlannedOperator {
            key: key_names(relation, key),
            exchanges: vec![Distribution::by(relation, key)],
            ..planned
        }))
    }
}

pub(super) fn describe_order(keep: &Keep, names: &[String]) -> String {
    let term = |term: &SortKey| format!("{} {}", names[term.column], if term.descending { "DESC" } else { "ASC" });
    match keep {
        Keep::FirstArrival => "PROCTIME() ASC".into(),
        Keep::LastArrival => "PROCTIME() DESC".into(),
        Keep::FirstByEventTime(column) => format!("{} ASC", names[*column]),
        Keep::LastByEventTime(column) => format!("{} DESC", names[*column]),
        Keep::Top(terms) => terms.iter().map(term).collect::<Vec<_>>().join(", "),
    }
}
