//! Runs a scenario without the page, step by step or to its end, and gives the rows that its sink receives.

use std::fmt;
use std::rc::Rc;

use super::lowering::simulation_of;
use crate::analysis::{Loads, TaskLoad};
use crate::data::{Row, RowKind, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::{JobGraph, NodeId, Print};
use crate::input::Files;
use crate::operator::Change;
use crate::runtime::{self, Simulation};
use crate::scenario::Scenario;

/// A row that reached the sink. It displays as Flink's `print` connector writes it.
///
/// ```
/// use skewlab::{NoFiles, RowKind, Run, Scenario, Value};
///
/// let row = Run::new(&Scenario::from_sql("SELECT 'a', 1 + 1"), &NoFiles)?.next().unwrap()?;
/// assert_eq!((row.kind(), row.fields()), (RowKind::Insert, &[Value::text("a"), Value::Int(2)][..]));
/// assert_eq!(row.to_string(), "+I[a, 2]");
/// # Ok::<(), skewlab::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct SinkRow {
    kind: RowKind,
    row: Row,
    subtask: u32,
    is_numbered: bool,
    identifier: Option<Rc<str>>,
}

impl SinkRow {
    pub(crate) fn new(graph: &JobGraph, sink: NodeId, subtask: u32, change: &Change) -> Self {
        let is_numbered = graph.nodes[sink].print == Print::NumberedRows || graph.vertex_of(sink).parallelism > 1;
        Self {
            kind: change.kind,
            row: change.row.clone(),
            subtask,
            is_numbered,
            identifier: graph.nodes[sink].identifier.clone(),
        }
    }

    pub fn kind(&self) -> RowKind {
        self.kind
    }

    pub fn fields(&self) -> &[Value] {
        &self.row
    }

    /// What tells its sink from a script's others: the table's `print-identifier`, or else its name.
    pub fn identifier(&self) -> Option<&str> {
        self.identifier.as_deref()
    }

    /// The sink's subtask that received it, counted from 0.
    pub fn subtask(&self) -> u32 {
        self.subtask
    }
}

impl fmt::Display for SinkRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // This prefix is the one place where Flink counts subtasks from 1.
        match (self.identifier(), self.is_numbered) {
            (Some(identifier), true) => write!(f, "{identifier}:{}> ", self.subtask + 1)?,
            (Some(identifier), false) => write!(f, "{identifier}> ")?,
            (None, true) => write!(f, "{}> ", self.subtask + 1)?,
            (None, false) => {}
        }
        write!(f, "{}[", self.kind)?;
        for (place, value) in self.row.iter().enumerate() {
            f.write_str(if place == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        f.write_str("]")
    }
}

/// One visible thing: a source has read a row, or a subtask has handled one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// A place in [`Loads::tasks`].
    pub task: usize,
    pub subtask: u32,
    /// The input row that set it off, counted from 0 across all tables; absent when the end of the input did.
    pub input_row: Option<u64>,
    /// What it wrote to a sink, even to one that prints nothing.
    pub rows: Vec<SinkRow>,
}

/// The rows that a scenario's sink receives, computed as they are asked for. An error is the last item.
///
/// ```
/// use skewlab::{NoFiles, Run, Scenario};
///
/// let scenario = Scenario::from_sql("SELECT w, COUNT(*) FROM (VALUES ('a'), ('a')) AS t (w) GROUP BY w");
/// let rows: Vec<String> = Run::new(&scenario, &NoFiles)?.map(|row| Ok(row?.to_string())).collect::<Result<_, _>>()?;
/// assert_eq!(rows, ["+I[a, 1]", "-U[a, 1]", "+U[a, 2]"]);
/// # Ok::<(), skewlab::Diagnostic>(())
/// ```
pub struct Run {
    simulation: Simulation,
    step: runtime::Step,
    /// How many of the step's rows have been handed out.
    taken: usize,
    sink_rows: u64,
    /// Whether it has drained or failed.
    is_over: bool,
    notices: Vec<Diagnostic>,
}

impl Run {
    /// Plans the job and reads all of its input.
    pub fn new(scenario: &Scenario, files: &dyn Files) -> Result<Self> {
        let (simulation, notices) = simulation_of(scenario, files)?;
        Ok(Self { simulation, step: runtime::Step::default(), taken: 0, sink_rows: 0, is_over: false, notices })
    }

    /// What the user should know about how the script and its input were read. After the last row, it also has
    /// any choice of order that could not be followed, and says if rows still wait for the watermark.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    /// Takes one step, and gives `None` once the job has drained. The iterator goes on with the next step's rows.
    ///
    /// ```
    /// use skewlab::{NoFiles, Run, Scenario};
    ///
    /// let scenario = Scenario::from_sql("SELECT w, COUNT(*) FROM (VALUES ('a'), ('a')) AS t (w) GROUP BY w");
    /// let (mut run, mut steps) = (Run::new(&scenario, &NoFiles)?, Vec::new());
    /// while let Some(step) = run.step()? {
    ///     steps.push((step.task, step.rows.len()));
    /// }
    /// // The source reads, the aggregate inserts, the source reads, the aggregate updates.
    /// assert_eq!(steps, [(0, 0), (1, 1), (0, 0), (1, 2)]);
    /// # Ok::<(), skewlab::Diagnostic>(())
    /// ```
    pub fn step(&mut self) -> Result<Option<Step>> {
        if !self.advance()? {
            return Ok(None);
        }
        self.taken = self.step.output.len();
        let (task, rows) = (self.simulation.task(self.step.task), (0..self.taken).map(|nth| self.row(nth)).collect());
        Ok(Some(Step { task: task.vertex, subtask: task.subtask.0, input_row: self.step.origin, rows }))
    }

    /// Counts the rows of every key from here on, for [`Run::loads`]. That takes some time and memory.
    pub fn counting_keys(mut self) -> Self {
        self.simulation.count_keys();
        self
    }

    /// What each subtask has received so far, and holds.
    ///
    /// ```
    /// use skewlab::{NoFiles, Run, Scenario};
    ///
    /// let script = "SET 'parallelism.default' = '2';
    ///     SELECT w, COUNT(*) FROM (VALUES ('hot'), ('hot'), ('hot'), ('cold')) AS t (w) GROUP BY w";
    /// let mut run = Run::new(&Scenario::from_sql(script), &NoFiles)?.counting_keys();
    /// while run.step()?.is_some() {}
    /// let aggregate = &run.loads().tasks[1];
    /// assert_eq!(aggregate.records_in.iter().sum::<u64>(), 4);
    /// assert_eq!(aggregate.heaviest_keys[0].records, 3);
    /// # Ok::<(), skewlab::Diagnostic>(())
    /// ```
    pub fn loads(&self) -> Loads {
        let vertices = 0..self.simulation.job().graph.vertices.len();
        Loads { sink_rows: self.sink_rows, tasks: vertices.map(|it| TaskLoad::of(&self.simulation, it)).collect() }
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        if self.is_over {
            return Ok(false);
        }
        self.taken = 0;
        match self.simulation.step(&mut self.step) {
            Ok(true) => self.sink_rows += self.step.output.len() as u64,
            outcome => return self.finish(outcome),
        }
        Ok(true)
    }

    #[cold]
    fn finish(&mut self, outcome: Result<bool>) -> Result<bool> {
        self.is_over = true;
        self.step.output.clear();
        if outcome.is_ok() {
            self.notices.extend(self.simulation.order_notices().into_iter().chain(self.simulation.waiting_notice()));
        }
        outcome
    }

    fn row(&self, nth: usize) -> SinkRow {
        let (sink, change) = &self.step.output[nth];
        SinkRow::new(&self.simulation.job().graph, *sink, self.simulation.task(self.step.task).subtask.0, change)
    }
}

impl Iterator for Run {
    type Item = Result<SinkRow>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while let Some((sink, _)) = self.step.output.get(self.taken) {
                self.taken += 1;
                if self.simulation.job().graph.nodes[*sink].print != Print::Nothing {
                    return Some(Ok(self.row(self.taken - 1)));
                }
            }
            match self.advance() {
                Ok(true) => {}
                over => return over.err().map(Err),
            }
        }
    }
}
