//! The rewrites of Flink's planner that change a changelog, and so have to be mirrored.
//!
//! A rewrite keeps a query's meaning, but can change the way to its result: an aggregate that nobody reads would still
//! cause updates, and a GROUP BY on a unique key would turn every update into a delete and an insert.

mod aggregates;
mod branches;
mod constants;
mod empty;
mod filters;
mod functions;
mod joins;
mod logic;
mod prune;
mod set_operations;
mod split_distinct;
mod top_n;
mod windows;

use prune::Pruning;
pub(super) use prune::is_clock;
pub(super) use split_distinct::split_distinct;

use super::error::QueryError;
use super::parse::unsupported;
use super::relation::{Node, Relation};
use crate::data::DataType;
use crate::diagnostic::{Cause, Diagnostic, Result, every};
use crate::expr::Expr;

/// The plan that both the operators and the batch answer are made from.
pub(super) fn simplify(relation: Relation, notices: &mut Vec<Diagnostic>) -> Result<Relation> {
    let relation = bottom_up(relation, &mut |it| Ok(constants::reduce_expressions(it)))?;
    let relation = bottom_up(filters::push_filters(relation)?, &mut |it| {
        let reduced = constants::reduce_filter(constants::reduce_expressions(it));
        notices.extend(empty::notice(&reduced));
        top_n::limit_row_number(empty::prune_empty(reduced))
    })?;
    let relation = bottom_up(relation, &mut |it| {
        aggregates::reduce_aggregate(aggregates::remove_distinct_under_union(joins::remove_join_under_distinct(it)))
    })?;
    // Pruning first can leave an aggregate with nothing to do, and removing that can free more columns.
    let relation = bottom_up(Pruning::Early.prune(relation), &mut |it| {
        let it = set_operations::count_what_is_read(it, notices)?;
        let it = aggregates::remove_aggregate(windows::count_rows_by_time(it))?;
        functions::reduce_functions(it)
    })?;
    let relation = bottom_up(Pruning::Early.prune(relation), &mut aggregates::merge_reordering)?;
    let relation = bottom_up(Pruning::Late.prune(relation), &mut |it| Ok(joins::drop_unread_side(it)))?;
    let relation = bottom_up(read_clock(relation)?, &mut windows::pull_up_window)?;
    every(relation.descendants().into_iter().map(check_runnable))?;
    Ok(relation)
}

/// Applies a rule to every node, inputs first.
fn bottom_up(mut relation: Relation, rule: &mut impl FnMut(Relation) -> Result<Relation>) -> Result<Relation> {
    let inputs = std::mem::take(&mut relation.inputs).into_iter().map(|input| bottom_up(input, rule));
    relation.inputs = inputs.collect::<Result<_>>()?;
    let merged = merge_calcs(relation);
    merged.check_own_size(merged.span())?;
    rule(merged)
}

/// A rule leaves a Calc in its node's place, which the Calc above has to absorb before the next rule looks through it.
fn merge_calcs(mut relation: Relation) -> Relation {
    let Node::Calc { filter, projections } = relation.node.clone() else { return relation };
    let named = projections.into_iter().zip(relation.names()).collect();
    relation.inputs.remove(0).calc(filter, named, relation.spans)
}

/// A `PROCTIME()` column whose value is still wanted after pruning gets it as its row enters the job.
fn read_clock(mut relation: Relation) -> Result<Relation> {
    let is_normalized = matches!(relation.node, Node::Normalize { .. });
    let (mut columns, span) = (relation.all_columns(), relation.span());
    let scan = if is_normalized { &mut relation.inputs[0] } else { &mut relation };
    let Node::Scan { source, fields } = &mut scan.node else {
        relation.inputs = relation.inputs.into_iter().map(read_clock).collect::<Result<_>>()?;
        return Ok(relation);
    };
    fields.retain(|&field| field < source.fields.len());
    let stored = fields.len();
    if stored == columns.len() {
        return Ok(relation);
    }
    scan.columns.truncate(stored);
    relation.columns.truncate(stored);
    let clock = Expr::call("PROCTIME", Vec::new(), span)?;
    columns[stored..].iter_mut().for_each(|(value, _)| *value = clock.clone());
    Ok(relation.project(columns))
}

/// Some things are an error only if the result really needs them, which is known after pruning.
fn check_runnable(relation: &Relation) -> Result<()> {
    let span = relation.span();
    match &relation.node {
        Node::RowNumber { .. } => Err(QueryError::RowNumberWithoutLimit.at(span)),
        Node::Join(join) if let Some(condition) = join.rest.as_ref().filter(|it| it.is_volatile()) => {
            Err(unsupported(format!("JOIN … ON {}", condition.describe(&relation.names())), span))
        }
        // A field that nobody takes out of its row does no harm.
        _ if let Some(DataType::Unknown(feature)) =
            relation.columns.iter().map(|it| it.data_type).find(|it| matches!(it, DataType::Unknown(_))) =>
        {
            Err(unsupported(feature, relation.descendants().last().map_or(span, |scan| scan.span())))
        }
        _ => Ok(()),
    }
}
