//! A search's report in words, and the buttons for its cures.

use skewlab::player::protocol::RowView;
use skewlab::race::{Coverage, Cure, Find, RaceReport, RowInChannel, Verdict, VerifiedCure};
use yew::prelude::*;

use super::{RunView, act, rows};
use crate::retract::result::caveat_name;
use crate::state::{RaceAction, SessionAction, Shown};
use crate::ui::Ui;
use crate::words::Id;

const SHOWN_ROWS: usize = 3;

pub(super) fn verdict(ui: &Ui, run_view: &RunView, report: &RaceReport, is_about_own_job: bool) -> Html {
    let heading = match (report.verdict, report.search.exhaustive) {
        (Verdict::NoneFound, true) => Id("race-none"),
        (Verdict::NoneFound, false) => Id("race-none-sampled"),
        (Verdict::Race, _) => Id("race-found"),
        (Verdict::AlwaysWrong, _) => Id("race-always"),
        (Verdict::Explained, _) => Id("race-explained"),
    };
    let mut sentences = Vec::from_iter((!is_about_own_job).then(|| t!(ui, "race-only-copy")));
    sentences.push(coverage(ui, report.search));
    if let Some(find) = &report.find {
        sentences.extend(report.caveats.iter().map(|caveat| t!(ui, caveat_name(*caveat))));
        let rows = if is_about_own_job { Id("race-rows") } else { Id("race-rows-of-copy") };
        sentences.extend((find.rows < find.of_rows).then(|| t!(ui, rows, rows = find.rows, of = find.of_rows)));
    }
    // Until the find's run has arrived, the moment is of another.
    let staged = Some(run_view).filter(|run_view| run_view.overtaking.is_some());
    html! {
        <>
            { paragraph(ui, heading, &sentences) }
            if let Some(find) = &report.find { <p>{ story(ui, staged, find, report.verdict) }</p> }
        </>
    }
}

fn paragraph(ui: &Ui, heading: Id, sentences: &[String]) -> Html {
    let gap = t!(ui, "between-sentences");
    html! { <p><strong>{ t!(ui, heading) }</strong>{ &gap }{ sentences.join(&gap) }</p> }
}

fn coverage(ui: &Ui, Coverage { exhaustive, orders, differing, .. }: Coverage) -> String {
    // Beyond this a count is no longer exact in the page's numbers.
    match (exhaustive, orders < 1 << 53) {
        (true, true) => t!(ui, "race-tried-all", orders = orders, differing = differing),
        (true, false) => t!(ui, "race-tried-countless", differing = differing),
        (false, _) => t!(ui, "race-tried-sample", orders = orders, differing = differing),
    }
}

/// What overtakes what, and what is then wrong with the table.
fn story(ui: &Ui, run_view: Option<&RunView>, find: &Find, verdict: Verdict) -> Html {
    let row = |it: &RowInChannel| {
        let row = RowView { kind: it.kind, cells: it.cells.clone() };
        rows::row(
            &run_view.map_or(row.clone(), |run_view| run_view.familiar(run_view.sender(it.channel.exchange), &row)),
        )
    };
    let listed = |all: &[Vec<String>]| {
        let shown =
            all.iter().take(SHOWN_ROWS).map(|cells| html! { <code>{ format!("[{}]", cells.join(", ")) }</code> });
        rows::joined(shown.chain((all.len() > SHOWN_ROWS).then(|| Html::from("…"))), " ")
    };
    let outcome = match (&find.failure, &find.missing[..], &find.extra[..]) {
        (Some(failure), ..) => rich!(ui, "race-fails", cause = ui.cause(failure)),
        (_, missing, []) => rich!(ui, "race-lacks", rows = listed(missing)),
        (_, [], extra) => rich!(ui, "race-keeps", rows = listed(extra)),
        (_, missing, extra) => rich!(ui, "race-swaps", wrong = listed(extra), right = listed(missing)),
    };
    let after = |lead: Html| html! { <>{ lead }{ t!(ui, "between-sentences") }{ outcome.clone() }</> };
    let Some(overtaking) = &find.overtaking else {
        return if verdict == Verdict::Race { after(t!(ui, "race-on-stage").into()) } else { outcome };
    };
    let (number, step) = (overtaking.step, t!(ui, "race-step", step = overtaking.step));
    let step = match run_view {
        Some(_) => {
            html! { <button class="link" onclick={ui.on(move |_| SessionAction::OpenLesson(number - 1))}>{ step }</button> }
        }
        None => Html::from(step),
    };
    let (passing, passed, receiver) = (row(&overtaking.passing), row(&overtaking.passed), &overtaking.passing.receiver);
    after(rich!(ui, "race-overtakes", step = step, passing = passing, passed = passed, receiver = receiver))
}

fn cure_name(cure: Cure) -> Id {
    match cure {
        Cure::HashByKey => Id("race-cure-hash"),
        Cure::Materializer => Id("race-cure-materializer"),
        Cure::Retractions => Id("race-cure-retractions"),
        Cure::ParallelismOne => Id("race-cure-one"),
    }
}

pub(super) fn cure_buttons(ui: &Ui, report: &RaceReport) -> Html {
    let is_fault = matches!(report.verdict, Verdict::Race | Verdict::AlwaysWrong);
    html! {
        <>
            if !report.cures.is_empty() { <span class="muted">{ t!(ui, "race-cures") }</span> }
            else if is_fault { <span class="muted">{ t!(ui, "race-no-cure") }</span> }
            for (place, cure) in report.cures.iter().enumerate() {
                <button class={(place == 0 && is_fault).then_some("primary")}
                    onclick={act(ui, RaceAction::Show(Shown::Cure(place)))}>
                    { t!(ui, cure_name(cure.cure)) }
                </button>
            }
        </>
    }
}

pub(super) fn cured(ui: &Ui, cure: &VerifiedCure, is_about_own_job: bool) -> Html {
    let how = match cure.cure {
        Cure::HashByKey => Id("race-cured-hash"),
        Cure::Materializer => Id("race-cured-materializer"),
        Cure::Retractions => Id("race-cured-retractions"),
        Cure::ParallelismOne => Id("race-cured-one"),
    };
    let searched = if is_about_own_job { Id("race-again") } else { Id("race-only-copy") };
    paragraph(ui, Id("race-cured"), &[t!(ui, how), t!(ui, searched), coverage(ui, cure.search)])
}

pub(super) fn cure_actions(ui: &Ui, report: &RaceReport, cure: usize, can_adopt: bool) -> Html {
    html! {
        <>
            <code class="sql">{ report.cures[cure].sql.join("\n") }</code>
            if can_adopt {
                <button class="primary" onclick={act(ui, RaceAction::Adopt(cure))}>{ t!(ui, "race-adopt") }</button>
            }
            if report.find.as_ref().is_some_and(|find| find.failure.is_none()) {
                <button onclick={act(ui, RaceAction::Show(Shown::Find))}>{ t!(ui, "race-uncured") }</button>
            }
        </>
    }
}
