//! What the planner can tell about a relation's columns without seeing a row. Mirrors Flink's `FlinkRelMd*` classes.
//!
//! Knowing more than Flink would be as wrong as knowing less, since each fact decides whether some rewrite happens.

use super::relation::{Node, Relation};
use crate::data::Value;
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};

impl Relation {
    /// The literal that a column always holds.
    pub(super) fn constant(&self, column: usize) -> Option<Expr> {
        match &self.node {
            Node::Calc { projections, .. } => {
                Some(self.input().with_constants(&projections[column])).filter(|value| value.as_literal().is_some())
            }
            Node::Aggregate { key, .. } => self.input().constant(*key.get(column)?),
            Node::Join(join) => {
                let (side, own) = self.side_of(column);
                self.inputs[side].constant(own).filter(|_| !join.is_padded(side))
            }
            Node::Union => {
                self.input().constant(column).filter(|it| self.inputs[1].constant(column).as_ref() == Some(it))
            }
            _ => None,
        }
    }

    /// An expression over these rows, with each constant column replaced by its literal.
    pub(super) fn with_constants(&self, value: &Expr) -> Expr {
        value.substitute(&|column, data_type| self.constant(column).unwrap_or(Expr::column(column, data_type)))
    }

    /// What an expression over these rows always gives, by the projection that makes them.
    pub(super) fn known_value(&self, value: &Expr) -> Option<Value> {
        let Node::Calc { projections, .. } = &self.node else { return None };
        value.substitute(&|column, _| projections[column].clone()).as_constant().cloned()
    }

    /// For a column of a join, its input and its place there.
    fn side_of(&self, column: usize) -> (usize, usize) {
        column.checked_sub(self.input().columns.len()).map_or((0, column), |own| (1, own))
    }

    /// Whether an expression over these rows has a NOT NULL type.
    pub(super) fn never_gives_null(&self, value: &Expr) -> bool {
        value.is_never_null(&|column| self.is_never_null(column))
    }

    pub(super) fn is_never_null(&self, column: usize) -> bool {
        match &self.node {
            Node::Scan { source, fields } => source.not_null.contains(&fields[column]),
            Node::Calc { projections, .. } => self.input().never_gives_null(&projections[column]),
            Node::Aggregate { key, calls, .. } => match key.get(column) {
                Some(&read) => self.input().is_never_null(read),
                None => {
                    let call = &calls[column - key.len()];
                    let has_a_row = !key.is_empty() && call.filter.is_none();
                    let has_a_value = has_a_row && call.argument.is_some_and(|(it, _)| self.input().is_never_null(it));
                    call.function == Function::Count || has_a_value
                }
            },
            Node::Join(join) => {
                let (side, own) = self.side_of(column);
                !join.is_padded(side) && self.inputs[side].is_never_null(own)
            }
            Node::Expand { .. } => false,
            _ => self.inputs.iter().all(|input| column >= input.columns.len() || input.is_never_null(column)),
        }
    }

    pub(super) fn is_never_negative(&self, column: usize) -> bool {
        match &self.node {
            Node::Calc { filter, projections } => {
                let conditions = filter.as_ref().map(Expr::conjuncts).unwrap_or_default();
                let is_bound = |condition: &Expr| {
                    matches!(condition.as_call(), Some((">" | ">=" | "=", [value, bound]))
                        if *value == projections[column] && value.as_column().is_some() && never_negative(bound, self.input()))
                };
                conditions.iter().any(is_bound) || never_negative(&projections[column], self.input())
            }
            Node::Aggregate { key, calls, .. } => match key.get(column) {
                Some(&read) => self.input().is_never_negative(read),
                None => only_adds(&calls[column - key.len()], self.input()),
            },
            _ => false,
        }
    }
}

/// For each call that only repeats a key column, as its MAX does, that column's place in the key. Flink's rule for this
/// looks only at an aggregate that has a SUM or an AVG.
pub(super) fn repeated_keys(key: &[usize], calls: &[AggregateCall]) -> Option<Vec<Option<usize>>> {
    use Function::*;
    let repeated = |call: &AggregateCall| match (&call.function, call.argument, call.filter) {
        (Avg | Min | Max | FirstValue | LastValue, Some((read, _)), None) => key.iter().position(|&it| it == read),
        _ => None,
    };
    calls.iter().any(|call| matches!(call.function, Sum | Avg)).then(|| calls.iter().map(repeated).collect())
}

/// Whether a call is a count, or a sum of values that are never negative.
pub(super) fn only_adds(call: &AggregateCall, input: &Relation) -> bool {
    match (&call.function, call.argument) {
        (Function::Sum | Function::SumOrZero, Some((column, _))) => input.is_never_negative(column),
        (function, _) => *function == Function::Count,
    }
}

fn never_negative(value: &Expr, input: &Relation) -> bool {
    match (value.as_column(), value.as_call()) {
        (Some(column), _) => input.is_never_negative(column),
        (_, Some(("CASE", parts))) => {
            parts.iter().skip(1).step_by(2).chain(parts.last()).all(|result| never_negative(result, input))
        }
        _ => matches!(value.as_literal(), Some(Value::Int(0..) | Value::Null)),
    }
}
