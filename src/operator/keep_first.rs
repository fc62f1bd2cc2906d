//! Each key's first row by event time, as an append-only stream. Mirrors `RowTimeDeduplicateKeepFirstRowFunction`.
//!
//! An earlier row may always be on its way, so the earliest so far is held until the watermark passes it. The price of
//! never retracting is that wait, and that rows behind the watermark are dropped.

use super::state::{KeptColumns, KeyedState};
use super::timers::Timers;
use super::{Change, Context, Operator, Reason, StateBackend, StateView};
use crate::data::{Map, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::partition::{KeyGroups, KeySelector, Subtask};

#[derive(Clone, Debug)]
pub(crate) struct KeepFirstByEventTime {
    key: KeySelector,
    time_column: usize,
    /// Each key's earliest row, whether held or already sent.
    state: KeyedState<Row, KeptColumns>,
    timer_backend: StateBackend,
    timers: Timers,
    /// The time of each row that is still held.
    held: Map<Row, i64>,
    watermark: i64,
}

impl KeepFirstByEventTime {
    pub(crate) fn new(
        key: KeySelector,
        time_column: usize,
        names: &[String],
        ttl_ms: Option<u64>,
        timer_backend: StateBackend,
    ) -> Self {
        let state = KeyedState::new(KeptColumns::new(names, &key.columns), ttl_ms);
        let (timers, held) = Default::default();
        Self { key, time_column, state, timer_backend, timers, held, watermark: i64::MIN }
    }

    fn offer(&mut self, key: &[Value], row: &Row, now_ms: u64) -> Reason {
        let time = match row[self.time_column] {
            Value::Timestamp(time) => time.millis(),
            _ => i64::MIN,
        };
        let known = self.state.get(key).is_some();
        match self.held.get(key) {
            None if known => Reason::Outranked,
            _ if time < self.watermark => Reason::Late,
            Some(held) if known && *held == time => Reason::TieOutranked,
            Some(held) if known && *held < time => Reason::Outranked,
            _ => {
                self.state.put(key, row.clone(), now_ms);
                if let Some(later) = self.held.insert(key.into(), time) {
                    self.timers.delete(later, key);
                }
                self.timers.set(time, key);
                Reason::Held
            }
        }
    }

    fn release_until(&mut self, watermark: i64, context: &mut Context) {
        self.watermark = watermark;
        while let Some(key) = self.timers.fire(watermark) {
            self.held.swap_remove(&key);
            let before = self.state.open(&key, context);
            if let Some(row) = self.state.get(&key).cloned() {
                self.state.put(&key, row.clone(), context.now_ms);
                context.emit(Change::new(RowKind::Insert, row));
                context.report(Reason::Released, None, self.state.close(&key, before, context));
            }
        }
    }
}

impl Operator for KeepFirstByEventTime {
    fn open(&mut self, groups: KeyGroups, subtask: Subtask) {
        self.timers = Timers::new(self.timer_backend, &self.key, groups, subtask);
    }

    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let key = self.key.key_of(&change.row);
        let before = self.state.open(&key, context);
        let reason = self.offer(&key, &change.row, context.now_ms);
        context.report(reason, Some(change), self.state.close(&key, before, context));
        Ok(())
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.release_until(watermark, context);
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        self.release_until(i64::MAX, context);
        Ok(())
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
