//! A job's operators and exchanges, without running it.

use std::fmt;

use serde::Serialize;

use super::counted;
use super::lowering::graph_of;
use crate::data::RowKind;
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::{Exchange, Node};
use crate::operator::OperatorKind;
use crate::scenario::Scenario;

/// A job as it is planned. It displays as a drawing, from the sources down to the sink.
///
/// ```
/// use skewlab::{OperatorKind, Plan, Scenario};
///
/// let plan = Plan::new(&Scenario::from_sql("SELECT w, COUNT(*) FROM (VALUES ('a'), ('a')) AS t (w) GROUP BY w"))?;
/// let aggregate = plan.operators.iter().find(|it| it.kind == OperatorKind::GroupAggregate).unwrap();
/// assert_eq!(aggregate.exchange.as_deref(), Some("hash(w)"));
/// # Ok::<(), skewlab::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// Each comes after those that it reads. One that is read twice is there once.
    pub operators: Vec<PlannedOperator>,
    /// What the planner has to say about the script.
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

/// One step of a [`Plan`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlannedOperator {
    pub kind: OperatorKind,
    /// What it does, in SQL's terms: `COUNT(*)`, a condition, or a table's name.
    pub detail: String,
    pub parallelism: u32,
    /// The exchange in front of its first input; absent for a source, or when it is chained to the one before.
    pub exchange: Option<String>,
    pub inputs: Vec<PlannedInput>,
    /// What its output can carry.
    pub row_kinds: Vec<RowKind>,
}

/// Where an operator's rows come from.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PlannedInput {
    /// The sender's place among the operators.
    pub operator: usize,
    /// 0, or 1 for the right side of a join. Several inputs on one port are a union.
    pub port: usize,
    /// Absent between chained operators.
    pub exchange: Option<String>,
    /// The number by which a scenario names the exchange's channels.
    pub exchange_number: Option<u32>,
}

impl Plan {
    /// Reads no input.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        let (graph, notices) = graph_of(scenario)?;
        let across = |exchange: &Exchange| PlannedInput {
            operator: exchange.from,
            port: exchange.port,
            exchange: Some(exchange.label.clone()),
            exchange_number: Some(exchange.numbers[0]),
        };
        let operator = |node: &Node| {
            let inputs: Vec<_> = match node.place.chained_to {
                Some(operator) => vec![PlannedInput { operator, port: 0, exchange: None, exchange_number: None }],
                None => graph.inputs(node.place.vertex).map(across).collect(),
            };
            PlannedOperator {
                kind: node.kind(),
                detail: node.detail.clone(),
                parallelism: graph.vertices[node.place.vertex].parallelism,
                exchange: inputs.first().and_then(|input| input.exchange.clone()),
                inputs,
                row_kinds: node.changelog.kinds().into_iter().filter(|it| it.carried).map(|it| it.kind).collect(),
            }
        };
        Ok(Self { operators: graph.nodes.iter().map(operator).collect(), notices })
    }

    /// An operator's first input stays at its margin, as a rail that runs past its other inputs.
    fn draw(&self, index: usize, depth: usize, is_drawn: &mut [bool], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operator, rails) = (&self.operators[index], "  ║ ".repeat(depth));
        if std::mem::replace(&mut is_drawn[index], true) {
            return writeln!(f, "{rails}{}({}), the same as above", operator.kind, operator.detail);
        }
        for (nth, input) in operator.inputs.iter().enumerate() {
            self.draw(input.operator, depth + nth, is_drawn, f)?;
            let kinds = self.operators[input.operator].row_kinds.iter().map(|kind| kind.symbol());
            let (kinds, rails) = (kinds.collect::<Vec<_>>().join(" "), "  ║ ".repeat(depth + nth));
            let subtasks = counted(operator.parallelism.into(), "subtask");
            match input.exchange.as_ref().zip(input.exchange_number) {
                Some((label, number)) => writeln!(f, "{rails}  ╞═ {kinds}  exchange {number}, {label}, to {subtasks}")?,
                None => writeln!(f, "{rails}  │  {kinds}")?,
            }
        }
        if operator.inputs.len() > 1 {
            writeln!(f, "{rails}  ╠{}═══╝", "═══╩".repeat(operator.inputs.len() - 2))?;
        }
        writeln!(f, "{rails}{}({})", operator.kind, operator.detail)
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut is_drawn = vec![false; self.operators.len()];
        let is_read = |index: &usize| self.operators.iter().flat_map(|it| &it.inputs).any(|it| it.operator == *index);
        (0..self.operators.len()).filter(|it| !is_read(it)).try_for_each(|sink| self.draw(sink, 0, &mut is_drawn, f))
    }
}
