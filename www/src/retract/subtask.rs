//! One subtask, or several drawn as one, with its keyed state as it was before the step and as it is now.

use skewlab::player::protocol::{StageView, StepView};
use yew::prelude::*;

use super::Moment;
use super::entry::Entry;
use crate::ui::use_ui;
use crate::widgets::{subtasks_name, use_reveal};

#[derive(PartialEq, Properties)]
pub(super) struct SubtaskProps {
    pub(super) moment: Moment,
    pub(super) stage: u32,
    pub(super) index: u32,
    pub(super) show_accumulators: bool,
}

#[component]
pub(super) fn Subtask(SubtaskProps { moment, stage, index, show_accumulators }: &SubtaskProps) -> Html {
    let ui = use_ui();
    let pane = use_reveal(".touched", (moment.frame.step, *show_accumulators));
    let view = &moment.now.subtasks[*stage as usize][*index as usize];
    let StageView { main, has_state, input, .. } = moment.plan.stages[*stage as usize];
    let members = moment.groups(*stage).members(*index);
    let is_here = |step: &&StepView| step.stage == *stage && members.contains(&step.subtask);
    let step = moment.now.step.as_ref().filter(is_here);
    let events: Vec<_> = step.iter().flat_map(|step| &step.events).filter(|event| event.operator == main).collect();
    let lineage = moment.now.lineage.iter().flat_map(|lineage| &lineage.steps);
    let sources: Vec<_> = lineage.filter(is_here).flat_map(|it| &it.events).collect();
    let draw = |entry: Entry| {
        let is_lit = sources.iter().any(|event| event.key.as_deref() == Some(entry.key));
        entry.draw(&ui, &moment.operator(main).key, *show_accumulators, is_lit)
    };
    let entries = Entry::all(&view.state, &events);
    let notes = [
        input.map(|input| t!(ui, "rows-read", read = view.rows, count = moment.plan.inputs[input as usize].rows)),
        (input.is_none() && !has_state).then(|| t!(ui, "row-count", count = view.rows)),
        (view.buffered > 0).then(|| t!(ui, "buffered", count = view.buffered)),
        view.backpressured.then(|| t!(ui, "waiting-for-room")),
    ];
    let watermark = view.watermark.as_ref().filter(|_| input.is_none()).map(|time| t!(ui, "watermark", time = time));
    let hidden = view.keys.saturating_sub(view.state.len() as u64);
    html! {
        <li>
            <div class={classes!("subtask", step.map(|_| "active"))}>
                <div class="heading">
                    <span class="name">{ subtasks_name(&ui, &members) }</span>
                    if view.keys > 0 { <span class="muted">{ t!(ui, "state-keys", count = view.keys) }</span> }
                    else if has_state { <span class="muted">{ t!(ui, "state-empty") }</span> }
                </div>
                for note in notes.into_iter().flatten() { <p class="note muted clip" title={note.clone()}>{ note }</p> }
                if let Some(note) = watermark { <p class="note watermark clip" title={note.clone()}>{ note }</p> }
                // It can scroll, so the keyboard has to reach it.
                <div class="state pane mono" ref={pane} tabindex={(!entries.is_empty()).then_some("0")}>
                    <>{ for entries.into_iter().map(draw) }</>
                    if hidden > 0 { <p class="note muted">{ t!(ui, "more-keys", count = hidden) }</p> }
                </div>
            </div>
        </li>
    }
}
