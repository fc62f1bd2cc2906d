//! The choices of order that the scenario holds, to read and to take back.

use skewlab::scenario::{Bookmark, Choice, SqlJob, Steer};
use yew::prelude::*;

use super::{RunView, act};
use crate::state::RaceAction;
use crate::ui::{Ui, use_ui};
use crate::widgets::{Icon, icon_button};
use crate::words::Id;

const MOST_SHOWN: usize = 40;

#[derive(PartialEq, Properties)]
pub(in crate::retract) struct ChoicesProps {
    /// As the user has them, which may be ahead of the run on screen.
    pub(in crate::retract) order: Vec<Choice>,
    pub(in crate::retract) run_view: RunView,
}

#[component]
pub(in crate::retract) fn Choices(ChoicesProps { order, run_view }: &ChoicesProps) -> Html {
    let ui = use_ui();
    let line = |(place, choice): (usize, &Choice)| {
        let (number, text) = (place as u64 + 1, describe(&ui, run_view, choice));
        let remove = ui.edit(move |job: &mut SqlJob, _| _ = (place < job.order.len()).then(|| job.order.remove(place)));
        html! {
            <li>
                <span class="muted">{ number }</span><span>{ text }</span>
                { icon_button(Icon::Close, t!(ui, "order-remove", number = number), remove) }
            </li>
        }
    };
    let has_input = run_view.now.inputs.iter().zip(&run_view.plan.inputs).any(|(now, table)| now.read < table.rows);
    html! {
        <details class="order-choices" data-part="order">
            <summary>{ t!(ui, "order-summary", count = order.len() as u64) }</summary>
            <p class="footnote muted">{ t!(ui, "order-how") }{ t!(ui, "between-sentences") }{ t!(ui, "order-rule") }</p>
            <ol>{ for order.iter().enumerate().take(MOST_SHOWN).map(line) }</ol>
            if order.len() > MOST_SHOWN { <p class="footnote muted">{ "…" }</p> }
            <div class="row">
                <button disabled={!has_input} onclick={act(&ui, RaceAction::Steer(Steer::ReadInput))}>
                    { t!(ui, "order-read-input") }
                </button>
                <button disabled={order.is_empty()} onclick={ui.edit(|job: &mut SqlJob, _| job.order.clear())}>
                    { t!(ui, "order-clear") }
                </button>
            </div>
        </details>
    }
}

fn describe(ui: &Ui, run_view: &RunView, Choice { at, action }: &Choice) -> String {
    let channel = action.channel().map(|channel| run_view.channel_name(ui, channel)).unwrap_or_default();
    let what = match action {
        Steer::Hold(_) => Id("choice-hold"),
        Steer::Slow(_) => Id("choice-slow"),
        Steer::Release(_) => Id("choice-release"),
        Steer::Read(_) => Id("choice-read"),
        Steer::ReadWatermark(_) => Id("choice-read-watermark"),
        Steer::ReadInput => Id("choice-read-input"),
    };
    let what = t!(ui, what, channel = channel);
    match *at {
        Bookmark { row: 0, offset: 0 } => t!(ui, "choice-at-start", what = what),
        Bookmark { row, offset } => t!(ui, "choice-at", what = what, row = row, steps = offset),
    }
}
