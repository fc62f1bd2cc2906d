//! The runtime: subtasks that take turns, joined by bounded first-in-first-out channels.
//!
//! A [`Simulation`] moves only by [`Simulation::step`], whether a reader is watching or the command line wants the result,
//! and a job and its seed fix every step. That is what lets [`Timeline`] go backwards: it copies the simulation now and
//! then, and replays from the nearest copy.
//!
//! It leaves out what changes no result: network buffers, checkpoints and failures. Its times are a model.

mod fingerprint;
mod holdup;
mod instance;
mod job;
mod metrics;
mod moves;
mod network;
mod processing_time;
mod scheduler;
mod source;
mod steering;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod valve;

use std::ops::Range;
use std::rc::Rc;

pub(crate) use fingerprint::Fingerprint;
pub(crate) use holdup::Holdup;
pub(crate) use instance::{Instance, OperatorSet};
pub(crate) use job::{Ending, Job, Source, SourceSplit, Timing};
use metrics::KeyCounts;
pub(crate) use moves::Move;
use network::QueueId;
pub(crate) use network::{Envelope, Queue};
use processing_time::WakeUps;
use scheduler::Scheduler;
pub(crate) use source::SplitState;
use steering::Steering;
pub(crate) use task::{Task, TaskId};
pub(crate) use timeline::{Observer, Timeline};

use crate::diagnostic::Result;
use crate::graph::NodeId;
use crate::memory;
use crate::operator::{Change, Context, Element, Event, Serial};
use crate::partition::Subtask;
use crate::scenario::{Bookmark, Choice, Schedule};

/// What the latest step did. It is handed to every step again, so that a run does not allocate for each.
#[derive(Debug, Default)]
pub(crate) struct Step {
    pub task: TaskId,
    /// The input row that set it off; absent when the end of the input did.
    pub origin: Option<u64>,
    /// The rows that left the job, each with its sink.
    pub output: Vec<(NodeId, Change)>,
    context: Context,
    /// What the head of the chain takes in, and then what each of its operators puts out.
    streams: Vec<Vec<Element>>,
    /// Room for a copy of one of those.
    copy: Vec<Element>,
}

impl Step {
    /// Chooses whether the coming steps build events.
    pub(crate) fn watch(&mut self, watched: bool) {
        self.context.watched = watched;
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.context.events
    }

    /// The rows that left the job.
    pub(crate) fn written(&self) -> impl DoubleEndedIterator<Item = &Change> {
        self.output.iter().map(|(_, change)| change)
    }

    /// The rows that one sink received.
    pub(crate) fn written_to(&self, sink: usize) -> impl DoubleEndedIterator<Item = &Change> {
        self.output.iter().filter(move |(node, _)| *node == sink).map(|(_, change)| change)
    }

    #[inline]
    fn input(&mut self) -> &mut Vec<Element> {
        &mut self.streams[0]
    }

    #[inline]
    fn clear(&mut self) {
        if self.streams.is_empty() {
            self.streams.push(Vec::new());
        }
        if !self.output.is_empty() {
            self.output.clear();
        }
        if !self.context.events.is_empty() {
            self.context.events.clear();
        }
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
    queues: Vec<Queue>,
    /// Those that are empty, and belong to no channel.
    spare_queues: Vec<QueueId>,
    /// How many rows a channel takes before its sender has to wait.
    room: u32,
    scheduler: Scheduler,
    wake_ups: WakeUps,
    /// Absent when the user has no say in the order.
    steering: Option<Box<Steering>>,
    /// Absent unless someone will ask for them.
    keys: Option<KeyCounts>,
    now_us: u64,
    steps: u64,
    messages_sent: u64,
    serial: Serial,
    bookmark: Bookmark,
}

impl Simulation {
    /// A job that follows these choices of order, and otherwise its schedule.
    pub(crate) fn new(job: Rc<Job>, order: &[Choice]) -> Self {
        let (mut tasks, mut vertex_tasks) = (Vec::new(), Vec::new());
        for (index, vertex) in job.graph.vertices.iter().enumerate() {
            let first = tasks.len();
            tasks.extend((0..vertex.parallelism).map(|subtask| Task::new(&job, index, Subtask(subtask))));
            vertex_tasks.push(first..tasks.len());
        }
        let mut simulation = Self {
            running: job.graph.vertices.iter().map(|vertex| vertex.parallelism).collect(),
            queues: Vec::new(),
            spare_queues: Vec::new(),
            room: job.timing.channel_capacity,
            scheduler: Scheduler::new(job.seed, tasks.len()),
            steering: (!order.is_empty()).then(|| Box::new(Steering::new(&job.graph, order))),
            keys: None,
            wake_ups: WakeUps::new(),
            job,
            tasks,
            vertex_tasks,
            now_us: 0,
            steps: 0,
            messages_sent: 0,
            serial: Serial::default(),
            bookmark: Bookmark::default(),
        };
        (0..simulation.tasks.len()).for_each(|task| simulation.wake(TaskId(task)));
        simulation
    }

    /// Lets one subtask do one visible thing. Gives false when the job has drained. After a failure, neither the
    /// simulation nor the step is of any further use.
    pub(crate) fn step(&mut self, step: &mut Step) -> Result<bool> {
        step.clear();
        // A watermark or an end of input that changes nothing is passed on without counting as a step.
        while !step.context.eventful {
            let has_moved = if self.steering.is_some() && self.is_steered_now() {
                self.steer(step)?
            } else if let Some(next) = self.next_move() {
                self.run(next, step)?;
                self.scheduler.is_scheduled[next.task.0] = false;
                self.flush(next.task);
                true
            } else {
                false
            };
            // Where the input stays open, the clock runs on after its last row.
            if !has_moved && !self.wake_up_next(u64::MAX) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes a move: a subtask takes its input, works on it, and sends what finds room. A flush has to follow.
    fn run(&mut self, chosen: Move, step: &mut Step) -> Result<()> {
        memory::check()?;
        if !self.wake_ups.is_empty() && self.wake_up_before(chosen.task) {
            return Ok(());
        }
        let (id, job) = (chosen.task, self.job.clone());
        self.now_us = self.now_us.max(self.ready_at(chosen));
        let context = &mut step.context;
        (step.task, step.origin, context.now_ms, context.serial) = (id, None, self.now_us / 1000, self.serial);
        let (task, mut rows_read) = (&mut self.tasks[id.0], 0);
        match &mut task.reader {
            None => self.receive(id, chosen.place, step)?,
            Some(reader) => {
                (context.node, context.port) = (job.graph.vertices[task.vertex].nodes[0], 0);
                step.origin = reader.read(&job, &mut step.streams[0], context)?;
                rows_read = step.origin.map_or(0, |_| job.sources[reader.source].mentions);
            }
        }

        let (task, last) = (&mut self.tasks[id.0], step.streams[0].last());
        let is_row = rows_read > 0 || matches!(last, Some(Element::Row(_)));
        task.ended |= matches!(last, Some(Element::End));
        task.rows_in += u64::from(is_row);
        task.process(step)?;
        let context = &mut step.context;
        let row_us = if is_row { job.timing.row_us[task.vertex] } else { 0 };
        let state_us = std::mem::take(&mut context.state_accesses) * job.timing.state_access_us;
        let work_us = row_us + state_us + std::mem::take(&mut context.work_us);
        task.time.work(work_us, (job.schedule == Schedule::VirtualTime).then_some(self.now_us));
        task.late_rows += std::mem::take(&mut context.late_rows);
        self.serial = context.serial;
        if context.eventful {
            let Bookmark { row, offset } = self.bookmark;
            self.bookmark = Bookmark { row: row + rows_read, offset: if rows_read > 0 { 0 } else { offset + 1 } };
            self.steps += 1;
        }

        let is_last = task.outputs.is_empty();
        if task.sets_clock_timers {
            self.schedule_wake_up(id);
        }
        if is_last { Ok(()) } else { self.route(id, &job, step) }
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
