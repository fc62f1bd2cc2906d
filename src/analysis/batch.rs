//! The batch answer: the query computed from scratch over a finished table.
//!
//! A stream's changelog should add up to this. It is written the obvious way and shares no code with the operators
//! beyond scalar arithmetic, so that it can catch their mistakes. Ties go as they do on a stream.

use std::collections::VecDeque;

use crate::data::{DataType, Decimal, Map, Row, Value};
use crate::diagnostic::Result;
use crate::expr::{Expr, add, average};
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::operator::{Change, Keep, SortKey};
use crate::sql::{Node, Relation};

/// The rows of `query` over the tables that `scans` add up to, given from left to right.
pub(crate) fn answer<'a>(query: &Relation, scans: impl IntoIterator<Item = Vec<&'a Change>>) -> Result<Vec<Row>> {
    rows_of(query, &mut scans.into_iter())
}

fn rows_of(query: &Relation, scans: &mut dyn Iterator<Item = Vec<&Change>>) -> Result<Vec<Row>> {
    let mut rows = || rows_of(query.input(), scans);
    Ok(match &query.node {
        Node::Scan { .. } => table_of(&scans.next().unwrap_or_default()).0,
        Node::Normalize { key } => upserted(&scans.next().unwrap_or_default(), key),
        Node::Watermark { .. } | Node::RowNumber { .. } => rows()?,
        Node::Calc { filter, projections } => reshape(rows()?, filter.as_ref(), std::slice::from_ref(projections))?,
        Node::Expand { shapes } => reshape(rows()?, None, shapes)?,
        Node::Aggregate { key, calls, .. } => {
            let mut groups = group(rows()?, key);
            if key.is_empty() {
                groups.entry(Vec::new()).or_default();
            }
            let result = |(key, rows): (Vec<Value>, Vec<Row>)| {
                key.into_iter().chain(calls.iter().map(|call| aggregate(call, &rows))).collect()
            };
            groups.into_iter().map(result).collect()
        }
        Node::TopOne { key, keep } => {
            group(rows()?, key).into_values().filter_map(|rows| top_one(keep, rows)).collect()
        }
    })
}

/// The rows that a changelog leaves, in order of arrival, and whether it retracted a row that was not there.
pub(crate) fn table_of(changelog: &[&Change]) -> (Vec<Row>, bool) {
    if changelog.iter().all(|change| !change.kind.is_retraction()) {
        return (changelog.iter().map(|change| change.row.clone()).collect(), false);
    }
    let mut rows = Vec::new();
    let mut places: Map<&Row, VecDeque<usize>> = Map::default();
    let mut unmatched = false;
    for change in changelog {
        let places = places.entry(&change.row).or_default();
        if !change.kind.is_retraction() {
            places.push_back(rows.len());
            rows.push(Some(change.row.clone()));
        } else if let Some(oldest) = places.pop_front() {
            rows[oldest] = None;
        } else {
            unmatched = true;
        }
    }
    (rows.into_iter().flatten().collect(), unmatched)
}

fn upserted(changelog: &[&Change], key: &[usize]) -> Vec<Row> {
    let mut latest = Map::default();
    for change in changelog.iter().filter(|change| change.kind != crate::RowKind::UpdateBefore) {
        latest.insert(key_of(&change.row, key), change);
    }
    latest.into_values().filter(|change| !change.kind.is_retraction()).map(|change| change.row.clone()).collect()
}

fn reshape(rows: Vec<Row>, filter: Option<&Expr>, shapes: &[Vec<Expr>]) -> Result<Vec<Row>> {
    let mut output = Vec::new();
    for row in rows {
        if filter.map_or(Ok(true), |filter| filter.eval(&row).map(|verdict| verdict.is_true()))? {
            for shape in shapes {
                output.push(shape.iter().map(|column| column.eval(&row)).collect::<Result<_>>()?);
            }
        }
    }
    Ok(output)
}

fn key_of(row: &[Value], key: &[usize]) -> Vec<Value> {
    key.iter().map(|&column| row[column].clone()).collect()
}

fn group(rows: Vec<Row>, key: &[usize]) -> Map<Vec<Value>, Vec<Row>> {
    let mut groups: Map<_, Vec<_>> = Map::default();
    for row in rows {
        groups.entry(key_of(&row, key)).or_default().push(row);
    }
    groups
}

/// `min_by` gives the first of equal rows, and `max_by` the last.
fn top_one(keep: &Keep, rows: Vec<Row>) -> Option<Row> {
    let mut rows = rows.into_iter();
    match keep {
        Keep::FirstArrival => rows.next(),
        Keep::LastArrival => rows.next_back(),
        Keep::FirstByEventTime(time) => rows.min_by(|a, b| a[*time].cmp(&b[*time])),
        Keep::LastByEventTime(time) => rows.max_by(|a, b| a[*time].cmp(&b[*time])),
        Keep::Top(terms) => rows.min_by(|a, b| SortKey::compare(terms, a, b)),
    }
}

fn aggregate(call: &AggregateCall, rows: &[Row]) -> Value {
    let mut values: Vec<&Value> = rows.iter().filter_map(|row| call.value_in(row)).collect();
    if call.distinct {
        values = values.into_iter().map(|value| (value, ())).collect::<Map<_, _>>().into_keys().collect();
    }
    let or_null = |value: Option<&&Value>| value.map_or(Value::Null, |&value| value.clone());
    match &call.function {
        Function::Count => Value::Int(values.len() as i64),
        Function::Sum | Function::Avg | Function::ListAgg { .. } if values.is_empty() => Value::Null,
        Function::Sum | Function::SumOrZero => sum(&values, call.sum_type()),
        Function::Avg => match sum(&values, call.sum_type()) {
            Value::Null => Value::Null,
            total => average(&total, values.len() as i64, call.data_type),
        },
        Function::Min => or_null(values.iter().min()),
        Function::Max => or_null(values.iter().max()),
        Function::FirstValue => or_null(values.first()),
        Function::LastValue => or_null(values.last()),
        Function::ListAgg { separator } => Value::text(
            &values.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator.as_deref().unwrap_or(",")),
        ),
    }
}

fn sum(values: &[&Value], data_type: DataType) -> Value {
    let zero = Value::read("0", data_type).unwrap_or(Value::Decimal(Decimal::new(0, 0)));
    values.iter().fold(zero, |total, value| if total.is_null() { total } else { add(&total, value, data_type) })
}
