//! A tape of records, and a row for each operation with its state and its answer.

use skewlab::player::protocol::{Operation, OperationView, TotalsFrame};
use skewlab::scenario::TotalsJob;
use yew::prelude::*;

use super::{Scene, bounds, either};
use crate::ui::Ui;
use crate::widgets::NumberField;
use crate::words::{Id, numbers};

pub(super) fn settings(ui: &Ui, job: &TotalsJob) -> Html {
    let ways = [(Id("lab-at-end"), Id("lab-at-end-is")), (Id("lab-running"), Id("lab-running-is"))];
    html! {
        <div class="lab-settings">
            <div class="setting" data-part="bounds">
                <h2>{ t!(ui, "source") }</h2>
                { bounds(ui, job.records, ui.edit(|job: &mut TotalsJob, to| job.records = to)) }
            </div>
            <div class="setting" data-part="largest">
                <span class="muted">{ t!(ui, "lab-largest") }</span>
                <NumberField label={t!(ui, "lab-largest")} value={job.largest}
                    on_change={ui.edit(|job: &mut TotalsJob, to| job.largest = to)} />
            </div>
            <div class="setting last" data-part="answer-when">
                <h2>{ t!(ui, "lab-answer") }</h2>
                { either(ui, Id("lab-answer"), ways, job.running, ui.edit(|job: &mut TotalsJob, to| job.running = to)) }
            </div>
        </div>
    }
}

pub(super) fn scene(ui: &Ui, job: &TotalsJob, now: &TotalsFrame) -> Scene {
    let to_come = match job.records {
        _ if now.ended => t!(ui, "lab-the-end"),
        Some(records) => t!(ui, "lab-to-come", count = records - now.read),
        None => t!(ui, "lab-more-for-ever"),
    };
    let picture = html! {
        <div class="totals">
            <div class="tape" data-spot="tape">
                <b>{ t!(ui, "lab-read", count = now.read) }</b>
                { chips(&now.latest, now.read, !now.ended) }
                <span class={classes!("to-come", now.ended.then_some("reached"))}>{ to_come }</span>
            </div>
            <table>
                <thead>
                    <tr>
                        <th>{ t!(ui, "lab-operation") }</th>
                        <th data-part="state">{ t!(ui, "lab-state") }</th>
                        <th class="end" data-part="state">{ t!(ui, "lab-state-size") }</th>
                        <th class="answer">{ t!(ui, "lab-answer") }</th>
                    </tr>
                </thead>
                <tbody>{ for now.operations.iter().map(|it| row(ui, it, now)) }</tbody>
            </table>
        </div>
    };
    Scene { picture, why: why(ui, job, now), ..Scene::default() }
}

fn row(ui: &Ui, view: &OperationView, now: &TotalsFrame) -> Html {
    let (name, meaning) = match view.operation {
        Operation::Count => ("count", Id("lab-count")),
        Operation::Sum => ("sum", Id("lab-sum")),
        Operation::Average => ("average", Id("lab-average")),
        Operation::Reduce => ("reduce", Id("lab-largest-so-far")),
        Operation::Fold => ("fold", Id("lab-fold")),
        Operation::Distinct => ("distinct", Id("lab-distinct")),
        Operation::Collect => ("collect", Id("lab-collect")),
    };
    html! {
        <tr data-spot={name}>
            <th scope="row"><code>{ name }</code>{ " " }<span>{ t!(ui, meaning) }</span></th>
            <td data-part="state">{ chips(&view.state, view.size, view.grew) }</td>
            <td class={classes!("size", "end", view.grew.then_some("grew"))} data-part="state">
                { numbers::count(view.size.into()) }
            </td>
            <td class="answer">
                if let Some(answer) = &view.answer {
                    <>{ for [html! { <b key={now.answers} class="mono">{ answer }</b> }] }</>
                } else {
                    <span class="muted waiting">{ t!(ui, "lab-waiting") }</span>
                }
            </td>
        </tr>
    }
}

/// The latest of `count` values. Each is keyed by its place among them all, so that only a new one is seen to arrive.
fn chips(latest: &[i64], count: u32, last_is_new: bool) -> Html {
    let first = count - latest.len() as u32;
    let chip = |(place, value): (u32, &i64)| {
        html! { <li key={place} class={(last_is_new && place + 1 == count).then_some("new")}>{ value }</li> }
    };
    html! { <div class="chips"><ol>{ for (first..).zip(latest).map(chip) }</ol></div> }
}

fn why(ui: &Ui, job: &TotalsJob, now: &TotalsFrame) -> String {
    let id = match (now.read, now.ended, job.running) {
        (0, ..) => Id("lab-why-unread"),
        (_, true, false) => Id("lab-why-batch-answers"),
        (_, true, true) => Id("lab-why-already-answered"),
        (_, false, true) => Id("lab-why-running"),
        _ if job.records.is_some() => Id("lab-why-waits"),
        _ => Id("lab-why-waits-for-ever"),
    };
    t!(ui, id, number = now.read, value = now.latest.last().map(i64::to_string).unwrap_or_default())
}
