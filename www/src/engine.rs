//! The page's end of the line to the worker.

use std::cell::Cell;
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};
use yew::Callback;

use crate::state::Action;
use crate::wire::{self, BUILD, Request};

#[wasm_bindgen]
extern "C" {
    /// From `start-page.js`, or from `single-file.js` where there is no server.
    #[wasm_bindgen(catch, js_name = startWorker)]
    fn start_worker(address: &str) -> Result<Worker, JsValue>;
}

/// A running worker. Dropping it ends the worker.
pub(crate) struct Engine {
    worker: Worker,
    /// Requests made while the worker is still starting, which it would not hear.
    backlog: Option<Vec<Request>>,
    _listeners: [EventListener; 2],
}

impl Engine {
    /// Starts a worker, unless the browser forbids it.
    pub(crate) fn start(dispatch: &Callback<Action>) -> Option<Self> {
        let worker = start_worker(&format!("./start-worker.js?build={BUILD}")).ok()?;
        let (on_message, on_error) = (dispatch.clone(), dispatch.clone());
        let has_spoken = Rc::new(Cell::new(false));
        let speaks = has_spoken.clone();
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                speaks.set(true);
                let response = wire::decode(event.unchecked_ref::<MessageEvent>().data());
                on_message.emit(response.map_or(Action::EngineOutdated, Action::Heard));
            }),
            EventListener::new(&worker, "error", move |_| {
                on_error.emit(if has_spoken.get() { Action::EngineDied } else { Action::EngineMissing });
            }),
        ];
        Some(Self { worker, backlog: Some(Vec::new()), _listeners: listeners })
    }

    pub(crate) fn send(&mut self, request: Request) {
        match &mut self.backlog {
            Some(backlog) => backlog.push(request),
            None => self.worker.post_message(&wire::encode(&request)).expect("a request is plain data"),
        }
    }

    pub(crate) fn flush(&mut self) {
        self.backlog.take().into_iter().flatten().for_each(|request| self.send(request));
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
