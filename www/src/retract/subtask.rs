//! One subtask, with its keyed state as it was before the step and as it is now.

use skewlab::player::protocol::{EventView, StateField, StatePart};
use yew::prelude::*;

use super::Moment;
use crate::ui::{Ui, use_ui};
use crate::widgets::use_reveal;
use crate::words::Id;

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
    let main = moment.plan.stages[*stage as usize].main;
    let step = moment.now.step.as_ref().filter(|step| (step.stage, step.subtask) == (*stage, *index));
    let events: Vec<_> = step.iter().flat_map(|step| &step.events).filter(|event| event.operator == main).collect();
    let lineage = moment.now.lineage.iter().flat_map(|lineage| &lineage.steps);
    let sources: Vec<_> =
        lineage.filter(|it| (it.stage, it.subtask) == (*stage, *index)).flat_map(|it| &it.events).collect();
    let draw = |entry: Entry| {
        let is_lit = sources.iter().any(|event| event.key.as_deref() == Some(entry.key));
        entry.draw(&ui, &moment.operator(main).key, *show_accumulators, is_lit)
    };
    let entries = Entry::all(&view.state, &events);
    let is_reader = *stage == 0 && *index == 0;
    let notes = [
        is_reader.then(|| t!(ui, "rows-read", read = moment.now.rows_read, count = moment.plan.input.rows)),
        (view.buffered > 0).then(|| t!(ui, "buffered", count = view.buffered)),
        view.watermark.as_ref().filter(|_| *stage > 0).map(|time| t!(ui, "watermark", time = time)),
        view.backpressured.then(|| t!(ui, "waiting-for-room")),
    ];
    let hidden = view.keys.saturating_sub(view.state.len() as u64);
    html! {
        <li>
            <div class={classes!("subtask", step.map(|_| "active"))}>
                <div class="heading">
                    <span class="name">{ t!(ui, "subtask", index = *index) }</span>
                    if view.keys > 0 { <span class="muted">{ t!(ui, "state-keys", count = view.keys) }</span> }
                    else if *stage > 0 { <span class="muted">{ t!(ui, "state-empty") }</span> }
                </div>
                for note in notes.into_iter().flatten() { <p class="note muted clip" title={note.clone()}>{ note }</p> }
                <div class="state pane mono" ref={pane}>
                    <>{ for entries.into_iter().map(draw) }</>
                    if hidden > 0 { <p class="note muted">{ t!(ui, "more-keys", count = hidden) }</p> }
                </div>
            </div>
        </li>
    }
}

/// The state of one key.
struct Entry<'a> {
    key: &'a [String],
    /// Empty when the step removed the key.
    now: &'a [StateField],
    /// Present when the step looked at the key; empty when it had no state then.
    before: Option<&'a [StateField]>,
}

impl<'a> Entry<'a> {
    fn all(state: &'a [(Vec<String>, Vec<StateField>)], events: &[&'a EventView]) -> Vec<Self> {
        let mut entries: Vec<_> = state.iter().map(|(key, now)| Self { key, now, before: None }).collect();
        for event in events {
            let (Some(key), before) = (event.key.as_deref(), event.before.as_deref().unwrap_or_default()) else {
                continue;
            };
            match entries.iter_mut().find(|entry| entry.key == key) {
                Some(entry) => entry.before = entry.before.or(Some(before)),
                None if event.after.is_none() && !before.is_empty() => {
                    entries.push(Self { key, now: &[], before: Some(before) })
                }
                None => {}
            }
        }
        entries
    }

    fn draw(&self, ui: &Ui, key_columns: &[String], show_parts: bool, is_lit: bool) -> Html {
        let is_removed = self.now.is_empty() && self.before.is_some_and(|before| !before.is_empty());
        let fields = if is_removed { self.before.unwrap_or_default() } else { self.now };
        let field = |(place, field): (usize, &StateField)| {
            let old = self.before.and_then(|before| before.get(place));
            let part = |(place, (part, value)): (usize, &(StatePart, String))| {
                let old = old.and_then(|old| old.parts.get(place)).map(|(_, old)| old);
                html! {
                    <span class="part">
                        <span class="muted">{ t!(ui, part_name(*part)) }</span>{ " " }{ change(old, value) }
                    </span>
                }
            };
            html! {
                <span class="field" title={field.name.clone()}>
                    { change(old.map(|old| &old.value), &field.value) }
                    if show_parts { { for field.parts.iter().enumerate().map(part) } }
                </span>
            }
        };
        let class =
            classes!("entry", self.before.map(|_| "touched"), is_removed.then_some("removed"), is_lit.then_some("lit"));
        let key = if self.key.is_empty() { t!(ui, "all-rows") } else { self.key.join(", ") };
        html! {
            <div {class}>
                <span class="key clip" title={key.clone()}>{ key }</span>
                <span class="fields">
                    { for fields.iter().enumerate().filter(|(_, it)| !key_columns.contains(&it.name)).map(field) }
                </span>
            </div>
        }
    }
}

fn change(old: Option<&String>, new: &str) -> Html {
    html! { <>if let Some(old) = old.filter(|old| *old != new) { <del>{ old }</del>{ " " } }<span>{ new }</span></> }
}

pub(super) fn part_name(part: StatePart) -> Id {
    match part {
        StatePart::Sum => Id("part-sum"),
        StatePart::Count | StatePart::Copies | StatePart::Matches => Id("part-count"),
        StatePart::Values => Id("part-values"),
        StatePart::Distinct => Id("part-distinct"),
    }
}
