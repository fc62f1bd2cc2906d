//! The operators with two inputs: joins and unions.

use super::{Changelog, Distribution, KindReason, Lowering, PlannedOperator, key_names, key_selector};
use crate::diagnostic::Result;
use crate::operator::{Calc, Join, JoinSpec, MiniBatchJoin, Operator};
use crate::sql::keys::covers;
use crate::sql::relation::{JoinNode, Relation};

impl Lowering<'_> {
    pub(super) fn join(&mut self, relation: &Relation, join: &JoinNode, wants_before: bool) -> Result<Changelog> {
        let passed_on = self.both_inputs(relation, wants_before)?;
        let (sides, keys) = ([0, 1].map(|side| &relation.inputs[side]), [0, 1].map(|side| join.key_of(side)));
        let spec = JoinSpec {
            keys: [0, 1].map(|side| key_selector(sides[side], &keys[side])),
            outer: join.outer,
            nulls_match: join.keys.iter().map(|key| key.nulls_match).collect(),
            condition: join.rest.clone().map(Into::into),
            upsert_keys: [0, 1].map(|side| key_in_state(sides[side], &keys[side])),
            fields: sides.map(Relation::fields),
            backend: self.options.backend,
        };
        let operator = Join::new(spec, self.options.ttl_ms);
        let operator: Box<dyn Operator> = match self.mini_batch {
            _ if self.options.batch_mode => Box::new(operator.in_batch_mode()),
            Some(limits) => Box::new(MiniBatchJoin::new(operator, limits.size)),
            None => Box::new(operator),
        };
        self.batches = true;
        let changelog = match join.outer.contains(&true) {
            _ if self.options.batch_mode => Changelog::all(KindReason::BatchMode),
            true => padding(passed_on, wants_before),
            false => passed_on,
        };
        Ok(self.push(PlannedOperator {
            detail: describe(relation, join),
            key: key_names(relation, &keys[0]),
            exchanges: (0..2).map(|side| Distribution::by(sides[side], &keys[side])).collect(),
            ..PlannedOperator::new("Join", relation, changelog, operator)
        }))
    }

    /// Flink has no operator for it, and wires both inputs to whatever reads the union.
    pub(super) fn union(&mut self, relation: &Relation, wants_before: bool) -> Result<Changelog> {
        let changelog = self.both_inputs(relation, wants_before)?;
        let unchanged = (0..relation.columns.len()).map(|column| relation.column(column)).collect();
        let union = PlannedOperator::new(
            "Union",
            relation,
            changelog,
            Box::new(Calc { filter: None, shapes: [unchanged].into() }),
        );
        Ok(self.push(PlannedOperator { detail: "ALL".into(), exchanges: vec![Distribution::Forward; 2], ..union }))
    }

    fn both_inputs(&mut self, relation: &Relation, wants_before: bool) -> Result<Changelog> {
        let left = self.lower(&relation.inputs[0], wants_before)?;
        Ok(left.together_with(self.lower(&relation.inputs[1], wants_before)?).passed_on())
    }
}

/// An outer join deletes a padded row when its match comes. Flink plans every kind for it, whatever its inputs send.
fn padding(inputs: Changelog, wants_before: bool) -> Changelog {
    let before = if wants_before { KindReason::PlannedOnly } else { KindReason::SinkOverwrites };
    let planned = Changelog { before, update: KindReason::PlannedOnly, delete: KindReason::PaddingReplaced };
    Changelog { delete: planned.delete, ..inputs.together_with(planned) }
}

/// The upsert key by which a join stores one side's rows. One within the join key is best, as it leaves one row a key.
fn key_in_state(input: &Relation, join_key: &[usize]) -> Option<Vec<usize>> {
    let keys = input.upsert_keys();
    keys.iter().find(|key| covers(join_key, key)).or(keys.first()).cloned()
}

/// Such as `LEFT ON user_id = id`.
fn describe(relation: &Relation, join: &JoinNode) -> String {
    let (names, width) = (relation.names(), relation.input().columns.len());
    let equalities = join.keys.iter().map(|key| {
        let operator = if key.nulls_match { "IS NOT DISTINCT FROM" } else { "=" };
        format!("{} {operator} {}", names[key.columns[0]], names[width + key.columns[1]])
    });
    let on: Vec<_> = equalities.chain(join.rest.iter().map(|rest| rest.describe(&names))).collect();
    let kind = [["INNER", "RIGHT"], ["LEFT", "FULL"]][usize::from(join.outer[0])][usize::from(join.outer[1])];
    format!("{kind} ON {}", if on.is_empty() { "TRUE".into() } else { on.join(" AND ") })
}
