//! A job's operators and exchanges, without running it.

use std::fmt;

use serde::Serialize;

use crate::data::RowKind;
use crate::diagnostic::Result;
use crate::scenario::{Job, PartitionJob, Partitioner, Scenario};
use crate::sql::{Plan, Stage};

/// The operators from source to sink.
#[derive(Debug, Serialize)]
pub struct Explanation {
    operators: Vec<Explained>,
}

#[derive(Debug, Serialize)]
struct Explained {
    kind: &'static str,
    detail: String,
    parallelism: u32,
    /// The exchange in front of it; absent when it is chained to the one before.
    exchange: Option<String>,
    /// What its output can carry.
    row_kinds: Vec<RowKind>,
}

pub fn explain(scenario: &Scenario) -> Result<Explanation> {
    let operators = match &scenario.job {
        Job::Partition(flow) => explain_partition(flow, "Count"),
        Job::Skew(job) => explain_partition(&job.flow, "Work"),
        Job::Lab(_) => return Err(crate::lab::not_a_flink_job()),
        Job::Sql(job) => {
            let plan = Plan::new(job)?;
            let explain = |stage| Stage::clone(stage).operators.map(|index| explain_operator(&plan, stage, index));
            plan.stages.iter().flat_map(explain).collect()
        }
    };
    Ok(Explanation { operators })
}

fn explain_operator(plan: &Plan, stage: &Stage, index: usize) -> Explained {
    let operator = &plan.operators[index];
    let row_kinds = operator.changelog.kinds().into_iter().filter(|view| view.carried).map(|view| view.kind).collect();
    Explained {
        kind: operator.kind,
        detail: operator.detail.clone(),
        parallelism: stage.parallelism,
        exchange: stage.inputs.first().filter(|_| index == stage.operators.start).map(|input| input.label.clone()),
        row_kinds,
    }
}

fn explain_partition(job: &PartitionJob, receiver: &'static str) -> Vec<Explained> {
    let key = job.key.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", ");
    let exchange = match &job.partitioner {
        Partitioner::KeyBy => format!("hash({key})"),
        Partitioner::Custom(expression) => format!("custom({expression})"),
        other => format!("{other:?}").to_lowercase(),
    };
    let operator = |kind, parallelism, exchange| Explained {
        kind,
        detail: key.clone(),
        parallelism,
        exchange,
        row_kinds: vec![RowKind::Insert],
    };
    vec![operator("Source", job.source_parallelism, None), operator(receiver, job.parallelism, Some(exchange))]
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut incoming = String::new();
        for operator in &self.operators {
            match &operator.exchange {
                Some(exchange) => {
                    writeln!(f, "  ╞═ {incoming}  exchange {exchange}, to {} subtasks", operator.parallelism)?
                }
                None if !incoming.is_empty() => writeln!(f, "  │  {incoming}")?,
                None => {}
            }
            writeln!(f, "{}({})", operator.kind, operator.detail)?;
            incoming = operator.row_kinds.iter().map(|kind| kind.symbol()).collect::<Vec<_>>().join(" ");
        }
        Ok(())
    }
}
