//! What the planner can tell about a relation's columns without seeing a row. Mirrors Flink's `FlinkRelMd*` classes.
//!
//! Knowing more than Flink would be as wrong as knowing less, since each fact decides whether some rewrite happens.

use std::ops::Index;

use super::relation::{Node, Relation};
use crate::data::{DataType, Value};
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};

/// What is known about one column.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// The literal that it always holds.
    pub constant: Option<Expr>,
    /// Whether its type is NOT NULL.
    pub never_null: bool,
    pub sign: Option<Sign>,
}

/// The side of 0 that a number keeps to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    NeverNegative,
    NeverPositive,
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
            Node::Unnest(_) | Node::Over(_) => inputs[0]
                .0
                .iter()
                .cloned()
                .chain(std::iter::repeat(Facts::default()))
                .take(self.columns.len())
                .collect(),
            Node::Expand { shapes } => {
                let is_never_null =
                    |column| shapes.iter().all(|shape: &Vec<Expr>| inputs[0].never_gives_null(&shape[column]));
                (0..self.columns.len()).map(|column| Facts::not_null_if(is_never_null(column))).collect()
            }
            _ => inputs[0].0.iter().map(|facts| Facts::not_null_if(facts.never_null)).collect(),
        };
        // What is left is a row number, or a window's columns.
        facts.resize(self.columns.len(), Facts::not_null_if(true));
        Known(facts)
    }

    /// The sign of each value that a SUM of these rows adds up.
    pub(super) fn sign_of_terms(&self, call: &AggregateCall) -> Option<Sign> {
        let (column, _) = call.argument.filter(|_| matches!(call.function, Function::Sum | Function::SumOrZero))?;
        let by_filter = match (&self.node, call.filter) {
            (Node::Calc { projections, .. }, Some(filter)) => {
                sign_by(&projections[filter].conjuncts(), &projections[column])
            }
            _ => None,
        };
        by_filter.or_else(|| self.known()[column].sign)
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

    fn of_value(&self, value: &Expr, conditions: &[Expr]) -> Facts {
        Facts {
            constant: Some(self.with_constants(value)).filter(|value| value.as_literal().is_some()),
            never_null: self.never_gives_null(value),
            sign: sign_by(conditions, value).or_else(|| self.sign(value)),
        }
    }

    /// Each group of a GROUP BY has a row, but none of them need pass a FILTER.
    fn of_call(&self, call: &AggregateCall, is_grouped: bool) -> Facts {
        let has_a_value = is_grouped
            && call.function != Function::WelfordM2
            && call.filter.is_none()
            && call.argument.is_some_and(|(it, _)| self[it].never_null);
        let never_null = matches!(call.function, Function::Count | Function::SumOrZero) || has_a_value;
        let sign = match (&call.function, call.argument) {
            (Function::Count, _) => Some(Sign::NeverNegative),
            (Function::Sum | Function::SumOrZero, Some((column, _))) => self[column].sign,
            _ => None,
        };
        Facts { constant: None, never_null, sign }
    }

    fn sign(&self, value: &Expr) -> Option<Sign> {
        let never_negative = |result: &Expr| self.sign(result) == Some(Sign::NeverNegative);
        match (value.as_column(), value.as_call()) {
            (Some(column), _) => self[column].sign,
            (_, Some(("CASE", parts))) => {
                parts.iter().skip(1).step_by(2).chain(parts.last()).all(never_negative).then_some(Sign::NeverNegative)
            }
            _ => {
                (value.as_constant() == Some(&Value::Null) || against_zero(value, ">=")).then_some(Sign::NeverNegative)
            }
        }
    }
}

/// The sign that conditions give a column. Flink looks at an upper bound only if there is no lower one.
fn sign_by(conditions: &[Expr], column: &Expr) -> Option<Sign> {
    column.as_column()?;
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for (name, operands) in conditions.iter().filter_map(Expr::as_call) {
        match (name, operands) {
            ("=" | "IN" | ">" | ">=", [tested, values @ ..]) if tested == column => lower.push(values),
            ("<" | "<=", [_, tested]) if tested == column => lower.push(&operands[..1]),
            ("<" | "<=", [tested, _]) if tested == column => upper.push(&operands[1..]),
            (">" | ">=", [_, tested]) if tested == column => upper.push(&operands[..1]),
            _ => {}
        }
    }
    let (bounds, comparison, sign) =
        if lower.is_empty() { (upper, "<=", Sign::NeverPositive) } else { (lower, ">=", Sign::NeverNegative) };
    bounds.iter().any(|values| values.iter().all(|value| against_zero(value, comparison))).then_some(sign)
}

/// Whether a value is a constant number that passes this comparison with 0.
fn against_zero(value: &Expr, comparison: &str) -> bool {
    let zero = Expr::literal(Value::Int(0), DataType::Int);
    let verdict = || Expr::call(comparison, vec![value.clone(), zero], Span::default()).ok()?.as_constant().cloned();
    value.data_type().is_numeric() && value.as_constant().is_some() && verdict().is_some_and(|it| it.is_true())
}

/// For each call that only repeats a key column, as its MAX does, that column's place in the key. Flink's rule for this
/// looks only at an aggregate that has a SUM, an AVG or a variance.
pub(super) fn repeated_keys(key: &[usize], calls: &[AggregateCall]) -> Option<Vec<Option<usize>>> {
    use Function::*;
    let repeated = |call: &AggregateCall| match (&call.function, call.argument, call.filter) {
        (Avg | Min | Max | FirstValue | LastValue, Some((read, _)), None) => key.iter().position(|&it| it == read),
        _ => None,
    };
    calls
        .iter()
        .any(|call| matches!(call.function, Sum | Avg | WelfordM2))
        .then(|| calls.iter().map(repeated).collect())
}
