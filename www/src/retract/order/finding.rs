//! "Find an order that breaks this": the button, the progress, the verdict and the cures.

use skewlab::player::protocol::RowView;
use skewlab::race::{Coverage, Find, RacePhase, RaceReport, Remedy, RowInChannel, Verdict, VerifiedCure};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{Moment, act, rows};
use crate::retract::result::caveat_name;
use crate::state::{RaceAction, Session, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Icon, icon_button};
use crate::words::Id;

const SHOWN_ROWS: usize = 3;

#[derive(PartialEq, Properties)]
pub(in crate::retract) struct RaceProps {
    pub(in crate::retract) session: Session,
    pub(in crate::retract) moment: Moment,
}

/// While the find is on the stage, the ids of the row that overtakes and of the one that it passes.
pub(in crate::retract) fn overtaking_in(session: &Session) -> Option<(u64, u64)> {
    let (report, staged) = session.race.report_on(&session.run.as_ref()?.scenario)?;
    let overtaking = report.find.as_ref()?.overtaking.as_ref().filter(|_| staged == Some(None))?;
    Some((overtaking.passing.id, overtaking.passed.id))
}

#[component]
pub(in crate::retract) fn SearchButton(RaceProps { session, moment }: &RaceProps) -> Html {
    let ui = use_ui();
    let is_ready = session.progress.is_none() && session.run.as_ref().is_some_and(|run| run.scenario == session.draft);
    // A disabled button would drop the keyboard's focus.
    let onclick = (is_ready && !session.race.is_searching()).then(|| act(&ui, RaceAction::Search));
    html! {
        <>
            if moment.waits_for_brakes() { <span class="only-held" data-part="stage">{ t!(ui, "order-only-held") }</span> }
            <button class="search" data-part="race" aria-disabled={onclick.is_none().to_string()} {onclick}
                title={t!(ui, "race-search-detail")}>
                { t!(ui, "race-search") }
            </button>
        </>
    }
}

#[component]
pub(in crate::retract) fn Finding(RaceProps { session, moment }: &RaceProps) -> Html {
    let ui = use_ui();
    let race = &session.race;
    let shown = race.report_on(&session.draft);
    let region = use_focus_keeper((race.is_searching(), shown.map(|(_, staged)| staged)));
    let leave = match race.is_replaying() {
        true => html! { <button onclick={act(&ui, RaceAction::Leave)}>{ t!(ui, "race-leave") }</button> },
        false => icon_button(Icon::Close, t!(ui, "close"), act(&ui, RaceAction::Leave)),
    };
    let (tone, story, actions) = match shown {
        _ if race.is_searching() => ("searching", Html::default(), progress(&ui, race.progress)),
        Some((report, Some(Some(cure)))) => {
            ("good", cured(&ui, &report.cures[cure]), html! { <>{ cure_actions(&ui, report, cure) }{ leave }</> })
        }
        Some((report, _)) => {
            let story = verdict(&ui, moment, report, moment.overtaking.is_some());
            (tone(report.verdict), story, html! { <>{ cure_buttons(&ui, report) }{ leave }</> })
        }
        None if race.is_replaying() => ("plain", html! { <p>{ t!(ui, "race-edited") }</p> }, leave),
        None => ("absent", Html::default(), Html::default()),
    };
    html! {
        <div class={classes!("finding", tone)} ref={region} tabindex="-1" data-part="race">
            <div class="story" role="status">{ story }</div>
            <div class="actions">{ actions }</div>
        </div>
    }
}

/// When the button that was pressed goes away, the focus moves to the finding, or else to the button that searches.
#[hook]
fn use_focus_keeper<D: PartialEq + 'static>(subject: D) -> NodeRef {
    let (region, was_shown) = (use_node_ref(), use_mut_ref(|| false));
    let node = region.clone();
    use_effect_with(subject, move |_| {
        let Some(region) = node.cast::<HtmlElement>() else { return };
        let is_shown = !region.class_name().contains("absent");
        let is_lost = gloo_utils::document().active_element().is_none_or(|it| it.tag_name() == "BODY" || it == *region);
        if was_shown.replace(is_shown) && is_lost {
            let button = || region.parent_element()?.query_selector("button.search").ok()?;
            let target =
                if is_shown { Some(region.clone()) } else { button().map(wasm_bindgen::JsCast::unchecked_into) };
            target.map(|target: HtmlElement| target.focus());
        }
    });
    region
}

fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::NoneFound => "good",
        Verdict::Race | Verdict::AlwaysWrong => "bad",
        Verdict::Explained => "plain",
    }
}

fn progress(ui: &Ui, (phase, fraction): (RacePhase, f32)) -> Html {
    let name = match phase {
        RacePhase::Searching => t!(ui, "race-searching"),
        RacePhase::Shrinking => t!(ui, "race-shrinking"),
        RacePhase::Curing => t!(ui, "race-curing"),
    };
    html! {
        <>
            <span>{ &name }</span><progress aria-label={name} value={fraction.to_string()} />
            <button onclick={act(ui, RaceAction::Stop)}>{ t!(ui, "cancel") }</button>
        </>
    }
}

/// `is_staged` says whether `moment` is of the find.
fn verdict(ui: &Ui, moment: &Moment, report: &RaceReport, is_staged: bool) -> Html {
    let heading = match (report.verdict, report.search.exhaustive) {
        (Verdict::NoneFound, true) => Id("race-none"),
        (Verdict::NoneFound, false) => Id("race-none-sampled"),
        (Verdict::Race, _) => Id("race-found"),
        (Verdict::AlwaysWrong, _) => Id("race-always"),
        (Verdict::Explained, _) => Id("race-explained"),
    };
    let caveats = report.caveats.iter().filter(|_| report.find.is_some() && report.verdict != Verdict::Race);
    html! {
        <>
            <p>
                <strong>{ t!(ui, heading) }</strong>{ " " }{ coverage(ui, report.search) }
                for caveat in caveats { { " " }{ t!(ui, caveat_name(*caveat)) } }
                if let Some(find) = report.find.as_ref().filter(|find| find.rows < find.of_rows) {
                    { " " }{ t!(ui, "race-rows", rows = find.rows, of = find.of_rows) }
                }
            </p>
            if let Some(find) = &report.find { <p>{ story(ui, Some(moment).filter(|_| is_staged), find) }</p> }
        </>
    }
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
fn story(ui: &Ui, moment: Option<&Moment>, find: &Find) -> Html {
    let row = |it: &RowInChannel| {
        let row = RowView { kind: it.kind, cells: it.cells.clone() };
        rows::row(
            &moment.map_or(row.clone(), |moment| moment.familiar(moment.sender(it.channel.exchange as usize), &row)),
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
    let Some(overtaking) = &find.overtaking else { return outcome };
    let (number, step) = (overtaking.step, t!(ui, "race-step", step = overtaking.step));
    let step = match moment {
        Some(_) => {
            html! { <button class="link" onclick={ui.on(move |_| SessionAction::Visit(number - 1))}>{ step }</button> }
        }
        None => Html::from(step),
    };
    let (passing, passed, receiver) = (row(&overtaking.passing), row(&overtaking.passed), &overtaking.passing.receiver);
    let overtakes = rich!(ui, "race-overtakes", step = step, passing = passing, passed = passed, receiver = receiver);
    html! { <>{ overtakes }{ t!(ui, "between-sentences") }{ outcome }</> }
}

fn cure_name(cure: Remedy) -> Id {
    match cure {
        Remedy::HashByKey => Id("race-cure-hash"),
        Remedy::Materializer => Id("race-cure-materializer"),
        Remedy::Retractions => Id("race-cure-retractions"),
        Remedy::ParallelismOne => Id("race-cure-one"),
    }
}

fn cure_buttons(ui: &Ui, report: &RaceReport) -> Html {
    let is_fault = matches!(report.verdict, Verdict::Race | Verdict::AlwaysWrong);
    html! {
        <>
            if !report.cures.is_empty() { <span class="muted">{ t!(ui, "race-cures") }</span> }
            else if is_fault { <span class="muted">{ t!(ui, "race-no-cure") }</span> }
            for (place, cure) in report.cures.iter().enumerate() {
                <button class={(place == 0 && is_fault).then_some("primary")} onclick={act(ui, RaceAction::Show(Some(place)))}>
                    { t!(ui, cure_name(cure.cure)) }
                </button>
            }
        </>
    }
}

fn cured(ui: &Ui, cure: &VerifiedCure) -> Html {
    let how = match cure.cure {
        Remedy::HashByKey => Id("race-cured-hash"),
        Remedy::Materializer => Id("race-cured-materializer"),
        Remedy::Retractions => Id("race-cured-retractions"),
        Remedy::ParallelismOne => Id("race-cured-one"),
    };
    html! {
        <p>
            <strong>{ t!(ui, "race-cured") }</strong>{ " " }{ t!(ui, how) }{ " " }{ t!(ui, "race-again") }{ " " }
            { coverage(ui, cure.search) }
        </p>
    }
}

fn cure_actions(ui: &Ui, report: &RaceReport, cure: usize) -> Html {
    html! {
        <>
            <code class="sql">{ report.cures[cure].sql.join("\n") }</code>
            <button class="primary" onclick={act(ui, RaceAction::Adopt(cure))}>{ t!(ui, "race-adopt") }</button>
            if report.find.as_ref().is_some_and(|find| find.failure.is_none()) {
                <button onclick={act(ui, RaceAction::Show(None))}>{ t!(ui, "race-uncured") }</button>
            }
        </>
    }
}
