//! What the planner can tell about a relation's columns without seeing a row. Mirrors Flink's `FlinkRelMd*` classes.
//!
//! Knowing more than Flink would be as wrong as knowing less, since each fact decides whether some rewrite happens.

use std::ops::Index;

use super::relation::{Node, Relation};
use crate::data::Value;
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};

/// What is known about one column.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// The literal that it always holds.
    pub constant: Option<Expr>,
    /// Whether its type is NOT NULL.
    pub never_null: bool,
    pub never_negative: bool,
}

/// The facts of each of a relation's columns.
pub(super) struct Known(Vec<Facts>);

impl Relation {
    /// All columns are worked out together, since one by one each would ask again about all that it is made of.
    pub(super) fn known(&self) -> Known {
        let inputs: Vec<_> = self.inputs.iter().map(Self::known).collect();
        let mut facts: Vec<_> = match &self.node {
            Node::Scan { source, fields } => {
                fields.iter().map(|field| Facts::not_null_if(source.not_null.contains(field))).collect()
            }
            Node::Calc { filter, projections } => {
                let conditions = filter.as_ref().map(Expr::conjuncts).unwrap_or_default();
                projections.iter().map(|value| inputs[0].of_value(value, &conditions)).collect()
            }
            Node::Aggregate { key, calls, .. } => {
                let of_calls = calls.iter().map(|call| inputs[0].of_call(call, !key.is_empty()));
                key.iter().map(|&column| inputs[0][column].clone()).chain(of_calls).collect()
            }
            Node::Join(join) => {
                let of_side = |(side, Known(facts)): (usize, Known)| match join.is_padded(side) {
                    true => vec![Facts::default(); facts.len()],
                    false => facts,
                };
                inputs.into_iter().enumerate().flat_map(of_side).collect()
            }
            Node::Union => {
                let of_both = |(a, b): (&Facts, &Facts)| Facts {
                    constant: a.constant.clone().filter(|_| a.constant == b.constant),
                    ..Facts::not_null_if(a.never_null && b.never_null)
                };
                inputs[0].0.iter().zip(&inputs[1].0).map(of_both).collect()
            }
            Node::Expand { .. } => vec![Facts::default(); self.columns.len()],
            _ => inputs[0].0.iter().map(|facts| Facts::not_null_if(facts.never_null)).collect(),
        };
        // What is left is a row number.
        facts.resize(self.columns.len(), Facts::not_null_if(true));
        Known(facts)
    }

    /// What an expression over these rows always gives, by the projection that makes them.
    pub(super) fn known_value(&self, value: &Expr) -> Option<Value> {
        let Node::Calc { projections, .. } = &self.node else { return None };
        value.substitute(&|column, _| projections[column].clone()).as_constant().cloned()
    }
}

impl Facts {
    fn not_null_if(never_null: bool) -> Self {
        Self { never_null, ..Self::default() }
    }
}

impl Index<usize> for Known {
    type Output = Facts;

    fn index(&self, column: usize) -> &Facts {
        &self.0[column]
    }
}

impl Known {
    /// An expression with each constant column replaced by its literal.
    pub(super) fn with_constants(&self, value: &Expr) -> Expr {
        value.substitute(&|column, data_type| self[column].constant.clone().unwrap_or(Expr::column(column, data_type)))
    }

    /// Whether an expression has a NOT NULL type.
    pub(super) fn never_gives_null(&self, value: &Expr) -> bool {
        value.is_never_null(&|column| self[column].never_null)
    }

    /// Whether a call is a count, or a sum of values that are never negative.
    pub(super) fn only_adds(&self, call: &AggregateCall) -> bool {
        match (&call.function, call.argument) {
            (Function::Sum | Function::SumOrZero, Some((column, _))) => self[column].never_negative,
            (function, _) => *function == Function::Count,
        }
    }

    fn of_value(&self, value: &Expr, conditions: &[Expr]) -> Facts {
        let is_bound = |condition: &Expr| {
            matches!(condition.as_call(), Some((">" | ">=" | "=", [tested, bound]))
                if tested == value && value.as_column().is_some() && self.never_negative(bound))
        };
        Facts {
            constant: Some(self.with_constants(value)).filter(|value| value.as_literal().is_some()),
            never_null: self.never_gives_null(value),
            never_negative: conditions.iter().any(is_bound) || self.never_negative(value),
        }
    }

    /// Each group of a GROUP BY has a row, but none of them need pass a FILTER.
    fn of_call(&self, call: &AggregateCall, is_grouped: bool) -> Facts {
        let has_a_value =
            is_grouped && call.filter.is_none() && call.argument.is_some_and(|(it, _)| self[it].never_null);
        let never_null = matches!(call.function, Function::Count | Function::SumOrZero) || has_a_value;
        Facts { constant: None, never_null, never_negative: self.only_adds(call) }
    }

    fn never_negative(&self, value: &Expr) -> bool {
        match (value.as_column(), value.as_call()) {
            (Some(column), _) => self[column].never_negative,
            (_, Some(("CASE", parts))) => {
                parts.iter().skip(1).step_by(2).chain(parts.last()).all(|result| self.never_negative(result))
            }
            _ => matches!(value.as_constant(), Some(Value::Int(0..) | Value::Null)),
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
