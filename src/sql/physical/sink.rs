//! The end of the plan: what the sink asks of the query, and the operators that write to it.

use super::{KindReason, Lowering, PlannedOperator};
use crate::diagnostic::Result;
use crate::operator::Sink;
use crate::sql::relation::Relation;
use crate::sql::sink::SinkPlan;

impl Lowering<'_> {
    pub(super) fn sink(&mut self, result: &Relation, sink: &SinkPlan) -> Result<()> {
        let changelog = self.lower(result, sink.wants_before(result))?;
        if changelog.is_updating() {
            let makes_updates = |operator: &&PlannedOperator| {
                operator.changelog.is_updating() && operator.changelog.update != KindReason::PassedOn
            };
            if let Some(producer) = self.operators.iter().rfind(makes_updates) {
                let span = producer.spans.first().copied().unwrap_or(sink.span);
                sink.accept_updates(result, &format!("{}({})", producer.kind, producer.detail), span)?;
            }
        } else if !self.options.batch_mode {
            sink.accept_inserts(result)?;
        }
        let writer = Box::new(Sink { not_null: sink.not_null.clone() });
        let writer = PlannedOperator::new("Sink", result, changelog.passed_on(), writer);
        let spans = if sink.name.is_empty() { Vec::new() } else { vec![sink.span] };
        self.push(PlannedOperator { detail: sink.name.clone(), spans, ..writer });
        Ok(())
    }
}
