//! Running a scenario from start to end, with nobody watching.

use std::fmt;
use std::rc::Rc;

use crate::advisor::Study;
use crate::data::{Row, RowKind};
use crate::datastream::{Flow, OpenKeys};
use crate::diagnostic::{Diagnostic, Result};
use crate::input::{Files, Input};
use crate::scenario::{Cure, Job, Scenario};
use crate::sim::{Simulation, Sprint, Step};
use crate::sql::Plan;

/// A row that reached the sink. It displays as Flink's `print` connector writes it.
#[derive(Clone, Debug)]
pub struct SinkRow {
    pub(crate) kind: RowKind,
    pub(crate) row: Row,
    /// The sink's subtask, if it has more than one.
    pub(crate) subtask: Option<u32>,
}

impl fmt::Display for SinkRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // This prefix is the one place where Flink counts subtasks from 1.
        if let Some(subtask) = self.subtask {
            write!(f, "{}> ", subtask + 1)?;
        }
        write!(f, "{}[", self.kind)?;
        for (place, value) in self.row.iter().enumerate() {
            f.write_str(if place == 0 { "" } else { ", " })?;
            value.fmt(f)?;
        }
        f.write_str("]")
    }
}

/// The rows that a scenario's sink receives, computed as they are asked for. An error is the last item.
///
/// ```
/// use skewlab::{File, Files, Run, Scenario};
///
/// struct NoFiles;
/// impl Files for NoFiles {
///     fn open(&self, _name: &str, _hash: Option<&str>) -> std::io::Result<Option<File>> {
///         Ok(None)
///     }
/// }
///
/// let scenario = Scenario::from_sql("SELECT w, COUNT(*) FROM (VALUES ('a'), ('a')) AS t (w) GROUP BY w");
/// let rows: Vec<String> = Run::new(&scenario, &NoFiles)?.map(|row| Ok(row?.to_string())).collect::<Result<_, _>>()?;
/// assert_eq!(rows, ["+I[a, 1]", "-U[a, 1]", "+U[a, 2]"]);
/// # Ok::<(), skewlab::Diagnostic>(())
/// ```
pub struct Run {
    /// Absent once it has drained or failed.
    simulation: Option<Simulation>,
    /// Runs in place of the simulation, if the job allows it.
    sprint: Option<Sprint>,
    /// How many rows the sprint has given that the simulation has not come to.
    lead: usize,
    step: Step,
    /// How many of the step's rows have been handed out.
    taken: usize,
    is_parallel: bool,
    discards: bool,
    notices: Vec<Diagnostic>,
}

impl Run {
    /// Plans the job and reads all of its input.
    pub fn new(scenario: &Scenario, files: &dyn Files) -> Result<Self> {
        let (job, notices, is_parallel, discards) = match &scenario.job {
            Job::Partition(job) => {
                let mut keys = OpenKeys::new(job, scenario.seed, files)?;
                let notices = keys.notices()?;
                let flow = Flow::new(job, scenario.seed, keys.finish()?.into())?;
                (flow.job, [notices, flow.notices].concat(), job.parallelism > 1, false)
            }
            Job::Skew(job) => {
                let study =
                    Study::new(job, scenario.seed, OpenKeys::new(&job.flow, scenario.seed, files)?.finish()?.into())?;
                (study.build(Cure::None, false)?.job, study.notices().to_vec(), job.flow.parallelism > 1, false)
            }
            Job::Lab(_) => return Err(crate::lab::not_a_flink_job()),
            Job::Sql(job) => {
                let plan = Plan::new(job)?;
                let (input, notices) = Input::read(&plan.scans, &job.interleave, files)?;
                let job = Rc::new(plan.job(&Rc::new(input), scenario.seed));
                (job, [plan.notices.clone(), notices].concat(), plan.sink_is_parallel(), plan.sink.discards)
            }
        };
        let order = if let Job::Sql(job) = &scenario.job { &job.order[..] } else { &[] };
        Ok(Self {
            sprint: Sprint::new(&job).filter(|_| order.is_empty()),
            lead: 0,
            simulation: Some(Simulation::steered(job, order)),
            step: Step::default(),
            taken: 0,
            is_parallel,
            discards,
            notices,
        })
    }

    /// What the user should know about how the script and its input were read. After the last row, it also has
    /// any choice of order that could not be followed.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    /// Puts the next rows in the step's output. Gives false at the end.
    fn advance(&mut self) -> Result<bool> {
        self.taken = 0;
        self.step.output.clear();
        if let Some(sprint) = &mut self.sprint {
            match sprint.advance(&mut self.step.output) {
                Ok(moved) => {
                    self.lead += self.step.output.len();
                    return Ok(moved);
                }
                // Only steps tell which rows reach the sink before a failure, so the job starts again.
                Err(_) => self.sprint = None,
            }
        }
        let Some(simulation) = &mut self.simulation else { return Ok(false) };
        let moved = simulation.step(&mut self.step)?;
        self.taken = self.lead.min(self.step.output.len());
        self.lead -= self.taken;
        Ok(moved)
    }
}

impl Iterator for Run {
    type Item = Result<SinkRow>;

    fn next(&mut self) -> Option<Self::Item> {
        self.simulation.as_ref()?;
        while self.discards || self.taken == self.step.output.len() {
            let moved = self.advance();
            if moved != Ok(true) {
                let simulation = self.simulation.take()?;
                self.notices.extend(simulation.order_notices().into_iter().filter(|_| moved.is_ok()));
                return moved.err().map(Err);
            }
        }
        let change = &self.step.output[self.taken];
        self.taken += 1;
        let subtask = self.simulation.as_ref()?.task(self.step.task).subtask.0;
        Some(Ok(SinkRow { kind: change.kind, row: change.row.clone(), subtask: self.is_parallel.then_some(subtask) }))
    }
}
