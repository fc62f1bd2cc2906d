//! The views of a SQL run.

mod changelog;
mod clause;
mod frame;
mod lineage;
mod rehearsal;
mod result;

use std::rc::Rc;

use changelog::Changelog;
pub(super) use rehearsal::Rehearsal;

use super::protocol::{
    Caveat, ExchangeView, InputTable, JobOverview, Lineage, OperatorView, Overview, SinkView, SqlOverview, StageView,
};
use crate::analysis::batch;
use crate::data::Row;
use crate::diagnostic::{Diagnostic, Result};
use crate::input::{Input, Origin};

use crate::scenario::{Column, SinkMode, SqlJob};
use crate::sql::{Plan, PlannedOperator, Stage};

pub(super) struct SqlRun {
    pub scenario: SqlJob,
    pub plan: Plan,
    pub changelog: Changelog,
    input: Rc<Input>,
    notices: Vec<Diagnostic>,
    messages: Vec<(SinkMode, Result<u64>)>,
    /// The batch answer last computed, with the number of input rows that it is for.
    batch: Option<(u64, Vec<Row>)>,
    lineage: Option<Lineage>,
}

impl SqlRun {
    pub(super) fn overview(&self, steps: u64) -> Overview {
        let plan = &self.plan;
        let stage = |stage: &Stage| StageView {
            operators: stage.operators.clone().map(|operator| operator as u32).collect(),
            main: self.main_operator(stage) as u32,
            parallelism: stage.parallelism,
        };
        let mut exchanges = Vec::new();
        for (to, stage) in (0..).zip(&plan.stages) {
            exchanges.extend(stage.inputs.iter().map(|it| ExchangeView {
                from: it.from as u32,
                to,
                label: it.label.clone(),
            }));
        }
        let mut caveats = plan.caveats();
        // Only an upsert stream may delete a row by its key alone.
        if self.input.by_scan(u64::MAX).any(|rows| batch::table_of(&rows).1)
            && plan.operators.iter().all(|operator| operator.kind != "ChangelogNormalize")
        {
            caveats.push(Caveat::UnmatchedRetraction);
        }
        let overview = SqlOverview {
            operators: plan.operators.iter().map(|operator| self.operator(operator)).collect(),
            stages: plan.stages.iter().map(stage).collect(),
            exchanges,
            input: self.input(),
            sink: SinkView {
                mode: plan.sink.mode,
                columns: plan.result.names(),
                key: self.result_key().unwrap_or_default().into_iter().map(|column| column as u32).collect(),
                messages: self.messages.clone(),
            },
            parallelism: plan.parallelism,
            parallelism_in_script: plan.options.parallelism.is_some(),
            caveats,
        };
        Overview { steps, notices: self.notices.clone(), job: JobOverview::Sql(overview) }
    }

    fn operator(&self, operator: &PlannedOperator) -> OperatorView {
        OperatorView {
            kind: operator.kind.into(),
            detail: operator.detail.clone(),
            key: operator.key.clone(),
            columns: operator.columns.clone(),
            spans: operator.spans.iter().map(|span| clause::whole_clause(&self.scenario.script, *span)).collect(),
            kinds: operator.changelog.kinds(),
        }
    }

    fn input(&self) -> InputTable {
        let source = &self.plan.scans[0].source;
        let column =
            |field: &crate::data::Field| Column { name: field.name.clone(), data_type: field.data_type.to_string() };
        InputTable {
            name: (!matches!(source.origin, Origin::Values(_))).then(|| source.name.clone()),
            table: source.table.map(|table| table as u32),
            columns: source.fields.iter().map(column).collect(),
            declared: source.declared,
            rows: self.input.rows.len() as u64,
        }
    }

    fn main_operator(&self, stage: &Stage) -> usize {
        let has_state = |operator: &usize| self.plan.operators[*operator].operator.state().is_some();
        stage.operators.clone().find(has_state).unwrap_or(stage.operators.start)
    }

    /// The columns by which a stream row is paired with a batch row.
    fn result_key(&self) -> Option<Vec<usize>> {
        self.changelog.upsert_key().map(<[usize]>::to_vec).or_else(|| self.plan.result.unique_key())
    }
}
