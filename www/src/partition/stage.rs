//! Senders on the left, receivers on the right, and the channels between them.

use skewlab::player::protocol::{Flight, Handled, KeyShare, Selection};
use yew::prelude::*;

use super::{Lit, Moment, Totals, key_colour, key_name};
use crate::shared::use_shared;
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Exchange, Traveller, Wire};
use crate::words::{Id, numbers};

/// More subtasks than this in a column would be too thin to see. The charts still count them all.
const MOST_LANES: u32 = 128;
/// From here on a total leaves no room for a word beside it.
const WIDE_TOTAL: u64 = 1_000_000;

#[component]
pub(super) fn Stage(Moment { totals, frame, now }: &Moment) -> Html {
    let ui = use_ui();
    let Totals { loads, lit, .. } = totals;
    let counts = (loads.senders, loads.receivers.len() as u32);
    let lanes = (counts.0.min(MOST_LANES), counts.1.min(MOST_LANES));
    let wires = use_shared(totals.clone(), wires);
    let travellers: Vec<_> = frame.flights.iter().map(|flight| traveller(flight, *lit)).collect();
    let on_pick = ui.on(|input| SessionAction::Select(Some(Selection::Record(input))));
    // The dots are on a canvas, so this is the keyboard's way to them. It takes the records in their order of input.
    let inputs = || frame.flights.iter().map(|flight| flight.input);
    let next = inputs().filter(|input| Some(*input) > lit.record).min().or_else(|| inputs().min());
    let follow = next.map(|input| on_pick.reform(move |_| input));
    html! {
        <>
            <div class="scroller">
                <div class="flow" style={format!("--lanes:{}", lanes.0.max(lanes.1))}>
                    <ol class="column senders" data-spot="senders" aria-label={t!(ui, "source")}>
                        for (index, state) in (0..lanes.0).zip(&now.senders) {
                            <Sender {index} sent={state.sent} waiting={state.backpressured}
                                lit={lit.sender == Some(index)} />
                        }
                    </ol>
                    <Exchange {lanes} {wires} {travellers} step={frame.step} {on_pick} />
                    <ol class="column receivers" data-spot="receivers" aria-label={t!(ui, "receiver")}>
                        for (index, state) in (0..lanes.1).zip(&now.receivers) {
                            <Receiver totals={totals.clone()} {index} received={state.received} />
                        }
                    </ol>
                </div>
            </div>
            <p class="footnote muted">
                if loads.animated < loads.records {
                    { t!(ui, if loads.exact { Id("to-scale") } else { Id("to-scale-estimated") },
                        animated = loads.animated, records = loads.records) }{ " " }
                }
                if lanes != counts { { t!(ui, "first-subtasks", count = MOST_LANES) }{ " " } }
                if loads.channels.is_empty() { { t!(ui, "channels-hidden") }{ " " } }
                <span class="stage-hint">
                    { t!(ui, "stage-hint") }{ " " }
                    <button class="link" aria-disabled={follow.is_none().then_some("true")} onclick={follow}>
                        { t!(ui, "next-record") }
                    </button>
                </span>
            </p>
        </>
    }
}

/// What the step did, for a screen reader.
pub(super) fn spoken(ui: &Ui, Moment { frame, now, .. }: &Moment) -> String {
    let Some(Handled { key, subtask, by_sender }) = &now.last else { return t!(ui, "spoken-start") };
    let (step, key, count) = (frame.step, key_name(key), frame.in_flight);
    let id = if *by_sender { Id("spoken-sent") } else { Id("spoken-counted") };
    t!(ui, id, step = step, subtask = *subtask, key = key, count = count)
}

fn wires(Totals { loads, lit, .. }: &Totals) -> Vec<Wire> {
    let most = loads.channels.iter().map(|channel| channel.records).max().unwrap_or_default();
    let thickest = if loads.channels.len() > 100 { 1.5 } else { 4.0 };
    let (front, mut wires): (Vec<_>, Vec<_>) = (loads.channels.iter())
        .map(|channel| {
            let is_lit = lit.receiver == Some(channel.to) && lit.sender.is_none_or(|sender| sender == channel.from);
            let class = match (is_lit, channel.records) {
                (true, _) if lit.sender.is_some() => "chosen",
                (true, _) => "lit",
                (false, 0) => "unused",
                (false, _) => "",
            };
            let width = 0.75 + thickest * numbers::share(channel.records, most);
            Wire { from: channel.from, to: channel.to, width, class }
        })
        .partition(|wire| matches!(wire.class, "lit" | "chosen"));
    wires.extend(front);
    wires
}

fn traveller(flight: &Flight, lit: Lit) -> Traveller {
    let is_chosen = lit.record == Some(flight.input);
    Traveller {
        id: flight.id,
        input: flight.input,
        from: flight.from,
        to: flight.to,
        progress: flight.progress,
        colour: key_colour(flight.key.unwrap_or(u32::MAX)),
        lit: if lit.record.is_some() { is_chosen } else { lit.key.is_some() && lit.key == flight.key },
        label: is_chosen.then(|| key_name(&flight.row.cells.join(", ")).to_owned()),
    }
}

#[derive(PartialEq, Properties)]
struct SenderProps {
    index: u32,
    sent: u64,
    waiting: bool,
    lit: bool,
}

#[component]
fn Sender(&SenderProps { index, sent, waiting, lit }: &SenderProps) -> Html {
    let ui = use_ui();
    let state = if waiting { t!(ui, "waiting-for-room") } else { t!(ui, "sent", count = sent) };
    html! {
        <li>
            <div class={classes!("subtask", lit.then_some("lit"), waiting.then_some("waiting"))} title={state.clone()}
                data-spot={format!("sender-{index}")}>
                <span class="name">{ t!(ui, "subtask", index = index) }</span>
                <span class="second muted">{ state }</span>
            </div>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct ReceiverProps {
    totals: Totals,
    index: u32,
    received: u64,
}

/// The bar and the bold number are of the whole run, so a change shows at once. The line below follows the cursor.
#[component]
fn Receiver(ReceiverProps { totals: Totals { loads, lit, .. }, index, received }: &ReceiverProps) -> Html {
    let ui = use_ui();
    let (index, load) = (*index, &loads.receivers[*index as usize]);
    let most = loads.receivers[loads.skew.busiest as usize].records;
    let is_hot = index == loads.skew.busiest && loads.skew.busiest_over_mean > 1.1;
    let arrived =
        (received.saturating_mul(loads.records) as f64 / loads.animated.max(1) as f64) / load.records.max(1) as f64;
    let segment = |key: &KeyShare| {
        let rank = key.rank;
        html! {
            <span class={classes!("segment", (lit.key == Some(rank)).then_some("lit"))} data-colour={key_colour(rank)}
                style={format!("flex-grow:{};--colour:var({})", key.records, key_colour(rank))}
                title={t!(ui, "key-records", key = key_name(&key.label), count = key.records)}
                onclick={ui.on(move |event: MouseEvent| {
                    event.stop_propagation();
                    SessionAction::Select(Some(Selection::Key(rank)))
                })}>
                <span>{ key_name(&key.label) }</span>
            </span>
        }
    };
    let rest = load.records.saturating_sub(load.keys.iter().map(|key| key.records).sum());
    let class = classes!("subtask", is_hot.then_some("hot"), (lit.receiver == Some(index)).then_some("lit"));
    html! {
        <li>
            <button {class} title={t!(ui, "subtask-records", index = index, count = load.records)}
                data-spot={format!("receiver-{index}")}
                onclick={ui.on(move |_| SessionAction::Inspect(Detail::Subtask(index)))}>
                <span class="who">
                    <span class="name">{ t!(ui, "subtask", index = index) }</span>
                    if let Some((first, last)) = load.key_groups {
                        <span class="second muted">
                            if first == last {
                                { t!(ui, "one-group", group = first.to_string()) }
                            } else {
                                { t!(ui, "groups", first = first.to_string(), last = last.to_string()) }
                            }
                        </span>
                    }
                </span>
                if load.records == 0 {
                    <span class="load idle muted" data-part="loads">{ t!(ui, "idle") }</span>
                } else {
                    <span class="load" data-part="loads">
                        <span class="bar" style={format!("width:{:.1}%;--arrived:{:.1}%",
                            numbers::share(load.records, most) * 100.0, arrived.min(1.0) * 100.0)}>
                            { for load.keys.iter().map(segment) }
                            if rest > 0 { <span class="segment rest" style={format!("flex-grow:{rest}")} /> }
                        </span>
                    </span>
                }
                <span class="tally" data-part="loads">
                    if is_hot { <span class="spoken">{ t!(ui, "busiest") }</span> }
                    if most < WIDE_TOTAL { <span class="in-all muted">{ t!(ui, "in-all") }{ " " }</span> }
                    <span class="total">{ numbers::count(load.records) }</span>
                    if load.records > 0 { <span class="second muted">{ t!(ui, "arrived", count = *received) }</span> }
                </span>
            </button>
        </li>
    }
}
