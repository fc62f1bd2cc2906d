//! Running a SQL job once before it is shown.
//!
//! That finds a failure before it can replace a good run, counts the steps and lays down the snapshots
//! that make every later jump quick.

use std::rc::Rc;

use super::{Changelog, SqlRun, Tables};
use crate::analysis::{SinkTable, caveats};
use crate::diagnostic::Result;
use crate::input::InputReader;
use crate::player::{Shown, Stepped};
use crate::scenario::{SinkMode, SqlJob};
use crate::sim::{Simulation, Step, Timeline};
use crate::sql::Plan;

/// How many steps one call takes.
const SLICE: usize = 8192;
/// One step of a join can write thousands of rows, so a slice also ends when the sink has got this many more fields.
const SLICE_FIELDS: usize = 2_000_000;
/// Counting another sink's messages means running the job again, so that is done for up to this many input rows.
const MAX_ROWS_FOR_ALTERNATIVES: u64 = 500_000;
/// What two aggregates in a row take.
const USUAL_STEPS_FOR_A_ROW: u64 = 4;

/// The same query planned for a sink that would get other messages.
struct Alternative {
    mode: SinkMode,
    simulation: Simulation,
    step: Step,
    messages: Result<u64>,
}

pub(in crate::player) struct Rehearsal {
    run: SqlRun,
    timeline: Timeline<Changelog>,
    alternatives: Vec<Alternative>,
    /// The sinks that would get the very messages that this one does.
    alike: Vec<SinkMode>,
    /// How many fields the sink has got since they last ended a slice.
    fields: usize,
}

impl Rehearsal {
    pub(in crate::player) fn new(job: SqlJob, seed: u32, plan: Plan, reader: InputReader) -> Self {
        let (input, notices) = reader.finish();
        let input = Rc::new(input);
        let (mut alike, mut alternatives, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        let sent_kinds = |plan: &Plan| {
            plan.operators.last().map(|sink| sink.changelog.kinds().iter().filter(|kind| kind.carried).count())
        };
        for mode in [SinkMode::Append, SinkMode::Retract, SinkMode::Upsert] {
            match Plan::new(&SqlJob { sink: Some(mode), ..job.clone() }) {
                Err(refusal) => messages.push((mode, Err(refusal))),
                Ok(other) if sent_kinds(&other) == sent_kinds(&plan) => alike.push(mode),
                Ok(_) if input.rows() > MAX_ROWS_FOR_ALTERNATIVES => messages.push((mode, Ok(None))),
                Ok(other) => {
                    let simulation = Simulation::steered(Rc::new(other.job(&input, seed)), &job.order);
                    alternatives.push(Alternative { mode, simulation, step: Step::default(), messages: Ok(0) });
                }
            }
        }
        let simulation = Simulation::steered(Rc::new(plan.job(&input, seed)), &job.order);
        let timeline = Timeline::starting_at(simulation, Changelog::new(&plan), input.rows() * USUAL_STEPS_FOR_A_ROW);
        let run = SqlRun {
            empty_table: SinkTable::new(&plan),
            notices: [plan.notices.clone(), notices].concat(),
            caveats: caveats(&plan, &input),
            tables: Tables::new(&plan, input),
            job,
            plan: Rc::new(plan),
            messages,
            steps: 0,
            batch: None,
            lineage: None,
            history: None,
        };
        Self { run, timeline, alternatives, alike, fields: 0 }
    }

    /// Runs a slice. Gives how much of the input has been read, or `None` once all has drained.
    pub(in crate::player) fn run_some(&mut self) -> Result<Option<f32>> {
        for _ in 0..SLICE {
            let mut moved = self.timeline.advance(false)?;
            let simulation = self.timeline.current();
            let task = simulation.task(self.timeline.last_step().task);
            if let Some(scan) = self.run.plan.stages[task.vertex].scan {
                self.run.tables.record(simulation.steps(), scan, task.rows_handled);
            }
            for alternative in &mut self.alternatives {
                moved |= alternative.advance();
            }
            if !moved {
                return Ok(None);
            }
            self.fields += self.timeline.last_step().output.iter().map(|change| change.row.len()).sum::<usize>();
            if self.fields >= SLICE_FIELDS {
                self.fields = 0;
                self.timeline.measure();
                break;
            }
        }
        Ok(Some(self.timeline.current().bookmark().row as f32 / self.run.tables.input.rows().max(1) as f32))
    }

    /// About how much memory the input and the job's state take.
    pub(in crate::player) fn bytes(&self) -> u64 {
        self.run.tables.input.bytes() + self.timeline.state_bytes()
    }

    pub(in crate::player) fn finish(self) -> Shown {
        let Self { mut run, timeline, alternatives, alike, .. } = self;
        run.notices.extend(timeline.current().order_notices());
        run.steps = timeline.current().steps();
        let own = timeline.witness().length;
        run.messages.extend(alike.into_iter().map(|mode| (mode, Ok(Some(own)))));
        run.messages
            .extend(alternatives.into_iter().map(|alternative| (alternative.mode, alternative.messages.map(Some))));
        run.messages.sort_by_key(|(mode, _)| *mode as u8);
        Shown::Sql(Box::new(run), Box::new(Stepped { steps: timeline.current().steps(), timeline }))
    }
}

impl Alternative {
    fn advance(&mut self) -> bool {
        let Ok(messages) = self.messages else { return false };
        let moved = self.simulation.step(&mut self.step);
        self.messages = moved.clone().map(|_| messages + self.step.output.len() as u64);
        moved == Ok(true)
    }
}
