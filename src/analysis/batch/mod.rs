//! The batch answer: the query computed from scratch over a finished table.
//!
//! A stream's changelog should add up to this. It is written the obvious way and shares no code with the operators
//! beyond scalar arithmetic, so that it can catch their mistakes. Ties go as they do on a stream.
//!
//! It is `async` so that a page can have it worked out in [slices](crate::slices), between two frames.

mod time;

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::slice::from_ref;

use crate::data::{DataType, Decimal, Map, Row, RowKind, Value, identify};
use crate::diagnostic::Result;
use crate::expr::{Expr, add, average};
use crate::input::{Origin, TableScan};
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::operator::{Change, Keep, SortKey, as_read};
use crate::slices::Pace;
use crate::sql::{Caveat, JoinKind, JoinNode, Node, Plan, Query, Relation, TopNode};

/// Each table that is read, with its changelog.
type Scans<'a> = [(&'a TableScan, Vec<Change>)];
type Groups = Map<Vec<Value>, Vec<Row>>;

/// The query's rows, over the tables that the changelogs of its scans add up to.
pub(crate) async fn answer(plan: &Plan, changelogs: Vec<Vec<Change>>) -> Result<Vec<Row>> {
    rows_of(&plan.result, &plan.queries, &plan.scans.iter().zip(changelogs).collect::<Vec<_>>()).await
}

async fn rows_of(query: &Relation, queries: &[Query], scans: &Scans<'_>) -> Result<Vec<Row>> {
    let input = async |place: usize| Box::pin(rows_of(&query.inputs[place], queries, scans)).await;
    let scanned = |relation: &Relation| {
        let Node::Scan { source, fields } = &relation.node else { return None };
        let (scan, changelog) = scans.iter().find(|(scan, _)| scan.reads(source))?;
        Some((*scan, changelog, scan.places_of(fields)))
    };
    Ok(match &query.node {
        Node::Scan { source, fields } if let Origin::Written(writers) = &source.origin => {
            let mut rows = Vec::new();
            for Query { result, .. } in writers.iter().map(|&writer| &queries[writer]) {
                let places = source.places_among(&result.names());
                rows.extend(Box::pin(rows_of(result, queries, scans)).await?.iter().map(|row| as_read(row, &places)));
            }
            if !source.primary_key.is_empty() {
                rows =
                    for_each_group(group(rows, &source.primary_key).await?, &|_, rows| rows[rows.len() - 1..].into())
                        .await?;
            }
            narrowed(rows, fields).await?
        }
        Node::Scan { .. } => {
            let Some((scan, changelog, places)) = scanned(query) else { return Ok(Vec::new()) };
            narrowed(table_of(changelog, &key_among_kept(scan)).await?.0, &places).await?
        }
        Node::Normalize { key } => {
            let Some((_, changelog, places)) = scanned(query.input()) else { return input(0).await };
            let key: Vec<_> = key.iter().map(|&column| places[column]).collect();
            narrowed(upserted(changelog, &key).await?, &places).await?
        }
        Node::Watermark { .. } | Node::RowNumber { .. } | Node::TimeSort { .. } => input(0).await?,
        Node::Window(node) => time::with_windows(node, input(0).await?).await?,
        Node::Over(over) => time::over(over, input(0).await?).await?,
        Node::Join(node) if node.kind == JoinKind::Temporal => {
            let versions = time::versions(&query.inputs[1], queries, scans).await?;
            time::join_as_of(query, node, input(0).await?, versions).await?
        }
        Node::Calc { filter, projections } => reshape(input(0).await?, filter.as_ref(), from_ref(projections)).await?,
        Node::Expand { shapes } => reshape(input(0).await?, None, shapes).await?,
        Node::Unnest(unnest) => {
            let (mut output, mut pace) = (Vec::new(), Pace::default());
            for row in input(0).await? {
                let rows = unnest.rows(&row)?;
                pace.after(rows.len() + 1).await?;
                output.extend(rows);
            }
            output
        }
        Node::Aggregate { key, calls, .. } => {
            let mut groups = group(input(0).await?, key).await?;
            if key.is_empty() {
                groups.entry(Vec::new()).or_default();
            }
            let result = |key: Vec<Value>, rows: Vec<Row>| {
                vec![key.into_iter().chain(calls.iter().map(|call| aggregate(call, &rows))).collect()]
            };
            for_each_group(groups, &result).await?
        }
        Node::TopOne { key, keep } => {
            for_each_group(group(input(0).await?, key).await?, &|_, rows| Vec::from_iter(top_one(keep, rows))).await?
        }
        Node::TopN(top) => {
            for_each_group(group(input(0).await?, &top.key).await?, &|_, rows| top_n(top, rows).collect()).await?
        }
        Node::Union => [input(0).await?, input(1).await?].concat(),
        Node::Join(node) => join(query, node, [input(0).await?, input(1).await?]).await?,
    })
}

/// Where an updating table's primary key is in the rows that are kept of it. Empty if it has none.
pub(super) fn key_among_kept(TableScan { source, fields, .. }: &TableScan) -> Vec<usize> {
    let kept = source.kept_fields(fields);
    (0..kept.len()).filter(|&place| source.updating && source.primary_key.contains(&kept[place])).collect()
}

/// The rows that a changelog leaves, in order of arrival, and what is amiss with it. With a key, the table has one row
/// for each. Without, a retraction takes the oldest equal row.
pub(crate) async fn table_of(changelog: &[Change], key: &[usize]) -> Result<(Vec<Row>, Option<Caveat>)> {
    if key.is_empty() && changelog.iter().all(|change| !change.kind.is_retraction()) {
        return Ok((changelog.iter().map(|change| change.row.clone()).collect(), None));
    }
    let (mut rows, mut pace, mut fault) = (Vec::new(), Pace::default(), None);
    let mut places: Map<Vec<Value>, VecDeque<usize>> = Map::default();
    for Change { kind, row, .. } in changelog.iter().cloned() {
        let identity = Some(key_of(&row, key)).filter(|key| !key.is_empty() && !key.contains(&Value::Null));
        let replaces = identity.is_some() || kind.is_retraction();
        let places = places.entry(identity.unwrap_or_else(|| row.to_vec())).or_default();
        let old: Option<Row> = places.pop_front_if(|_| replaces).and_then(|place| Option::take(&mut rows[place]));
        if !kind.is_retraction() {
            fault = fault.max(old.map(|_| Caveat::RepeatedKey));
            places.push_back(rows.len());
            rows.push(Some(row));
        } else if old != Some(row) {
            fault = fault.max(Some(Caveat::UnmatchedRetraction));
        }
        pace.after(1).await?;
    }
    Ok((rows.into_iter().flatten().collect(), fault))
}

/// The rows with only these of their fields.
async fn narrowed(mut rows: Vec<Row>, places: &[usize]) -> Result<Vec<Row>> {
    let mut pace = Pace::default();
    for row in rows.iter_mut().filter(|row| !places.iter().copied().eq(0..row.len())) {
        *row = identify(row, Some(places));
        pace.after(1).await?;
    }
    Ok(rows)
}

async fn upserted(changelog: &[Change], key: &[usize]) -> Result<Vec<Row>> {
    let (mut latest, mut pace) = (Map::default(), Pace::default());
    for change in changelog.iter().filter(|change| change.kind != RowKind::UpdateBefore) {
        latest.insert(key_of(&change.row, key), change);
        pace.after(1).await?;
    }
    Ok(latest.into_values().filter(|change| !change.kind.is_retraction()).map(|change| change.row.clone()).collect())
}

async fn reshape(rows: Vec<Row>, filter: Option<&Expr>, shapes: &[Vec<Expr>]) -> Result<Vec<Row>> {
    let (mut output, mut pace) = (Vec::new(), Pace::default());
    for row in rows {
        if meets(filter, &row)? {
            for shape in shapes {
                output.push(shape.iter().map(|column| column.eval(&row)).collect::<Result<_>>()?);
            }
        }
        pace.after(shapes.len()).await?;
    }
    Ok(output)
}

fn key_of(row: &[Value], key: &[usize]) -> Vec<Value> {
    key.iter().map(|&column| row[column].clone()).collect()
}

async fn group(rows: Vec<Row>, key: &[usize]) -> Result<Groups> {
    let (mut groups, mut pace) = (Groups::default(), Pace::default());
    for row in rows {
        groups.entry(key_of(&row, key)).or_default().push(row);
        pace.after(1).await?;
    }
    Ok(groups)
}

async fn for_each_group(groups: Groups, result: &dyn Fn(Vec<Value>, Vec<Row>) -> Vec<Row>) -> Result<Vec<Row>> {
    let (mut output, mut pace) = (Vec::new(), Pace::default());
    for (key, rows) in groups {
        pace.after(rows.len()).await?;
        output.extend(result(key, rows));
    }
    Ok(output)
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

/// The sort is stable, so rows that tie stay in order of arrival.
fn top_n(top: &TopNode, mut rows: Vec<Row>) -> impl Iterator<Item = Row> {
    let order = top.keep.sort_keys().unwrap_or_default();
    rows.sort_by(|a, b| SortKey::compare(&order, a, b));
    let numbered = |(rank, row): (u64, Row)| {
        row.iter().cloned().chain(top.numbered.then_some(Value::Int(rank.cast_signed()))).collect()
    };
    (1..).zip(rows).filter(|(rank, _)| top.ranks.contains(rank)).map(numbered)
}

/// Every pair that meets the condition, and then each row of an outer side that is in no pair, beside NULLs.
async fn join(query: &Relation, join: &JoinNode, sides: [Vec<Row>; 2]) -> Result<Vec<Row>> {
    let (keys, mut pace) = ([0, 1].map(|side| join.key_of(side)), Pace::default());
    let mut right_by_key: Map<_, Vec<usize>> = Map::default();
    for (place, row) in sides[1].iter().enumerate() {
        right_by_key.entry(key_of(row, &keys[1])).or_default().push(place);
        pace.after(1).await?;
    }
    let (mut rows, mut matched) = (Vec::new(), [0, 1].map(|side| vec![false; sides[side].len()]));
    for (left, row) in sides[0].iter().enumerate() {
        let can_match = join.keys.iter().all(|key| key.nulls_match || !row[key.columns[0]].is_null());
        for &right in right_by_key.get(&key_of(row, &keys[0])).filter(|_| can_match).into_iter().flatten() {
            let pair = Row::joined(row, &sides[1][right]);
            if meets(join.rest.as_ref(), &pair)? {
                (matched[0][left], matched[1][right]) = (true, true);
                if join.kind == JoinKind::Semi {
                    break;
                }
                rows.push(pair);
            }
            pace.after(1).await?;
        }
        pace.after(1).await?;
    }
    if join.kind == JoinKind::Semi {
        let kept = sides[0].iter().zip(&matched[0]).filter(|(_, matched)| **matched != join.outer[0]);
        return Ok(kept.map(|(row, _)| row.clone()).collect());
    }
    for side in (0..2).filter(|&side| join.outer[side]) {
        let nulls = vec![Value::Null; query.inputs[1 - side].columns.len()];
        let alone = sides[side].iter().zip(&matched[side]).filter(|(_, matched)| !**matched);
        rows.extend(alone.map(|(row, _)| if side == 0 { Row::joined(row, &nulls) } else { Row::joined(&nulls, row) }));
    }
    Ok(rows)
}

fn meets(condition: Option<&Expr>, row: &[Value]) -> Result<bool> {
    condition.map_or(Ok(true), |condition| Ok(condition.eval(row)?.is_true()))
}

fn aggregate(call: &AggregateCall, rows: &[Row]) -> Value {
    let mut values: Vec<&Value> = rows.iter().filter_map(|row| call.value_in(row)).collect();
    if call.distinct {
        values = values.into_iter().map(|value| (value, ())).collect::<Map<_, _>>().into_keys().collect();
    }
    let or_null = |value: Option<&&Value>| value.map_or(Value::Null, |&value| value.clone());
    let is_below = |a: &Value, b: &Value| a.compare_primitives(b).is_some_and(Ordering::is_lt);
    match &call.function {
        Function::Count => Value::Int(values.len() as i64),
        Function::Sum | Function::Avg | Function::WelfordM2 | Function::ListAgg { .. } if values.is_empty() => {
            Value::Null
        }
        Function::Sum | Function::SumOrZero => sum(&values, call.sum_type()),
        Function::Avg => match sum(&values, call.sum_type()) {
            Value::Null => Value::Null,
            total => average(&total, values.len() as i64, call.data_type),
        },
        Function::WelfordM2 => Value::Double(squared_deviations(&values)),
        // Without retractions, Flink keeps the first of 0.0 and -0.0, and a NaN only if it comes first.
        Function::Min => or_null(values.iter().reduce(|a, b| if is_below(b, a) { b } else { a })),
        Function::Max => or_null(values.iter().reduce(|a, b| if is_below(a, b) { b } else { a })),
        Function::FirstValue => or_null(values.first()),
        Function::LastValue => or_null(values.last()),
        Function::Collect => {
            let mut counts: Map<&Value, i64> = Map::default();
            values.iter().for_each(|value| *counts.entry(value).or_default() += 1);
            Value::hash_map(
                counts.into_iter().map(|(value, count)| (value.clone(), Value::Int(count))),
                call.data_type.part(0),
            )
        }
        Function::ListAgg { separator } => Value::text(
            &values.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator.as_deref().unwrap_or(",")),
        ),
    }
}

/// Value by value, so that it rounds as Flink's does.
fn squared_deviations(values: &[&Value]) -> f64 {
    let (mut mean, mut total) = (0.0, 0.0);
    for (count, value) in (1..).map(f64::from).zip(values.iter().map(|it| it.double())) {
        let next_mean = mean + (value - mean) / count;
        (mean, total) = (next_mean, total + (value - mean) * (value - next_mean));
    }
    total
}

fn sum(values: &[&Value], data_type: DataType) -> Value {
    let zero = Value::read("0", data_type).unwrap_or(Value::Decimal(Decimal::new(0, 0)));
    values.iter().fold(zero, |total, value| if total.is_null() { total } else { add(&total, value, data_type) })
}
