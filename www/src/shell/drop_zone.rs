//! The whole window accepts a dropped file.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_utils::window;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use crate::state::Action;
use crate::ui::use_ui;
use crate::wire::Handle;

#[component]
pub(crate) fn DropZone() -> Html {
    let ui = use_ui();
    let hovering = use_state_eq(|| false);
    let (set_hovering, dispatch) = (hovering.setter(), ui.dispatch.clone());
    use_effect_with((), move |()| {
        let (over, left) = (set_hovering.clone(), set_hovering.clone());
        let listeners = [
            // A place to drop on can appear under the pointer, and takes the file only if entering it was accepted.
            on_file_drag("dragenter", |_| {}),
            on_file_drag("dragover", move |_| over.set(true)),
            on_file_drag("dragleave", move |event| left.set(event.related_target().is_some())),
            on_file_drag("drop", move |event| {
                set_hovering.set(false);
                let Some(files) = event.data_transfer().and_then(|data| data.files()) else { return };
                for file in (0..files.length()).filter_map(|index| files.get(index)) {
                    dispatch.emit(Action::OpenFile(Handle(file)));
                }
            }),
        ];
        move || drop(listeners)
    });
    html! {
        if *hovering {
            <div class="drop-zone"><strong>{ t!(ui, "drop-here") }</strong>{ t!(ui, "drop-private") }</div>
        }
    }
}

/// Dragged text is left to the browser, so it can still be moved about in the editor.
fn on_file_drag(name: &'static str, handle: impl Fn(&DragEvent) + 'static) -> EventListener {
    EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
        let event: &DragEvent = event.unchecked_ref();
        if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            handle(event);
        }
    })
}
