//! The operators that put watermarks into a stream.
//!
//! A watermark promises that no earlier event time is still to come. Mini-batching borrows the same marker to mean
//! "end your batch now", since it already reaches every subtask in step with the rows.

use std::rc::Rc;

use super::{Change, Context, Operator, OperatorError};
use crate::data::{Value, join_values};
use crate::diagnostic::{Cause, Result, Span};
use crate::expr::Expr;

/// Says that nothing at all is still to come.
pub(crate) const FINAL_WATERMARK: i64 = i64::MAX;
/// Flink's default `pipeline.auto-watermark-interval`.
const WATERMARK_INTERVAL_MS: i64 = 200;

/// Mirrors `WatermarkAssignerOperator`, which sends a watermark right after the row that moved it by more than the
/// interval. Flink also sends smaller moves on a wall-clock timer; here they wait for the next large one.
#[derive(Clone, Debug)]
pub(crate) struct WatermarkAssigner {
    column: usize,
    name: String,
    expression: Rc<Expr>,
    span: Span,
    /// Watermarks that nothing downstream waits for would only crowd the channels.
    wanted: bool,
    sent: i64,
}

impl WatermarkAssigner {
    pub(crate) fn new(column: usize, name: String, expression: Expr, span: Span, wanted: bool) -> Self {
        Self { column, name, expression: expression.into(), span, wanted, sent: 0 }
    }
}

impl Operator for WatermarkAssigner {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        if change.row[self.column].is_null() {
            let cause = OperatorError::NullEventTime { column: self.name.clone(), row: join_values(&change.row) };
            return Err(cause.at(self.span));
        }
        context.pass(change.clone());
        if self.wanted
            && let Value::Timestamp(watermark) = self.expression.eval(&change.row)?
            && watermark.millis() - self.sent > WATERMARK_INTERVAL_MS
        {
            self.sent = watermark.millis();
            context.emit_watermark(self.sent);
        }
        Ok(())
    }
}

/// The clock that ends mini-batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BatchClock {
    ProcessingTime,
    /// Used when an operator downstream needs real watermarks.
    EventTime,
}

/// Sends one watermark for each interval that passes. Mirrors `ProcTimeMiniBatchAssignerOperator` and its row-time twin.
#[derive(Clone, Debug)]
pub(crate) struct MiniBatchAssigner {
    clock: BatchClock,
    interval_ms: i64,
    /// The last millisecond of the current batch.
    batch_end: i64,
}

impl MiniBatchAssigner {
    /// On the wall clock a job starts inside some interval, so a watermark comes before its first row. That ends a batch
    /// only if another input has put rows into one, and is otherwise left out.
    pub(crate) fn new(clock: BatchClock, interval_ms: u64, has_other_inputs: bool) -> Self {
        let interval_ms = i64::try_from(interval_ms).unwrap_or(i64::MAX).max(1);
        let is_due = has_other_inputs && clock == BatchClock::ProcessingTime;
        Self { clock, interval_ms, batch_end: if is_due { -1 } else { interval_ms - 1 } }
    }

    fn end_of_batch_at(&self, time: i64) -> i64 {
        (time - time.rem_euclid(self.interval_ms)).saturating_add(self.interval_ms - 1)
    }
}

impl Operator for MiniBatchAssigner {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let now = context.now_ms.cast_signed();
        if self.clock == BatchClock::ProcessingTime && now > self.batch_end {
            self.batch_end = self.end_of_batch_at(now);
            context.emit_watermark(now - now % self.interval_ms);
        }
        context.pass(change.clone());
        Ok(())
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        if watermark == FINAL_WATERMARK || (self.clock == BatchClock::EventTime && watermark >= self.batch_end) {
            self.batch_end = self.end_of_batch_at(watermark.saturating_add(1));
            context.emit_watermark(watermark);
        }
        Ok(())
    }
}

/// Sends the final watermark when its source ends, so that other inputs are no longer held back by this one.
#[derive(Clone, Debug)]
pub(crate) struct EndingScan;

impl Operator for EndingScan {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        super::Scan.on_row(change, context)
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        context.emit_watermark(FINAL_WATERMARK);
        Ok(())
    }
}
