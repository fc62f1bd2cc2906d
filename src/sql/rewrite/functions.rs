//! Computing several aggregates from fewer. Mirrors `AggregateReduceFunctionsRule`.
//!
//! AVG and SUM both follow from a sum and a count, and the MAX of a key is that key. The rule rewrites all of an
//! aggregate's calls or none, and Flink's cost model takes the result only if it has fewer calls, or lets a filter run
//! earlier. A variance cannot run without it.

use std::collections::BTreeSet;

use super::aggregates::{as_columns_of, remove_aggregate};
use super::filters::push_filters;
use super::merge_calcs;
use crate::data::{DataType, Value};
use crate::diagnostic::{Result, Span};
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function, type_of_sum};
use crate::sql::facts::{Known, repeated_keys};
use crate::sql::relation::{Node, Relation};

/// The calls that an aggregate would be left with.
struct Reduction<'a> {
    input: &'a Relation,
    known: Known,
    key: &'a [usize],
    calls: Vec<AggregateCall>,
    span: Span,
}

pub(super) fn reduce_functions(mut relation: Relation) -> Result<Relation> {
    if !has_condition_on_repeated_key(&relation) {
        return reduce(relation, false);
    }
    let aggregate = reduce(relation.inputs.remove(0), true)?;
    relation.inputs.push(aggregate);
    push_filters(merge_calcs(relation))
}

/// An aggregate's columns, with the key in place of each `wanted` call that only repeats it, if that is due to a SUM or
/// an AVG that nobody wants. Flink's rule still sees those, and the result is the cheaper for losing a call.
pub(super) fn keys_for_repeats(relation: &Relation, wanted: &BTreeSet<usize>) -> Option<Vec<(Expr, String)>> {
    let Node::Aggregate { key, calls, .. } = &relation.node else { return None };
    let places = || wanted.range(key.len()..).map(|column| column - key.len());
    let kept: Vec<_> = places().map(|place| calls[place].clone()).collect();
    let repeats = repeated_keys(key, calls).filter(|_| repeated_keys(key, &kept).is_none())?;
    places().find_map(|place| repeats[place])?;
    let source = |column: usize| column.checked_sub(key.len()).and_then(|place| repeats[place]).unwrap_or(column);
    as_columns_of(relation, (0..relation.columns.len()).map(|column| relation.column(source(column))).collect()).ok()
}

/// Whether a HAVING tests something like the MAX of a key. As a test of the key it could run before the aggregate.
fn has_condition_on_repeated_key(relation: &Relation) -> bool {
    let Node::Calc { filter: Some(filter), .. } = &relation.node else { return false };
    let Node::Aggregate { key, calls, .. } = &relation.input().node else { return false };
    let repeats = repeated_keys(key, calls).unwrap_or_default();
    let is_on_key = |column: usize| column < key.len() || repeats.get(column - key.len()).is_some_and(Option::is_some);
    !repeats.is_empty() && filter.conjuncts().iter().any(|condition| condition.columns().into_iter().all(is_on_key))
}

fn reduce(mut relation: Relation, at_any_cost: bool) -> Result<Relation> {
    let Node::Aggregate { key, calls, split } = relation.node.clone() else { return Ok(relation) };
    let Some(repeats) = repeated_keys(&key, &calls) else { return Ok(relation) };
    let input = relation.input();
    let mut reduction = Reduction { input, known: input.known(), key: &key, calls: Vec::new(), span: relation.span() };
    let keys = (0..key.len()).map(|column| Ok(relation.column(column)));
    let value = |(call, repeat): (_, Option<usize>)| {
        repeat.map_or_else(|| reduction.value_of(call), |it| Ok(relation.column(it)))
    };
    let values = keys.chain(calls.iter().zip(repeats).map(value)).collect::<Result<_>>()?;
    let fewer = reduction.calls;
    let has_variance = calls.iter().any(|call| call.function == Function::WelfordM2);
    if fewer.len() >= calls.len() && !at_any_cost && !has_variance {
        return Ok(relation);
    }
    let projections = as_columns_of(&relation, values)?;
    // What is left may be so little that a unique key makes it needless.
    Ok(remove_aggregate(relation.inputs.remove(0).aggregate(key, fewer, split, relation.spans))?.project(projections))
}

impl Reduction<'_> {
    fn value_of(&mut self, call: &AggregateCall) -> Result<Expr> {
        match (&call.function, call.argument) {
            (Function::Sum, Some((argument, _))) => self.sum(call, argument),
            (Function::Avg, Some((argument, _))) => {
                Expr::call("/", vec![self.sum(call, argument)?, self.count(call, argument)], self.span)
            }
            _ => Ok(self.column_of(call.clone())),
        }
    }

    /// A sum that starts at 0 needs a count beside it to tell when it should be NULL.
    fn sum(&mut self, call: &AggregateCall, argument: usize) -> Result<Expr> {
        let data_type = type_of_sum(self.input.columns[argument].data_type);
        let total = self.column_of(AggregateCall { data_type, ..call.of_same_rows(Function::SumOrZero, "SUM") });
        if !self.key.is_empty() && call.filter.is_none() && self.known[argument].never_null {
            return Ok(total);
        }
        let zero = Expr::literal(Value::Int(0), DataType::BigInt);
        let is_empty = Expr::call("=", vec![self.count(call, argument), zero], self.span)?;
        Expr::call("CASE", vec![is_empty, Expr::literal(Value::Null, data_type), total], self.span)
    }

    fn count(&mut self, call: &AggregateCall, argument: usize) -> Expr {
        let argument = call.argument.filter(|_| call.distinct || !self.known[argument].never_null);
        self.column_of(AggregateCall {
            argument,
            data_type: DataType::BigInt,
            ..call.of_same_rows(Function::Count, "COUNT")
        })
    }

    fn column_of(&mut self, call: AggregateCall) -> Expr {
        let data_type = call.data_type;
        Expr::column(self.key.len() + call.place_among(&mut self.calls), data_type)
    }
}
