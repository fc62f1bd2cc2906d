//! The moves that are open at one moment, for whoever wants to pick among them: the user, or a search.

use super::{Envelope, Message, Simulation, Step, TaskId};
use crate::diagnostic::Result;
use crate::scenario::{Channel, Steer};

/// A subtask takes the message at `place` in its inbox. A source, which has none, reads on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub task: TaskId,
    pub(super) place: usize,
}

impl Simulation {
    /// Every move that keeps the order within each channel, by subtask and then by age. Backpressure is left aside.
    pub(crate) fn moves(&self) -> Vec<Move> {
        let (mut moves, mut senders) = (Vec::new(), Vec::new());
        for (id, task) in self.tasks.iter().enumerate().filter(|(_, task)| !task.ended) {
            let first = moves.len();
            senders.clear();
            for (place, envelope) in task.inbox.iter().enumerate() {
                if senders.len() == task.channel_count {
                    break;
                }
                if !matches!(envelope.message, Message::End) && !senders.contains(&envelope.sender) {
                    senders.push(envelope.sender);
                    moves.push(Move { task: TaskId(id), place });
                }
            }
            // The end of the input counts only once it has come on every channel, so it may as well be read last.
            if moves.len() == first && (!task.inbox.is_empty() || self.job.vertices[task.vertex].feed.is_some()) {
                moves.push(Move { task: TaskId(id), place: 0 });
            }
        }
        moves
    }

    /// Makes one of [`Self::moves`], which may be too slight to count as a step. From then on the schedule cannot.
    ///
    /// What it sends always finds room, since Flink's channels hold far more rows than those drawn here.
    pub(crate) fn make(&mut self, chosen: Move, step: &mut Step) -> Result<()> {
        step.clear();
        self.room = u32::MAX;
        let outcome = self.run(chosen, step).map(|()| self.flush(chosen.task));
        self.room = self.job.timing.channel_capacity;
        outcome
    }

    /// The message that a move takes, unless it is a source's.
    pub(crate) fn envelope(&self, of: Move) -> Option<&Envelope> {
        self.tasks[of.task.0].inbox.get(of.place)
    }

    pub(crate) fn channel(&self, of: Move) -> Option<Channel> {
        self.envelope(of).map(|envelope| self.channel_of(envelope, of.task))
    }

    pub(crate) fn channel_of(&self, envelope: &Envelope, receiver: TaskId) -> Channel {
        let subtask = |task: TaskId| self.tasks[task.0].subtask.0;
        Channel { exchange: envelope.exchange as u32, from: subtask(envelope.sender), to: subtask(receiver) }
    }

    /// The lowest is what the row-at-a-time schedule would do.
    pub(crate) fn age_rank(&self, of: Move) -> u64 {
        self.tasks[of.task.0].age_rank(of.place, &self.job)
    }

    /// The choice that makes this move. Of the sources' moves, only the one that reads the next input row has one.
    pub(crate) fn spell(&self, chosen: Move) -> Steer {
        match self.envelope(chosen) {
            Some(envelope @ Envelope { message: Message::Row(_), .. }) => {
                Steer::Read(self.channel_of(envelope, chosen.task))
            }
            Some(envelope) => Steer::ReadWatermark(self.channel_of(envelope, chosen.task)),
            None => Steer::ReadInput,
        }
    }

    /// The source's move that reads the next input row, or else ends.
    pub(crate) fn next_input(&self, moves: &[Move]) -> Option<Move> {
        moves.iter().copied().filter(|it| self.envelope(*it).is_none()).min_by_key(|it| self.age_rank(*it))
    }
}
