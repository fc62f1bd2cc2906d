//! The reasons for which a query's streaming result may rightly differ from its batch answer.

use serde::{Deserialize, Serialize};

use super::Plan;
use super::relation::{Node, Relation, TopNode};
use crate::data::DataType;
use crate::expr::Expr;
use crate::graph::{self, KindReason};
use crate::input::Origin;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::operator::{Frame, Keep, Operator, OperatorKind, Store, TimeColumn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Caveat {
    /// The result depends on the order in which rows reach an operator.
    ArrivalOrder,
    /// Floating-point sums round differently when added in another order.
    Rounding,
    /// The query reads the clock or draws random numbers.
    Volatile,
    /// State can expire.
    StateExpiry,
    /// An operator waits for the watermark and drops late rows.
    Watermark,
    /// Rows wait in a mini-batch, or for the end of the input.
    Buffering,
    /// An aggregate without GROUP BY streams no row for no input, where a batch gives one.
    EmptyAggregate,
    /// The input retracts a row that it never added.
    UnmatchedRetraction,
    /// The input adds a row whose primary key is there already, as a replay of CDC events does.
    RepeatedKey,
    /// `FIRST_VALUE`, `LAST_VALUE` or `LISTAGG` takes back the oldest of equal values, whichever row was retracted.
    RetractsByValue,
    /// Retractions are switched off.
    RetractionsOff,
    /// Flink plans or runs the query wrongly, and the mistake is mirrored.
    FlinkFault,
}

impl Plan {
    /// The caveats that follow from the plan, whatever its input.
    pub(crate) fn caveats(&self) -> Vec<Caveat> {
        let relations: Vec<_> = self.relations().collect();
        let any_operator = |test: fn(&graph::Node) -> bool| self.graph.nodes.iter().any(test);
        let in_phases = self.graph.has(OperatorKind::LocalGroupAggregate) || self.options.distinct_buckets().is_some();
        let is_batch = self.options.batch_mode;
        let buffers = |node: &graph::Node| {
            matches!(node.operator, Operator::MiniBatchAssigner(_) | Operator::CompactingMaterializer(_))
                || matches!(&node.operator, Operator::ReadBack(table) if table.store == Store::Snapshot)
        };
        let candidates = [
            (Caveat::ArrivalOrder, relations.iter().any(|relation| depends_on_order(relation, in_phases))),
            (Caveat::RetractsByValue, relations.iter().any(|relation| retracts_by_value(relation))),
            (Caveat::Rounding, relations.iter().flat_map(|relation| calls_of(relation)).any(adds_floats)),
            (Caveat::Volatile, relations.iter().any(|relation| is_volatile(relation))),
            (Caveat::StateExpiry, any_operator(can_expire)),
            (
                Caveat::Watermark,
                !is_batch && any_operator(|node| node.operator.goes_by().is_some_and(|it| it.column().is_some())),
            ),
            (Caveat::Buffering, is_batch || any_operator(buffers)),
            (Caveat::EmptyAggregate, !is_batch && relations.iter().any(|relation| is_global_aggregate(relation))),
            (Caveat::RetractionsOff, any_operator(|operator| operator.changelog.before == KindReason::SwitchedOff)),
            (Caveat::FlinkFault, self.faults > 0),
        ];
        candidates.into_iter().filter_map(|(caveat, applies)| applies.then_some(caveat)).collect()
    }
}

fn is_volatile(relation: &Relation) -> bool {
    match &relation.node {
        Node::Calc { filter, projections } => filter.iter().chain(projections).any(Expr::is_volatile),
        Node::Window(node) => node.window.time == TimeColumn::Processing,
        Node::Over(over) => over.time == TimeColumn::Processing && matches!(over.frame, Frame::Range(Some(_))),
        Node::Join(join) => join.times == Some([TimeColumn::Processing; 2]),
        _ => false,
    }
}

fn can_expire(node: &graph::Node) -> bool {
    match &node.operator {
        Operator::Join(join) => join.ttls_ms != [None; 2],
        Operator::MiniBatchJoin(batched) => batched.join.ttls_ms != [None; 2],
        _ => node.ttl_ms.is_some(),
    }
}

pub(super) fn calls_of(relation: &Relation) -> &[AggregateCall] {
    match &relation.node {
        Node::Aggregate { calls, .. } => calls,
        Node::Over(over) => &over.calls,
        _ => &[],
    }
}

fn is_global_aggregate(relation: &Relation) -> bool {
    matches!(&relation.node, Node::Aggregate { key, .. } if key.is_empty())
}

fn adds_floats(call: &AggregateCall) -> bool {
    matches!(call.function, Function::Sum | Function::Avg | Function::WelfordM2)
        && matches!(call.data_type, DataType::Float | DataType::Double)
}

pub(super) fn goes_by_order(call: &AggregateCall) -> bool {
    matches!(call.function, Function::FirstValue | Function::LastValue | Function::ListAgg { .. })
}

pub(super) fn reads_updates(relation: &Relation) -> bool {
    relation.descendants().iter().any(|below| matches!(&below.node, Node::Scan { source, .. } if source.updating))
}

fn retracts_by_value(relation: &Relation) -> bool {
    calls_of(relation).iter().any(goes_by_order) && reads_updates(relation)
}

/// Rows keep the input's order up to the first exchange. After it, "first" and "last" mean whatever happened to arrive so.
fn depends_on_order(relation: &Relation, in_phases: bool) -> bool {
    let reorders = |below: &&Relation| match &below.node {
        Node::Scan { source, .. } => {
            source.parallelism.is_some() || source.topic.is_some() || matches!(source.origin, Origin::Written(_))
        }
        Node::Calc { .. } | Node::Watermark { .. } => false,
        _ => true,
    };
    let is_reordered = || relation.input().descendants().iter().any(reorders);
    match &relation.node {
        Node::TopOne { key, keep } | Node::TopN(TopNode { key, keep, .. }) => {
            (is_reordered() || reads_updates(relation)) && can_tie(relation.input(), key, keep)
        }
        Node::Over(_) => is_reordered(),
        Node::Aggregate { calls, .. } => {
            calls.iter().any(goes_by_order) && (is_reordered() || (in_phases && calls.iter().any(|call| call.distinct)))
        }
        _ => false,
    }
}

/// Whether rows that differ can have the same place in an order, so that their arrival decides.
pub(super) fn can_tie(rows: &Relation, partition: &[usize], keep: &Keep) -> bool {
    let order = keep.sort_keys().into_iter().flatten().map(|term| term.column);
    let deciding: Vec<_> = partition.iter().copied().chain(order).collect();
    !rows.is_unique(&deciding) && !(0..rows.columns.len()).all(|column| deciding.contains(&column))
}
