//! A job's operators and exchanges, without running it.

use std::fmt;

use serde::Serialize;

use super::counted;
use crate::data::RowKind;
use crate::diagnostic::{Diagnostic, Result};
use crate::scenario::{Job, PartitionJob, Partitioner, Scenario};
use crate::sql::Plan;

/// The operators from the sources to the sink. Each comes after those that it reads.
#[derive(Debug, Serialize)]
pub struct Explanation {
    operators: Vec<Explained>,
    /// What the planner has to say about the script.
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
struct Explained {
    kind: &'static str,
    detail: String,
    parallelism: u32,
    /// The exchange in front of its first input; absent for a source, or when it is chained to the one before.
    exchange: Option<String>,
    inputs: Vec<Edge>,
    /// What its output can carry.
    row_kinds: Vec<RowKind>,
}

#[derive(Debug, Serialize)]
struct Edge {
    /// The sender's place among the operators.
    operator: usize,
    /// Both are absent between chained operators. The number is the one by which a scenario names a channel.
    exchange: Option<String>,
    exchange_number: Option<usize>,
}

pub fn explain(scenario: &Scenario) -> Result<Explanation> {
    let mut notices = Vec::new();
    let operators = match &scenario.job {
        Job::Partition(flow) => explain_partition(flow, "Count"),
        Job::Skew(job) => explain_partition(&job.flow, "Work"),
        Job::Lab(_) => return Err(crate::lab::not_a_flink_job()),
        Job::Sql(job) => {
            let plan = Plan::new(job)?;
            notices.clone_from(&plan.notices);
            explain_plan(&plan)
        }
    };
    Ok(Explanation { operators, notices })
}

fn explain_plan(plan: &Plan) -> Vec<Explained> {
    let (mut operators, mut numbers) = (Vec::new(), 0..);
    for stage in &plan.stages {
        let mut inputs = Vec::from_iter(stage.inputs.iter().map(|input| Edge {
            operator: plan.stages[input.from].operators.end - 1,
            exchange: Some(input.label.clone()),
            exchange_number: numbers.next(),
        }));
        for index in stage.operators.clone() {
            let chained = vec![Edge { operator: index, exchange: None, exchange_number: None }];
            let (operator, inputs) = (&plan.operators[index], std::mem::replace(&mut inputs, chained));
            let carried = operator.changelog.kinds().into_iter().filter(|view| view.carried);
            operators.push(Explained {
                kind: operator.kind,
                detail: operator.detail.clone(),
                parallelism: stage.parallelism,
                exchange: inputs.first().and_then(|input| input.exchange.clone()),
                inputs,
                row_kinds: carried.map(|view| view.kind).collect(),
            });
        }
    }
    operators
}

fn explain_partition(job: &PartitionJob, receiver: &'static str) -> Vec<Explained> {
    let key = job.key.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
    let exchange = match &job.partitioner {
        Partitioner::KeyBy => format!("hash({key})"),
        Partitioner::Custom(expression) => format!("custom({expression})"),
        other => other.method().into(),
    };
    let operator = |kind, parallelism, exchange: Option<String>| Explained {
        kind,
        detail: key.clone(),
        parallelism,
        inputs: Vec::from_iter(exchange.clone().map(|label| Edge {
            operator: 0,
            exchange: Some(label),
            exchange_number: Some(0),
        })),
        exchange,
        row_kinds: vec![RowKind::Insert],
    };
    vec![operator("Source", job.source_parallelism, None), operator(receiver, job.parallelism, Some(exchange))]
}

/// An operator's first input stays at the left margin, as a rail that runs past its other inputs.
impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The outputs that nothing has read yet.
        let mut unread = 0;
        for (index, operator) in self.operators.iter().enumerate() {
            unread -= operator.inputs.len();
            let rails = "  ║ ".repeat(unread);
            unread += 1;
            if operator.inputs.len() > 1 {
                writeln!(f, "{rails}  ╠{}═══╝", "═══╩".repeat(operator.inputs.len() - 2))?;
            }
            writeln!(f, "{rails}{}({})", operator.kind, operator.detail)?;
            let kinds = operator.row_kinds.iter().map(|kind| kind.symbol()).collect::<Vec<_>>().join(" ");
            match self.reader_of(index) {
                Some((reader, Edge { exchange: Some(label), exchange_number: Some(number), .. })) => {
                    let subtasks = counted(reader.parallelism.into(), "subtask");
                    writeln!(f, "{rails}  ╞═ {kinds}  exchange {number}, {label}, to {subtasks}")?;
                }
                Some(_) => writeln!(f, "{rails}  │  {kinds}")?,
                None => {}
            }
        }
        Ok(())
    }
}

impl Explanation {
    fn reader_of(&self, sender: usize) -> Option<(&Explained, &Edge)> {
        let mut edges = self.operators.iter().flat_map(|reader| reader.inputs.iter().map(move |edge| (reader, edge)));
        edges.find(|(_, edge)| edge.operator == sender)
    }
}
