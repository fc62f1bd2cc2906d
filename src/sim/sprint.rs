//! Running a straight line of operators in batches, for whoever wants only the job's output.
//!
//! With one subtask for each vertex and one channel between them, an operator gets the same rows in the same order
//! whoever moves first. So a batch of input rows can go through one operator after another, with no channels and no
//! schedule. The operators are those of a [`Simulation`](super::Simulation), and they see the same clock.

use std::rc::Rc;

use super::{Feed, Job, Signal, Task};
use crate::diagnostic::Result;
use crate::operator::{Change, Context, Element};
use crate::partition::{Partitioning, Subtask};
use crate::scenario::Schedule;

/// Enough for the waits for their keys to overlap, and few enough to stay in the processor's cache.
const BATCH_ROWS: u64 = 64;

pub(crate) struct Sprint {
    job: Rc<Job>,
    feed: Rc<dyn Feed>,
    tasks: Vec<Task>,
    batch: Batch,
    context: Context,
    /// The number of the row that is read next. The end of the input counts as one more.
    next_row: u64,
}

/// What some input rows have turned into so far.
#[derive(Default)]
struct Batch {
    elements: Vec<Element>,
    /// For each input row, its processing time and where its elements end.
    rows: Vec<(u64, usize)>,
    /// Whether the last of those is the end of the input.
    is_last: bool,
}

impl Sprint {
    /// `None` unless the job is a straight line with more than one batch of input, whose clock goes by the input alone.
    pub(crate) fn new(job: &Rc<Job>) -> Option<Self> {
        let feed = job.vertices.first()?.feed.clone().filter(|feed| feed.rows() > BATCH_ROWS)?;
        let links = job.exchanges.iter().map(|exchange| (exchange.from, exchange.to));
        let is_line = links.eq((1..job.vertices.len()).map(|to| (to - 1, to)));
        let is_single = job.vertices.iter().all(|vertex| vertex.parallelism == 1);
        // Even with one receiver, a custom partitioner can fail.
        let is_routed = job.exchanges.iter().any(|exchange| matches!(exchange.partitioning, Partitioning::Custom(_)));
        (is_line && is_single && !is_routed && job.schedule == Schedule::RowAtATime).then(|| Self {
            tasks: (0..job.vertices.len()).map(|vertex| Task::new(job, vertex, Subtask(0))).collect(),
            job: job.clone(),
            feed,
            batch: Batch::default(),
            context: Context::default(),
            next_row: 0,
        })
    }

    /// Runs a batch, and adds what leaves the job to `output`. Gives false when the job has drained.
    ///
    /// A batch that fails gives no output, and its error need not be the first that a simulation would meet.
    pub(crate) fn advance(&mut self, output: &mut Vec<Change>) -> Result<bool> {
        if self.batch.is_last {
            return Ok(false);
        }
        self.read();
        for task in &mut self.tasks {
            for link in 0..task.chain.len() {
                self.batch.pass_through(task, link, &mut self.context)?;
            }
        }
        output.extend(self.batch.elements.drain(..).filter_map(Element::into_row));
        Ok(true)
    }

    fn read(&mut self) {
        let (Batch { elements, rows, is_last }, end) = (&mut self.batch, self.feed.rows());
        rows.clear();
        for number in self.next_row..(self.next_row + BATCH_ROWS).min(end + 1) {
            *is_last = number == end;
            if !*is_last {
                elements.push(Element::Row(self.feed.row(number)));
            }
            rows.push((self.job.timing.row_at_us(number) / 1000, elements.len()));
        }
        self.next_row += BATCH_ROWS;
    }
}

impl Batch {
    /// Replaces the elements by what one operator of a subtask's chain makes of them.
    fn pass_through(&mut self, task: &mut Task, link: usize, context: &mut Context) -> Result<()> {
        task.chain[link].foresee(&self.elements);
        let mut start = 0;
        for (now_ms, end) in &mut self.rows {
            context.now_ms = *now_ms;
            for element in &self.elements[start..*end] {
                match *element {
                    Element::Row(ref change) => task.chain[link].on_row(change, context)?,
                    // A subtask takes from its one channel only the watermarks that rise.
                    Element::Watermark(time)
                        if link == 0 && task.valve.take(0, Signal::Watermark(time)).next().is_none() => {}
                    Element::Idle(_) => {}
                    Element::Watermark(time) => task.chain[link].on_watermark(time, context)?,
                }
            }
            start = std::mem::replace(end, context.output.len());
        }
        if let Some((_, end)) = self.rows.last_mut().filter(|_| self.is_last) {
            task.chain[link].on_end(context)?;
            *end = context.output.len();
        }
        self.elements.clear();
        std::mem::swap(&mut self.elements, &mut context.output);
        Ok(())
    }
}
