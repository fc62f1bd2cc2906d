//! Windows: cutting an endless stream into pieces that end, so that each has one final answer.
//!
//! ```text
//! TUMBLE     [0────10)[10───20)         each row is in one
//! HOP        [0────────────20)          each row is in size / slide of them
//!                     [10───────────30)
//! CUMULATE   [0────10)                  they share a start, and grow by a step
//!            [0────────────20)
//! SESSION    [3─────────15)   [21──26)  a key's rows until a gap; known only afterwards
//! ```
//!
//! A window *fires* when the watermark reaches its last millisecond. A row that comes after that is *late*, and dropped.
//!
//! - [`assign`]: the table function alone, which adds a row's windows to it as columns.
//! - [`slicing`] and [`local`]: an aggregate over such a function, in one phase or two.
//! - [`group`]: the older `GROUP BY TUMBLE(..)`, which can also fire early and late.
//! - [`session`]: windows that merge.
//! - [`rank`]: Top-N and deduplication within each window.

mod assign;
mod group;
mod local;
mod rank;
mod session;
mod slicing;

pub(crate) use assign::AssignWindows;
pub(crate) use group::{Firing, GroupWindowAggregate};
pub(crate) use local::LocalWindowAggregate;
pub(crate) use rank::WindowRank;
pub(crate) use session::Sessions;
pub(crate) use slicing::{SliceOf, SlicingAggregate};

use super::aggregate::{Accumulators, Aggregation};
use super::time::timestamp;
use super::{Context, TimeColumn};
use crate::data::{Row, Timestamp, Value};
use crate::expr::Zone;

/// Lengths are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Tumble { size: i64 },
    Hop { slide: i64, size: i64 },
    Cumulate { step: i64, size: i64 },
    Session { gap: i64 },
}

/// How rows are put into windows. Mirrors `WindowingStrategy`.
///
/// Its arithmetic is on *local* times, so that a day's window begins at midnight where the job's users live.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub shape: Shape,
    pub offset: i64,
    pub time: TimeColumn,
    /// Absent for a `TIMESTAMP`, which is a local time already.
    pub zone: Option<Zone>,
}

impl Window {
    #[inline]
    pub(crate) fn local_time_of(&self, row: &[Value], now_ms: u64) -> i64 {
        self.local(self.time.of(row, now_ms))
    }

    #[inline]
    fn local(&self, time: i64) -> i64 {
        self.zone.map_or(time, |zone| time + zone.offset_at(time))
    }

    /// The time at which the window with this end fires.
    #[inline]
    pub(crate) fn due(&self, end: i64) -> i64 {
        self.zone.map_or(end - 1, |zone| zone.last_instant_at(end - 1))
    }

    /// The longest stretch that lies wholly within or outside each window. Rows are aggregated by these *slices*.
    pub(crate) fn slice(&self) -> i64 {
        match self.shape {
            Shape::Tumble { size } => size,
            Shape::Hop { slide, size } => greatest_common_divisor(size, slide),
            Shape::Cumulate { step, .. } => step,
            Shape::Session { gap } => gap,
        }
    }

    #[inline]
    fn floor(&self, time: i64, length: i64) -> i64 {
        time - (time - self.offset).rem_euclid(length)
    }

    #[inline]
    fn slice_end(&self, time: i64) -> i64 {
        let slice = self.slice();
        self.floor(time, slice) + slice
    }

    pub(crate) fn start_of(&self, end: i64) -> i64 {
        match self.shape {
            Shape::Tumble { size } | Shape::Hop { size, .. } | Shape::Session { gap: size } => end - size,
            Shape::Cumulate { size, .. } => self.floor(end - 1, size),
        }
    }

    /// The ends of the windows that hold a time, in Flink's order. A session may still grow.
    pub(crate) fn ends(&self, time: i64) -> impl Iterator<Item = i64> + use<> {
        let (first, step, latest) = match self.shape {
            Shape::Tumble { size } => (self.slice_end(time), size, self.slice_end(time)),
            Shape::Hop { slide, size } => (self.floor(time, slide) + size, -slide, i64::MAX),
            Shape::Cumulate { step, size } => (self.slice_end(time), step, self.floor(time, size) + size),
            Shape::Session { gap } => (time + gap, gap, time + gap),
        };
        (0..).map(move |nth| first + nth * step).take_while(move |end| (time + 1..=latest).contains(end))
    }

    /// The addresses of the slices that make up the window at an address, the latest first.
    pub(crate) fn slices_of<'a>(&'a self, at: &'a [Value]) -> impl Iterator<Item = Row> + 'a {
        let (end, is_sliced) = (end_in(at), matches!(self.shape, Shape::Hop { .. } | Shape::Cumulate { .. }));
        let count = if is_sliced { (end - self.start_of(end)) / self.slice() } else { 0 };
        (0..count).map(move |nth| address(&at[..at.len() - 1], end - nth * self.slice()))
    }

    /// `window_start`, `window_end` and `window_time`.
    pub(crate) fn columns(&self, [start, end]: [i64; 2]) -> [Value; 3] {
        let last = Timestamp::from_millis(end - 1);
        let time = self.zone.map_or(Value::Timestamp(last), |zone| Value::Instant(zone.instant_of(last)));
        [timestamp(start), timestamp(end), time]
    }

    /// Tells the next event which window it is about, and the time of its row.
    #[inline]
    pub(super) fn note(&self, row: Option<&[Value]>, bounds: [i64; 2], context: &mut Context) {
        if context.watched {
            let time = row.map(|row| self.time.of(row, context.now_ms));
            self.time.note(time, Some(bounds.map(|bound| self.due(bound) + 1)), context);
        }
    }
}

/// An aggregation by window. Its key is without the window, so all of a key's windows are in one subtask.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WindowedAggregation {
    pub aggregation: Aggregation,
    pub window: Window,
    /// The output, as places among the key, the calls and the window's three columns.
    pub layout: Vec<usize>,
}

impl WindowedAggregation {
    fn key_in<'a>(&self, address: &'a [Value]) -> &'a [Value] {
        &address[..self.aggregation.key.columns.len()]
    }

    fn result(&self, address: &[Value], accumulators: &Accumulators, bounds: [i64; 2]) -> Row {
        let (own, window) = (self.aggregation.result(self.key_in(address), accumulators), self.window.columns(bounds));
        self.layout.iter().map(|&place| own.get(place).unwrap_or_else(|| &window[place - own.len()]).clone()).collect()
    }
}

/// Where a key's state for one window is: the window's end is the namespace.
#[inline(always)]
pub(super) fn address(key: &[Value], end: i64) -> Row {
    match key {
        [only] => Row::Two([only.clone(), timestamp(end)]),
        _ => Row::joined(key, &[timestamp(end)]),
    }
}

pub(super) fn end_in(address: &[Value]) -> i64 {
    address.last().and_then(super::millis).unwrap_or_default()
}

fn greatest_common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_in_the_windows_that_begin_at_it_and_not_in_those_that_end_at_it() {
        let windows = |shape, offset, time| {
            let window = Window { shape, offset, time: TimeColumn::Processing, zone: None };
            window.ends(time).map(|end| [window.start_of(end), end]).collect::<Vec<_>>()
        };
        assert_eq!(windows(Shape::Tumble { size: 10 }, 0, 20), [[20, 30]]);
        assert_eq!(windows(Shape::Tumble { size: 10 }, 3, -8), [[-17, -7]]);
        assert_eq!(windows(Shape::Hop { slide: 4, size: 10 }, 0, 10), [[8, 18], [4, 14]]);
        assert_eq!(windows(Shape::Hop { slide: 4, size: 10 }, 0, 9), [[8, 18], [4, 14], [0, 10]]);
        assert!(windows(Shape::Hop { slide: 10, size: 4 }, 0, 4).is_empty());
        assert_eq!(windows(Shape::Cumulate { step: 10, size: 30 }, 0, 40), [[30, 50], [30, 60]]);
    }
}
