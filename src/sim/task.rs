//! One subtask: its own copy of a chain of operators, and the ends of its channels. Mirrors `StreamTask`.

use std::collections::VecDeque;

use super::meter::TimeMeter;
use super::valve::Valve;
use super::{Envelope, Feed, Job, Message, Signal, Vertex};
use crate::data::{Footprint, Map};
use crate::diagnostic::Result;
use crate::operator::{Context, Element, Operator, Reason};
use crate::partition::{ChannelSelector, Subtask};

/// A subtask's place among all of a job's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskId(pub usize);

/// The receiving end of a channel. It comes into being when first used, since a full mesh is mostly idle.
#[derive(Clone, Debug, Default)]
pub(super) struct InputChannel {
    pub rows: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub vertex: usize,
    pub subtask: Subtask,
    pub chain: Vec<Box<dyn Operator>>,
    /// What is in its input channels, in the order sent. One channel is the envelopes of one sender.
    pub inbox: VecDeque<Envelope>,
    /// How many rows it has read or received.
    pub rows_handled: u64,
    /// For a source, the number of the row that it reads next.
    pub(super) next_row: u64,
    /// For a source, twice the number of the input row before which it next moves, and one more if it reads that row.
    pub(super) turn: u64,
    /// For a source, whether it has declared itself idle.
    pub(super) is_idle: bool,
    /// For each input, the watermark of its channels.
    pub(super) ports: Vec<Valve>,
    /// The watermark of its inputs together.
    pub valve: Valve,
    pub(super) channels: Map<TaskId, InputChannel>,
    pub channel_count: usize,
    /// How many exchanges may still bring it something.
    pub(super) open_exchanges: usize,
    /// A selector for each exchange that it sends on.
    pub(super) selectors: Vec<(usize, ChannelSelector)>,
    /// Output that has found no room yet, with its receiver.
    pub(super) outbox: VecDeque<(TaskId, Envelope)>,
    pub time: TimeMeter,
    pub ended: bool,
}

impl Task {
    pub(super) fn new(job: &Job, vertex: usize, subtask: Subtask) -> Self {
        let outgoing = job.exchanges.iter().enumerate().filter(|(_, exchange)| exchange.from == vertex);
        let Vertex { feed, chain, parallelism, .. } = &job.vertices[vertex];
        let mut task = Self {
            vertex,
            subtask,
            chain: chain.clone(),
            inbox: VecDeque::new(),
            rows_handled: 0,
            next_row: feed.as_ref().map_or(0, |feed| feed.nth_row_of(subtask, *parallelism, 0)),
            turn: 0,
            is_idle: false,
            ports: job.channels_into(vertex, subtask).map(Valve::new).collect(),
            valve: Valve::new(job.channels_into(vertex, subtask).filter(|&channels| channels > 0).count()),
            channels: Map::default(),
            channel_count: job.channels_into(vertex, subtask).sum(),
            open_exchanges: job.exchanges.iter().filter(|exchange| exchange.to == vertex).count(),
            selectors: outgoing.map(|(index, _)| (index, job.selector(index, subtask))).collect(),
            outbox: VecDeque::new(),
            time: TimeMeter::default(),
            ended: false,
        };
        if let Some(feed) = feed {
            task.plan_turn(&**feed, 0);
        }
        if let Some(groups) = job.key_groups(vertex) {
            task.chain.iter_mut().for_each(|operator| operator.open(groups, subtask));
        }
        task
    }

    /// A subtask whose output has no room takes no more input, so its own channels fill up in turn.
    pub(crate) fn is_backpressured(&self) -> bool {
        !self.outbox.is_empty()
    }

    pub(super) fn can_move(&self, job: &Job) -> bool {
        !self.ended && !self.is_backpressured() && (job.vertices[self.vertex].feed.is_some() || !self.inbox.is_empty())
    }

    /// For a source, what it does at its turn, and the number of the row if it reads one.
    pub(super) fn read(&mut self, feed: &dyn Feed, parallelism: u32) -> (Message, Option<u64>) {
        let number = self.turn / 2;
        if self.turn % 2 == 1 {
            self.next_row = feed.nth_row_of(self.subtask, parallelism, self.rows_handled + 1);
            self.plan_turn(feed, number + 1);
            (Message::Row(feed.row(number)), Some(number))
        } else if self.turn < self.last_turn(feed, number) {
            self.turn = self.last_turn(feed, number);
            (Message::Signal(Signal::Idle), None)
        } else {
            (Message::End, None)
        }
    }

    /// The turn of its next row or else of its end, when the input rows before `read` have gone by.
    fn last_turn(&self, feed: &dyn Feed, read: u64) -> u64 {
        match self.next_row < feed.rows() {
            true => 2 * self.next_row + 1,
            false => 2 * if feed.ends_early() { read } else { feed.rows() },
        }
    }

    fn plan_turn(&mut self, feed: &dyn Feed, read: u64) {
        let idle_turn = feed.idle_after().map(|rows| read.saturating_sub(1).saturating_add(rows).saturating_mul(2));
        self.turn = self.last_turn(feed, read).min(idle_turn.unwrap_or(u64::MAX));
    }

    /// The receiving end of a sender's channel to it.
    pub(super) fn channel_from(&mut self, sender: TaskId) -> &mut InputChannel {
        let known = self.channels.get_index_of(&sender);
        let place = known.unwrap_or_else(|| self.channels.insert_full(sender, InputChannel::default()).0);
        &mut self.channels[place]
    }

    /// Puts the oldest message first, and an input row only after every message.
    pub(super) fn age_rank(&self, place: usize) -> u64 {
        self.inbox.get(place).map_or(u64::MAX / 2 + self.turn, |envelope| envelope.id)
    }

    /// The earliest time at which it can take the message at `place` in its inbox, or else its next input row.
    pub(super) fn ready_at(&self, place: usize, job: &Job) -> u64 {
        let input_at = self.inbox.get(place).map_or_else(|| job.timing.row_at_us(self.turn / 2), |next| next.due_us);
        input_at.max(self.time.free_at_us)
    }

    /// Runs a message through the chain, and leaves what comes out of the last operator in `elements`.
    pub(super) fn process(
        &mut self,
        message: Message,
        sender: Option<TaskId>,
        context: &mut Context,
        elements: &mut Vec<Element>,
    ) -> Result<()> {
        let is_end = matches!(message, Message::End);
        elements.clear();
        context.link = 0;
        if self.is_idle {
            self.is_idle = false;
            elements.push(Element::Idle(false));
        }
        let element = |signal| {
            if let Signal::Watermark(time) = signal {
                Element::Watermark(time)
            } else {
                Element::Idle(signal == Signal::Idle)
            }
        };
        match (message, sender) {
            (Message::Row(change), _) => {
                self.rows_handled += 1;
                elements.push(Element::Row(change));
            }
            (Message::Signal(signal), Some(sender)) => {
                for signal in self.ports[context.port].take(sender.0, signal) {
                    if matches!(signal, Signal::Watermark(_)) {
                        self.chain[0].on_input_watermark(context)?;
                    }
                    elements.extend(self.valve.take(context.port, signal).map(element));
                }
            }
            (Message::Signal(signal), None) => {
                self.is_idle = true;
                context.report(Reason::WentIdle, None, None);
                elements.push(element(signal));
            }
            (Message::End | Message::Nothing, _) => {}
        }
        for (link, operator) in self.chain.iter_mut().enumerate() {
            context.link = link;
            for element in &*elements {
                match element {
                    Element::Row(change) => operator.on_row(change, context)?,
                    Element::Watermark(watermark) => operator.on_watermark(*watermark, context)?,
                    Element::Idle(_) => context.output.push(element.clone()),
                }
            }
            elements.clear();
            if is_end {
                operator.on_end(context)?;
            }
            std::mem::swap(elements, &mut context.output);
        }
        Ok(())
    }

    /// The keys and distinct values in its state.
    pub(crate) fn state_entries(&self) -> usize {
        self.chain.iter().filter_map(|operator| operator.state()).map(|state| state.size()).sum()
    }

    pub(super) fn footprint(&self) -> Footprint {
        let buffered: usize = self.chain.iter().map(|operator| operator.buffered()).sum();
        let rows = Footprint::of_rows(buffered + self.inbox.len() + self.outbox.len() + self.channels.len());
        rows + self.chain.iter().filter_map(|operator| operator.state()).map(|state| state.footprint()).sum()
    }
}
