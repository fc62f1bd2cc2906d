//! Splitting a DISTINCT aggregate in two, so that a hot key's values spread over many subtasks. Mirrors
//! `SplitAggregateRule`.
//!
//! ```sql
//! SELECT city, SUM(n) FROM (
//!   SELECT city, COUNT(DISTINCT user_id) AS n FROM orders GROUP BY city, MOD(HASH_CODE(user_id), 1024)
//! ) GROUP BY city
//! ```
//!
//! Equal values share a bucket, so no value is counted twice. Calls on different columns need different buckets; each
//! row is then sent once for each way of bucketing, and a call reads only the copies meant for it.

use super::bottom_up;
use crate::data::{DataType, Value};
use crate::diagnostic::{Result, Span};
use crate::expr::Expr;
use crate::operator::Shape;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function, type_of_sum};
use crate::sql::relation::{Column, Node, Relation, Split, WindowForm};
use crate::sql::windows::Windows;

pub(in crate::sql) fn split_distinct(relation: Relation, buckets: u32) -> Result<Relation> {
    let split = bottom_up(relation, &mut |mut relation| match relation.node.clone() {
        _ if relation.window_of_key().is_some_and(|it| !can_split_by(&it)) => Ok(relation),
        Node::Aggregate { key, calls, .. } if calls.iter().any(|call| call.distinct) && calls.iter().all(can_split) => {
            let (input, names) = (relation.inputs.remove(0), relation.names());
            let (input, partial_key, partial_calls) = bucket(input, &key, &calls, buckets, relation.span())?;
            aggregate_twice(input, key.len(), partial_key, &partial_calls, names, relation.spans)
        }
        _ => Ok(relation),
    })?;
    bottom_up(split, &mut super::windows::pull_up_window)
}

fn can_split_by(Windows { window, form, .. }: &Windows) -> bool {
    *form == WindowForm::TableFunction
        && window.time.column().is_some()
        && !matches!(window.shape, Shape::Session { .. })
}

/// Flink splits only calls of one argument, and only those whose parts it knows how to combine.
fn can_split(call: &AggregateCall) -> bool {
    !matches!(call.function, Function::ListAgg { separator: Some(_) } | Function::Collect | Function::WelfordM2)
}

/// The column whose hash picks a call's bucket.
fn bucketed_column(call: &AggregateCall, key: &[usize]) -> Option<usize> {
    call.argument.map(|(column, _)| column).filter(|column| call.wants_bucket() && !key.contains(column))
}

/// Adds the bucket columns. Gives the new input, the partial aggregate's key, and the calls as they read that input.
fn bucket(
    input: Relation,
    key: &[usize],
    calls: &[AggregateCall],
    buckets: u32,
    span: Span,
) -> Result<(Relation, Vec<usize>, Vec<AggregateCall>)> {
    let mut ways: Vec<_> = calls.iter().map(|call| bucketed_column(call, key)).collect();
    ways.sort_by_key(|way| way.unwrap_or(usize::MAX));
    ways.dedup();
    let (width, mut columns) = (input.columns.len(), input.all_columns());
    for &column in ways.iter().flatten() {
        let hash = Expr::call("HASH_CODE", vec![input.column(column)], span)?;
        let bucket = Expr::call("MOD", vec![hash, Expr::literal(Value::Int(buckets.into()), DataType::Int)], span)?;
        columns.push((bucket, format!("bucket({})", input.columns[column].name)));
    }
    let partial_key = key.iter().copied().chain(width..columns.len()).collect();
    let input = input.project(columns);
    // If only one call brings a new way of bucketing, the others share it.
    let is_first_of_its_way = |&(place, call): &(usize, &AggregateCall)| {
        call.wants_bucket()
            && calls[..place].iter().all(|earlier| bucketed_column(earlier, key) != bucketed_column(call, key))
    };
    if calls.iter().enumerate().filter(is_first_of_its_way).count() <= 1 {
        return Ok((input, partial_key, calls.to_vec()));
    }

    // Each copy keeps one bucket, and ends in a flag for every call that says whether the call reads it.
    let shape = |(place, way): (usize, &Option<usize>)| {
        let column = |column: usize| match column < width || column == width + place {
            true => input.column(column),
            false => Expr::literal(Value::Null, DataType::Int),
        };
        let flag = |call: &AggregateCall| match (bucketed_column(call, key) == *way, call.filter) {
            (true, Some(filter)) => input.column(filter),
            (reads, _) => Expr::literal(Value::Boolean(reads), DataType::Boolean),
        };
        (0..input.columns.len()).map(column).chain(calls.iter().map(flag)).collect()
    };
    let shapes = ways.iter().enumerate().map(shape).collect();
    let flags = calls.iter().map(|call| Column::new(format!("→ {}", call.label), DataType::Boolean));
    let columns = input.columns.iter().cloned().chain(flags).collect();
    let flagged = |(call, flag): (&AggregateCall, usize)| AggregateCall { filter: Some(flag), ..call.clone() };
    let calls = calls.iter().zip(input.columns.len()..).map(flagged).collect();
    Ok((input.then(Node::Expand { shapes }, columns, vec![span]), partial_key, calls))
}

/// The calls that make a call's partial results, each with the function that combines those.
fn phases(call: &AggregateCall) -> Vec<(AggregateCall, Function)> {
    let part = |function, data_type| (AggregateCall { function, data_type, ..call.clone() }, Function::SumOrZero);
    match &call.function {
        Function::Count => vec![(call.clone(), Function::SumOrZero)],
        // An average of averages is wrong, so the sum and the count travel apart.
        Function::Avg if let Some((_, terms)) = call.argument => {
            vec![part(Function::SumOrZero, type_of_sum(terms)), part(Function::Count, DataType::BigInt)]
        }
        same => vec![(call.clone(), same.clone())],
    }
}

fn aggregate_twice(
    input: Relation,
    keys: usize,
    partial_key: Vec<usize>,
    calls: &[AggregateCall],
    names: Vec<String>,
    spans: Vec<Span>,
) -> Result<Relation> {
    let (partial_calls, combiners): (Vec<_>, Vec<_>) = calls.iter().flat_map(phases).unzip();
    let combine = |((partial, function), column): ((&AggregateCall, Function), usize)| AggregateCall {
        label: format!(
            "{}({})",
            if function == Function::SumOrZero { "SUM" } else { partial.written_name() },
            partial.label
        ),
        function,
        argument: Some((column, partial.data_type)),
        distinct: false,
        filter: None,
        ..partial.clone()
    };
    let final_calls = partial_calls.iter().zip(combiners).zip(partial_key.len()..).map(combine).collect();
    let partial = input.aggregate(partial_key, partial_calls, Split::Partial, spans.clone());
    let combined = partial.aggregate((0..keys).collect(), final_calls, Split::Final, spans);

    let mut results: Vec<_> = (0..keys).map(|column| combined.column(column)).collect();
    let mut next = keys;
    for call in calls {
        results.push(match call.function {
            Function::Avg => {
                average(combined.column(next), combined.column(next + 1), call.data_type, combined.span())?
            }
            _ => combined.column(next),
        });
        next += phases(call).len();
    }
    Ok(combined.project(results.into_iter().zip(names).collect()))
}

fn average(sum: Expr, count: Expr, data_type: DataType, span: Span) -> Result<Expr> {
    let is_empty = Expr::call("=", vec![count.clone(), Expr::literal(Value::Int(0), DataType::BigInt)], span)?;
    let quotient = Expr::call("/", vec![sum, count], span)?.cast(data_type, span)?;
    Expr::call("IF", vec![is_empty, Expr::literal(Value::Null, data_type), quotient], span)?.cast(data_type, span)
}
