//! Doing without the parts of a query that cannot have rows. Mirrors Calcite's `PruneEmptyRules`.
//!
//! What is left is a `VALUES`, which never updates and has no key. So an append-only sink takes it, and an aggregate
//! without GROUP BY has its one row at once, where on a stream it would wait for a first input row for ever.

use crate::data::{Row, Value, project};
use crate::diagnostic::{Cause, Diagnostic};
use crate::expr::Expr;
use crate::input::Origin;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::sql::error::QueryNotice;
use crate::sql::relation::{Column, Node, Relation, TopNode};

pub(super) fn prune_empty(mut relation: Relation) -> Relation {
    let empty: Vec<_> = relation.inputs.iter().map(is_empty).collect();
    let rows = match &relation.node {
        Node::Calc { filter, .. } if empty[0] || filter.as_ref().is_some_and(is_never_true) => Vec::new(),
        Node::Calc { filter: Some(filter), .. } if drops_all_values(filter, relation.input()) => Vec::new(),
        Node::Unnest(_) | Node::Expand { .. } | Node::TopN(TopNode { is_limit: true, .. }) if empty[0] => Vec::new(),
        Node::Aggregate { key, .. } if empty[0] && !key.is_empty() => Vec::new(),
        Node::Aggregate { calls, .. }
            if empty[0]
                && let Some(row) = calls.iter().map(of_nothing).collect() =>
        {
            vec![row]
        }
        Node::Union if empty.contains(&true) => {
            let other = relation.inputs.remove(usize::from(empty[0]));
            let values = other.all_columns().into_iter().map(|(value, _)| value);
            return other.project(values.zip(relation.names()).collect());
        }
        Node::Join(join) if empty.contains(&true) => match (0..2).find(|&side| join.outer[side] && !empty[side]) {
            Some(side) => return padded(relation, side),
            None => Vec::new(),
        },
        _ => return relation,
    };
    no_table(&relation, rows)
}

fn is_empty(relation: &Relation) -> bool {
    matches!(&relation.node, Node::Scan { source, .. }
        if matches!(&source.origin, Origin::Values { rows, .. } if rows.is_empty()))
}

/// Flink plans a `VALUES` that is not plain as a union of constant rows, and so works out a condition on each.
fn drops_all_values(condition: &Expr, relation: &Relation) -> bool {
    let Node::Scan { source, fields } = &relation.node else { return false };
    let Origin::Values { rows, is_plain: false } = &source.origin else { return false };
    rows.iter().all(|row| condition.eval(&project(row, fields)).is_ok_and(|verdict| !verdict.is_true()))
}

/// Tells the reader of a condition that no row can meet.
pub(super) fn notice(relation: &Relation) -> Option<Diagnostic> {
    let Node::Calc { filter: Some(filter), .. } = &relation.node else { return None };
    is_never_true(filter).then(|| QueryNotice::NeverTrue.at(relation.span()))
}

fn is_never_true(condition: &Expr) -> bool {
    condition.as_constant().is_some_and(|value| !value.is_true())
}

/// A call's result for no rows, where Flink's planner knows it.
fn of_nothing(call: &AggregateCall) -> Option<Value> {
    match call.function {
        Function::Count => Some(Value::Int(0)),
        Function::Sum | Function::Avg | Function::WelfordM2 | Function::Min | Function::Max => Some(Value::Null),
        _ => None,
    }
}

fn no_table(relation: &Relation, rows: Vec<Row>) -> Relation {
    let values = Relation::values(relation.fields(), rows, true, relation.span());
    Relation { columns: relation.columns.clone(), ..values }
}

/// An outer join with nothing to match is one of its sides, with NULL for the other.
fn padded(mut join: Relation, side: usize) -> Relation {
    let start = if side == 0 { 0 } else { join.input().columns.len() };
    let rows = join.inputs.remove(side);
    let value = |(place, column): (usize, Column)| {
        let own = place.checked_sub(start).filter(|&own| own < rows.columns.len());
        (own.map_or(Expr::literal(Value::Null, column.data_type), |own| rows.column(own)), column.name)
    };
    let values = join.columns.into_iter().enumerate().map(value).collect();
    rows.project(values)
}
