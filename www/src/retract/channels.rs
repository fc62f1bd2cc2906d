//! The channels that lead to one stage, from all of its inputs, with the rows that are crossing them.

use std::ops::Range;

use skewlab::player::protocol::{Flight, Selection};
use skewlab::scenario::Channel;
use yew::prelude::*;

use super::layout::Layout;
use super::order::{Gate, Gates};
use super::stage::carried_kinds;
use super::{Moment, rows};
use crate::shared::{Shared, use_shared};
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Exchange, Traveller, Wire, lane};

/// More rows than this on their way to one stage travel as plain dots.
const MOST_LABELS: usize = 6;
/// With more channels than this in an exchange, only those in use are drawn.
const MOST_WIRES: u32 = 256;
/// [`Exchange`] joins equal lanes. Those of several inputs are not equal, so it is given so many that any place is one.
const FINE_LANES: u32 = 10_000;

#[derive(PartialEq, Properties)]
pub(super) struct ChannelsProps {
    pub(super) moment: Moment,
    pub(super) layout: Shared<Layout>,
    /// The stage that receives.
    pub(super) stage: u32,
}

#[component]
pub(super) fn Channels(props: &ChannelsProps) -> Html {
    let ui = use_ui();
    let ChannelsProps { moment, layout, stage } = props;
    let exchanges = moment.exchanges_into(*stage);
    let flights: Vec<_> =
        moment.frame.flights.iter().filter(|it| exchanges.contains(&(it.exchange as usize))).collect();
    let busy = flights.iter().take(MOST_WIRES as usize).filter_map(|flight| props.busy_wire(flight));
    let wires = exchanges.iter().flat_map(|&exchange| props.idle_wires(exchange)).chain(busy).collect::<Vec<_>>();
    let wires = use_shared(wires, Vec::clone);
    let are_few = flights.len() <= MOST_LABELS;
    let travellers: Vec<_> = flights.iter().filter_map(|flight| props.traveller(flight, are_few)).collect();
    let gates: Vec<_> =
        exchanges.iter().flat_map(|&it| moment.channels_of(it)).filter_map(|it| props.gate(it)).collect();

    let active = moment.now.step.as_ref().map(|step| step.stage);
    let is_ahead = layout.downward && exchanges.iter().any(|&it| Some(moment.plan.exchanges[it].from) == active);
    // A stage has one input or two, and their labels stand above the channels and below them.
    let ends = [exchanges.first(), exchanges.get(1)];
    let [first, last] = ends.map(|it| it.filter(|_| !layout.downward).map(|&exchange| label(&ui, moment, exchange)));
    let spots: Vec<_> = exchanges.iter().map(|exchange| format!("exchange-{exchange}")).collect();
    html! {
        <div class={classes!("gap", is_ahead.then_some("ahead"))} data-spot={spots.join(" ")}
            ~style={layout.style(layout.places[*stage as usize].gap)}>
            { for first }
            <Exchange lanes={(FINE_LANES, FINE_LANES)} {wires} {travellers} step={moment.frame.step}
                downward={layout.downward} badges={moment.badges(&ui)}
                on_pick={ui.on(|input| SessionAction::Select(Some(Selection::Record(input))))} />
            { for last }
            <Gates moment={moment.clone()} {gates} downward={layout.downward} has_dots={!are_few} />
        </div>
    }
}

impl ChannelsProps {
    fn lanes_of(&self, stage: u32) -> u32 {
        self.moment.now.subtasks[stage as usize].len() as u32
    }

    /// The fine lanes at the two ends of a channel, if both of its subtasks exist.
    fn ends(&self, exchange: usize, from: u32, to: u32) -> Option<(u32, u32)> {
        let gap = self.layout.places[self.stage as usize].gap.across;
        let end = |stage: u32, subtask: u32| {
            let group = self.moment.groups(stage).group_of(subtask);
            let middle = self.layout.places[stage as usize].lanes.lane(group, self.lanes_of(stage));
            (group < self.lanes_of(stage)).then(|| ((middle - gap.start) / gap.length * f64::from(FINE_LANES)) as u32)
        };
        end(self.moment.plan.exchanges[exchange].from, from).zip(end(self.stage, to))
    }

    fn idle_wires(&self, exchange: usize) -> Vec<Wire> {
        let view = &self.moment.plan.exchanges[exchange];
        let (senders, receivers) = (self.moment.groups(view.from), self.moment.groups(view.to));
        if senders.count() * receivers.count() > MOST_WIRES {
            return Vec::new();
        }
        // A group's first subtask stands for it.
        let reached = |reach: &Range<u32>| receivers.group_of(reach.start)..=receivers.group_of(reach.end - 1);
        let firsts = (0..).zip(&view.reach).step_by(senders.size() as usize);
        let channels =
            firsts.flat_map(|(from, reach)| reached(reach).map(move |to| (from, receivers.members(to).start)));
        let ends = channels.filter_map(|(from, to)| self.ends(exchange, from, to));
        ends.map(|(from, to)| Wire { from, to, width: 1.25, class: "" }).collect()
    }

    fn gate(&self, channel: Channel) -> Option<Gate> {
        let (from, to) = self.ends(channel.exchange as usize, channel.from, channel.to)?;
        Some(Gate { channel, ends: (lane(from, FINE_LANES), lane(to, FINE_LANES)) })
    }

    fn busy_wire(&self, flight: &Flight) -> Option<Wire> {
        let (from, to) = self.ends(flight.exchange as usize, flight.from, flight.to)?;
        Some(Wire { from, to, width: 2.25, class: rows::kind_colour(flight.row.kind).trim_start_matches('-') })
    }

    fn traveller(&self, flight: &Flight, are_few: bool) -> Option<Traveller> {
        let (from, to) = self.ends(flight.exchange as usize, flight.from, flight.to)?;
        let (sender, lit) = (self.moment.sender(flight.exchange as usize), self.moment.lights_input(flight.input));
        Some(Traveller {
            id: flight.id,
            input: flight.input,
            from,
            to,
            progress: flight.progress,
            colour: rows::kind_colour(flight.row.kind),
            lit,
            label: (are_few || lit).then(|| rows::brief(&self.moment.familiar(sender, &flight.row))),
        })
    }
}

/// How an exchange deals its rows and which kinds it carries, and for a join which side it is.
pub(super) fn label(ui: &Ui, moment: &Moment, index: usize) -> Html {
    let (exchange, sender) = (&moment.plan.exchanges[index], moment.sender(index));
    let is_join = moment.operator(moment.plan.stages[exchange.to as usize].operators[0]).kind == "Join";
    let side = is_join.then(|| t!(ui, rows::side_name(moment.exchanges_into(exchange.to)[0] == index)));
    let is_ahead = moment.now.step.as_ref().is_some_and(|step| step.stage == exchange.from);
    html! {
        <button class={classes!("head", "edge", "plain", is_ahead.then_some("ahead"))}
            title={format!("{}\n{}", exchange.label, t!(ui, "edge-open"))}
            onclick={ui.on(move |_| SessionAction::Inspect(Detail::Edge(sender)))}>
            <span class="clip muted">if let Some(side) = side { <b>{ side }</b>{ " " } }{ &exchange.label }</span>
            { carried_kinds(moment.operator(sender)) }
        </button>
    }
}
