//! Moving messages between subtasks.
//!
//! Order holds within a channel and nowhere else. A channel has room for only so many rows: a sender that finds none
//! waits, which is backpressure. Flink gets the same effect from credit-based flow control on buffers of bytes.

use std::collections::VecDeque;
use std::ops::Range;

use super::task::StreamRef;
use super::{Job, Simulation, Step, TaskId};
use crate::diagnostic::Result;
use crate::operator::{Change, Element, Signal};
use crate::partition::{ChannelSelector, Subtask};
use crate::scenario::Schedule;
use crate::sort::sort_by_key;

/// A message in a channel.
#[derive(Clone, Debug)]
pub(crate) struct Envelope {
    /// Counts up in the order sent.
    pub id: u64,
    pub element: Element,
    /// The input row that caused it.
    pub origin: Option<u64>,
    /// When it reaches the receiver.
    pub due_us: u64,
}

/// The messages in one channel. A full mesh has a million channels, nearly all of them empty, so beyond the first few a
/// channel has a queue only while something is in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    pub exchange: usize,
    pub sender: TaskId,
    pub receiver: TaskId,
    pub messages: VecDeque<Envelope>,
    /// How many of them are rows.
    rows: u32,
    /// Which of the sender's outputs it belongs to, and which channel of that it is. The end of an input belongs to none.
    owner: Option<(usize, usize)>,
}

pub(super) type QueueId = u32;

/// So many queues stay with their channels when they are empty.
const LASTING_QUEUES: QueueId = 64;

/// A sender's side of an exchange.
#[derive(Clone, Debug)]
pub(super) struct Output {
    exchange: usize,
    input: StreamRef,
    pub selector: ChannelSelector,
    /// For each receiver that it can reach, the channel's queue if it has one.
    queues: Vec<Option<QueueId>>,
}

/// A message that waits for room.
#[derive(Clone, Debug)]
pub(super) struct Unsent {
    output: usize,
    receiver: u32,
    element: Element,
    origin: Option<u64>,
}

impl Output {
    pub(super) fn new(job: &Job, exchange: usize, sender: Subtask) -> Self {
        let input = StreamRef::after(&job.graph, job.graph.exchanges[exchange].from);
        Self { exchange, input, selector: job.selector(exchange, sender), queues: Vec::new() }
    }
}

impl Queue {
    /// Its rows, the next to be read first.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (&Envelope, &Change)> {
        self.messages
            .iter()
            .filter_map(|it| if let Element::Row(change) = &it.element { Some((it, change)) } else { None })
    }
}

impl Simulation {
    /// The channels that have something in them, by receiver and then by their oldest message.
    pub(crate) fn queues(&self) -> Vec<&Queue> {
        let mut queues: Vec<_> = self.queues.iter().filter(|queue| !queue.messages.is_empty()).collect();
        sort_by_key(&mut queues, |queue| (queue.receiver, queue.messages[0].id));
        queues
    }

    /// The id of the latest message.
    pub(crate) fn messages_sent(&self) -> u64 {
        self.messages_sent
    }

    /// The message with this id, if it is a row and is still in its channel.
    pub(crate) fn row_in_flight(&self, id: u64) -> Option<(&Queue, &Envelope, &Change)> {
        self.queues.iter().find_map(|queue| {
            let envelope = &queue.messages[queue.messages.binary_search_by_key(&id, |it| it.id).ok()?];
            if let Element::Row(change) = &envelope.element { Some((queue, envelope, change)) } else { None }
        })
    }

    /// The queue of the message at `place` among those that wait for a subtask.
    #[inline]
    pub(super) fn queue_at(&self, id: TaskId, place: usize) -> Option<&Queue> {
        self.tasks[id.0].waiting.get(place).map(|&(_, queue)| &self.queues[queue as usize])
    }

    /// Takes that message, which has to be the first of its channel, as the step's input.
    #[inline]
    pub(super) fn receive(&mut self, id: TaskId, place: usize, step: &mut Step) -> Result<()> {
        let task = &mut self.tasks[id.0];
        let taken = if place == 0 { task.waiting.pop_front() } else { task.waiting.remove(place) };
        let Some((_, queue_id)) = taken else { return Ok(()) };
        let queue = &mut self.queues[queue_id as usize];
        let Some(Envelope { element, origin, .. }) = queue.messages.pop_front() else { return Ok(()) };
        let (exchange, sender) = (queue.exchange, queue.sender);
        (step.origin, step.context.port) = (origin, self.job.graph.exchanges[exchange].port);
        queue.rows -= u32::from(matches!(element, Element::Row(_)));
        if queue.messages.is_empty() && (queue_id >= LASTING_QUEUES || queue.owner.is_none()) {
            if let Some((output, channel)) = queue.owner {
                self.tasks[sender.0].outputs[output].queues[channel] = None;
            }
            self.spare_queues.push(queue_id);
        }
        let task = &mut self.tasks[id.0];
        match element {
            Element::Row(_) => {
                step.input().push(element);
                if self.tasks[sender.0].is_backpressured() {
                    self.flush(sender);
                }
            }
            Element::Signal(Signal::ClockTick) => {}
            Element::Signal(signal) => task.take_signal((exchange, sender), signal, step)?,
            Element::End => {
                task.open_exchanges -= 1;
                step.input().extend((task.open_exchanges == 0).then_some(Element::End));
            }
        }
        Ok(())
    }

    /// Addresses what a subtask has emitted. Rows go where the selector says, and watermarks go everywhere.
    #[inline]
    pub(super) fn route(&mut self, id: TaskId, job: &Job, step: &mut Step) -> Result<()> {
        for output in 0..self.tasks[id.0].outputs.len() {
            let Output { exchange: index, input, .. } = self.tasks[id.0].outputs[output];
            let elements = input.open(&mut step.streams, &mut step.copy);
            if elements.is_empty() {
                continue;
            }
            let exchange = &job.graph.exchanges[index];
            for element in elements.drain(..) {
                let task = &mut self.tasks[id.0];
                let receivers = match &element {
                    Element::Row(change) => {
                        task.rows_out += 1;
                        if let Some(keys) = &mut self.keys {
                            keys.count(index, &exchange.partitioning, change);
                        }
                        task.outputs[output].selector.select(&exchange.partitioning, &change.row)?
                    }
                    Element::End | Element::Signal(Signal::ClockTick) => continue,
                    Element::Signal(_) => task.outputs[output].selector.reach(),
                };
                let (origin, last) = (step.origin, receivers.end - 1);
                if receivers.start < last {
                    self.send_copies(
                        id,
                        receivers.start..last,
                        &Unsent { output, receiver: last, element: element.clone(), origin },
                    );
                }
                self.send(id, Unsent { output, receiver: last, element, origin });
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn send_copies(&mut self, id: TaskId, receivers: Range<u32>, message: &Unsent) {
        receivers.for_each(|receiver| self.send(id, Unsent { receiver, ..message.clone() }));
    }

    /// A message goes behind any that wait already, whichever channel those are for.
    #[inline(always)]
    fn send(&mut self, id: TaskId, message: Unsent) {
        let is_first = !self.tasks[id.0].is_backpressured();
        match if is_first { self.queue_with_room(id, &message) } else { None } {
            Some(queue) => self.enqueue(queue, message.element, message.origin),
            None => self.tasks[id.0].unsent.push_back(message),
        }
    }

    /// Moves what waits into its channels, and lets the subtask go on if that was all.
    #[inline]
    pub(super) fn flush(&mut self, id: TaskId) {
        if self.tasks[id.0].is_backpressured() {
            self.send_unsent(id);
        }
        let task = &mut self.tasks[id.0];
        task.time.set_backpressured(self.now_us, task.is_backpressured());
        if task.ended && !task.is_backpressured() { self.announce_end(id) } else { self.wake(id) }
    }

    /// Goes in order, until a channel is full.
    #[inline(never)]
    fn send_unsent(&mut self, id: TaskId) {
        while let Some(next) = self.tasks[id.0].unsent.pop_front() {
            let Some(queue) = self.queue_with_room(id, &next) else { return self.tasks[id.0].unsent.push_front(next) };
            self.enqueue(queue, next.element, next.origin);
        }
    }

    /// The queue of a message's channel, unless that is full. Only rows take up room.
    #[inline(always)]
    fn queue_with_room(&mut self, id: TaskId, message: &Unsent) -> Option<QueueId> {
        let Output { exchange, ref selector, ref mut queues, .. } = self.tasks[id.0].outputs[message.output];
        let channel = (message.receiver - selector.reach().start) as usize;
        if queues.len() <= channel {
            queues.resize(channel + 1, None);
        }
        if let Some(queue) = queues[channel] {
            let has_room = self.queues[queue as usize].rows < self.room || !matches!(message.element, Element::Row(_));
            return has_room.then_some(queue);
        }
        let queue = self.open_queue(exchange, id, message.receiver, Some((message.output, channel)));
        self.tasks[id.0].outputs[message.output].queues[channel] = Some(queue);
        Some(queue)
    }

    #[inline(always)]
    fn open_queue(&mut self, exchange: usize, sender: TaskId, to: u32, owner: Option<(usize, usize)>) -> QueueId {
        let id = self.spare_queues.pop().unwrap_or_else(|| {
            self.queues.push(Queue::default());
            self.queues.len() as QueueId - 1
        });
        let receiver = TaskId(self.vertex_tasks[self.job.graph.exchanges[exchange].to].start + to as usize);
        let queue = &mut self.queues[id as usize];
        (queue.exchange, queue.sender, queue.receiver, queue.owner) = (exchange, sender, receiver, owner);
        id
    }

    #[inline(always)]
    fn enqueue(&mut self, id: QueueId, element: Element, origin: Option<u64>) {
        let latency = if self.job.schedule == Schedule::VirtualTime { self.job.timing.latency_us } else { 0 };
        let queue = &mut self.queues[id as usize];
        self.messages_sent += 1;
        queue.rows += u32::from(matches!(element, Element::Row(_)));
        if queue.messages.capacity() == 0 {
            queue.messages.reserve_exact(1);
        }
        queue.messages.push_back(Envelope { id: self.messages_sent, element, origin, due_us: self.now_us + latency });
        let receiver = queue.receiver;
        self.tasks[receiver.0].waiting.push_back((self.messages_sent, id));
        self.wake(receiver);
    }

    /// It comes from no subtask, and borrows the first channel's name.
    pub(super) fn send_clock_tick(&mut self, to: TaskId) {
        let (graph, task) = (&self.job.graph, &self.tasks[to.0]);
        let exchange = graph.vertices[task.vertex].inputs[0];
        let sender = self.vertex_tasks[graph.nodes[graph.exchanges[exchange].from].place.vertex].start;
        let queue = self.open_queue(exchange, TaskId(sender), task.subtask.0, None);
        self.enqueue(queue, Element::Signal(Signal::ClockTick), None);
    }

    /// The last subtask of a vertex to finish tells those downstream, for all of them.
    #[cold]
    fn announce_end(&mut self, id: TaskId) {
        let (vertex, graph) = (self.tasks[id.0].vertex, self.job.graph.clone());
        self.running[vertex] -= 1;
        let is_last = self.running[vertex] == 0;
        for &exchange in graph.vertices[vertex].outputs.iter().filter(|_| is_last) {
            for receiver in 0..graph.ends(&graph.exchanges[exchange]).1 {
                let queue = self.open_queue(exchange, id, receiver, None);
                self.enqueue(queue, Element::End, None);
            }
        }
    }
}
