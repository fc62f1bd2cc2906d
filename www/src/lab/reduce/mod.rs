//! The values in a row, the subtasks' results under them, and the tree that combines those.

mod settings;

use std::ops::Range;

use skewlab::player::protocol::{Call, Comparison, CounterExample, Law, LawCheck, ReduceFrame};
use skewlab::scenario::{ReduceForm, ReduceJob};
use yew::prelude::*;

pub(super) use settings::settings;

use super::Scene;
use crate::ui::Ui;
use crate::words::Id;

/// The grid's rows above the first level of combiners: subtasks' names, values, and results so far.
const RESULTS_ROW: u32 = 3;

pub(super) fn scene(ui: &Ui, job: &ReduceJob, now: &ReduceFrame, step: u32) -> Scene {
    let end = now.comparison.as_ref();
    let name = if now.parts.len() > 1 { Id("lab-in-parallel") } else { Id("lab-answer") };
    let picture = html! {
        <div class="reductions scroller" ~style={format!("--values:{}", now.values.len())} tabindex="0" role="group"
            aria-label={t!(ui, "lab-reduce")}>
            <div class="reduction">
                { outcome(t!(ui, name), end.map(|it| &it.parallel), end.is_some_and(|it| !it.agrees)) }
                { tree(ui, now, step) }
            </div>
            <div class="reduction sequential" data-part="sequential">
                { outcome(t!(ui, "lab-in-order"), now.sequential.get(now.values.len() - 1), false) }
                <div class="calls">
                    for place in 0..now.values.len() { { result(now.sequential.get(place), false, String::new()) } }
                </div>
            </div>
        </div>
    };
    Scene {
        picture,
        why: why(ui, job, now, step),
        afterword: end.map(|end| comparison(ui, job, end)).into_iter().collect(),
    }
}

fn outcome(name: String, answer: Option<&String>, differs: bool) -> Html {
    html! {
        <p class={classes!("reduced", differs.then_some("differs"))}>
            <span class="muted">{ name }</span>{ " " }
            <b>{ answer.map_or("…", String::as_str) }if differs { { " ✗" } }</b>
        </p>
    }
}

fn cell(row: u32, columns: &Range<u32>) -> String {
    format!("grid-area:{row}/{}/auto/{}", columns.start + 1, columns.end + 1)
}

fn result(text: Option<&String>, is_current: bool, style: String) -> Html {
    let class = classes!("call", text.map(|_| "made"), is_current.then_some("current"));
    html! { <span {class} ~{style} title={text.cloned()}>{ text.cloned() }</span> }
}

fn tree(ui: &Ui, now: &ReduceFrame, step: u32) -> Html {
    let part = |(index, part): (u32, &Range<u32>)| {
        html! {
            <div class="part" ~style={format!("grid-area:1/{}/{}/{}", part.start + 1, RESULTS_ROW + 1, part.end + 1)}>
                <span class="clip">{ t!(ui, "subtask", index = index) }</span>
                if let Some(identity) = &now.identity {
                    <span class="clip muted">{ t!(ui, "lab-starts-from", identity = identity) }</span>
                }
            </div>
        }
    };
    let value =
        |(place, value): (u32, &String)| html! { <b class="value" ~style={cell(2, &(place..place + 1))}>{ value }</b> };
    let call = |(number, call): (u32, &Call)| {
        let (text, is_current) = ((number <= step).then_some(&call.result), number == step);
        if call.level == 0 {
            return result(text, is_current, cell(RESULTS_ROW, &(call.covers.end - 1..call.covers.end)));
        }
        let style = format!(
            "{};{}",
            cell(RESULTS_ROW + call.level, &call.covers),
            arms(call, &now.calls[..number as usize - 1])
        );
        html! {
            <div class={classes!("merge", text.map(|_| "made"))} ~{style}>
                { result(text, is_current, String::new()) }
            </div>
        }
    };
    html! {
        <div class="calls">
            <>{ for (0..).zip(&now.parts).map(part) }</>
            <>{ for (0..).zip(&now.values).map(value) }</>
            <>{ for (1..).zip(&now.calls).map(call) }</>
        </div>
    }
}

/// Where a merge's bracket meets the two results that it takes. A part that sat out a level is further up.
fn arms(merge: &Call, earlier: &[Call]) -> String {
    let left = earlier.iter().rfind(|it| it.covers.start == merge.covers.start).unwrap_or(merge);
    let right = earlier.iter().rfind(|it| it.covers.end == merge.covers.end).unwrap_or(merge);
    let [from_left, from_right] = [left, right].map(|input| input.covers.len() * 50 / merge.covers.len());
    format!("--left:{from_left}%;--right:{from_right}%;--skipped:{}", left.level.saturating_sub(right.level))
}

fn comparison(ui: &Ui, job: &ReduceJob, end: &Comparison) -> Html {
    let answer = |(parallelism, (answer, agrees)): (u32, &(Option<String>, bool))| {
        let answer = answer.clone().unwrap_or_else(|| t!(ui, "fix-failed"));
        html! {
            <button class={(!agrees).then_some("differs")} aria-pressed={(parallelism == job.parallelism).to_string()}
                onclick={ui.edit(move |job: &mut ReduceJob, _| job.parallelism = parallelism)}>
                <span class="muted">{ format!("×{parallelism} ") }</span>
                <b class="clip">if !agrees { { "✗ " } }{ answer }</b>
            </button>
        }
    };
    html! {
        <div class="comparison">
            <div class="by-parallelism" data-part="by-parallelism">
                <h2>{ t!(ui, "lab-by-parallelism") }</h2>
                <div>{ for (1..).zip(&end.by_parallelism).map(answer) }</div>
            </div>
            <ul class="laws" data-part="laws">{ for end.laws.iter().map(|check| law(ui, check)) }</ul>
        </div>
    }
}

fn law(ui: &Ui, check: &LawCheck) -> Html {
    let (holds, broken) = match check.law {
        Law::Identity => (Id("lab-identity-holds"), Id("lab-identity-broken")),
        Law::Associative => (Id("lab-associative-holds"), Id("lab-associative-broken")),
        Law::Compatible => (Id("lab-compatible-holds"), Id("lab-compatible-broken")),
    };
    let Some(CounterExample { values, left, right }) = &check.broken_by else {
        return html! { <li><b aria-hidden="true">{ "✓" }</b>{ t!(ui, holds) }</li> };
    };
    let [x, y, z] = [0, 1, 2].map(|place| values.get(place).map_or("", String::as_str));
    html! {
        <li class="differs">
            <b aria-hidden="true">{ "✗" }</b>{ t!(ui, broken, x = x, y = y, z = z, left = left, right = right) }
        </li>
    }
}

fn why(ui: &Ui, job: &ReduceJob, now: &ReduceFrame, step: u32) -> String {
    let Some(call) = step.checked_sub(1).and_then(|place| now.calls.get(place as usize)) else {
        return t!(ui, "lab-why-cut", count = now.parts.len() as u64);
    };
    let id = match (call.level, &call.a) {
        (0, None) => Id("lab-why-first-value"),
        (0, _) if call.covers.len() == 1 => Id("lab-why-from-identity"),
        (0, _) => Id("lab-why-accumulates"),
        _ if job.form == ReduceForm::Combiner => Id("lab-why-combines"),
        _ => Id("lab-why-combines-by-accumulator"),
    };
    let subtask = now.parts.iter().position(|part| part.contains(&call.covers.start)).unwrap_or_default() as u64;
    let what =
        t!(ui, id, subtask = subtask, a = call.a.clone().unwrap_or_default(), b = &call.b, result = &call.result);
    match &now.comparison {
        Some(end) if now.parts.len() > 1 => {
            let verdict = if end.agrees { Id("lab-why-agrees") } else { Id("lab-why-differs") };
            t!(ui, verdict, what = what, sequential = &end.sequential)
        }
        _ => what,
    }
}
