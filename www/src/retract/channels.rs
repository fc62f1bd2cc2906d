//! The channels that lead to one stage, from all of its inputs, with the rows that are crossing them.

use std::ops::Range;

use skewlab::OperatorKind;
use skewlab::player::protocol::{ExchangeView, RecordInFlight, Selection};
use skewlab::scenario::Channel;
use yew::prelude::*;

use super::layout::{Layout, Place};
use super::order::{Gate, Gates};
use super::stage::carried_kinds;
use super::{RunView, rows};
use crate::shared::{Shared, use_shared};
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Exchange, MovingRecord, Wire, lane};

/// More rows than this on their way to one stage travel as plain dots.
const MOST_LABELS: usize = 6;
/// With more channels than this in an exchange, only those in use are drawn.
const MOST_WIRES: u32 = 256;
/// [`Exchange`] joins equal lanes. Those of several inputs are not equal, so it is given so many that any place is one.
const FINE_LANES: u32 = 10_000;

#[derive(PartialEq, Properties)]
pub(super) struct ChannelsProps {
    pub(super) run_view: RunView,
    pub(super) layout: Shared<Layout>,
    /// The stage that receives.
    pub(super) stage: u32,
}

#[component]
pub(super) fn Channels(props: &ChannelsProps) -> Html {
    let ui = use_ui();
    let ChannelsProps { run_view, layout, stage } = props;
    let exchanges: Vec<_> = props.exchanges().collect();
    let flights: Vec<_> = run_view
        .frame
        .flights
        .iter()
        .filter(|it| exchanges.iter().any(|exchange| exchange.numbers[0] == it.exchange))
        .collect();
    let busy = flights.iter().take(MOST_WIRES as usize).filter_map(|flight| props.busy_wire(flight));
    let wires = exchanges.iter().flat_map(|&exchange| props.idle_wires(exchange)).chain(busy).collect::<Vec<_>>();
    let wires = use_shared(wires, Vec::clone);
    let are_few = flights.len() <= MOST_LABELS;
    let moving_records: Vec<_> = flights.iter().filter_map(|flight| props.moving_record(flight, are_few)).collect();
    let gates: Vec<_> =
        exchanges.iter().flat_map(|&it| run_view.channels_of(it)).filter_map(|it| props.gate(it)).collect();

    let active = run_view.now.step.as_ref().map(|step| step.stage);
    let is_ahead = layout.downward && exchanges.iter().any(|&it| Some(it.from) == active);
    // The labels of the first input and the last stand above the channels and below them. Those between are of a union.
    let ends = [exchanges.first(), exchanges.last().filter(|_| exchanges.len() > 1)];
    let [first, last] = ends.map(|it| it.filter(|_| !layout.downward).map(|&exchange| label(&ui, run_view, exchange)));
    let spots: Vec<_> =
        exchanges.iter().flat_map(|it| &it.numbers).map(|number| format!("exchange-{number}")).collect();
    html! {
        <div class={classes!("gap", is_ahead.then_some("ahead"))} data-spot={spots.join(" ")}
            ~style={layout.style(layout.places[*stage as usize].gap)}>
            { for first }
            <Exchange lanes={(FINE_LANES, FINE_LANES)} {wires} {moving_records} step={run_view.frame.step}
                downward={layout.downward} badges={run_view.badges(&ui)}
                on_pick={ui.on(|input| SessionAction::Select(Some(Selection::Record(input))))} />
            { for last }
            <Gates run_view={run_view.clone()} {gates} downward={layout.downward} has_dots={!are_few} />
        </div>
    }
}

impl ChannelsProps {
    fn exchanges(&self) -> impl Iterator<Item = &ExchangeView> {
        self.run_view.plan.exchanges.iter().filter(|exchange| exchange.to == self.stage)
    }

    /// The fine lanes at the two ends of a channel, if both of its subtasks exist.
    fn ends(&self, exchange: u32, from: u32, to: u32) -> Option<(u32, u32)> {
        let (nth, view) = self.exchanges().enumerate().find(|(_, it)| it.numbers[0] == exchange)?;
        let own = &self.layout.places[self.stage as usize];
        let end = |stage: u32, place: &Place, subtask: u32| {
            let lanes = self.run_view.now.subtasks[stage as usize].len() as u32;
            let group = self.run_view.groups(stage).group_of(subtask);
            let middle = place.lanes.lane(group, lanes) - own.gap.across.start;
            (group < lanes).then(|| (middle / own.gap.across.length * f64::from(FINE_LANES)) as u32)
        };
        end(view.from, &self.layout.places[own.inputs[nth]], from).zip(end(self.stage, own, to))
    }

    fn idle_wires(&self, view: &ExchangeView) -> Vec<Wire> {
        let (senders, receivers) = (self.run_view.groups(view.from), self.run_view.groups(view.to));
        if senders.count() * receivers.count() > MOST_WIRES {
            return Vec::new();
        }
        // A group's first subtask stands for it.
        let reached = |reach: &Range<u32>| receivers.group_of(reach.start)..=receivers.group_of(reach.end - 1);
        let firsts = (0..).zip(&view.reach).step_by(senders.size() as usize);
        let channels =
            firsts.flat_map(|(from, reach)| reached(reach).map(move |to| (from, receivers.members(to).start)));
        let ends = channels.filter_map(|(from, to)| self.ends(view.numbers[0], from, to));
        ends.map(|(from, to)| Wire { from, to, width: 1.25, class: "" }).collect()
    }

    fn gate(&self, channel: Channel) -> Option<Gate> {
        let (from, to) = self.ends(channel.exchange, channel.from, channel.to)?;
        Some(Gate { channel, ends: (lane(from, FINE_LANES), lane(to, FINE_LANES)) })
    }

    fn busy_wire(&self, flight: &RecordInFlight) -> Option<Wire> {
        let (from, to) = self.ends(flight.exchange, flight.from, flight.to)?;
        Some(Wire { from, to, width: 2.25, class: rows::kind_colour(flight.row.kind).trim_start_matches('-') })
    }

    fn moving_record(&self, flight: &RecordInFlight, are_few: bool) -> Option<MovingRecord> {
        let (from, to) = self.ends(flight.exchange, flight.from, flight.to)?;
        let (sender, lit) = (self.run_view.sender(flight.exchange), self.run_view.lights_input(flight.input));
        Some(MovingRecord {
            id: flight.id,
            input: flight.input,
            from,
            to,
            progress: flight.progress,
            colour: rows::kind_colour(flight.row.kind),
            lit,
            label: (are_few || lit).then(|| rows::brief(&self.run_view.familiar(sender, &flight.row))),
        })
    }
}

/// How an exchange deals its rows and which kinds it carries, and for a join which side it is.
pub(super) fn label(ui: &Ui, run_view: &RunView, exchange: &ExchangeView) -> Html {
    let (receiver, sender) = (run_view.plan.stages[exchange.to as usize].operators[0], exchange.sender);
    let side =
        (run_view.operator(receiver).kind == OperatorKind::Join).then(|| t!(ui, rows::side_name(exchange.port == 0)));
    let is_ahead = run_view.now.step.as_ref().is_some_and(|step| step.stage == exchange.from);
    html! {
        <button class={classes!("head", "edge", "plain", is_ahead.then_some("ahead"))}
            title={format!("{}\n{}", exchange.label, t!(ui, "edge-open"))}
            onclick={ui.on(move |_| SessionAction::Inspect(Detail::Edge(sender)))}>
            <span class="clip muted">if let Some(side) = side { <b>{ side }</b>{ " " } }{ &exchange.label }</span>
            { carried_kinds(run_view.operator(sender)) }
        </button>
    }
}
