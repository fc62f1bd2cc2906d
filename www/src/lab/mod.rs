//! The screen of the three experiments.

use skewlab::scenario::{Job, LabJob, Scenario, TotalsJob};
use yew::prelude::*;

use crate::state::Session;
use crate::widgets::Transport;

pub(crate) fn first_scenario() -> Scenario {
    Scenario::new(Job::Lab(LabJob::Totals(TotalsJob { records: None, largest: 9, running: false })))
}

#[derive(PartialEq, Properties)]
pub(crate) struct LabScreenProps {
    pub(crate) session: Session,
}

#[component]
pub(crate) fn LabScreen(LabScreenProps { session }: &LabScreenProps) -> Html {
    html! { <div class="screen lab"><Transport session={session.clone()} /></div> }
}
