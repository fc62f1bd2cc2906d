//! The operators that put watermarks into a stream. Mirrors `WatermarkAssignerOperator` and
//! `ProcTimeMiniBatchAssignerOperator`.
//!
//! A watermark promises that no earlier event time is still to come. Mini-batching borrows the same marker to mean
//! "end your batch now", since it already reaches every subtask in step with the rows.

use super::{Change, Context, Function, KeepsState, OperatorError, State, millis};
use crate::data::{Value, join_values};
use crate::diagnostic::{Cause, Result, Span};
use crate::expr::Expr;

/// Says that nothing at all is still to come.
pub(crate) const FINAL_WATERMARK: i64 = i64::MAX;
/// Flink's default `pipeline.auto-watermark-interval`.
const WATERMARK_INTERVAL_MS: i64 = 200;

/// What a row makes of the watermark. Mirrors `WatermarkGenerator`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum WatermarkGenerator {
    /// A column's time less a fixed delay, as nearly every table has it.
    BoundedOutOfOrderness {
        column: usize,
        delay_ms: i64,
    },
    Computed(Expr),
}

impl WatermarkGenerator {
    pub(crate) fn new(expression: &Expr) -> Self {
        let shifted = expression.as_shifted_column().filter(|(time, _)| time.data_type() == expression.data_type());
        match shifted.and_then(|(time, shift)| Some((time.as_column()?, shift))) {
            Some((column, shift)) => Self::BoundedOutOfOrderness { column, delay_ms: -shift },
            None => Self::Computed(expression.clone()),
        }
    }

    #[inline]
    pub(crate) fn after(&self, row: &[Value]) -> Result<Option<i64>> {
        Ok(match self {
            Self::BoundedOutOfOrderness { column, delay_ms } => {
                millis(&row[*column]).map(|it| it.wrapping_sub(*delay_ms))
            }
            Self::Computed(expression) => millis(&expression.eval(row)?),
        })
    }
}

/// Mirrors `WatermarkAssignerOperator`, which sends a watermark right after the row that moved it by more than the
/// interval. Flink also sends smaller moves on a wall-clock timer; here they wait for the next large one, or a tick.
#[derive(Debug, PartialEq)]
pub(crate) struct WatermarkAssigner {
    pub time: Expr,
    pub name: String,
    pub generator: WatermarkGenerator,
    pub span: Span,
    /// Watermarks that nothing downstream waits for would only crowd the channels.
    pub wanted: bool,
}

impl KeepsState for WatermarkAssigner {
    type Value = ();
}

impl Function for WatermarkAssigner {
    /// The last watermark that was sent, and the highest so far.
    type Local = (i64, i64);

    #[inline]
    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let row = &*change.row;
        let is_null = match self.time.as_column() {
            Some(column) => row[column].is_null(),
            None => self.time.eval(row)?.is_null(),
        };
        if is_null {
            let cause = OperatorError::NullEventTime { column: self.name.clone(), row: join_values(row) };
            return Err(cause.at(self.span));
        }
        let watermark = if self.wanted { self.generator.after(row)? } else { None };
        context.pass(change);
        state.local.1 = state.local.1.max(watermark.unwrap_or_default());
        if state.local.1 - state.local.0 > WATERMARK_INTERVAL_MS {
            self.on_clock_tick(state, context);
        }
        Ok(())
    }

    fn on_clock_tick(&self, state: &mut State<Self>, context: &mut Context) {
        let (sent, highest) = &mut state.local;
        if highest > sent {
            *sent = *highest;
            context.emit_watermark(*sent);
        }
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
#[derive(Debug, PartialEq)]
pub(crate) struct MiniBatchAssigner {
    clock: BatchClock,
    interval_ms: i64,
    first_batch_end: i64,
}

impl MiniBatchAssigner {
    /// On the wall clock a job starts inside some interval, so a watermark comes before its first row. That ends a batch
    /// only if another input has put rows into one, and is otherwise left out.
    pub(crate) fn new(clock: BatchClock, interval_ms: u64, has_other_inputs: bool) -> Self {
        let interval_ms = i64::try_from(interval_ms).unwrap_or(i64::MAX).max(1);
        let is_due = has_other_inputs && clock == BatchClock::ProcessingTime;
        Self { clock, interval_ms, first_batch_end: if is_due { -1 } else { interval_ms - 1 } }
    }

    fn end_of_batch_at(&self, time: i64) -> i64 {
        (time - time.rem_euclid(self.interval_ms)).saturating_add(self.interval_ms - 1)
    }
}

impl KeepsState for MiniBatchAssigner {
    type Value = ();
}

impl Function for MiniBatchAssigner {
    /// The last millisecond of the current batch, once the first has ended.
    type Local = Option<i64>;

    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let now = context.now_ms.cast_signed();
        if self.clock == BatchClock::ProcessingTime && now > state.local.unwrap_or(self.first_batch_end) {
            state.local = Some(self.end_of_batch_at(now));
            context.emit_watermark(now - now % self.interval_ms);
        }
        context.pass(change);
        Ok(())
    }

    fn on_clock_tick(&self, state: &mut State<Self>, context: &mut Context) {
        if self.clock == BatchClock::ProcessingTime {
            let end = self.end_of_batch_at(context.now_ms.cast_signed());
            state.local = Some(end.saturating_add(self.interval_ms));
            context.emit_watermark(end.saturating_add(1).min(FINAL_WATERMARK - 1));
        }
    }

    fn on_watermark(&self, watermark: i64, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let ends_batch =
            self.clock == BatchClock::EventTime && watermark >= state.local.unwrap_or(self.first_batch_end);
        if ends_batch || watermark == FINAL_WATERMARK {
            state.local = Some(self.end_of_batch_at(watermark.saturating_add(1)));
            context.emit_watermark(watermark);
        }
        Ok(())
    }
}
