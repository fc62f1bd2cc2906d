//! The Web Worker that runs the simulator, so that the page never waits for it.
//!
//! A run is prepared in slices. After each, the worker posts a message to itself and returns to the browser, which
//! lets a newer `Load` or a `Cancel` in. A timer would do the same, but browsers delay chained timers.

mod disk;
mod wire;

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::Date;
use skewlab::lesson::Tutor;
use skewlab::player::protocol::{Command, Focus, Reply};
use skewlab::player::{Player, trace};
use skewlab::scenario::{Bookmark, Scenario};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent, MessagePort};

use wire::{Flights, Handle, Request, Response, Screen, Ticket};

/// A step makes and drops several rows, and Rust's own allocator for Wasm is slower at that.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// How long the worker prepares a run before it reports progress and looks for messages.
const SLICE_MS: f64 = 40.0;

/// One screen's player.
#[derive(Default)]
struct Seat {
    player: Player,
    /// The `Load` or the `Race` that is being worked on.
    loading: Option<Ticket>,
}

impl Seat {
    fn handle(&mut self, ticket: Ticket, command: Command) -> Reply {
        let ends_loading = matches!(command, Command::Load { .. } | Command::Race(_) | Command::Cancel);
        let reply = self.player.handle(command);
        if ends_loading {
            self.loading = reply.is_unfinished().then_some(ticket);
        }
        reply
    }

    fn work_a_slice(&mut self) -> Option<(Ticket, Reply)> {
        let ticket = self.loading?;
        let deadline = Date::now() + SLICE_MS;
        loop {
            let reply = self.player.work();
            if !reply.is_unfinished() {
                self.loading = None;
            }
            if self.loading.is_none() || Date::now() >= deadline {
                return Some((ticket, reply));
            }
        }
    }
}

struct Worker {
    seats: [Seat; Screen::ALL.len()],
    tutor: Tutor,
    alarm: MessagePort,
    alarm_is_set: bool,
}

impl Worker {
    fn answer(&mut self, request: Request) {
        match request {
            Request::Command { screen, ticket, command } => {
                post(&match self.seats[screen as usize].handle(ticket, command) {
                    Reply::Frame(mut frame) => {
                        let bytes = postcard::to_allocvec(&std::mem::take(&mut frame.flights)).unwrap_or_default();
                        Response::Frame(screen, ticket, frame, Flights(bytes[..].into()))
                    }
                    reply => Response::Reply { screen, ticket, reply },
                });
            }
            Request::AddFile(screen, file) => post(&self.add_file(screen, file)),
            Request::RestoreFile(screen, file) => drop(self.add_file(screen, file)),
            Request::ReadFile(screen, file, reading) => {
                post(&Response::FileRead(screen, self.seats[screen as usize].player.read_file(&file, &reading)));
            }
            Request::Finish(scenarios) => post(&Response::Finished(scenarios.into_iter().map(finish).collect())),
            Request::Lesson(ticket, source, question) => {
                let shown = &mut self.seats[Screen::Learn as usize].player;
                post(&Response::Lesson(ticket, self.tutor.answer(&source, question, shown)));
            }
            Request::Trace(json) => post(&Response::Trace(Scenario::from_json(&json).and_then(|it| trace(&it)))),
        }
        self.set_alarm();
    }

    fn add_file(&mut self, screen: Screen, file: Handle) -> Response {
        let Some(blob) = disk::hold(&file.0) else { return Response::FileUnreadable(screen, file) };
        let player = &mut self.seats[screen as usize].player;
        player.set_decoder(disk::decode);
        let info = player.add_stored_file(&file.0.name(), move || disk::open(&blob));
        Response::FileAdded(screen, file, info)
    }

    fn wake(&mut self) {
        self.alarm_is_set = false;
        for (screen, seat) in Screen::ALL.into_iter().zip(&mut self.seats) {
            if let Some((ticket, reply)) = seat.work_a_slice() {
                post(&Response::Reply { screen, ticket, reply });
            }
        }
        self.set_alarm();
    }

    fn set_alarm(&mut self) {
        if !self.alarm_is_set && self.seats.iter().any(|seat| seat.loading.is_some()) {
            self.alarm_is_set = self.alarm.post_message(&JsValue::NULL).is_ok();
        }
    }
}

fn finish(scenario: Scenario) -> Reply {
    let mut player = Player::default();
    let mut reply = player.handle(Command::Load { scenario: Box::new(scenario), at: Bookmark::default() });
    loop {
        reply = match reply {
            Reply::Progress { .. } => player.work(),
            Reply::Loaded { overview, .. } => {
                player.handle(Command::Show { step: overview.steps, focus: Focus::default() })
            }
            last => return last,
        };
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(response: &Response) {
    scope().post_message(&wire::encode(response)).expect("a response is plain data");
}

fn main() {
    console_error_panic_hook::set_once();
    let channel = MessageChannel::new().expect("workers have message channels");
    let worker =
        Worker { seats: Default::default(), tutor: Tutor::default(), alarm: channel.port1(), alarm_is_set: false };
    let worker = Rc::new(RefCell::new(worker));

    let sleeper = worker.clone();
    EventListener::new(&channel.port2(), "message", move |_| sleeper.borrow_mut().wake()).forget();
    channel.port2().start();
    EventListener::new(&scope(), "message", move |event| {
        let request = wire::decode(event.unchecked_ref::<MessageEvent>().data());
        worker.borrow_mut().answer(request.expect("the page is of the same build"));
    })
    .forget();
    post(&Response::Ready { build: wire::BUILD.to_owned() });
}
