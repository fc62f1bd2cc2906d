//! The controls that move the one cursor which every panel follows.

use skewlab::player::protocol::{JobOverview, Overview};
use yew::prelude::*;

use super::{Icon, menu};
use crate::browser::value_of;
use crate::state::{SPEEDS, Session, SessionAction};
use crate::ui::use_ui;
use crate::words::{Id, numbers};

#[derive(PartialEq, Properties)]
pub(crate) struct TransportProps {
    pub(crate) session: Session,
}

#[component]
pub(crate) fn Transport(TransportProps { session }: &TransportProps) -> Html {
    let ui = use_ui();
    let (cursor, last) = (session.cursor, session.last_step());
    let thumb = use_thumb(cursor, last);
    let shown = session.run.as_ref().map_or(0, |run| run.frame.step);
    let is_endless = |run: &Overview| matches!(&run.job, JobOverview::Lab(lab) if lab.endless);
    let position = match &session.run {
        Some(run) if is_endless(&run.overview) => t!(ui, "lab-position", step = shown),
        _ => t!(ui, "position", step = shown, last = last),
    };
    // A button at its limit stays enabled, because a disabled one would drop the keyboard's focus.
    let button = |class: &'static str, icon: Icon, name: Id, key: &'static str, action: fn() -> SessionAction| {
        let title = t!(ui, "with-key", action = t!(ui, name), key = key);
        html! { <button {class} {title} onclick={ui.on(move |_| action())}>{ icon.draw() }{ t!(ui, name) }</button> }
    };
    let (play_icon, play_name) = if session.playing { (Icon::Pause, Id("pause")) } else { (Icon::Play, Id("play")) };
    let seek = ui.on(|event: InputEvent| SessionAction::Seek(value_of(&event).parse().unwrap_or_default()));
    let speeds = SPEEDS.iter().map(|speed| format!("{speed}×")).enumerate();
    html! {
        <div class="transport" data-part="transport">
            { button("", Icon::Restart, Id("restart"), "R", || SessionAction::Seek(0)) }
            { button("", Icon::Back, Id("back"), "←", || SessionAction::Back) }
            { button("primary", play_icon, play_name, "Space", || SessionAction::TogglePlay) }
            { button("", Icon::Step, Id("step"), "→", || SessionAction::Step) }
            <input class="scrubber" type="range" aria-label={t!(ui, "scrubber")} max={last.to_string()}
                aria-valuetext={position.clone()} ref={thumb} oninput={seek}
                ~style={format!("--played:{:.2}%", numbers::share(cursor, last) * 100.0)} />
            <span class="position muted">{ position }</span>
            { menu(t!(ui, "speed"), speeds, |speed| *speed == session.speed, ui.on(SessionAction::SetSpeed)) }
        </div>
    }
}

/// Yew sets an input's value before its attributes, so a value beyond the old `max` would be cut down to it.
#[hook]
fn use_thumb(cursor: u64, last: u64) -> NodeRef {
    let node = use_node_ref();
    let scrubber = node.clone();
    use_effect_with((cursor, last), move |_| {
        scrubber.cast::<web_sys::HtmlInputElement>().iter().for_each(|it| it.set_value_as_number(cursor as f64));
    });
    node
}
