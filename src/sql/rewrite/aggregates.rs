//! Making an aggregate smaller, or doing without it.

use super::prune::narrow_input;
use crate::data::Value;
use crate::diagnostic::Result;
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::sql::relation::{Column, Node, Relation};

/// Takes constants and repeats out of the key, and puts them back afterwards. A COUNT of values that are never NULL
/// becomes COUNT(*).
///
/// A constant in the key would change the key's hash, and so its subtask. Mirrors `AggregateProjectPullUpConstantsRule`.
pub(super) fn reduce_aggregate(mut relation: Relation) -> Result<Relation> {
    let Node::Aggregate { key, calls, split } = relation.node.clone() else { return Ok(relation) };
    let input = relation.inputs.remove(0);
    let known = input.known();
    // A repeat shows only once the projection has been merged into the aggregate, which anything computed prevents.
    let read = || key.iter().copied().chain(calls.iter().flat_map(AggregateCall::columns));
    let merged = match &input.node {
        Node::Calc { projections, .. } if read().all(|it| projections[it].as_call().is_none()) => Some(projections),
        _ => None,
    };
    let same = |a: usize, b: usize| a == b || merged.is_some_and(|projections| projections[a] == projections[b]);
    let mut kept_key = Vec::new();
    for &column in key.iter().filter(|&&column| known[column].constant.is_none()) {
        kept_key.extend((!kept_key.iter().any(|&kept| same(kept, column))).then_some(column));
    }
    if kept_key.is_empty() {
        // An aggregate with no key at all is a different thing: it has a result even for no rows.
        kept_key.extend(key.first());
    }
    let key_value = |column: usize| match kept_key.iter().position(|&kept| same(kept, column)) {
        Some(place) => Some(Expr::column(place, input.columns[column].data_type)),
        None => known[column].constant.clone().filter(|_| key.contains(&column)),
    };
    let mut values: Vec<_> = key.iter().filter_map(|&column| key_value(column)).collect();
    let mut kept_calls = Vec::new();
    for mut call in calls {
        if call.function == Function::Count && !call.distinct {
            call.argument = call.argument.filter(|(column, _)| !known[*column].never_null);
        }
        let data_type = call.data_type;
        values.push(Expr::column(kept_key.len() + call.place_among(&mut kept_calls), data_type));
    }
    let projections = as_columns_of(&relation, values)?;
    let input = narrow_input(input, &mut kept_key, &mut kept_calls);
    Ok(input.aggregate(kept_key, kept_calls, split, relation.spans).project(projections))
}

/// Where every group is one row already, SUM, MIN and MAX are that row's value. Mirrors `FlinkAggregateRemoveRule`.
pub(super) fn remove_aggregate(mut relation: Relation) -> Result<Relation> {
    let Node::Aggregate { key, calls, .. } = &relation.node else { return Ok(relation) };
    let input = relation.input();
    // Flink loses sight of a single row behind a key that is wholly computed, except for DISTINCT.
    let is_computed = matches!(&input.node, Node::Calc { projections, .. }
        if key.iter().all(|&column| projections[column].as_column().is_none()));
    let is_unique = input.is_unique(key) && (calls.is_empty() || !is_computed) || was_unique_unpinned(input, key);
    let own_value = |call: &AggregateCall| match (&call.function, call.argument, call.filter) {
        (Function::Sum | Function::Min | Function::Max, Some((column, _)), None) => Some(input.column(column)),
        _ => None,
    };
    let keys = key.iter().map(|&column| Some(input.column(column)));
    let values: Option<Vec<_>> = keys.chain(calls.iter().map(own_value)).collect();
    let Some(values) = values.filter(|_| is_unique && !key.is_empty()) else { return Ok(relation) };
    let projections = as_columns_of(&relation, values)?;
    Ok(relation.inputs.remove(0).project(projections))
}

/// Whether a key was unique before conditions turned some of its columns into constants. Flink still sees that,
/// unless it is a table's primary key.
fn was_unique_unpinned(relation: &Relation, key: &[usize]) -> bool {
    let Node::Calc { filter, projections } = &relation.node else { return false };
    let (rows, conditions) = (relation.input(), filter.as_ref().map(Expr::conjuncts).unwrap_or_default());
    let pinned_to = |value: &Value| {
        let by_condition = conditions.iter().filter_map(move |condition| match condition.as_call()? {
            ("=", [a, b] | [b, a]) if b.as_constant() == Some(value) => a.as_column(),
            _ => None,
        });
        by_condition.chain(columns_holding(rows, value)).collect::<Vec<_>>()
    };
    let values = || key.iter().map(|&column| &projections[column]);
    let pinned: Vec<_> = values().filter_map(Expr::as_constant).flat_map(pinned_to).collect();
    let is_keyed_table = matches!(&rows.node, Node::Scan { source, .. } if !source.primary_key.is_empty());
    !pinned.is_empty()
        && !is_keyed_table
        && rows.is_unique(&values().filter_map(Expr::as_column).chain(pinned).collect::<Vec<_>>())
}

/// The columns that some projection beneath has set to this constant.
fn columns_holding(relation: &Relation, value: &Value) -> Vec<usize> {
    match &relation.node {
        Node::Calc { projections, .. } => {
            let beneath = columns_holding(relation.input(), value);
            let holds =
                |it: &Expr| it.as_constant() == Some(value) || it.as_column().is_some_and(|it| beneath.contains(&it));
            (0..projections.len()).filter(|&place| holds(&projections[place])).collect()
        }
        Node::Aggregate { key, .. } => {
            let beneath = columns_holding(relation.input(), value);
            (0..key.len()).filter(|&place| beneath.contains(&key[place])).collect()
        }
        _ => Vec::new(),
    }
}

/// DISTINCT over a union makes a DISTINCT on either side of it needless. Mirrors `AggregateUnionAggregateRule`.
pub(super) fn remove_distinct_under_union(mut relation: Relation) -> Relation {
    if !matches!(&relation.node, Node::Aggregate { calls, .. } if calls.is_empty()) {
        return relation;
    }
    let union = past_identity(&mut relation.inputs[0]);
    for side in union.inputs.iter_mut().filter(|_| matches!(union.node, Node::Union)).map(past_identity) {
        if let Node::Aggregate { key, calls, .. } = &side.node
            && calls.is_empty()
        {
            let columns = key.iter().map(|&column| side.input().column(column)).zip(side.names()).collect();
            *side = side.inputs.remove(0).project(columns);
        }
    }
    relation
}

/// What lies beneath a projection that changes nothing.
fn past_identity(relation: &mut Relation) -> &mut Relation {
    let changes_nothing = matches!(&relation.node, Node::Calc { filter: None, projections } if relation.input().is_handed_on_by(projections));
    if changes_nothing { &mut relation.inputs[0] } else { relation }
}

/// Where a projection does nothing useful, Flink aggregates without it and reorders the result instead. The key is then
/// hashed in the input's order and not the query's. Mirrors `AggregateProjectMergeRule`, as far as it is cheaper.
pub(super) fn merge_reordering(mut relation: Relation) -> Result<Relation> {
    let Node::Aggregate { key, calls, split } = relation.node.clone() else { return Ok(relation) };
    let input = relation.input();
    let Some(sources) = reordering(input).or_else(|| needless_computing(input, &key, &calls)) else {
        return Ok(relation);
    };
    let mut sorted = key.clone();
    sorted.sort_by_key(|&column| sources[column]);
    let places = key.iter().filter_map(|column| sorted.iter().position(|other| other == column));
    let column = |(place, column): (usize, &Column)| Expr::column(place, column.data_type);
    let values = places.chain(key.len()..).zip(&relation.columns).map(column).collect();
    let projections = as_columns_of(&relation, values)?;
    Ok(relation.inputs.remove(0).aggregate(sorted, calls, split, relation.spans).project(projections))
}

/// The input column of each output column, if a relation hands on every column once and does nothing else.
fn reordering(relation: &Relation) -> Option<Vec<usize>> {
    let Node::Calc { filter: None, projections } = &relation.node else { return None };
    let sources: Vec<_> = projections.iter().map(Expr::as_column).collect::<Option<_>>()?;
    let table =
        relation.descendants().into_iter().find(|it| !matches!(it.node, Node::Calc { .. } | Node::Watermark { .. }))?;
    let width = match &table.node {
        // A reader that skips fields gives the others in the order in which they are asked for.
        Node::Scan { source, .. } => source.fields.len(),
        Node::Aggregate { .. } => table.columns.len(),
        _ => return None,
    };
    (sources.len() == width && (0..width).all(|column| sources.contains(&column))).then_some(sources)
}

/// The input column of each output column, if a filter also computes columns but the aggregate no longer reads them.
fn needless_computing(relation: &Relation, key: &[usize], calls: &[AggregateCall]) -> Option<Vec<usize>> {
    let Node::Calc { filter: Some(_), projections } = &relation.node else { return None };
    let sources: Vec<_> = projections.iter().map(Expr::as_column).collect();
    let mut read = key.iter().copied().chain(calls.iter().flat_map(AggregateCall::columns));
    let is_needless = sources.contains(&None) && read.all(|column| sources[column].is_some());
    is_needless.then(|| sources.into_iter().map(Option::unwrap_or_default).collect())
}

/// Gives values the types and names of a relation's columns, so that they can stand in for it.
pub(super) fn as_columns_of(relation: &Relation, values: Vec<Expr>) -> Result<Vec<(Expr, String)>> {
    let fit =
        |(value, column): (Expr, &Column)| Ok((value.cast(column.data_type, relation.span())?, column.name.clone()));
    values.into_iter().zip(&relation.columns).map(fit).collect()
}
