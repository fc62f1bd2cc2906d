//! Looking into a CASE that a condition tests. Mirrors `pushPredicateIntoCase` in Calcite's `ReduceExpressionsRule`.
//!
//! `CASE WHEN a > 9 THEN a END < 5` is true only where `a > 9 AND a < 5`, which is nowhere. Flink learns no more from
//! this than that a filter keeps no row: it makes no column a constant.

use super::logic::{Cases, accepted_orders};
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::sql::facts::Known;

/// Spelling a CASE out repeats its parts, so a large condition is left alone.
const MAX_NODES: u32 = 100;

/// Whether a condition with a CASE in it fails whichever branches a row takes.
pub(super) fn no_branch_holds(condition: &Expr, rows: &Known) -> bool {
    let plain = (condition.nodes() <= MAX_NODES).then(|| spelled_out(condition)).flatten();
    let Some(plain) = plain.filter(|plain| plain != condition) else { return false };
    Cases::of(std::slice::from_ref(&plain), rows).is_some_and(|cases| cases.verdict(&plain) == Some(false))
}

/// A condition that is true for the same rows, with AND and OR in place of each CASE that it tests.
fn spelled_out(condition: &Expr) -> Option<Expr> {
    let Some((name, operands)) = condition.as_call() else { return Some(condition.clone()) };
    let tested: Vec<_> = operands.iter().filter_map(|it| Some((it, parts_of_case(it)?))).collect();
    match (name, &tested[..]) {
        ("AND" | "OR", _) => call(name, operands.iter().map(spelled_out).collect::<Option<_>>()?),
        ("CASE", _) => any_branch(operands, &Expr::clone),
        (_, [(case, parts)]) if name == "IN" || accepted_orders(name).is_some() => any_branch(parts, &|result| {
            condition.map_arguments(&|operand| if operand == *case { result } else { operand }.clone())
        }),
        _ => Some(condition.clone()),
    }
}

/// That the result of the branch which is taken passes a test.
fn any_branch(parts: &[Expr], test: &dyn Fn(&Expr) -> Expr) -> Option<Expr> {
    match parts {
        [when, then, rest @ ..] => {
            let taken = call("AND", vec![when.clone(), spelled_out(&test(then))?])?;
            let passed_by = call("AND", vec![call("IS NOT TRUE", vec![when.clone()])?, any_branch(rest, test)?])?;
            call("OR", vec![taken, passed_by])
        }
        _ => spelled_out(&test(parts.first()?)),
    }
}

fn parts_of_case(value: &Expr) -> Option<&[Expr]> {
    value.as_call().filter(|(name, _)| *name == "CASE").map(|(_, parts)| parts)
}

fn call(name: &str, operands: Vec<Expr>) -> Option<Expr> {
    Expr::call(name, operands, Span::default()).ok()
}
