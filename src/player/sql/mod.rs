//! The views of a SQL run.

mod changelog;
mod clause;
mod first_run;
mod frame;
mod history;
mod lineage;
mod result;
mod tables;

use std::rc::Rc;

pub(super) use changelog::{Changelog, Entry};
pub(super) use first_run::FirstRun;
use result::Batch;
use tables::Tables;

use super::protocol::{
    ExchangeView, History, JobOverview, Lineage, OperatorView, Overview, SinkView, SqlOverview, StageView,
};
use crate::analysis::SinkTable;
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::{Exchange, Node, NodeId};
use crate::scenario::{SinkMode, SqlJob};
use crate::sql::{Caveat, Plan};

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
            operators: plan.graph.nodes.iter().map(|node| self.operator(node)).collect(),
            stages: (0..plan.graph.vertices.len()).map(|vertex| self.stage(vertex)).collect(),
            exchanges: plan.graph.exchanges.iter().map(|exchange| self.exchange(exchange)).collect(),
            inputs: self.tables.views(plan),
            arrivals: self.tables.arrivals(),
            sink: self.sink(),
            parallelism: plan.parallelism,
            parallelism_in_script: plan.options.parallelism.is_some(),
            caveats: self.caveats.clone(),
        };
        Overview { steps, notices: self.notices.clone(), job: JobOverview::Sql(overview) }
    }

    fn operator(&self, operator: &Node) -> OperatorView {
        OperatorView {
            kind: operator.kind(),
            chained_to: operator.place.chained_to.map(|node| node as u32),
            detail: operator.detail.clone(),
            key: operator.key.clone(),
            columns: operator.columns.clone(),
            spans: operator.spans.iter().map(|span| clause::whole_clause(&self.job.script, *span)).collect(),
            kinds: operator.changelog.kinds(),
        }
    }

    fn stage(&self, vertex: usize) -> StageView {
        let (graph, main) = (&self.plan.graph, self.main_operator(vertex));
        StageView {
            operators: graph.vertices[vertex].nodes.iter().map(|&node| node as u32).collect(),
            main: main as u32,
            has_state: graph.nodes[main].operator.has_state(),
            parallelism: graph.vertices[vertex].parallelism,
            input: graph.source_of(vertex).map(|scan| scan as u32),
        }
    }

    fn exchange(&self, exchange: &Exchange) -> ExchangeView {
        let graph = &self.plan.graph;
        ExchangeView {
            from: graph.nodes[exchange.from].place.vertex as u32,
            to: exchange.to as u32,
            sender: exchange.from as u32,
            port: exchange.port as u32,
            numbers: exchange.numbers.clone(),
            label: exchange.label.clone(),
            reach: (0..graph.ends(exchange).0).map(|sender| graph.reach(exchange, sender)).collect(),
        }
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

    fn main_operator(&self, vertex: usize) -> NodeId {
        let (graph, nodes) = (&self.plan.graph, &self.plan.graph.vertices[vertex].nodes);
        nodes.iter().copied().find(|&node| graph.nodes[node].operator.has_state()).unwrap_or(nodes[0])
    }

    /// The columns by which a stream row is paired with a batch row.
    fn result_key(&self) -> Option<Vec<usize>> {
        self.empty_table.key().map(<[usize]>::to_vec).or_else(|| self.plan.result.upsert_key())
    }
}
