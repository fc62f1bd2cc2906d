//! The user's say in the order of rows, and the search for an order that breaks the job.

mod choices;
mod finding;
mod gates;
mod verdict;

use std::collections::BTreeSet;

use skewlab::player::protocol::Flight;
use skewlab::scenario::{Channel, Steer};
use yew::prelude::*;

pub(super) use choices::Choices;
pub(super) use finding::{Finding, SearchButton, overtaking_in};
pub(super) use gates::{Gate, Gates};

use super::{Moment, rows};
use crate::state::{RaceAction, SessionAction};
use crate::ui::Ui;
use crate::widgets::segments;
use crate::words::Id;

/// An exchange with more channels than this lists only those that are in use or steered.
const MOST_LISTED: usize = 36;

fn act<E>(ui: &Ui, action: RaceAction) -> Callback<E> {
    ui.on(move |_| SessionAction::Race(action))
}

impl Moment {
    /// The hold or the slowing that is on a channel now.
    fn brake(&self, channel: Channel) -> Option<Steer> {
        channel.brake(&self.job.order, self.frame.bookmark)
    }

    /// The rows in a channel, oldest first.
    fn queue(&self, channel: Channel) -> impl Iterator<Item = &Flight> {
        self.frame.flights.iter().filter(move |flight| channel_of(flight) == channel)
    }

    /// The channels of an exchange that can be steered. Between groups of subtasks, those in use or steered already.
    pub(super) fn channels_of(&self, exchange: usize) -> Vec<Channel> {
        let view = &self.plan.exchanges[exchange];
        if self.groups(view.from).size() * self.groups(view.to).size() > 1 {
            let steered = self.job.order.iter().filter_map(|choice| choice.action.channel());
            let channels: BTreeSet<_> = self.frame.flights.iter().map(channel_of).chain(steered).collect();
            return channels.into_iter().filter(|channel| channel.exchange as usize == exchange).collect();
        }
        let from = |(from, reach): (u32, &std::ops::Range<u32>)| {
            reach.clone().map(move |to| Channel { exchange: exchange as u32, from, to })
        };
        (0..).zip(&view.reach).flat_map(from).collect()
    }

    /// The row that is let through next because no row is left that is not held back.
    fn last_resort(&self) -> Option<&Flight> {
        let all_read = self.now.inputs.iter().zip(&self.plan.inputs).all(|(now, table)| now.read == table.rows);
        let is_held = |flight: &Flight| matches!(self.brake(channel_of(flight)), Some(Steer::Hold(_)));
        let flights = &self.frame.flights;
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
        let Some(view) = self.plan.exchanges.get(exchange as usize) else { return t!(ui, "order-no-channel") };
        let name = |stage: u32| {
            let stage = &self.plan.stages[stage as usize];
            let table = stage.input.and_then(|input| self.plan.inputs[input as usize].name.as_deref());
            table.unwrap_or(&self.operator(stage.main).kind)
        };
        format!("{} {from} → {} {to}", name(view.from), name(view.to))
    }
}

fn channel_of(flight: &Flight) -> Channel {
    Channel { exchange: flight.exchange, from: flight.from, to: flight.to }
}

/// How a channel flows, and the button that has its oldest row read at once.
fn controls(ui: &Ui, moment: &Moment, channel: Channel) -> Html {
    let name = moment.channel_name(ui, channel);
    let paces = [
        (Steer::Release(channel), Id("order-flowing"), Id("order-flowing-detail")),
        (Steer::Slow(channel), Id("order-slow"), Id("order-slow-detail")),
        (Steer::Hold(channel), Id("order-held"), Id("order-held-detail")),
    ];
    let paces = paces.map(|(pace, face, title)| (pace, Html::from(t!(ui, face)), t!(ui, title)));
    let pace = moment.brake(channel).unwrap_or(Steer::Release(channel));
    let sender = moment.sender(channel.exchange as usize);
    html! {
        <>
            { segments(name, paces, pace, ui.on(|pace| SessionAction::Race(RaceAction::Steer(pace)))) }
            if let Some(head) = moment.queue(channel).next() {
                <button class="read-next" onclick={act(ui, RaceAction::Steer(Steer::Read(channel)))}>
                    { t!(ui, "order-read") }<span class="clip">{ rows::row(&moment.familiar(sender, &head.row)) }</span>
                </button>
            }
        </>
    }
}

/// For the drawer: the channels that carry an operator's output, unless it is chained to the next.
pub(super) fn channel_list(ui: &Ui, moment: &Moment, operator: u32) -> Html {
    let exchange = (0..moment.plan.exchanges.len()).find(|&exchange| moment.sender(exchange) == operator);
    let Some(exchange) = exchange else { return Html::default() };
    let mut channels = moment.channels_of(exchange);
    let is_abridged = moment.plan.exchanges[exchange].reach.iter().map(|it| it.len()).sum::<usize>() > MOST_LISTED;
    channels.retain(|it| !is_abridged || moment.brake(*it).is_some() || moment.queue(*it).next().is_some());
    html! {
        <section class="channel-list" data-part="order">
            <h3>{ t!(ui, "order-channels") }</h3>
            <p class="muted">{ t!(ui, "order-rule") }</p>
            if is_abridged { <p class="muted">{ t!(ui, "order-abridged") }</p> }
            <ul>
                for channel in channels.into_iter().take(MOST_LISTED) {
                    <li key={format!("{}-{}", channel.from, channel.to)}>
                        <span class="ends">{ format!("{} → {}", channel.from, channel.to) }</span>
                        { controls(ui, moment, channel) }
                    </li>
                }
            </ul>
        </section>
    }
}
