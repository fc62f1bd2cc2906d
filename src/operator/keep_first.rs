//! Each key's first row by event time, as an append-only stream. Mirrors `RowTimeDeduplicateKeepFirstRowFunction`.
//!
//! An earlier row may always be on its way, so the earliest so far is held until the watermark passes it. The price of
//! never retracting is that wait, and that rows behind the watermark are dropped.

use std::collections::BTreeMap;

use super::state::{KeptColumns, KeyedState};
use super::{Change, Context, Operator, Reason, StateView};
use crate::data::{Map, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// When a timer fires, and a serial number that orders timers with the same time.
type Timer = (i64, u64);

#[derive(Clone, Debug)]
pub(crate) struct KeepFirstByEventTime {
    key: KeySelector,
    time_column: usize,
    /// Each key's earliest row, whether held or already sent.
    state: KeyedState<Row, KeptColumns>,
    timers: BTreeMap<Timer, Row>,
    /// The timer of each key whose row is still held.
    held: Map<Row, Timer>,
    timers_set: u64,
    watermark: i64,
}

impl KeepFirstByEventTime {
    pub(crate) fn new(key: KeySelector, time_column: usize, names: &[String], ttl_ms: Option<u64>) -> Self {
        let state = KeyedState::new(KeptColumns::new(names, &key.columns), ttl_ms);
        Self {
            key,
            time_column,
            state,
            timers: BTreeMap::new(),
            held: Map::default(),
            timers_set: 0,
            watermark: i64::MIN,
        }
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
            Some((held, _)) if known && *held == time => Reason::TieOutranked,
            Some((held, _)) if known && *held < time => Reason::Outranked,
            _ => {
                self.state.put(key, row.clone(), now_ms);
                self.set_timer(key, time);
                Reason::Held
            }
        }
    }

    fn set_timer(&mut self, key: &[Value], time: i64) {
        self.timers_set += 1;
        let timer = (time, self.timers_set);
        if let Some(earlier) = self.held.insert(key.into(), timer) {
            self.timers.remove(&earlier);
        }
        self.timers.insert(timer, key.into());
    }

    fn release_until(&mut self, watermark: i64, context: &mut Context) {
        self.watermark = watermark;
        while let Some(timer) = self.timers.first_entry().filter(|timer| timer.key().0 <= watermark) {
            let key = timer.remove();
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
