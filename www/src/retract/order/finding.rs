//! "Find an order that breaks this": the button, and the strip under the stage that follows the search.

use skewlab::race::{RacePhase, Verdict};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::verdict::{cure_actions, cure_buttons, cured, verdict};
use super::{RunView, act};
use crate::state::{RaceAction, Session, Shown};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Icon, icon_button};

#[derive(PartialEq, Properties)]
pub(in crate::retract) struct SearchButtonProps {
    pub(in crate::retract) session: Session,
}

/// While the find is on the stage, the ids of the row that overtakes and of the one that it passes.
pub(in crate::retract) fn overtaking_in(session: &Session) -> Option<(u64, u64)> {
    let (report, staged) = session.race.report_on(&session.run.as_ref()?.scenario)?;
    let overtaking = report.find.as_ref()?.overtaking.as_ref().filter(|_| staged == Shown::Find)?;
    Some((overtaking.passing.id, overtaking.passed.id))
}

#[component]
pub(in crate::retract) fn SearchButton(SearchButtonProps { session }: &SearchButtonProps) -> Html {
    let ui = use_ui();
    // A disabled button would drop the keyboard's focus.
    let onclick = (session.runs_draft() && !session.race.is_searching()).then(|| act(&ui, RaceAction::Search));
    html! {
        <button class="search" data-part="race" aria-disabled={onclick.is_none().to_string()} {onclick}
            title={t!(ui, "race-search-detail")}>
            { t!(ui, "race-search") }
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub(in crate::retract) struct FindingProps {
    pub(in crate::retract) session: Session,
    pub(in crate::retract) run_view: RunView,
}

#[component]
pub(in crate::retract) fn Finding(FindingProps { session, run_view }: &FindingProps) -> Html {
    let ui = use_ui();
    let race = &session.race;
    let shown = race.report_on(&session.draft);
    let region = use_focus_keeper((race.is_searching(), shown.map(|(_, staged)| staged)));
    let leave = match race.is_replaying() {
        true => {
            html! { <button class="link leave" onclick={act(&ui, RaceAction::Leave)}>{ t!(ui, "race-leave") }</button> }
        }
        false => icon_button(Icon::Close, t!(ui, "close"), act(&ui, RaceAction::Leave)),
    };
    let (tone, story, actions) = match shown {
        _ if race.is_searching() => ("searching", Html::default(), progress(&ui, race.progress)),
        Some((report, Shown::Cure(cure))) => {
            let actions = cure_actions(&ui, report, cure, race.is_about_own_job());
            ("good", cured(&ui, &report.cures[cure], race.is_about_own_job()), html! { <>{ actions }{ leave }</> })
        }
        Some((report, _)) => {
            let story = verdict(&ui, run_view, report, race.is_about_own_job());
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
