//! One subtask: its own copy of a chain of operators, and the ends of its channels. Mirrors `StreamTask`.

use std::collections::VecDeque;

use super::meter::TimeMeter;
use super::{Envelope, Feed, Job, Message, Vertex};
use crate::data::{Footprint, Map};
use crate::diagnostic::Result;
use crate::operator::{Change, Context, Element, Operator};
use crate::partition::{ChannelSelector, Subtask};

/// A subtask's place among all of a job's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskId(pub usize);

/// The receiving end of a channel. It comes into being when first used, since a full mesh is mostly idle.
#[derive(Clone, Debug, Default)]
pub(super) struct InputChannel {
    pub rows: u32,
    pub watermark: Option<i64>,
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
    /// The lowest of its input channels' watermarks.
    pub watermark: Option<i64>,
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
        Self {
            vertex,
            subtask,
            chain: chain.clone(),
            inbox: VecDeque::new(),
            rows_handled: 0,
            next_row: feed.as_ref().map_or(0, |feed| feed.nth_row_of(subtask, *parallelism, 0)),
            watermark: None,
            channels: Map::default(),
            channel_count: job.channels_into(vertex, subtask),
            open_exchanges: job.exchanges.iter().filter(|exchange| exchange.to == vertex).count(),
            selectors: outgoing.map(|(index, _)| (index, job.selector(index, subtask))).collect(),
            outbox: VecDeque::new(),
            time: TimeMeter::default(),
            ended: false,
        }
    }

    /// A subtask whose output has no room takes no more input, so its own channels fill up in turn.
    pub(crate) fn is_backpressured(&self) -> bool {
        !self.outbox.is_empty()
    }

    pub(super) fn can_move(&self, job: &Job) -> bool {
        !self.ended && !self.is_backpressured() && (job.vertices[self.vertex].feed.is_some() || !self.inbox.is_empty())
    }

    /// For a source, its next input row with that row's number.
    pub(super) fn read(&mut self, feed: &dyn Feed, parallelism: u32) -> Option<(Change, u64)> {
        let number = Some(self.next_row).filter(|&number| number < feed.rows())?;
        self.next_row = feed.nth_row_of(self.subtask, parallelism, self.rows_handled + 1);
        Some((feed.row(number), number))
    }

    /// The receiving end of a sender's channel to it.
    pub(super) fn channel_from(&mut self, sender: TaskId) -> &mut InputChannel {
        let known = self.channels.get_index_of(&sender);
        let place = known.unwrap_or_else(|| self.channels.insert_full(sender, InputChannel::default()).0);
        &mut self.channels[place]
    }

    /// Puts the oldest message first, and an input row only after every message.
    pub(super) fn age_rank(&self, place: usize) -> u64 {
        self.inbox.get(place).map_or(u64::MAX / 2 + self.next_row, |envelope| envelope.id)
    }

    /// The earliest time at which it can take the message at `place` in its inbox, or else its next input row.
    pub(super) fn ready_at(&self, place: usize, job: &Job) -> u64 {
        let input_at = self.inbox.get(place).map_or_else(|| job.timing.row_at_us(self.next_row), |next| next.due_us);
        input_at.max(self.time.free_at_us)
    }

    /// Takes in one channel's watermark, and gives the subtask's own if that has now risen.
    pub(super) fn align_watermark(&mut self, sender: TaskId, watermark: i64) -> Option<i64> {
        self.channel_from(sender).watermark = Some(watermark);
        // Channels mostly rise in their order, so one that is still behind is soonest found from the end.
        let is_held_back = self.channels.values().rev().any(|channel| channel.watermark <= self.watermark);
        if self.channels.len() < self.channel_count || is_held_back {
            return None;
        }
        self.watermark = self.channels.values().map(|channel| channel.watermark).min().flatten();
        self.watermark
    }

    /// Runs a message through the chain, and leaves what comes out of the last operator in `elements`.
    pub(super) fn process(
        &mut self,
        message: Message,
        context: &mut Context,
        elements: &mut Vec<Element>,
    ) -> Result<()> {
        let is_end = matches!(message, Message::End);
        elements.clear();
        match message {
            Message::Row(change) => {
                self.rows_handled += 1;
                elements.push(Element::Row(change));
            }
            Message::Watermark(watermark) => elements.push(Element::Watermark(watermark)),
            Message::End | Message::Nothing => {}
        }
        for (link, operator) in self.chain.iter_mut().enumerate() {
            context.link = link;
            for element in &*elements {
                match element {
                    Element::Row(change) => operator.on_row(change, context)?,
                    Element::Watermark(watermark) => operator.on_watermark(*watermark, context)?,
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
