//! Hooks that look at the laid-out page.

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use crate::browser;

/// An element's width and height in CSS pixels; zero until it has been laid out.
#[hook]
pub(crate) fn use_size(node: &NodeRef) -> (u32, u32) {
    let size = use_state_eq(|| (0, 0));
    let set_size = size.setter();
    use_effect_with(node.clone(), |node| {
        let element = node.cast::<Element>().expect("effects run once the element exists");
        let measured = element.clone();
        let measure = move || set_size.set((measured.client_width() as u32, measured.client_height() as u32));
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok();
        observer.iter().for_each(|observer| observer.observe(&element));
        move || {
            observer.iter().for_each(ResizeObserver::disconnect);
            drop(measure);
        }
    });
    *size
}

/// A scrolling pane that shows what matches `selector` whenever `run_view` changes. If not all fit, the first wins.
#[hook]
pub(crate) fn use_reveal<D: PartialEq + 'static>(selector: &'static str, run_view: D) -> NodeRef {
    let node = use_node_ref();
    let pane = node.clone();
    use_effect_with(run_view, move |_| {
        let Some(pane) = pane.cast::<Element>() else { return };
        let Ok(matches) = pane.query_selector_all(selector) else { return };
        for child in (0..matches.length()).rev().filter_map(|index| matches.get(index)) {
            browser::reveal(&pane, child.unchecked_ref());
        }
    });
    node
}
