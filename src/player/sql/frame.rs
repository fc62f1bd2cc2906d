//! A SQL run at one step.

use super::{Changelog, SqlRun};
use crate::data::{Timestamp, Value};
use crate::diagnostic::Result;
use crate::graph::{NodeId, Vertex};
use crate::operator::{Event, FINAL_WATERMARK};
use crate::player::cells;
use crate::player::protocol::{
    EventView, Focus, RowView, Selection, SqlFrame, StepView, SubtaskGroups, SubtaskView, is_routine,
};
use crate::runtime::{Instance, Task, Timeline};

const SHOWN_KEYS: usize = 8;
const SHOWN_EVENTS: usize = 50;
const SHOWN_EMITTED: usize = 50;

impl SqlRun {
    pub(in crate::player) fn frame(
        &mut self,
        timeline: &mut Timeline<Changelog>,
        step: u64,
        focus: &Focus,
    ) -> Result<SqlFrame> {
        let lineage = match focus.selection {
            Some(Selection::Change(index)) => self.lineage(timeline, index)?,
            _ => None,
        };
        timeline.seek(step)?;
        let (simulation, last) = (timeline.current(), timeline.last_step());
        let (rows_read, clock_ms) = (self.tables.rows_read(step), simulation.now_us() / 1000);
        let active = simulation.task(last.task);
        let stage = |(vertex, stage): (usize, &Vertex)| {
            let main = self.main_operator(vertex);
            let link = self.plan.graph.nodes[main].place.link;
            let view = |task: &Task| {
                let events = if std::ptr::eq(task, active) { last.events() } else { &[] };
                subtask(task, (main, link), events, clock_ms)
            };
            let together = |tasks: &[Task]| {
                // The one that moved comes first, so that the keys which it touched are among those shown.
                let (moved, others): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| std::ptr::eq(*task, active));
                moved.into_iter().chain(others).map(view).reduce(added_up)
            };
            let size = SubtaskGroups::of_boxes(stage.parallelism).size() as usize;
            simulation.tasks_of(vertex).chunks(size).filter_map(together).collect()
        };
        let subtasks = self.plan.graph.vertices.iter().enumerate().map(stage).collect();
        let (place, changelog) = ((active.vertex, active.subtask.0), timeline.observer());
        let mut frame = SqlFrame {
            rows_read: rows_read as u64,
            last_read: self.tables.last_read(step).map(|(_, id)| id),
            inputs: self.tables.frames(step),
            clock_ms,
            subtasks,
            step: (step > 0).then(|| self.step_view(step, place, last.origin, last.events().iter())),
            changelog: changelog.latest(&self.tables),
            changelog_rows: changelog.length,
            topic: changelog.topic,
            result: self.result(changelog, step, focus.hurried),
            lineage,
            history: None,
        };
        if focus.history && frame.result.agrees.is_some() {
            frame.history = Some(Box::new(self.history(timeline, step)?));
            timeline.seek(step)?;
        }
        Ok(frame)
    }

    pub(super) fn step_view<'a>(
        &self,
        step: u64,
        (stage, subtask): (usize, u32),
        origin: Option<u64>,
        mut events: impl Iterator<Item = &'a Event>,
    ) -> StepView {
        let view = |event: &Event| EventView {
            operator: event.node as u32,
            reason: event.reason,
            input: event.input.as_ref().map(RowView::of),
            sender: self.plan.graph.sender(event.node, event.port).map(|operator| operator as u32),
            port: event.port as u32,
            key: event.key.as_deref().map(cells),
            before: event.before.clone(),
            after: event.after.clone(),
            emitted: event.emitted.iter().take(SHOWN_EMITTED).map(RowView::of).collect(),
            sent: event.emitted.len() as u64,
        };
        let input = origin.map(|number| self.tables.id_of(number));
        let shown = events.by_ref().take(SHOWN_EVENTS).map(view).collect();
        let more_events = events.filter(|event| !is_routine(event.reason)).count() as u64;
        StepView { step, stage: stage as u32, subtask, input, events: shown, more_events }
    }
}

/// `main` is the operator whose state is shown, with its place in the chain.
fn subtask(task: &Task, (main, link): (NodeId, usize), events: &[Event], now_ms: u64) -> SubtaskView {
    let state = &*task.chain[link];
    let touched: Vec<&[Value]> =
        events.iter().filter(|event| event.node == main).filter_map(|event| event.key.as_deref()).collect();
    let entry = |key: &[Value]| Some((cells(key), state.describe(key)?));
    SubtaskView {
        state: shown_keys(state, &touched, now_ms).into_iter().filter_map(entry).collect(),
        keys: state.key_count(now_ms) as u64,
        rows: task.rows_in,
        buffered: task.chain.iter().map(|operator| operator.buffered() as u64).sum(),
        // A mini-batch's marker is a watermark too, but it counts from the start of the run and is no date.
        watermark: task
            .valve
            .watermark
            .filter(|&time| time > now_ms.cast_signed() && time != FINAL_WATERMARK)
            .map(|time| Timestamp::from_millis(time).to_sql(0)),
        backpressured: task.is_backpressured(),
    }
}

/// Two subtasks as one. A watermark holds for both only as far as the earlier goes.
fn added_up(first: SubtaskView, second: SubtaskView) -> SubtaskView {
    SubtaskView {
        state: first.state.into_iter().chain(second.state).take(SHOWN_KEYS).collect(),
        keys: first.keys + second.keys,
        rows: first.rows + second.rows,
        buffered: first.buffered + second.buffered,
        watermark: first.watermark.min(second.watermark),
        backpressured: first.backpressured || second.backpressured,
    }
}

/// The first few keys, with the last of them giving way to those that the step touched.
fn shown_keys<'a>(state: &'a dyn Instance, touched: &[&'a [Value]], now_ms: u64) -> Vec<&'a [Value]> {
    let mut keys: Vec<_> = state.keys(now_ms).take(SHOWN_KEYS).map(|(key, _)| key).collect();
    for key in touched.iter().take(SHOWN_KEYS) {
        if keys.len() == SHOWN_KEYS
            && !keys.contains(key)
            && let Some(spare) = keys.iter().rposition(|shown| !touched.contains(shown))
        {
            keys[spare] = key;
        }
    }
    keys
}
