//! The elements that travel in a stream, and the [`Context`] through which an operator reads the clock, emits rows and
//! reports what it did. The elements mirror Flink's `StreamElement`.

use std::fmt;
use std::rc::Rc;

use super::aggregate::Accumulators;
use super::{Event, Reason, StateField, Times};
use crate::data::{Row, RowKind, Value};

/// What travels from operator to operator. Mirrors `StreamElement`.
#[derive(Clone, Debug)]
pub(crate) enum Element {
    Row(Change),
    Signal(Signal),
    /// Every sender has finished.
    End,
}

impl Element {
    /// Moves its row out, if it is one, and leaves nothing that needs to be dropped.
    #[inline(always)]
    pub(crate) fn take_row(&mut self) -> Option<Change> {
        if let Self::Row(change) = std::mem::replace(self, Self::End) { Some(change) } else { None }
    }
}

/// What an input says about time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signal {
    Watermark(i64),
    Idle,
    Active,
    /// Time has passed with nothing to read. It wakes a subtask, and crosses no exchange.
    ClockTick,
}

/// One entry of a changelog.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub kind: RowKind,
    pub row: Row,
    /// Between the phases of one aggregate, the accumulators that the row stands for.
    pub partial: Option<Rc<Accumulators>>,
    pub serial: Serial,
}

/// Counts the rows that operators have emitted. Equal rows need not have the same history, and this tells them apart.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Serial(pub(super) u32);

/// It changes no result but by chance, and the search for a bad order would take it for a difference.
impl fmt::Debug for Serial {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl Change {
    #[inline]
    pub(crate) fn new(kind: RowKind, row: Row) -> Self {
        Self { kind, row, partial: None, serial: Serial::default() }
    }
}

/// Serves the operators of one chain, one after another, during a step.
#[derive(Debug, Default)]
pub(crate) struct Context {
    /// Processing time.
    pub now_ms: u64,
    /// The place in the job's graph of the operator that is running.
    pub node: usize,
    /// The input by which the row reached the head of the chain.
    pub port: usize,
    /// What that operator has emitted.
    pub output: Vec<Element>,
    /// That of the latest row.
    pub serial: Serial,
    /// Events are built only for a watched step.
    pub watched: bool,
    pub events: Vec<Event>,
    /// Whether any operator had something to report, watched or not.
    pub eventful: bool,
    /// That of the operator that is running, in a watched step.
    pub watermark: i64,
    /// How many rows the step has dropped as late.
    pub late_rows: u64,
    /// What the step has cost so far, for the model of time.
    pub work_us: u64,
    pub state_accesses: u64,
    /// In a watched step, what the next event will tell of: the row in hand, its key's state, and the rows emitted since.
    input: Option<Change>,
    pub(super) before: Option<Vec<StateField>>,
    pub(super) times: Option<Times>,
    unreported: Vec<Change>,
}

impl Context {
    /// Names the row that the next report is about, or says that there is none.
    #[inline]
    pub(crate) fn handle(&mut self, input: Option<&Change>) {
        if self.watched {
            self.input = input.cloned();
        }
    }

    #[inline]
    pub(crate) fn emit(&mut self, kind: RowKind, row: Row) {
        self.emit_change(Change::new(kind, row));
    }

    #[inline]
    pub(crate) fn emit_change(&mut self, change: Change) {
        self.serial.0 = self.serial.0.wrapping_add(1);
        self.pass(change);
        if let Some(Element::Row(change)) = self.output.last_mut() {
            change.serial = self.serial;
        }
        if self.watched {
            self.note_last_row();
        }
    }

    /// Hands a row on without it counting towards an event.
    #[inline]
    pub(crate) fn pass(&mut self, change: Change) {
        self.output.push(Element::Row(change));
    }

    /// Replaces one row by another: -U, if anyone needs it, and then +U.
    #[inline(always)]
    pub(crate) fn emit_update(&mut self, old: Option<Row>, new: Row) {
        if let Some(old) = old {
            self.emit(RowKind::UpdateBefore, old);
        }
        self.emit(RowKind::UpdateAfter, new);
    }

    #[inline]
    pub(crate) fn emit_watermark(&mut self, watermark: i64) {
        self.output.push(Element::Signal(Signal::Watermark(watermark)));
    }

    /// Says why the rows emitted since the last report were emitted, or why there were none.
    #[inline]
    pub(crate) fn report(&mut self, reason: Reason) {
        self.eventful = true;
        if self.watched {
            self.add_event(reason, None, None);
        }
    }

    /// Reports on a source's split, whose number stands as the key.
    pub(crate) fn report_idle(&mut self, reason: Reason, split: Option<usize>) {
        self.eventful = true;
        if self.watched {
            let key = split.filter(|_| reason == Reason::PartitionIdle).map(|split| [Value::Int(split as i64)]);
            self.add_event(reason, key.as_ref().map(|key| &key[..]), None);
        }
    }

    /// Reports that a row is dropped. A partial result counts as all of its rows.
    pub(super) fn report_late(&mut self, reason: Reason, change: &Change) {
        self.late_rows += change.partial.as_ref().map_or(1, |partial| partial.rows());
        self.before = None;
        self.report(reason);
    }

    /// Reports on a key whose state is now gone, or was never kept. `before` is called only if someone is watching.
    pub(super) fn report_gone(&mut self, reason: Reason, key: &[Value], before: impl FnOnce() -> Vec<StateField>) {
        self.eventful = true;
        if self.watched {
            let input = self.input.take();
            self.before = Some(before());
            self.add_event(reason, Some(key), None);
            self.input = input;
        }
    }

    #[cold]
    pub(super) fn add_event(&mut self, reason: Reason, key: Option<&[Value]>, after: Option<Vec<StateField>>) {
        let (input, before, emitted) = (self.input.take(), self.before.take(), std::mem::take(&mut self.unreported));
        let (node, port, key, times) = (self.node, self.port, key.map(Row::from), self.times.take());
        self.events.push(Event { node, port, reason, input, key, times, before, after, emitted });
    }

    #[cold]
    fn note_last_row(&mut self) {
        if let Some(Element::Row(change)) = self.output.last() {
            self.unreported.push(change.clone());
        }
    }
}
