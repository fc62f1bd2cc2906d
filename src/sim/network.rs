//! Moving messages between subtasks.
//!
//! Order holds within a channel and nowhere else. A channel has room for only so many rows: a sender that finds none
//! waits, which is backpressure. Flink gets the same effect from credit-based flow control on buffers of bytes.

use super::{Signal, Simulation, Step, TaskId, Vertex};
use crate::diagnostic::Result;
use crate::operator::{Change, Element};
use crate::scenario::Schedule;

/// What a subtask can be given.
#[derive(Clone, Debug)]
pub(crate) enum Message {
    Row(Change),
    Signal(Signal),
    /// Every sender has finished.
    End,
    /// An end that still waits for the other inputs.
    Nothing,
}

/// A message in a channel.
#[derive(Clone, Debug)]
pub(crate) struct Envelope {
    /// Counts up in the order sent.
    pub id: u64,
    pub exchange: usize,
    pub sender: TaskId,
    pub message: Message,
    /// The input row that caused it.
    pub origin: Option<u64>,
    /// When it reaches the receiver.
    pub due_us: u64,
}

impl Simulation {
    /// Gives a subtask its next row from its feed, or the message at `place` in its inbox, whose port it notes.
    pub(super) fn take_input(&mut self, id: TaskId, place: usize, port: &mut usize) -> (Message, Option<u64>) {
        let task = &mut self.tasks[id.0];
        if let Vertex { feed: Some(feed), parallelism, .. } = &self.job.vertices[task.vertex] {
            return task.read(&**feed, *parallelism);
        }
        let envelope = if place == 0 { task.inbox.pop_front() } else { task.inbox.remove(place) };
        let Some(Envelope { exchange, sender, message, origin, .. }) = envelope else {
            return (Message::Nothing, None);
        };
        *port = self.job.exchanges[exchange].port;
        let message = match message {
            Message::Signal(_) => message,
            Message::End => {
                task.open_exchanges -= 1;
                if task.open_exchanges == 0 { Message::End } else { Message::Nothing }
            }
            row => {
                task.channel_from(sender).rows -= 1;
                if self.tasks[sender.0].is_backpressured() {
                    self.flush(sender);
                }
                row
            }
        };
        (message, origin)
    }

    /// Addresses what a subtask has emitted. Rows go where the selector says, and watermarks go everywhere.
    pub(super) fn route(&mut self, id: TaskId, step: &mut Step) -> Result<()> {
        let task = &mut self.tasks[id.0];
        for element in &step.elements {
            for (exchange, selector) in &mut task.selectors {
                let edge = &self.job.exchanges[*exchange];
                let receivers = match element {
                    Element::Row(change) => selector.select(&edge.partitioning, &change.row)?,
                    _ => selector.reach(),
                };
                for subtask in receivers {
                    let message = match element {
                        Element::Row(change) => Message::Row(change.clone()),
                        Element::Watermark(watermark) => Message::Signal(Signal::Watermark(*watermark)),
                        Element::Idle(is_idle) => Message::Signal(if *is_idle { Signal::Idle } else { Signal::Active }),
                    };
                    let envelope =
                        Envelope { id: 0, exchange: *exchange, sender: id, message, origin: step.origin, due_us: 0 };
                    task.outbox.push_back((TaskId(self.vertex_tasks[edge.to].start + subtask as usize), envelope));
                }
            }
            if let (Element::Row(change), true) = (element, task.selectors.is_empty()) {
                step.output.push(change.clone());
            }
        }
        Ok(())
    }

    /// Moves a subtask's output into its channels, in order, until one of them is full.
    pub(super) fn flush(&mut self, id: TaskId) {
        while let Some((receiver, envelope)) = self.tasks[id.0].outbox.pop_front() {
            if matches!(envelope.message, Message::Row(_)) {
                let channel = self.tasks[receiver.0].channel_from(id);
                if channel.rows >= self.room {
                    self.tasks[id.0].time.set_backpressured(self.now_us, true);
                    return self.tasks[id.0].outbox.push_front((receiver, envelope));
                }
                channel.rows += 1;
            }
            self.deliver(receiver, envelope);
        }
        self.tasks[id.0].time.set_backpressured(self.now_us, false);
        if self.tasks[id.0].ended { self.retire(id) } else { self.wake(id) }
    }

    #[inline]
    fn deliver(&mut self, receiver: TaskId, envelope: Envelope) {
        let latency = if self.job.schedule == Schedule::VirtualTime { self.job.timing.latency_us } else { 0 };
        self.messages_sent += 1;
        self.tasks[receiver.0].inbox.push_back(Envelope {
            id: self.messages_sent,
            due_us: self.now_us + latency,
            ..envelope
        });
        self.wake(receiver);
    }

    /// The last subtask of a vertex to finish tells those downstream, for all of them.
    fn retire(&mut self, id: TaskId) {
        let vertex = self.tasks[id.0].vertex;
        self.running[vertex] -= 1;
        if self.running[vertex] > 0 {
            return;
        }
        let job = self.job.clone();
        for (exchange, edge) in job.exchanges.iter().enumerate().filter(|(_, edge)| edge.from == vertex) {
            for receiver in self.vertex_tasks[edge.to].clone() {
                let end = Envelope { id: 0, exchange, sender: id, message: Message::End, origin: None, due_us: 0 };
                self.deliver(TaskId(receiver), end);
            }
        }
    }
}
