//! An operator's view of the world: the clocks, its output, and someone to explain itself to.

use super::{Change, Event, Reason, StateField};
use crate::data::{Row, RowKind, Value};

/// What travels in a stream.
#[derive(Clone, Debug)]
pub(crate) enum Element {
    Row(Change),
    Watermark(i64),
    /// The stream has become idle, or active again.
    Idle(bool),
}

impl Element {
    pub(crate) fn into_row(self) -> Option<Change> {
        if let Self::Row(change) = self { Some(change) } else { None }
    }
}

/// One key's state on both sides of an event. Both are absent when nobody watches.
pub(crate) struct StateChange<'a> {
    pub key: &'a [Value],
    pub before: Option<Vec<StateField>>,
    pub after: Option<Vec<StateField>>,
}

/// Serves the operators of one chain, one after another, during a step.
#[derive(Debug, Default)]
pub(crate) struct Context {
    /// Processing time.
    pub now_ms: u64,
    /// The place in the chain of the operator that is running.
    pub link: usize,
    /// The input by which the row reached the head of the chain.
    pub port: usize,
    /// What that operator has emitted.
    pub output: Vec<Element>,
    /// Events are built only for a watched step.
    pub watched: bool,
    pub events: Vec<Event>,
    /// Whether any operator had something to report, watched or not.
    pub eventful: bool,
    /// What the step has cost so far, for the model of time.
    pub work_us: u64,
    pub state_accesses: u64,
    /// The rows emitted since the last event, in a watched step.
    unreported: Vec<Change>,
}

impl Context {
    #[inline]
    pub(crate) fn emit(&mut self, change: Change) {
        if self.watched {
            self.unreported.push(change.clone());
        }
        self.pass(change);
    }

    /// Hands a row on without it counting towards an event.
    #[inline]
    pub(crate) fn pass(&mut self, change: Change) {
        self.output.push(Element::Row(change));
    }

    /// Replaces one row by another: -U, if anyone needs it, and then +U.
    pub(crate) fn emit_update(&mut self, old: Option<Row>, new: Row) {
        if let Some(old) = old {
            self.emit(Change::new(RowKind::UpdateBefore, old));
        }
        self.emit(Change::new(RowKind::UpdateAfter, new));
    }

    pub(crate) fn emit_watermark(&mut self, watermark: i64) {
        self.output.push(Element::Watermark(watermark));
    }

    /// Describes state, but only if someone is watching.
    pub(crate) fn look(&self, describe: impl FnOnce() -> Option<Vec<StateField>>) -> Option<Vec<StateField>> {
        self.watched.then(describe).flatten()
    }

    /// Says why the rows emitted since the last report were emitted, or why there were none.
    #[inline]
    pub(crate) fn report(&mut self, reason: Reason, input: Option<&Change>, state: Option<StateChange<'_>>) {
        self.eventful = true;
        if self.watched {
            self.add_event(reason, input, state);
        }
    }

    #[cold]
    fn add_event(&mut self, reason: Reason, input: Option<&Change>, state: Option<StateChange<'_>>) {
        let (key, before, after) = state.map_or((None, None, None), |s| (Some(s.key.into()), s.before, s.after));
        let emitted = std::mem::take(&mut self.unreported);
        let (link, port) = (self.link, self.port);
        self.events.push(Event { link, port, reason, input: input.cloned(), key, before, after, emitted });
    }
}
