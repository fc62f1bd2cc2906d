//! An aggregate over a window table function. Mirrors `WindowAggOperator` with its slicing processors.
//!
//! A row is added once, to its *slice*, however many windows hold it. When a window fires, its slices are merged. So a
//! row is late only once the last window of its slice has fired; until then it still counts in those that are open.

use super::{Shape, Window, WindowedAggregation, address, end_in};
use crate::data::{Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::aggregate::{Accumulators, Aggregates, Aggregation};
use crate::operator::{Change, Context, Function, Reason, State, TimeColumn, millis};

/// How a row tells its slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SliceOf {
    Time,
    /// It has been given a window already, whose end is in this column. That window is then a slice of its own.
    Window(usize),
}

impl SliceOf {
    #[inline]
    pub(super) fn end(self, window: &Window, row: &[Value], now_ms: u64) -> i64 {
        match self {
            Self::Time => window.slice_end(window.local_time_of(row, now_ms)),
            Self::Window(column) => millis(&row[column]).unwrap_or_default(),
        }
    }
}

/// When the rows that have come are written to state. Mirrors `RecordsWindowBuffer` and the checks in front of it.
#[derive(Clone, Debug)]
pub(super) struct FlushRule {
    earliest_end: Option<i64>,
    next_check: i64,
}

impl Default for FlushRule {
    fn default() -> Self {
        Self { earliest_end: None, next_check: i64::MIN }
    }
}

impl FlushRule {
    #[inline]
    pub(super) fn add(&mut self, slice_end: i64) {
        self.earliest_end = Some(self.earliest_end.map_or(slice_end, |end| end.min(slice_end)));
    }

    /// Flink looks only when the watermark passes the end of a slice. `checks_in_utc` is the fault by which, in a zone
    /// without summer time, it takes those ends for UTC: a day's window in Shanghai then fires before its rows are flushed.
    #[inline]
    pub(super) fn is_due(&mut self, window: &Window, watermark: i64, checks_in_utc: bool) -> bool {
        watermark >= self.next_check && self.check(window, watermark, checks_in_utc)
    }

    fn check(&mut self, window: &Window, watermark: i64, checks_in_utc: bool) -> bool {
        let window_checked = Window { zone: window.zone.filter(|_| !checks_in_utc), ..*window };
        let next_end = |next: i64| window_checked.due(window.slice_end(window_checked.local(next)));
        self.next_check = watermark.checked_add(1).map_or(watermark, next_end);
        self.has_ended_slice(window, watermark)
    }

    pub(super) fn has_ended_slice(&mut self, window: &Window, watermark: i64) -> bool {
        self.earliest_end.take_if(|end| window.due(*end) <= watermark).is_some()
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct SlicingAggregate {
    pub windowed: WindowedAggregation,
    pub slice_of: SliceOf,
    /// Whether it merges the partial results of a local phase, which end in their slice's end.
    pub is_global: bool,
    /// See [`FlushRule::is_due`].
    pub checks_in_utc: bool,
}

/// What has come since the last flush. Flink sets a slice's timer only then, which decides the order of firing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unflushed {
    rule: FlushRule,
    /// The address of each new slice. Rows are in state already, unless a flush can come too late for their window.
    entries: Vec<(Row, Option<Change>)>,
}

impl SlicingAggregate {
    /// `None` if no two windows share a slice.
    fn shared(&self) -> Option<Shape> {
        let shape = self.windowed.window.shape;
        (self.slice_of == SliceOf::Time && !matches!(shape, Shape::Tumble { .. })).then_some(shape)
    }

    fn last_window_end(&self, slice_end: i64) -> i64 {
        let window = &self.windowed.window;
        match self.shared() {
            Some(Shape::Hop { size, .. }) => slice_end - window.slice() + size,
            Some(Shape::Cumulate { size, .. }) => window.start_of(slice_end) + size,
            _ => slice_end,
        }
    }

    /// A cumulating window keeps all that has fired in its first slice.
    fn slice_holding(&self, fired_slice: i64) -> i64 {
        match self.shared() {
            Some(Shape::Cumulate { step, .. }) => self.windowed.window.start_of(fired_slice) + step,
            _ => fired_slice,
        }
    }

    fn note(&self, change: Option<&Change>, end: i64, context: &mut Context) {
        let (window, has_time) = (&self.windowed.window, self.slice_of == SliceOf::Time && !self.is_global);
        window.note(change.filter(|_| has_time).map(|it| &it.row[..]), [window.start_of(end), end], context);
    }

    /// Says whether the slice is new.
    #[inline]
    fn add(&self, address: &Row, change: &Change, why: Reason, state: &mut State<Self>, context: &mut Context) -> bool {
        let mut entry = state.keyed.entry(self, address, context);
        let is_new = entry.get().is_none();
        self.aggregation().apply(entry.write(Accumulators::default), change);
        entry.report(why, context);
        is_new
    }

    /// Merges the slices of a window, and forgets those that no later one needs.
    fn take_window(&self, key: &[Value], end: i64, state: &mut State<Self>, context: &mut Context) -> Accumulators {
        let mut take = |slice: i64| state.keyed.entry(self, &address(key, slice), context).take().unwrap_or_default();
        match self.shared() {
            Some(Shape::Hop { size, slide }) => {
                let (oldest, mut all) = (take(end - size + slide), Accumulators::default());
                let others = (0..size / slide - 1).filter_map(|nth| state.keyed.get(&address(key, end - nth * slide)));
                others.chain([&oldest]).for_each(|slice| self.aggregation().merge(&mut all, slice));
                all
            }
            Some(_) => {
                let mut all = take(self.slice_holding(end));
                self.aggregation().merge(&mut all, &take(end));
                if end < self.last_window_end(end) {
                    state.keyed.entry(self, &address(key, self.slice_holding(end)), context).put(all.clone());
                }
                all
            }
            None => take(end),
        }
    }
}

impl Aggregates for SlicingAggregate {
    fn aggregation(&self) -> &Aggregation {
        &self.windowed.aggregation
    }
}

impl Function for SlicingAggregate {
    type Local = Unflushed;

    const SETS_TIMERS: bool = true;

    #[inline]
    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let (window, key) = (&self.windowed.window, self.aggregation().key.key_of(&change.row));
        let slice_of = if self.is_global { SliceOf::Window(change.row.len() - 1) } else { self.slice_of };
        let (slice, watermark) = (slice_of.end(window, &change.row, context.now_ms), state.timers.watermark);
        let (mut first_open, mut home, mut reason) = (slice, slice, Reason::AddedToWindow);
        if window.time == TimeColumn::Processing {
            state.clock_timers.set(window.due(slice), &address(&key, slice));
        } else if window.due(self.last_window_end(slice)) <= watermark {
            self.note(Some(&change), self.last_window_end(slice), context);
            context.report_late(Reason::LateForWindow, &change);
            return Ok(());
        } else if window.due(slice) <= watermark {
            while window.due(first_open) <= watermark {
                first_open += window.slice();
            }
            state.timers.set(window.due(first_open), &address(&key, first_open));
            (home, reason) = (self.slice_holding(slice), Reason::AddedToLaterWindows);
        }
        self.note(Some(&change), first_open, context);
        let address = address(&key, home);
        state.local.rule.add(home);
        if self.checks_in_utc {
            state.keyed.report(self, &address, reason, context);
            state.local.entries.push((address, Some(change)));
        } else if self.add(&address, &change, reason, state, context) && window.time != TimeColumn::Processing {
            state.local.entries.push((address, None));
        }
        Ok(())
    }

    fn before_timers(&self, watermark: i64, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let window = &self.windowed.window;
        if state.local.rule.is_due(window, watermark, self.checks_in_utc) {
            for (address, row) in std::mem::take(&mut state.local.entries) {
                if let Some(row) = row {
                    self.aggregation().apply(state.keyed.entry(self, &address, context).write(Default::default), &row);
                }
                let due = window.due(end_in(&address));
                if due > state.timers.watermark {
                    state.timers.set(due, &address);
                }
            }
        }
        Ok(())
    }

    fn on_timer(&self, _: i64, at: &[Value], state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let (window, key, end) = (&self.windowed.window, self.windowed.key_in(at), end_in(at));
        let all = self.take_window(key, end, state, context);
        if !all.is_empty() {
            context.emit(RowKind::Insert, self.windowed.result(at, &all, [window.start_of(end), end]));
            self.note(None, end, context);
            context.report_gone(Reason::WindowFired, at, || self.aggregation().describe(&all));
        }
        let has_next = match self.shared() {
            Some(Shape::Hop { .. }) => !all.is_empty(),
            _ => end < self.last_window_end(end),
        };
        if has_next {
            let next = end + window.slice();
            window.time.timers(state).set(window.due(next), &address(key, next));
        }
        Ok(())
    }
}
