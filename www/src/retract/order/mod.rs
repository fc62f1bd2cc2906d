//! The user's say in the order of rows, and the search for an order that breaks the job.

mod choices;
mod finding;
mod gates;
mod verdict;

use skewlab::player::protocol::{ExchangeView, RecordInFlight};
use skewlab::scenario::{Channel, Steer};
use skewlab::sort_by_key;
use yew::prelude::*;

pub(super) use choices::Choices;
pub(super) use finding::{Finding, SearchButton, overtaking_in};
pub(super) use gates::Gates;

use super::{RunView, rows};
use crate::state::{RaceAction, SessionAction};
use crate::ui::Ui;
use crate::widgets::segments;
use crate::words::Id;

/// An exchange with more channels than this lists only those that are in use or steered.
const MOST_LISTED: usize = 36;
/// Among more channels than this, no one can be hit with a pointer.
const MOST_TARGETS: usize = 64;

fn act<E>(ui: &Ui, action: RaceAction) -> Callback<E> {
    ui.on(move |_| SessionAction::Race(action))
}

impl RunView {
    /// The hold or the slowing that is on a channel now.
    fn brake(&self, channel: Channel) -> Option<Steer> {
        channel.brake(&self.job.order, self.frame.bookmark)
    }

    /// The rows in a channel, oldest first.
    fn queue(&self, channel: Channel) -> impl Iterator<Item = &RecordInFlight> {
        self.scene.now.flights.iter().filter(move |flight| channel_of(flight) == channel)
    }

    /// The channels of an exchange that can be steered. Among too many to point at, those in use or steered already.
    pub(super) fn channels_of(&self, view: &ExchangeView) -> Vec<Channel> {
        let exchange = view.numbers[0];
        if view.reach.iter().map(|reach| reach.len()).sum::<usize>() > MOST_TARGETS {
            let steered = self.job.order.iter().filter_map(|choice| choice.action.channel());
            let used = self.scene.now.flights.iter().map(channel_of).chain(steered);
            let mut channels: Vec<_> = used.filter(|channel| channel.exchange == exchange).collect();
            sort_by_key(&mut channels, |channel| *channel);
            channels.dedup();
            return channels;
        }
        let from =
            |(from, reach): (u32, &std::ops::Range<u32>)| reach.clone().map(move |to| Channel { exchange, from, to });
        (0..).zip(&view.reach).flat_map(from).collect()
    }

    /// The row that is let through next because no row is left that is not held back.
    fn last_resort(&self) -> Option<&RecordInFlight> {
        let all_read = self.now.inputs.iter().zip(&self.plan.inputs).all(|(now, table)| now.read == table.rows);
        let is_held = |flight: &RecordInFlight| matches!(self.brake(channel_of(flight)), Some(Steer::Hold(_)));
        let flights = &self.scene.now.flights;
        flights.iter().min_by_key(|flight| flight.id).filter(|_| all_read && flights.iter().all(is_held))
    }

    /// The words on that row, and on the two of an overtaking. The first for a flight counts.
    pub(super) fn badges(&self, ui: &Ui) -> Vec<(u64, String)> {
        let both = |(passing, passed)| [(passing, Id("order-overtakes")), (passed, Id("order-overtaken"))];
        let let_through = self.last_resort().map(|flight| (flight.id, Id("order-let-through")));
        let badges = let_through.into_iter().chain(self.overtaking.into_iter().flat_map(both));
        badges.map(|(flight, word)| (flight, t!(ui, word))).collect()
    }

    /// `Join 0 → Sink 1`
    fn channel_name(&self, ui: &Ui, Channel { exchange, from, to }: Channel) -> String {
        let Some(view) = self.exchange(exchange) else { return t!(ui, "order-no-channel") };
        let name = |stage: u32| {
            let stage = &self.scene.graph.stages[stage as usize];
            let table = stage.input.and_then(|input| self.plan.inputs[input as usize].name.as_deref());
            table.map_or_else(|| self.operator(stage.main).kind.to_string(), str::to_owned)
        };
        let branch = self.branch_of(view).map(|number| format!(" ({})", t!(ui, "branch", number = number)));
        format!("{} {from} → {} {to}{}", name(view.from), name(view.to), branch.unwrap_or_default())
    }
}

fn channel_of(flight: &RecordInFlight) -> Channel {
    Channel { exchange: flight.exchange, from: flight.from, to: flight.to }
}

/// How a channel flows, and the button that has its oldest row read at once.
fn controls(ui: &Ui, run_view: &RunView, channel: Channel) -> Html {
    let name = run_view.channel_name(ui, channel);
    let paces = [
        (Steer::Release(channel), Id("order-flowing"), Id("order-flowing-detail")),
        (Steer::Slow(channel), Id("order-slow"), Id("order-slow-detail")),
        (Steer::Hold(channel), Id("order-held"), Id("order-held-detail")),
    ];
    let paces = paces.map(|(pace, face, title)| (pace, Html::from(t!(ui, face)), t!(ui, title)));
    let pace = run_view.brake(channel).unwrap_or(Steer::Release(channel));
    let sender = run_view.sender(channel.exchange);
    html! {
        <>
            { segments(name, paces, pace, ui.on(|pace| SessionAction::Race(RaceAction::Steer(pace)))) }
            if let Some(head) = run_view.queue(channel).next() {
                <button class="read-next" onclick={act(ui, RaceAction::Steer(Steer::Read(channel)))}>
                    { t!(ui, "order-read") }<span class="clip">{ rows::row(&run_view.familiar(sender, &head.row)) }</span>
                </button>
            }
        </>
    }
}

/// For the drawer: the channels that carry an operator's output, unless it is chained to the next.
pub(super) fn channel_list(ui: &Ui, run_view: &RunView, operator: u32) -> Html {
    let exchanges = run_view.scene.graph.exchanges.iter().filter(|exchange| exchange.sender == operator);
    let mut channels: Vec<_> = exchanges.clone().flat_map(|exchange| run_view.channels_of(exchange)).collect();
    let wired: usize = exchanges.clone().flat_map(|exchange| &exchange.reach).map(|reach| reach.len()).sum();
    let (is_abridged, is_shared) = (wired > MOST_LISTED, exchanges.count() > 1);
    if wired == 0 {
        return Html::default();
    }
    let ends = |channel: Channel| match is_shared {
        true => run_view.channel_name(ui, channel),
        false => format!("{} → {}", channel.from, channel.to),
    };
    channels.retain(|it| !is_abridged || run_view.brake(*it).is_some() || run_view.queue(*it).next().is_some());
    html! {
        <section class="channel-list" data-part="order">
            <h3>{ t!(ui, "order-channels") }</h3>
            <p class="muted">{ t!(ui, "order-rule") }</p>
            if is_abridged { <p class="muted">{ t!(ui, "order-abridged") }</p> }
            <ul>
                for channel in channels.into_iter().take(MOST_LISTED) {
                    <li key={format!("{}-{}-{}", channel.exchange, channel.from, channel.to)}>
                        <span class="ends">{ ends(channel) }</span>
                        { controls(ui, run_view, channel) }
                    </li>
                }
            </ul>
        </section>
    }
}
