//! Senders on the left, receivers on the right, and the channels between them.

use std::collections::BTreeMap;
use std::ops::Range;

use skewlab::player::protocol::{Handled, KeyShare, PartitionOverview, RecordInFlight, Selection, SubtaskGroups};
use yew::prelude::*;

use super::so_far::part_arrived;
use super::{RunView, Totals, key_colour, key_name};
use crate::shared::use_shared;
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Exchange, MovingRecord, Wire, subtasks_name, use_size};
use crate::words::{Id, numbers};

/// From here on a total leaves no room for a word beside it.
const WIDE_TOTAL: u64 = 1_000_000;

#[component]
pub(super) fn Stage(RunView { totals, frame, now }: &RunView) -> Html {
    let ui = use_ui();
    let Totals { loads, lit, .. } = totals;
    let (senders, receivers) = groups(loads);
    let lanes = (senders.count(), receivers.count());
    let wires = use_shared(totals.clone(), wires);
    let moving_records: Vec<_> = frame.flights.iter().map(|flight| moving_record(flight, totals)).collect();
    let sender = |group: u32| {
        let members = senders.members(group);
        let states = now.senders.get(members.start as usize..members.end as usize).unwrap_or_default();
        let (sent, waiting) = (states.iter().map(|it| it.sent).sum::<u64>(), states.iter().any(|it| it.backpressured));
        html! { <Sender lit={lit.sender.is_some_and(|it| members.contains(&it))} {members} {sent} {waiting} /> }
    };
    let receiver = |group: u32| {
        let members = receivers.members(group);
        let busiest = members.clone().rev().max_by_key(|it| loads.receivers[*it as usize].records);
        let index = busiest.unwrap_or(members.start);
        let received = now.receivers.get(index as usize).map(|state| state.received);
        html! { <Receiver totals={totals.clone()} {members} {index} {received} /> }
    };
    let flow = use_node_ref();
    let (_, height) = use_size(&flow);
    let (sending, receiving) = (lane_look(height, lanes.0), lane_look(height, lanes.1));
    let on_pick = ui.on(|input| SessionAction::Select(Some(Selection::Record(input))));
    // The dots are on a canvas, so this is the keyboard's way to them. It takes the records in their order of input.
    let inputs = || frame.flights.iter().map(|flight| flight.input);
    let next = inputs().filter(|input| Some(*input) > lit.record).min().or_else(|| inputs().min());
    let follow = next.map(|input| on_pick.reform(move |_| input));
    html! {
        <>
            <div class="scroller">
                <div class="flow" ref={flow} ~style={format!("--lanes:{}", lanes.0.max(lanes.1))}>
                    <ol class={classes!("column", "senders", sending.0)} ~style={sending.1} data-spot="senders"
                        aria-label={t!(ui, "source")}>
                        { for (0..lanes.0).map(sender) }
                    </ol>
                    <Exchange {lanes} {wires} {moving_records} step={frame.step} {on_pick} />
                    <ol class={classes!("column", "receivers", receiving.0)} ~style={receiving.1} data-spot="receivers"
                        aria-label={t!(ui, "receiver")}>
                        { for (0..lanes.1).map(receiver) }
                    </ol>
                </div>
            </div>
            <p class="footnote muted">
                if !loads.simulated {
                    { t!(ui, "not-simulated") }{ " " }
                } else if loads.animated < loads.records {
                    { t!(ui, if loads.exact { Id("to-scale") } else { Id("to-scale-estimated") },
                        animated = loads.animated, records = loads.records) }{ " " }
                }
                if receivers.size() > 1 { { t!(ui, "busiest-of-group", count = receivers.size()) }{ " " } }
                if loads.simulated && loads.channels.is_empty() { { t!(ui, "channels-hidden") }{ " " } }
                <span class="stage-hint" hidden={!loads.simulated}>
                    { t!(ui, "stage-hint") }{ " " }
                    <button class="link" aria-disabled={follow.is_none().then_some("true")} onclick={follow}>
                        { t!(ui, "next-record") }
                    </button>
                </span>
            </p>
        </>
    }
}

/// A column's classes and style, by the height of one of its lanes. Container queries could tell the same, but they
/// have a browser style every subtask again at each step.
fn lane_look(height: u32, lanes: u32) -> (Classes, String) {
    let lane = f64::from(height) / f64::from(lanes);
    let classes = [(37.0, "low"), (15.0, "thin"), (12.0, "hairline")].into_iter().filter(|(below, _)| lane < *below);
    (classes.map(|(_, class)| class).collect(), format!("--lane:{lane:.2}px"))
}

/// What the step did, for a screen reader.
pub(super) fn spoken(ui: &Ui, RunView { frame, now, .. }: &RunView) -> String {
    let Some(Handled { key, subtask, by_sender }) = &now.last else { return t!(ui, "spoken-start") };
    let (step, key, count) = (frame.step, key_name(key), frame.in_flight);
    let id = if *by_sender { Id("spoken-sent") } else { Id("spoken-counted") };
    t!(ui, id, step = step, subtask = *subtask, key = key, count = count)
}

/// How the senders and the receivers are drawn.
fn groups(loads: &PartitionOverview) -> (SubtaskGroups, SubtaskGroups) {
    (SubtaskGroups::of_boxes(loads.senders), SubtaskGroups::of_boxes(loads.receivers.len() as u32))
}

/// One wire stands for all the channels between two groups.
fn wires(Totals { loads, lit, .. }: &Totals) -> Vec<Wire> {
    let (senders, receivers) = groups(loads);
    let mut joined = BTreeMap::new();
    for channel in &loads.channels {
        let ends = (senders.group_of(channel.from), receivers.group_of(channel.to));
        let (records, is_lit) = joined.entry(ends).or_insert((0, false));
        *records = channel.records.saturating_add(*records);
        *is_lit |= lit.receiver == Some(channel.to) && lit.sender.is_none_or(|sender| sender == channel.from);
    }
    let most = joined.values().map(|(records, _)| *records).max().unwrap_or_default();
    let thickest = if joined.len() > 100 { 1.5 } else { 4.0 };
    let (front, mut wires): (Vec<_>, Vec<_>) = (joined.into_iter())
        .map(|((from, to), (records, is_lit))| {
            let class = match (is_lit, records) {
                (true, _) if lit.sender.is_some() => "chosen",
                (true, _) => "lit",
                (false, 0) => "unused",
                (false, _) => "",
            };
            Wire { from, to, width: 0.75 + thickest * numbers::share(records, most), class }
        })
        .partition(|wire| matches!(wire.class, "lit" | "chosen"));
    wires.extend(front);
    wires
}

fn moving_record(flight: &RecordInFlight, Totals { loads, lit, .. }: &Totals) -> MovingRecord {
    let (senders, receivers) = groups(loads);
    let is_chosen = lit.record == Some(flight.input);
    MovingRecord {
        id: flight.id,
        input: flight.input,
        from: senders.group_of(flight.from),
        to: receivers.group_of(flight.to),
        progress: flight.progress,
        colour: key_colour(flight.key.unwrap_or(u32::MAX)),
        lit: if lit.record.is_some() { is_chosen } else { lit.key.is_some() && lit.key == flight.key },
        label: is_chosen.then(|| key_name(&flight.row.cells.join(", ")).to_owned()),
    }
}

#[derive(PartialEq, Properties)]
struct SenderProps {
    members: Range<u32>,
    sent: u64,
    waiting: bool,
    lit: bool,
}

#[component]
fn Sender(&SenderProps { ref members, sent, waiting, lit }: &SenderProps) -> Html {
    let ui = use_ui();
    let state = if waiting { t!(ui, "waiting-for-room") } else { t!(ui, "sent", count = sent) };
    html! {
        <li>
            <div class={classes!("subtask", lit.then_some("lit"), waiting.then_some("waiting"))} title={state.clone()}
                data-spot={format!("sender-{}", members.start)}>
                <span class="name">{ subtasks_name(&ui, members) }</span>
                <span class="second muted">{ state }</span>
            </div>
        </li>
    }
}

#[derive(PartialEq, Properties)]
struct ReceiverProps {
    totals: Totals,
    members: Range<u32>,
    /// The busiest of them, which is the one shown.
    index: u32,
    /// Absent where nothing is simulated.
    received: Option<u64>,
}

/// The bar and the bold number are of the whole run, so a change shows at once. The line below follows the cursor.
#[component]
fn Receiver(ReceiverProps { totals: Totals { loads, lit, .. }, members, index, received }: &ReceiverProps) -> Html {
    let ui = use_ui();
    let (index, load) = (*index, &loads.receivers[*index as usize]);
    let most = loads.receivers[loads.skew.busiest as usize].records;
    let is_hot = loads.skew.is_hot(index);
    let arrived = part_arrived(loads, index, received.unwrap_or_default());
    let segment = |key: &KeyShare| {
        let rank = key.rank;
        html! {
            <span class={classes!("segment", (lit.key == Some(rank)).then_some("lit"))} data-colour={key_colour(rank)}
                ~style={format!("flex-grow:{};--colour:var({})", key.records, key_colour(rank))}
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
    let is_lit = lit.receiver.is_some_and(|it| members.contains(&it));
    let class = classes!("subtask", is_hot.then_some("hot"), is_lit.then_some("lit"));
    html! {
        <li>
            <button {class} title={t!(ui, "subtask-records", index = index, count = load.records)}
                data-spot={format!("receiver-{index}")}
                onclick={ui.on(move |_| SessionAction::Inspect(Detail::Subtask(index)))}>
                <span class="who">
                    <span class="name">{ subtasks_name(&ui, members) }</span>
                    if let (Some((first, last)), 1) = (load.key_groups, members.len()) {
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
                        <span class="bar" ~style={format!("width:{:.1}%;--arrived:{:.1}%",
                            numbers::share(load.records, most) * 100.0, arrived * 100.0)}>
                            { for load.keys.iter().map(segment) }
                            if rest > 0 { <span class="segment rest" ~style={format!("flex-grow:{rest}")} /> }
                        </span>
                    </span>
                }
                <span class="tally" data-part="loads">
                    if is_hot { <span class="spoken">{ t!(ui, "busiest") }</span> }
                    if most < WIDE_TOTAL && members.len() == 1 { <span class="in-all muted">{ t!(ui, "in-all") }{ " " }</span> }
                    <span class="total">{ numbers::count(load.records) }</span>
                    if let (Some(count), 1..) = (*received, load.records) {
                        <span class="second muted">{ t!(ui, "arrived", count = count) }</span>
                    }
                </span>
            </button>
        </li>
    }
}
