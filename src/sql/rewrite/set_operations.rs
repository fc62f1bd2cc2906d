//! A fault of Flink's: `ProjectSetOpTransposeRule` moves a projection beneath every set operation that says `ALL`.
//!
//! That is right for a union. But `INTERSECT ALL` and `EXCEPT ALL` then compare only what is read of their rows afterwards,
//! so rows that differ in another column count as equal. By now each is a union, an aggregate that counts, a Calc that
//! works out the copies, and an `UNNEST` that makes them.

use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Diagnostic, Result};
use crate::expr::Expr;
use crate::sql::error::QueryNotice;
use crate::sql::relation::{Node, Relation, intern};

/// The column that says how many copies, if this is the node that makes them.
fn copies_in(relation: &Relation) -> Option<usize> {
    let Node::Unnest(unnest) = &relation.node else { return None };
    if let Some(("COPIES OF", [copies])) = unnest.collection.as_call() { copies.as_column() } else { None }
}

/// Works out a projection before the rows are counted, if that leaves out something which tells them apart.
pub(super) fn count_what_is_read(relation: Relation, notices: &mut Vec<Diagnostic>) -> Result<Relation> {
    let Node::Calc { filter: None, projections } = &relation.node else { return Ok(relation) };
    let Some(copies) = copies_in(relation.input()).filter(|_| !projections.iter().any(Expr::is_volatile)) else {
        return Ok(relation);
    };
    let (counted, span) = (relation.input().input(), relation.input().span());
    let columns = projections.iter().cloned().zip(relation.names()).chain([counted.all_columns().swap_remove(copies)]);
    let Some(counted) = regrouped(&counted.clone().project(columns.collect())) else { return Ok(relation) };
    notices.push(QueryNotice::ComparesOnlyWhatIsRead.at(span));
    Ok(counted.replicate(projections.len(), span)?.project(relation.all_columns()))
}

/// `None` if every column is read.
fn regrouped(counted: &Relation) -> Option<Relation> {
    let Node::Calc { filter: Some(any), projections } = &counted.node else { return None };
    let Node::Aggregate { key, calls, split } = &counted.input().node else { return None };
    let (groups, mut union) = (counted.input(), counted.input().input());
    // A condition that has moved on to the union's inputs leaves an idle Calc behind.
    if matches!(&union.node, Node::Calc { filter: None, projections } if union.input().is_handed_on_by(projections)) {
        union = union.input();
    }
    let is_count = |value: &Expr| value.columns().first().is_some_and(|column| *column >= key.len());
    let is_read = |column: usize| projections.iter().any(|value| value.as_column() == Some(column));
    if !matches!(union.node, Node::Union) || !is_count(any) || (0..key.len()).all(is_read) {
        return None;
    }
    let (mut columns, names) = (Vec::new(), union.names());
    let mut place = |value: &Expr| intern(&mut columns, value.substitute(&|it, _| union.column(key[it])), &names);
    let places: Vec<_> = projections.iter().map(|value| (!is_count(value)).then(|| place(value))).collect();
    columns.extend(columns.is_empty().then(|| (Expr::literal(Value::Int(0), DataType::Int), "0".into())));
    let (width, mut calls) = (columns.len(), calls.clone());
    for (column, _) in calls.iter_mut().flat_map(|call| &mut call.argument) {
        columns.push((union.column(*column), names[*column].clone()));
        *column = columns.len() - 1;
    }
    let inputs: Vec<_> = union.inputs.iter().map(|side| side.clone().project(columns.clone())).collect();
    let union =
        Relation { node: Node::Union, columns: inputs[0].untimed_columns(), inputs, spans: union.spans.clone() };
    let moved =
        |count: &Expr| count.substitute(&|column, data_type| Expr::column(column - key.len() + width, data_type));
    let value =
        |(old, place): (&Expr, Option<usize>)| place.map_or_else(|| moved(old), |it| Expr::column(it, old.data_type()));
    let values = projections.iter().zip(places).map(value).zip(counted.names()).collect();
    let groups = union.aggregate((0..width).collect(), calls, *split, groups.spans.clone());
    Some(groups.calc(Some(moved(any)), values, counted.spans.clone()))
}
