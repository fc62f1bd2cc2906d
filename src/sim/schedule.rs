//! Who moves next. On a cluster the threads decide; here a [`Schedule`] does, and each gives an order that Flink could.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rand::Rng;
use rand_pcg::Pcg32;

use super::{Envelope, Job, Message, Task, TaskId};
use crate::scenario::Schedule;

/// The subtasks that can move, by rank. A rank cannot change while its subtask waits, so each is computed once.
#[derive(Clone, Debug)]
pub(super) struct Agenda {
    schedule: Schedule,
    waiting: BinaryHeap<Reverse<(u64, TaskId)>>,
    is_waiting: Vec<bool>,
    /// The rank that moved last.
    reached: u64,
    random: Pcg32,
}

impl Agenda {
    pub(super) fn new(schedule: Schedule, seed: u32, tasks: usize) -> Self {
        let random = Pcg32::new(seed.into(), u64::MAX);
        Self { schedule, waiting: BinaryHeap::new(), is_waiting: vec![false; tasks], reached: 0, random }
    }

    #[inline]
    pub(super) fn offer(&mut self, id: TaskId, task: &Task, job: &Job) {
        if !self.is_waiting[id.0] && task.can_move(job) {
            self.enter(id, task, job);
        }
    }

    fn enter(&mut self, id: TaskId, task: &Task, job: &Job) {
        let rank = match self.schedule {
            Schedule::RowAtATime => task.age_rank(0),
            Schedule::VirtualTime => task.ready_at(0, job).max(self.reached),
            // Mostly short delays and a few long ones, so that one subtask can fall far behind another.
            Schedule::Random => self.reached + (1 << self.random.random_range(0..8_u32)),
        };
        self.is_waiting[id.0] = true;
        self.waiting.push(Reverse((rank, id)));
    }

    pub(super) fn next_rank(&self) -> Option<u64> {
        self.waiting.peek().map(|Reverse((rank, _))| *rank)
    }

    pub(super) fn next(&mut self) -> Option<TaskId> {
        let Reverse((rank, id)) = self.waiting.pop()?;
        self.reached = rank;
        Some(id)
    }

    /// Ends a subtask's move. Until then it cannot be offered again, since its next rank depends on what the move costs.
    pub(super) fn release(&mut self, id: TaskId) {
        self.is_waiting[id.0] = false;
    }

    /// Ranks one of the moves that the user's choices leave open. The lowest is made.
    pub(super) fn rank(&mut self, task: &Task, place: usize, job: &Job) -> (u64, u64) {
        let first = match self.schedule {
            Schedule::RowAtATime => 0,
            Schedule::VirtualTime => task.ready_at(place, job),
            Schedule::Random => self.random.random(),
        };
        (first, task.age_rank(place))
    }

    /// Which envelope a subtask takes. It is always the oldest of its channel.
    pub(super) fn choose_envelope(&mut self, inbox: &VecDeque<Envelope>) -> usize {
        if self.schedule != Schedule::Random || inbox.len() < 2 {
            return 0;
        }
        // Drawn as a `u32`, because `usize` has another width in Wasm.
        let drawn = &inbox[self.random.random_range(0..inbox.len() as u32) as usize];
        match drawn.message {
            Message::End => 0,
            _ => inbox.iter().position(|envelope| envelope.sender == drawn.sender).unwrap_or(0),
        }
    }
}
