//! One subtask, or several drawn as one, with its keyed state as it was before the step and as it is now.

use skewlab::player::protocol::{StageView, StepView};
use yew::prelude::*;

use super::entry::Entry;
use super::{RunView, rows};
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{subtasks_name, use_reveal};

/// A source's box is narrow, and a note of more characters than this takes a second line there.
const ONE_LINE: usize = 13;

#[derive(PartialEq, Properties)]
pub(super) struct SubtaskProps {
    pub(super) run_view: RunView,
    pub(super) stage: u32,
    pub(super) index: u32,
    pub(super) show_accumulators: bool,
}

#[component]
pub(super) fn Subtask(SubtaskProps { run_view, stage, index, show_accumulators }: &SubtaskProps) -> Html {
    let ui = use_ui();
    let (stage, index) = (*stage, *index);
    let pane = use_reveal(".touched", (run_view.frame.step, *show_accumulators));
    let view = &run_view.now.subtasks[stage as usize][index as usize];
    let StageView { has_state, input, .. } = run_view.plan.stages[stage as usize];
    let members = run_view.groups(stage).members(index);
    let is_active =
        run_view.now.step.as_ref().is_some_and(|step| step.stage == stage && members.contains(&step.subtask));
    let read =
        input.map(|input| t!(ui, "rows-read", read = view.rows, count = run_view.plan.inputs[input as usize].rows));
    let is_wordy = read.as_ref().is_some_and(|note| note.chars().count() > ONE_LINE);
    let notes = [
        read,
        (input.is_none() && !has_state).then(|| t!(ui, "row-count", count = view.rows)),
        (view.buffered > 0).then(|| t!(ui, "buffered", count = view.buffered)),
        view.backpressured.then(|| t!(ui, "waiting-for-room")),
    ];
    let name = subtasks_name(&ui, &members);
    html! {
        <li>
            <div class={classes!("subtask", is_active.then_some("active"), is_wordy.then_some("wordy"))}>
                <div class="heading">
                    if has_state {
                        <button class="plain name" title={t!(ui, "state-open")}
                            onclick={ui.on(move |_| SessionAction::Inspect(Detail::State { stage, index }))}>
                            { name }
                        </button>
                        <span class="muted">{ size_of_state(&ui, view.keys) }</span>
                    } else {
                        <span class="name">{ name }</span>
                    }
                </div>
                for note in notes.into_iter().flatten() { <p class="note muted clip" title={note.clone()}>{ note }</p> }
                if let Some(time) = view.watermark.as_ref().filter(|_| input.is_none()) {
                    <p class="note watermark clip" title={t!(ui, "watermark", time = time)}>
                        { t!(ui, "watermark", time = rows::brief_cell(time)) }
                    </p>
                }
                // It can scroll, so the keyboard has to reach it.
                <div class="state pane mono" ref={pane} tabindex={(view.keys > 0).then_some("0")}>
                    { entries(&ui, run_view, (stage, index), *show_accumulators) }
                </div>
            </div>
        </li>
    }
}

/// For the drawer: a title, and the state with room for long keys and rows. There is none if the subtask has gone.
pub(super) fn enlarged_state(ui: &Ui, run_view: &RunView, stage: u32, index: u32) -> Option<(Html, Html)> {
    let view = run_view.now.subtasks.get(stage as usize)?.get(index as usize)?;
    let watermark = view.watermark.as_ref().map(|time| t!(ui, "watermark", time = time));
    let facts: Vec<_> = [size_of_state(ui, view.keys)].into_iter().chain(watermark).collect();
    let operator = run_view.operator(run_view.plan.stages[stage as usize].main).kind.to_string();
    let title = format!("{operator} · {}", subtasks_name(ui, &run_view.groups(stage).members(index)));
    let body = html! {
        <>
            <p class="muted">{ facts.join(" · ") }</p>
            <div class="enlarged-state mono">{ entries(ui, run_view, (stage, index), true) }</div>
        </>
    };
    Some((title.into(), body))
}

fn size_of_state(ui: &Ui, keys: u64) -> String {
    if keys > 0 { t!(ui, "state-keys", count = keys) } else { t!(ui, "state-empty") }
}

/// The keys that the frame holds, and how many it leaves out.
fn entries(ui: &Ui, run_view: &RunView, (stage, index): (u32, u32), show_accumulators: bool) -> Html {
    let (view, main) =
        (&run_view.now.subtasks[stage as usize][index as usize], run_view.plan.stages[stage as usize].main);
    let members = run_view.groups(stage).members(index);
    let is_here = |step: &&StepView| step.stage == stage && members.contains(&step.subtask);
    let events = run_view.now.step.iter().filter(is_here).flat_map(|step| &step.events);
    let events: Vec<_> = events.filter(|event| event.operator == main).collect();
    let lineage = run_view.now.lineage.iter().flat_map(|lineage| &lineage.steps);
    let sources: Vec<_> = lineage.filter(is_here).flat_map(|step| &step.events).collect();
    let draw = |entry: Entry| {
        let is_lit = sources.iter().any(|event| event.key.as_deref() == Some(entry.key));
        entry.draw(ui, &run_view.operator(main).key, show_accumulators, is_lit)
    };
    let hidden = view.keys.saturating_sub(view.state.len() as u64);
    html! {
        <>
            <>{ for Entry::all(&view.state, &events).into_iter().map(draw) }</>
            if hidden > 0 { <p class="note muted">{ t!(ui, "more-keys", count = hidden) }</p> }
        </>
    }
}
