//! Telling a screen reader what a step did.

use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub(crate) struct AnnouncerProps {
    pub(crate) text: String,
    pub(crate) playing: bool,
}

/// Speech is slower than a playing run, so this keeps quiet until the run stops, and then says where it is.
#[component]
pub(crate) fn Announcer(AnnouncerProps { text, playing }: &AnnouncerProps) -> Html {
    html! { <p class="spoken announcer" aria-live="polite" aria-atomic="true">if !playing { { text } }</p> }
}
