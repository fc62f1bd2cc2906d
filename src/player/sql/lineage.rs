//! What made a changelog row.
//!
//! The run is replayed with events on, and these are read backwards. An event matters if it emitted a row that matters,
//! or wrote state that one that matters has read. Rows are followed by their address, since two equal rows need not have
//! the same history.

use std::rc::Rc;

use super::SqlRun;
use crate::data::{Map, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::{Change, Event, Reason};
use crate::player::protocol::{Lineage, RowView};
use crate::sim::Timeline;

/// How far back the replay starts.
const REPLAYED_STEPS: u64 = 20_000;
const SHOWN: usize = 100;

/// An event with its place in the run.
struct Happening {
    step: u64,
    stage: usize,
    subtask: u32,
    origin: Option<u64>,
    event: Event,
}

/// What is still to be explained.
#[derive(Default)]
struct Wanted {
    rows: Map<(*const Value, RowKind), ()>,
    /// By stage, place in the chain, subtask and key.
    state: Map<(usize, usize, u32, Row), ()>,
}

fn identity(change: &Change) -> (*const Value, RowKind) {
    (Rc::as_ptr(&change.row).cast(), change.kind)
}

impl Wanted {
    /// Whether an event matters, given all later ones. If so, what it depends on is wanted from here on.
    fn take(&mut self, happening: &Happening) -> bool {
        let event = &happening.event;
        let slot = |key: &[Value]| (happening.stage, event.link, happening.subtask, Row::from(key));
        let made_a_row =
            event.emitted.iter().filter(|change| self.rows.swap_remove(&identity(change)).is_some()).count() > 0;
        // An incremental aggregate answers for a key from the state of that key's buckets.
        let wrote_state = event
            .key
            .as_ref()
            .is_some_and(|key| (0..=key.len()).any(|end| self.state.contains_key(&slot(&key[..end]))));
        let left_nothing = event.after.is_none() && event.reason != Reason::Buffered;
        if let (false, true, Some(key)) = (made_a_row, wrote_state && left_nothing, &event.key) {
            // The key began afresh here, and only an expiry is worth telling about.
            self.state.swap_remove(&slot(key));
            return event.reason == Reason::Expired;
        }
        if made_a_row || wrote_state {
            self.follow(happening);
        }
        made_a_row || wrote_state
    }

    fn follow(&mut self, Happening { stage, subtask, event, .. }: &Happening) {
        self.rows
            .extend(event.input.iter().filter(|_| event.reason != Reason::Read).map(|input| (identity(input), ())));
        self.state.extend(event.key.iter().map(|key| ((*stage, event.link, *subtask, key.clone()), ())));
    }
}

impl SqlRun {
    /// `None` for a row that is not of this run. It moves the timeline.
    pub(super) fn lineage(&mut self, timeline: &mut Timeline, index: u64) -> Result<Option<Lineage>> {
        let Some(place) = usize::try_from(index).ok().filter(|&place| place < self.changelog.entries().len()) else {
            return Ok(None);
        };
        if self.lineage.as_ref().is_none_or(|known| known.change.index != index) {
            self.lineage = Some(self.trace_back(timeline, place)?);
        }
        Ok(self.lineage.clone())
    }

    fn trace_back(&self, timeline: &mut Timeline, place: usize) -> Result<Lineage> {
        let change = self.changelog.view(place);
        let start = change.step.saturating_sub(REPLAYED_STEPS);
        let happenings = replay(timeline, start, change.step)?;
        let later_in_step = self.changelog.length_at(change.step) - 1 - place;
        let mut written =
            happenings.iter().enumerate().rev().filter(|(_, happening)| happening.event.reason == Reason::Written);

        let mut wanted = Wanted::default();
        let end = written.nth(later_in_step).map_or(0, |(end, happening)| {
            wanted.follow(happening);
            end
        });
        let mut causes: Vec<_> = happenings[..end].iter().rev().filter(|happening| wanted.take(happening)).collect();
        causes.reverse();

        let read = causes.iter().filter(|cause| cause.event.reason == Reason::Read).filter_map(|cause| cause.origin);
        let inputs: Vec<_> = read.collect();
        causes.retain(|cause| cause.event.key.is_some() && cause.event.reason != Reason::Buffered);
        let steps: Vec<_> = causes.chunk_by(|a, b| a.step == b.step).collect();
        let view = |of_step: &&[&Happening]| {
            let first = of_step[0];
            self.step_view(first.step, first.stage, first.subtask, of_step.iter().map(|cause| &cause.event))
        };
        Ok(Lineage {
            change,
            inputs: last_few(&inputs).iter().map(|&row| (row, RowView::of(&self.input.rows[row as usize]))).collect(),
            steps: last_few(&steps).iter().map(view).collect(),
            complete: start == 0 && inputs.len().max(steps.len()) <= SHOWN,
        })
    }
}

fn last_few<T>(items: &[T]) -> &[T] {
    &items[items.len().saturating_sub(SHOWN)..]
}

/// The events of the steps after `start`, up to `end`. They keep their rows alive, so no address is used twice.
fn replay(timeline: &mut Timeline, start: u64, end: u64) -> Result<Vec<Happening>> {
    timeline.seek(start)?;
    let mut happenings = Vec::new();
    while timeline.current().steps() < end && timeline.advance(true)? {
        let (simulation, last) = (timeline.current(), timeline.last_step());
        let (step, task) = (simulation.steps(), simulation.task(last.task));
        let happening = |event: &Event| Happening {
            step,
            stage: task.vertex,
            subtask: task.subtask.0,
            origin: last.origin,
            event: event.clone(),
        };
        happenings.extend(last.events().iter().map(happening));
    }
    Ok(happenings)
}
