//! The simulator: subtasks that take turns, joined by bounded first-in-first-out channels.
//!
//! A [`Simulation`] moves only by [`Simulation::step`], and a job and its seed fix every step. That is what lets
//! [`Timeline`] go backwards: it copies the simulation now and then, and replays from the nearest copy.
//!
//! It leaves out what changes no result: network buffers, checkpoints and failures. Its times are a model.

mod fingerprint;
mod job;
mod meter;
mod moves;
mod network;
mod schedule;
mod sprint;
mod steering;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod valve;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use job::{Exchange, Feed, Job, MAX_PARALLELISM, Timing, Vertex};
pub(crate) use moves::Move;
pub(crate) use network::{Envelope, Message};
use schedule::Agenda;
pub(crate) use sprint::Sprint;
use steering::Steering;
pub(crate) use task::{Task, TaskId};
pub(crate) use timeline::{Timeline, Witness};
pub(crate) use valve::Signal;

use crate::diagnostic::Result;
use crate::operator::{Change, Context, Element, Event};
use crate::partition::Subtask;
use crate::scenario::{Bookmark, Schedule};

/// What the latest step did. It is handed to every step again, so that a run does not allocate for each.
#[derive(Debug, Default)]
pub(crate) struct Step {
    pub task: TaskId,
    /// The input row that set it off; absent when the end of the input did.
    pub origin: Option<u64>,
    /// The rows that left the job.
    pub output: Vec<Change>,
    context: Context,
    elements: Vec<Element>,
}

impl Step {
    /// Chooses whether the coming steps build events.
    pub(crate) fn watch(&mut self, watched: bool) {
        self.context.watched = watched;
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.context.events
    }

    fn clear(&mut self) {
        self.output.clear();
        self.context.events.clear();
        self.context.eventful = false;
    }
}

/// A job at one moment. A clone is a snapshot; the input is shared and the output is not kept.
#[derive(Clone, Debug)]
pub(crate) struct Simulation {
    job: Rc<Job>,
    tasks: Vec<Task>,
    /// For each vertex, its place in `tasks`.
    vertex_tasks: Vec<Range<usize>>,
    /// For each vertex, how many of its subtasks may still send something.
    running: Vec<u32>,
    agenda: Agenda,
    /// Absent when the user has no say in the order.
    steering: Option<Box<Steering>>,
    /// How many rows a channel takes before its sender has to wait.
    room: u32,
    now_us: u64,
    steps: u64,
    messages_sent: u64,
    bookmark: Bookmark,
}

impl Simulation {
    pub(crate) fn new(job: Rc<Job>) -> Self {
        let mut tasks = Vec::new();
        let mut vertex_tasks = Vec::new();
        for (index, vertex) in job.vertices.iter().enumerate() {
            let first = tasks.len();
            tasks.extend((0..vertex.parallelism).map(|subtask| Task::new(&job, index, Subtask(subtask))));
            vertex_tasks.push(first..tasks.len());
        }
        let mut simulation = Self {
            running: job.vertices.iter().map(|vertex| vertex.parallelism).collect(),
            agenda: Agenda::new(job.schedule, job.seed, tasks.len()),
            steering: None,
            room: job.timing.channel_capacity,
            job,
            tasks,
            vertex_tasks,
            now_us: 0,
            steps: 0,
            messages_sent: 0,
            bookmark: Bookmark::default(),
        };
        (0..simulation.tasks.len()).for_each(|task| simulation.wake(TaskId(task)));
        simulation
    }

    /// Lets one subtask do one visible thing. Gives false when the job has drained.
    pub(crate) fn step(&mut self, step: &mut Step) -> Result<bool> {
        step.clear();
        // A watermark or an end of input that changes nothing is passed on without counting as a step.
        while !step.context.eventful {
            if self.steering.is_some() && self.is_steered_now() {
                if !self.steer(step)? {
                    return Ok(false);
                }
                continue;
            }
            let Some(task) = self.agenda.next() else { return Ok(false) };
            let place = self.agenda.choose_envelope(&self.tasks[task.0].inbox);
            self.run(Move { task, place }, step)?;
            self.agenda.release(task);
            self.flush(task);
        }
        Ok(true)
    }

    /// Makes a move, and leaves its output in the subtask's outbox.
    fn run(&mut self, Move { task: id, place }: Move, step: &mut Step) -> Result<()> {
        self.now_us = self.now_us.max(self.tasks[id.0].ready_at(place, &self.job));
        let sender = self.tasks[id.0].inbox.get(place).map(|envelope| envelope.sender);
        let (message, origin) = self.take_input(id, place, &mut step.context.port);
        let (is_row, is_end) = (matches!(message, Message::Row(_)), matches!(message, Message::End));
        (step.task, step.origin, step.context.now_ms) = (id, origin, self.now_us / 1000);

        let task = &mut self.tasks[id.0];
        task.process(message, sender, &mut step.context, &mut step.elements)?;
        let work_us = std::mem::take(&mut step.context.work_us);
        let state_us = std::mem::take(&mut step.context.state_accesses) * self.job.timing.state_access_us;
        if self.job.schedule == Schedule::VirtualTime {
            let row_us = if is_row { self.job.vertices[task.vertex].cost_us } else { 0 };
            task.time.work(self.now_us, row_us + work_us + state_us);
        }
        if step.context.eventful {
            let was_read = is_row && self.job.vertices[task.vertex].feed.is_some();
            let Bookmark { row, offset } = self.bookmark;
            self.bookmark =
                if was_read { Bookmark { row: row + 1, offset: 0 } } else { Bookmark { row, offset: offset + 1 } };
            self.steps += 1;
        }
        task.ended |= is_end;
        self.route(id, step)
    }

    /// Puts a subtask on the agenda if it can move.
    fn wake(&mut self, id: TaskId) {
        self.agenda.offer(id, &self.tasks[id.0], &self.job);
    }

    pub(crate) fn job(&self) -> &Job {
        &self.job
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        self.bookmark
    }

    pub(crate) fn now_us(&self) -> u64 {
        self.now_us
    }

    /// Under virtual time, when the next move begins. `None` once the job has drained.
    pub(crate) fn next_move_us(&self) -> Option<u64> {
        self.agenda.next_rank()
    }

    pub(crate) fn task(&self, id: TaskId) -> &Task {
        &self.tasks[id.0]
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(crate) fn tasks_of(&self, vertex: usize) -> &[Task] {
        &self.tasks[self.vertex_tasks[vertex].clone()]
    }
}
