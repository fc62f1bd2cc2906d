//! The views of a SQL run.

mod changelog;
mod clause;
mod frame;
mod history;
mod lineage;
mod rehearsal;
mod result;
mod tables;

use std::rc::Rc;

pub(super) use changelog::{Changelog, Entry};
pub(super) use rehearsal::Rehearsal;
use result::Batch;
use tables::Tables;

use super::protocol::{
    ExchangeView, History, JobOverview, Lineage, OperatorView, Overview, SinkView, SqlOverview, StageView,
};
use crate::analysis::SinkTable;
use crate::diagnostic::{Diagnostic, Result};
use crate::partition::Subtask;
use crate::scenario::{SinkMode, SqlJob};
use crate::sql::{Caveat, Plan, PlannedOperator, Stage};

pub(super) struct SqlRun {
    pub job: SqlJob,
    pub plan: Rc<Plan>,
    /// The table behind the sink, before anything is written.
    empty_table: SinkTable,
    pub tables: Tables,
    steps: u64,
    notices: Vec<Diagnostic>,
    caveats: Vec<Caveat>,
    messages: Vec<(SinkMode, Result<Option<u64>>)>,
    /// The batch answer last asked for, with the number of input rows that it is for.
    batch: Option<(usize, Batch)>,
    lineage: Option<Lineage>,
    history: Option<History>,
}

impl SqlRun {
    pub(super) fn overview(&self, steps: u64) -> Overview {
        let plan = &self.plan;
        let overview = SqlOverview {
            operators: plan.operators.iter().map(|operator| self.operator(operator)).collect(),
            stages: plan.stages.iter().map(|stage| self.stage(stage)).collect(),
            exchanges: self.exchanges(),
            inputs: self.tables.views(plan),
            arrivals: self.tables.arrivals(),
            sink: self.sink(),
            parallelism: plan.parallelism,
            parallelism_in_script: plan.options.parallelism.is_some(),
            caveats: self.caveats.clone(),
        };
        Overview { steps, notices: self.notices.clone(), job: JobOverview::Sql(overview) }
    }

    fn operator(&self, operator: &PlannedOperator) -> OperatorView {
        OperatorView {
            kind: operator.kind.into(),
            detail: operator.detail.clone(),
            key: operator.key.clone(),
            columns: operator.columns.clone(),
            spans: operator.spans.iter().map(|span| clause::whole_clause(&self.job.script, *span)).collect(),
            kinds: operator.changelog.kinds(),
        }
    }

    fn stage(&self, stage: &Stage) -> StageView {
        let main = self.main_operator(stage);
        StageView {
            operators: stage.operators.clone().map(|operator| operator as u32).collect(),
            main: main as u32,
            has_state: self.plan.operators[main].operator.state().is_some(),
            parallelism: stage.parallelism,
            input: stage.scan.map(|scan| self.tables.table_of(scan)),
        }
    }

    fn exchanges(&self) -> Vec<ExchangeView> {
        let mut exchanges = Vec::new();
        for (to, stage) in (0..).zip(&self.plan.stages) {
            for input in &stage.inputs {
                let senders = self.plan.stages[input.from].parallelism;
                let reach = (0..senders).map(|it| input.partitioning.reach(Subtask(it), senders, stage.parallelism));
                let reach = reach.collect();
                exchanges.push(ExchangeView { from: input.from as u32, to, label: input.label.clone(), reach });
            }
        }
        exchanges
    }

    fn sink(&self) -> SinkView {
        let (sink, columns) = (&self.plan.sink, self.plan.result.names());
        let names = |key: &Vec<usize>| key.iter().map(|&column| columns[column].clone()).collect();
        SinkView {
            mode: sink.mode,
            key: self.result_key().unwrap_or_default().into_iter().map(|column| column as u32).collect(),
            overwrites: self.empty_table.key().is_some(),
            primary_key: names(&sink.primary_key),
            upsert_keys: self.plan.result.upsert_keys().iter().map(names).collect(),
            messages: self.messages.clone(),
            columns,
        }
    }

    /// The operator whose output is an input of the one at `link` in a stage.
    fn sender(&self, stage: usize, link: usize, port: usize) -> Option<usize> {
        let stage = &self.plan.stages[stage];
        match link {
            0 => stage.inputs.get(port).map(|input| self.plan.stages[input.from].operators.end - 1),
            _ => Some(stage.operators.start + link - 1),
        }
    }

    fn main_operator(&self, stage: &Stage) -> usize {
        let has_state = |operator: &usize| self.plan.operators[*operator].operator.state().is_some();
        stage.operators.clone().find(has_state).unwrap_or(stage.operators.start)
    }

    /// The columns by which a stream row is paired with a batch row.
    fn result_key(&self) -> Option<Vec<usize>> {
        self.empty_table.key().map(<[usize]>::to_vec).or_else(|| self.plan.result.upsert_key())
    }
}
