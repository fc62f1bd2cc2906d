//! The end of the plan: what the sink asks of the query, and the operators that write to it. Mirrors `CommonExecSink`.
//!
//! ```text
//! query ──keyed shuffle──▶ materializer ──▶ sink
//! ```
//!
//! The shuffle and the materializer are there only where the sink's primary key calls for them.

use super::distribution::{key_names, key_selector};
use super::{Changelog, Distribution, KindReason, Lowering, PlannedOperator};
use crate::diagnostic::{Cause, Place, Result};
use crate::operator::{CompactingMaterializer, Materializer, MaterializerSpec, Operator, Sink};
use crate::partition::{KeyGroups, Partitioning, check_parallelism};
use crate::scenario::{Partitioner, Writers};
use crate::sim::MAX_PARALLELISM;
use crate::sql::error::QueryError;
use crate::sql::options::When;
use crate::sql::relation::Relation;
use crate::sql::scalar::custom_partitioner;
use crate::sql::script::Conflict;
use crate::sql::sink::SinkPlan;

pub(crate) const MATERIALIZER: &str = "SinkUpsertMaterializer";

impl Lowering<'_> {
    pub(super) fn sink(&mut self, result: &Relation, sink: &SinkPlan) -> Result<()> {
        self.needs_watermarks |= sink.compacts();
        let mut changelog = self.lower(result, sink.wants_before(result))?;
        let makes_updates = |operator: &&PlannedOperator| {
            operator.changelog.is_updating() && operator.changelog.update != KindReason::PassedOn
        };
        if let Some(producer) = self.operators.iter().rfind(makes_updates).filter(|_| changelog.is_updating()) {
            let span = producer.spans.first().copied().unwrap_or(sink.span);
            let notice = sink.accept_updates(result, &format!("{}({})", producer.kind, producer.detail), span)?;
            self.notices.extend(notice);
        }
        let materializes = sink.needs_materializer(result, changelog.is_updating(), self.options)?;
        let mut exchange = self.exchange_to_sink(result, sink, changelog, materializes)?;
        let writer = Sink { not_null: sink.not_null.clone() };
        if materializes {
            let materializer = self.materializer(result, sink, changelog, writer.clone());
            changelog = self.push(PlannedOperator { exchanges: exchange.take().into_iter().collect(), ..materializer });
        }
        if let Some(writers) = &sink.writers {
            exchange = Some(self.chosen_exchange(result, sink, writers)?);
        }
        self.push(PlannedOperator {
            detail: sink.name.clone(),
            spans: if sink.name.is_empty() { Vec::new() } else { vec![sink.span] },
            exchanges: exchange.into_iter().collect(),
            ..PlannedOperator::new("Sink", result, changelog.passed_on(), Box::new(writer))
        });
        Ok(())
    }

    /// Rows that change their parallelism are rebalanced, unless they are shuffled by primary key to keep their order.
    fn exchange_to_sink(
        &self,
        result: &Relation,
        sink: &SinkPlan,
        changelog: Changelog,
        materializes: bool,
    ) -> Result<Option<Distribution>> {
        let declared = self.declared_parallelism(sink.job_parallelism);
        let senders = declared.unwrap_or(sink.job_parallelism);
        let (receivers, span) = sink.parallelism.unwrap_or((senders, sink.span));
        let differs = sink.parallelism.is_some() && declared != Some(receivers);
        let shuffles = match self.options.keyed_shuffle {
            When::Never => false,
            When::Auto => differs && receivers != 1,
            When::Force => receivers != 1,
        };
        if sink.primary_key.is_empty() && differs && changelog.is_updating() {
            Err(QueryError::SinkParallelismNeedsKey.at(span))
        } else if !sink.primary_key.is_empty() && (shuffles || materializes) {
            self.keyed_shuffle(result, &sink.primary_key, receivers).map(Some)
        } else {
            let rebalance = || Distribution::Explicit(Partitioning::Rebalance, "rebalance".into(), receivers);
            Ok((receivers != senders).then(rebalance))
        }
    }

    /// The last operator's parallelism as Flink's planner sees it. After a hash exchange it is left to the job, and
    /// passes for different from any number. A file's reader has the job's, even if one subtask does all the work.
    fn declared_parallelism(&self, job_parallelism: u32) -> Option<u32> {
        // A union has the parallelism of its first input, so each port but the first is skipped with all before it.
        let mut skipped = 0;
        for operator in self.operators.iter().rev() {
            match (skipped, &operator.exchanges[..]) {
                (1.., ports) => skipped = skipped + ports.len().max(1) - 1 - usize::from(operator.is_source()),
                (0, []) if operator.kind == "Values" => return Some(1),
                (0, []) if operator.is_source() => return Some(job_parallelism),
                (0, []) => {}
                (0, [Distribution::Forward, others @ ..]) => skipped = others.len(),
                (0, [Distribution::Single, ..]) => return Some(1),
                (0, _) => return None,
            }
        }
        None
    }

    fn keyed_shuffle(&self, result: &Relation, key: &[usize], receivers: u32) -> Result<Distribution> {
        let key_groups = KeyGroups::new(receivers, self.options.max_parallelism)?;
        let (partitioning, label) = Distribution::by(result, key).exchange(receivers, key_groups);
        Ok(Distribution::Explicit(partitioning, label, receivers))
    }

    /// The exchange that the scenario puts before the sink, as a DataStream job could.
    fn chosen_exchange(&self, result: &Relation, sink: &SinkPlan, writers: &Writers) -> Result<Distribution> {
        let place = || Place::Setting("writers".into());
        let receivers = check_parallelism(writers.parallelism, MAX_PARALLELISM, "writers")?;
        let key = Some(sink.primary_key.clone()).filter(|key| !key.is_empty()).or_else(|| result.upsert_key());
        let (partitioning, label) = match &writers.partitioner {
            Partitioner::KeyBy => {
                let key = key.ok_or_else(|| QueryError::NoKeyForWriters.at(place()))?;
                return self.keyed_shuffle(result, &key, receivers);
            }
            Partitioner::Custom(text) => {
                let columns = result.names().into_iter().enumerate().map(|(at, name)| (result.column(at), name));
                let key = result.column(key.and_then(|key| key.first().copied()).unwrap_or(0));
                let target = custom_partitioner(text, key, columns, receivers).map_err(|it| it.moved_to(place()))?;
                (Partitioning::Custom(target), format!("custom({text})"))
            }
            other => (Partitioning::keyless(other), other.method().into()),
        };
        Ok(Distribution::Explicit(partitioning, label, receivers))
    }

    fn materializer(&self, result: &Relation, sink: &SinkPlan, input: Changelog, writer: Sink) -> PlannedOperator {
        let spec = MaterializerSpec {
            primary_key: key_selector(result, &sink.primary_key),
            upsert_key: result.upsert_key().unwrap_or_default(),
            names: result.names(),
        };
        let (conflict, span) = sink.conflict.unwrap_or((Conflict::Deduplicate, sink.span));
        let operator: Box<dyn Operator> = if sink.compacts() {
            let fails_at = (conflict == Conflict::Error).then_some(span);
            Box::new(CompactingMaterializer::new(
                spec,
                fails_at,
                writer,
                self.options.ttl_ms,
                self.options.timer_backend(),
            ))
        } else {
            Box::new(Materializer::new(spec, self.options.ttl_ms))
        };
        let delete = if input.is_updating() { KindReason::KeyCanEmpty } else { KindReason::KeyNeverEmpties };
        PlannedOperator {
            detail: format!("DO {}", conflict.word()),
            key: key_names(result, &sink.primary_key),
            spans: vec![span],
            ..PlannedOperator::new(MATERIALIZER, result, Changelog::updating(false, delete), operator)
        }
    }
}
