//! The job's controls. What most people need is in view, and the rest is folded away.

use std::iter::once;

use skewlab::player::protocol::SkewOverview;
use skewlab::scenario::{Partitioner, SkewJob, Topic, Work};
use yew::prelude::*;

use super::wording;
use crate::browser::value_of;
use crate::gallery::{Example, PROBLEMS};
use crate::glossary;
use crate::shared::Shared;
use crate::state::Action;
use crate::ui::{Ui, use_ui};
use crate::widgets::{NumberField, Stepper, menu, partitioner_name, switch};
use crate::words::Id;

const WORKS: [Work; 5] = [Work::Count, Work::Average, Work::CountDistinct, Work::Pattern, Work::Stateless];
/// At the default costs, more than a skewed job of eight subtasks takes and less than an even one does.
const FIRST_RATE: u32 = 30_000;

#[derive(PartialEq, Properties)]
pub(super) struct ExamplesProps {
    pub(super) chosen: Option<&'static Example>,
}

#[component]
pub(super) fn Examples(&ExamplesProps { chosen }: &ExamplesProps) -> Html {
    let ui = use_ui();
    let prompt = chosen.is_none().then(|| (None, t!(ui, "fix-open-example")));
    let choices = prompt.into_iter().chain(PROBLEMS.iter().map(|it| (Some(it), t!(ui, it.title))));
    let dispatch = ui.dispatch.clone();
    let open = Callback::from(move |example: Option<&'static Example>| {
        example.into_iter().for_each(|example| dispatch.emit(Action::OpenExample(example)));
    });
    html! {
        <div class="examples" data-part="examples">
            { menu(t!(ui, "examples"), choices, |it| *it == chosen, open) }
            if let Some(example) = chosen { <p class="lesson muted">{ t!(ui, example.lesson) }</p> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct SettingsProps {
    pub(super) draft: Shared<SkewJob>,
    /// The run on screen, whose choices stand in for settings that are left to the advisor.
    pub(super) overview: Option<Shared<SkewOverview>>,
}

#[component]
pub(super) fn Settings(SettingsProps { draft, overview }: &SettingsProps) -> Html {
    let ui = use_ui();
    let (flow, costs) = (&draft.flow, draft.costs);
    let advice = overview.as_ref().map(|overview| &overview.advice);
    let works = WORKS.map(|work| (work, t!(ui, wording::work(work))));
    html! {
        <section class="fix-settings">
            <h2>{ t!(ui, "fix-job") }</h2>
            <div data-part="work">
                { line(&ui, Id("fix-work"),
                    menu(t!(ui, "fix-work"), works, |it| *it == draft.work, ui.edit(set_work))) }
                if draft.work == Work::Stateless { { partitioner(&ui, &flow.partitioner) } }
            </div>
            <div data-part="parallelism">
                { stepper(&ui, Id("parallelism"), flow.parallelism, |job, to| set_parallelism(job, None, Some(to))) }
            </div>
            <div data-part="source-parallelism">
                { stepper(&ui, Id("source-parallelism"), flow.source_parallelism,
                    |job, to| set_parallelism(job, Some(to), None)) }
            </div>
            <div data-part="max-parallelism">
                { optional(&ui, Id("max-parallelism"), flow.max_parallelism.or(advice.map(|it| it.max_parallelism)),
                    |job| &mut job.flow.max_parallelism) }
            </div>
            <details data-part="source-model">
                <summary>{ t!(ui, "fix-source") }</summary>
                { source(&ui, draft) }
            </details>
            <details data-part="costs">
                <summary>{ t!(ui, "fix-costs") }</summary>
                { number(&ui, Id("fix-work-us"), costs.work_us, |job, to| job.costs.work_us = to) }
                { number(&ui, Id("fix-state-us"), costs.state_us, |job, to| job.costs.state_us = to) }
                { number(&ui, Id("fix-hop-us"), costs.hop_us, |job, to| job.costs.hop_us = to) }
            </details>
            // Its one cure, a rebalance, has no settings.
            if draft.work != Work::Stateless {
                <details data-part="tuning">
                    <summary>{ t!(ui, "fix-tuning") }</summary>
                    { number(&ui, Id("fix-batch-size"), draft.tuning.batch_size, |job, to| job.tuning.batch_size = to) }
                    { optional(&ui, Id("fix-salt-count"), draft.tuning.salts.or(advice.map(|it| it.salts)),
                        |job| &mut job.tuning.salts) }
                    { optional(&ui, Id("fix-other-parallelism"),
                        draft.tuning.parallelism.or(advice.map(|it| it.other_parallelism)), |job| &mut job.tuning.parallelism) }
                    { optional(&ui, Id("fix-other-max"),
                        draft.tuning.max_parallelism.or(advice.map(|it| it.other_max_parallelism)),
                        |job| &mut job.tuning.max_parallelism) }
                    <p class="footnote muted">{ t!(ui, "fix-tuning-detail") }</p>
                </details>
            }
        </section>
    }
}

/// Keyed state needs keyBy.
fn set_work(job: &mut SkewJob, work: Work) {
    job.work = work;
    if work != Work::Stateless {
        job.flow.partitioner = Partitioner::KeyBy;
    }
}

/// Flink refuses forward between unequal parallelisms, so there the two change together.
fn set_parallelism(job: &mut SkewJob, source: Option<u32>, work: Option<u32>) {
    let flow = &mut job.flow;
    let both = source.or(work).filter(|_| flow.partitioner == Partitioner::Forward);
    flow.source_parallelism = source.or(both).unwrap_or(flow.source_parallelism);
    flow.parallelism = work.or(both).unwrap_or(flow.parallelism);
}

fn partitioner(ui: &Ui, chosen: &Partitioner) -> Html {
    let usual = [Partitioner::KeyBy, Partitioner::Forward];
    let brought = once(chosen.clone()).filter(|it| !usual.contains(it));
    let choices = usual.iter().cloned().chain(brought).map(|it| (it.clone(), partitioner_name(&it)));
    let choose = ui.edit(|job: &mut SkewJob, partitioner| {
        job.flow.partitioner = partitioner;
        set_parallelism(job, None, Some(job.flow.parallelism));
    });
    line(ui, Id("partitioner"), menu(t!(ui, "partitioner"), choices, |it| it == chosen, choose))
}

fn source(ui: &Ui, job: &SkewJob) -> Html {
    let source = &job.source;
    let set_rate = ui.edit(|job: &mut SkewJob, on: bool| job.source.rate = on.then_some(FIRST_RATE));
    let set_endless = ui.edit(|job: &mut SkewJob, on| job.source.endless = on);
    let set_topic = ui.edit(|job: &mut SkewJob, on: bool| {
        job.source.topic = on.then(|| Topic { name: "events".to_owned(), partitions: 10, keyed: false });
    });
    html! {
        <>
            <div>{ switch(t!(ui, "fix-has-rate"), source.rate.is_some(), set_rate) }</div>
            if let Some(rate) = source.rate { { number(ui, Id("fix-rate"), rate, |job, to| job.source.rate = Some(to)) } }
            <div>{ switch(t!(ui, "fix-endless"), source.endless, set_endless) }</div>
            <div>{ switch(t!(ui, "fix-has-topic"), source.topic.is_some(), set_topic) }</div>
            if let Some(it) = &source.topic { { topic(ui, it) } }
        </>
    }
}

fn topic(ui: &Ui, topic: &Topic) -> Html {
    let oninput = ui.type_in(|topic: &mut Topic, event: InputEvent| topic.name = value_of(&event));
    let name =
        html! { <input aria-label={t!(ui, "fix-topic")} spellcheck="false" value={topic.name.clone()} {oninput} /> };
    let partitions = html! {
        <Stepper label={t!(ui, "fix-partition-count")} value={topic.partitions}
            on_change={ui.edit(|topic: &mut Topic, to| topic.partitions = to)} />
    };
    html! {
        <>
            { line(ui, Id("fix-topic"), name) }
            { line(ui, Id("fix-partition-count"), partitions) }
            <div>{ switch(t!(ui, "fix-keyed-topic"), topic.keyed, ui.edit(|topic: &mut Topic, on| topic.keyed = on)) }</div>
        </>
    }
}

fn line(ui: &Ui, name: Id, control: Html) -> Html {
    // These labels have the ids of their entries in the glossary.
    let label = if glossary::has(name.0) { glossary::term(name.0, t!(ui, name)) } else { t!(ui, name).into() };
    html! { <div class="line"><span>{ label }</span>{ control }</div> }
}

pub(super) fn stepper(ui: &Ui, name: Id, value: u32, set: fn(&mut SkewJob, u32)) -> Html {
    line(ui, name, html! { <Stepper label={t!(ui, name)} {value} on_change={ui.edit(set)} /> })
}

fn number(ui: &Ui, name: Id, value: u32, set: fn(&mut SkewJob, u32)) -> Html {
    line(ui, name, html! { <NumberField label={t!(ui, name)} {value} on_change={ui.edit(set)} /> })
}

/// A setting that goes back to its default when the field is emptied.
fn optional(ui: &Ui, name: Id, value: Option<u32>, field: fn(&mut SkewJob) -> &mut Option<u32>) -> Html {
    let Some(value) = value else { return Html::default() };
    let on_change = ui.edit(move |job: &mut SkewJob, to| *field(job) = Some(to));
    let on_clear = ui.edit(move |job: &mut SkewJob, ()| *field(job) = None);
    line(ui, name, html! { <NumberField label={t!(ui, name)} {value} {on_change} {on_clear} /> })
}
