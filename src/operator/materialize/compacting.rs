//! `ON CONFLICT DO ERROR` and `DO NOTHING`. Mirrors `WatermarkCompactingSinkMaterializer`.
//!
//! Two rows for one primary key need not be a conflict: the retraction of one may still be on its way. A watermark
//! comes after both halves of an update on every channel. So changes wait for the next watermark, and only rows that
//! are left over then conflict. No history is kept beyond that.

use super::MaterializerSpec;
use crate::data::{Row, RowKind, Value, join_values};
use crate::diagnostic::{Cause, Result, Span};
use crate::operator::state::{Describe, KeptColumns, KeyedState, abridge_rows};
use crate::operator::timers::Timers;
use crate::operator::{Change, Context, Operator, OperatorError, Reason, Sink, StateBackend, StateField, StateView};
use crate::partition::{KeyGroups, Subtask};

#[derive(Clone, Debug, Default)]
struct Claims {
    /// The row that the sink shows.
    current: Option<Row>,
    /// The changes since the last watermark.
    pending: Vec<Change>,
}

impl Describe<Claims> for KeptColumns {
    fn width(&self) -> usize {
        self.len()
    }

    fn describe(&self, claims: &Claims) -> Vec<StateField> {
        let field = |name: &str, row| StateField { name: name.into(), value: self.in_one_line(row), parts: Vec::new() };
        let current = claims.current.iter().map(|row| field("current-value", row));
        let pending = claims.pending.iter().map(|change| field(change.kind.symbol(), &change.row));
        abridge_rows(current.chain(pending), self.entries(claims))
    }

    fn entries(&self, claims: &Claims) -> usize {
        claims.current.iter().len() + claims.pending.len()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct CompactingMaterializer {
    spec: MaterializerSpec,
    /// Where the script says DO ERROR, if it does.
    fails_at: Option<Span>,
    /// Flink checks NOT NULL before this point, and so also on rows that never reach the sink.
    sink: Sink,
    state: KeyedState<Claims, KeptColumns>,
    timer_backend: StateBackend,
    /// A timer, just after the watermark, for each key that has had a change since.
    timers: Timers,
    watermark: i64,
}

impl CompactingMaterializer {
    pub(crate) fn new(
        spec: MaterializerSpec,
        fails_at: Option<Span>,
        sink: Sink,
        ttl_ms: Option<u64>,
        timer_backend: StateBackend,
    ) -> Self {
        let state = KeyedState::new(spec.columns(), ttl_ms);
        Self { state, spec, fails_at, sink, timer_backend, timers: Timers::default(), watermark: i64::MIN }
    }

    fn fire_timers(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.watermark = watermark;
        while let Some(key) = self.timers.fire(watermark) {
            self.compact(&key, context)?;
        }
        Ok(())
    }

    fn compact(&mut self, key: &[Value], context: &mut Context) -> Result<()> {
        let before = self.state.open(key, context);
        let Some(claims) = self.state.get_mut(key) else { return Ok(()) };
        let mut rows: Vec<Row> = claims.current.iter().cloned().collect();
        for change in claims.pending.drain(..) {
            if change.kind.is_retraction() {
                self.spec.retract(&mut rows, &change.row);
            } else {
                self.spec.add(&mut rows, &change.row);
            }
        }
        if let (Some(span), [first, second, ..]) = (self.fails_at, &rows[..]) {
            let (key, first, second) = (join_values(key), join_values(first), join_values(second));
            return Err(OperatorError::PrimaryKeyConflict { key, first, second }.at(span));
        }
        let sent = match (claims.current.take(), &rows[..]) {
            (None, []) => None,
            (None, [first, ..]) => Some(Change::new(RowKind::Insert, first.clone())),
            (Some(old), []) => Some(Change::new(RowKind::Delete, old)),
            (Some(old), [new]) if old != *new => Some(Change::new(RowKind::UpdateAfter, new.clone())),
            // In a conflict Flink keeps what the sink shows, even if that very row has been retracted.
            (old, _) => {
                claims.current = old;
                None
            }
        };
        if let Some(change) = sent {
            claims.current = (!change.kind.is_retraction()).then(|| change.row.clone());
            context.emit(change);
        }
        if claims.current.is_none() {
            self.state.remove(key);
        }
        let reason = if rows.len() > 1 { Reason::ConflictIgnored } else { Reason::Compacted };
        context.report(reason, None, self.state.close(key, before, context));
        Ok(())
    }
}

impl Operator for CompactingMaterializer {
    fn open(&mut self, groups: KeyGroups, subtask: Subtask) {
        self.timers = Timers::new(self.timer_backend, &self.spec.primary_key, groups, subtask);
    }

    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        self.sink.check(&change.row)?;
        let key = self.spec.primary_key.key_of(&change.row);
        let before = self.state.open(&key, context);
        let pending = &mut self.state.write(&key, context.now_ms, Claims::default).0.pending;
        let is_opposite = |it: &Change| it.kind.is_retraction() != change.kind.is_retraction() && it.row == change.row;
        match pending.iter().position(is_opposite) {
            Some(index) => drop(pending.remove(index)),
            None => pending.push(change.clone()),
        }
        self.timers.set(self.watermark.saturating_add(1), &key);
        context.report(Reason::AwaitsWatermark, Some(change), self.state.close(&key, before, context));
        Ok(())
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.fire_timers(watermark, context)?;
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        self.fire_timers(i64::MAX, context)
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
