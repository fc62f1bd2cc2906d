//! Keyboard shortcuts.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use crate::browser;
use crate::state::{Action, Dialog, SessionAction};
use crate::ui::use_ui;
use crate::words::Id;

struct Shortcut {
    /// As `KeyboardEvent.key` names them.
    keys: &'static [&'static str],
    caps: &'static [&'static str],
    name: Id,
    action: fn() -> Action,
}

const fn shortcut(
    keys: &'static [&'static str],
    caps: &'static [&'static str],
    name: Id,
    action: fn() -> Action,
) -> Shortcut {
    Shortcut { keys, caps, name, action }
}

const SHORTCUTS: [Shortcut; 9] = [
    shortcut(&[" ", "k"], &["Space", "K"], Id("play-or-pause"), || SessionAction::TogglePlay.into()),
    shortcut(&["ArrowRight"], &["→"], Id("step"), || SessionAction::Step.into()),
    shortcut(&["ArrowLeft"], &["←"], Id("back"), || SessionAction::Back.into()),
    shortcut(&["r", "Home"], &["R", "Home"], Id("restart"), || SessionAction::Seek(0).into()),
    shortcut(&["e", "End"], &["E", "End"], Id("go-to-end"), || SessionAction::Seek(u64::MAX).into()),
    shortcut(&["+", "="], &["+"], Id("faster"), || SessionAction::ChangeSpeed(1).into()),
    shortcut(&["-"], &["−"], Id("slower"), || SessionAction::ChangeSpeed(-1).into()),
    shortcut(&["Escape"], &["Esc"], Id("clear-selection"), || SessionAction::Select(None).into()),
    shortcut(&["?"], &["?"], Id("shortcuts"), || Action::Show(Some(Dialog::Keys))),
];

pub(crate) fn listen_for_keys(dispatch: Callback<Action>) -> EventListener {
    EventListener::new_with_options(
        &document(),
        "keydown",
        EventListenerOptions::enable_prevent_default(),
        move |event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            if let Some(action) = for_edits(event).or_else(|| for_presenter(event)).or_else(|| for_run(event)) {
                event.prevent_default();
                dispatch.emit(action);
            }
        },
    )
}

/// These work in the job's fields too, whose own undo knows nothing of a pasted block or a deleted row. A dialog's
/// fields keep theirs.
fn for_edits(event: &KeyboardEvent) -> Option<Action> {
    let is_command = (event.ctrl_key() || event.meta_key()) && !event.alt_key() && !event.is_composing();
    let action = match event.key().to_ascii_lowercase().as_str() {
        _ if !is_command || !is_on_page(".parts") || is_on_page("dialog[open]") => return None,
        "z" if event.shift_key() => SessionAction::Redo,
        "y" if event.ctrl_key() => SessionAction::Redo,
        "z" => SessionAction::Undo,
        _ => return None,
    };
    browser::keep_caret(event);
    Some(action.into())
}

/// A clicker sends PageDown and PageUp, or arrows. They work even from a control that was just used, unless it
/// needs them for text.
fn for_presenter(event: &KeyboardEvent) -> Option<Action> {
    let is_presenting = document_element().has_attribute("data-presenting") && !is_within(event, "dialog");
    match event.key().as_str() {
        _ if !is_presenting => None,
        key @ ("PageDown" | "PageUp") => Some(Action::Click(key == "PageDown")),
        key @ ("ArrowRight" | "ArrowLeft") if is_within(event, "select") => Some(Action::Click(key == "ArrowRight")),
        _ if is_taken(event) => None,
        "ArrowRight" | "ArrowDown" => Some(Action::Click(true)),
        "ArrowLeft" | "ArrowUp" => Some(Action::Click(false)),
        "Escape" => Some(Action::Present(false)),
        _ => None,
    }
}

/// Keys move a run only while its controls show, or there would be no way back. Elsewhere they scroll the page.
fn for_run(event: &KeyboardEvent) -> Option<Action> {
    let pressed = event.key();
    let shortcut = SHORTCUTS.iter().find(|it| it.keys.iter().any(|key| key.eq_ignore_ascii_case(&pressed)))?;
    let transport = document().query_selector(".transport").ok().flatten();
    let applies = matches!(pressed.as_str(), "?" | "Escape") || transport.is_some_and(|it| it.client_width() > 0);
    (applies && !is_taken(event)).then(shortcut.action)
}

fn is_on_page(selector: &str) -> bool {
    document().query_selector(selector).is_ok_and(|found| found.is_some())
}

fn is_within(event: &KeyboardEvent, selector: &str) -> bool {
    event.target_dyn_into::<Element>().is_some_and(|it| it.closest(selector).is_ok_and(|found| found.is_some()))
}

/// Whether the key already means something to the browser, or to the control that has the focus.
fn is_taken(event: &KeyboardEvent) -> bool {
    let is_in = |selector| is_within(event, selector);
    event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || is_in("textarea, select, dialog, input:not(.scrubber, [type=checkbox])")
        || event.key() == " " && is_in("button, summary, [type=checkbox]")
        // An open glossary card closes on Escape, and a pane with the focus scrolls.
        || event.key() == "Escape" && is_on_page(":popover-open")
        || ["ArrowLeft", "ArrowRight", "Home", "End"].contains(&event.key().as_str()) && is_in("pre[tabindex], .listing")
}

#[component]
pub(super) fn ShortcutList() -> Html {
    let ui = use_ui();
    let edits: [(Id, &[&str]); 2] = [(Id("undo"), &["Ctrl+Z", "⌘Z"]), (Id("redo"), &["Ctrl+Y", "⇧⌘Z"])];
    html! {
        <table>
            <tbody>
                for (name, caps) in SHORTCUTS.iter().map(|it| (it.name, it.caps)).chain(edits) {
                    <tr>
                        <td>{ t!(ui, name) }</td>
                        <td class="end">for cap in caps { <kbd>{ *cap }</kbd> }</td>
                    </tr>
                }
            </tbody>
        </table>
    }
}
