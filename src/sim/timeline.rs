//! Going to any step, backwards too.
//!
//! No operator knows how to undo its work. The timeline keeps evenly spaced snapshots, and replays from the last one
//! before the step that is wanted. When they outgrow their budget, every other one goes and the spacing doubles.
//!
//! The job's output is not kept either. Whoever wants to know about it is a [`Witness`], and goes back with the job.

use std::rc::Rc;

use super::{Job, Simulation, Step, Task};
use crate::data::Footprint;
use crate::diagnostic::Result;
use crate::scenario::Bookmark;

const FIRST_SPACING: u64 = 256;
const MAX_SNAPSHOTS: usize = 64;
/// The memory that snapshots may take, beyond that of the running job.
const BUDGET_BYTES: u64 = 200_000_000;
/// A long replay leaves one more snapshot this far before its end, since the next wish is often to step back.
const LOOK_BACK: u64 = 8192;

/// Follows a run from outside the job, as the table behind a sink does.
pub(crate) trait Witness: Clone {
    fn see(&mut self, _simulation: &Simulation, _step: &Step) {}

    fn footprint(&self) -> Footprint {
        Footprint::default()
    }
}

/// Nobody.
impl Witness for () {}

#[derive(Clone, Debug)]
struct Snapshot<W> {
    simulation: Simulation,
    witness: W,
}

#[derive(Debug)]
pub(crate) struct Timeline<W = ()> {
    now: Snapshot<W>,
    last_step: Step,
    /// Whether `last_step` holds the events of the step that led to `now`.
    explained: bool,
    /// Snapshot n is at step n times `spacing`, and comes with its size.
    snapshots: Vec<(Snapshot<W>, Footprint)>,
    spacing: u64,
    nearby: Option<Snapshot<W>>,
    state_bytes: u64,
}

impl Timeline {
    pub(crate) fn new(job: Rc<Job>) -> Self {
        Self::starting_at(Simulation::new(job), (), 0)
    }
}

impl<W: Witness> Timeline<W> {
    /// For a simulation that has not moved yet. A guess at its steps spares snapshots that would be thinned out again.
    pub(crate) fn starting_at(simulation: Simulation, witness: W, expected_steps: u64) -> Self {
        let now = Snapshot { simulation, witness };
        Self {
            snapshots: vec![(now.clone(), Footprint::default())],
            now,
            last_step: Step::default(),
            explained: false,
            spacing: (expected_steps / MAX_SNAPSHOTS as u64).max(FIRST_SPACING),
            nearby: None,
            state_bytes: 0,
        }
    }

    pub(crate) fn current(&self) -> &Simulation {
        &self.now.simulation
    }

    pub(crate) fn witness(&self) -> &W {
        &self.now.witness
    }

    pub(crate) fn last_step(&self) -> &Step {
        &self.last_step
    }

    /// About how much memory the job and its witness took when they were last measured, as each snapshot is.
    pub(crate) fn state_bytes(&self) -> u64 {
        self.state_bytes
    }

    /// Takes one step. Gives false, and leaves the step number as it is, when the job has drained.
    pub(crate) fn advance(&mut self, watched: bool) -> Result<bool> {
        self.last_step.watch(watched);
        let moved = self.now.simulation.step(&mut self.last_step)?;
        self.explained = watched && moved;
        if moved {
            self.now.witness.see(&self.now.simulation, &self.last_step);
            if self.current().steps() == self.snapshots.len() as u64 * self.spacing {
                self.take_snapshot();
            }
        }
        Ok(moved)
    }

    /// Goes to just after `target`, whose events are then in [`Self::last_step`].
    pub(crate) fn seek(&mut self, target: u64) -> Result<()> {
        if self.current().steps() == target && self.explained {
            return Ok(());
        }
        self.rewind(&|simulation, _| simulation.steps() < target);
        if target.saturating_sub(self.current().steps()) > 4 * LOOK_BACK {
            while self.current().steps() < target - LOOK_BACK && self.advance(false)? {}
            self.nearby = Some(self.now.clone());
        }
        while self.current().steps() < target && self.advance(self.current().steps() + 1 == target)? {}
        Ok(())
    }

    /// Goes to the first step at which `is_early` no longer holds. It must not hold again later.
    pub(crate) fn seek_past(&mut self, is_early: &dyn Fn(&Simulation, &W) -> bool) -> Result<()> {
        self.rewind(is_early);
        while is_early(self.current(), self.witness()) && self.advance(false)? {}
        Ok(())
    }

    /// The step that a bookmark points to. It never runs on into a later input row.
    pub(crate) fn find(&mut self, bookmark: Bookmark) -> Result<u64> {
        self.seek_past(&|simulation, _| simulation.bookmark() < bookmark)?;
        Ok(self.current().steps() - u64::from(self.current().bookmark().row > bookmark.row))
    }

    /// Goes to the latest moment at hand at which `is_early` holds, or else to the start.
    fn rewind(&mut self, is_early: &dyn Fn(&Simulation, &W) -> bool) {
        let fits = |snapshot: &&Snapshot<W>| is_early(&snapshot.simulation, &snapshot.witness);
        let spaced = self.snapshots.iter().map(|(snapshot, _)| snapshot).rfind(fits).unwrap_or(&self.snapshots[0].0);
        let steps = |snapshot: &Snapshot<W>| snapshot.simulation.steps();
        let latest =
            self.nearby.as_ref().filter(|nearby| fits(nearby) && steps(nearby) > steps(spaced)).unwrap_or(spaced);
        if !fits(&&self.now) || steps(&self.now) < steps(latest) {
            (self.now, self.last_step, self.explained) = (latest.clone(), Step::default(), false);
        }
    }

    /// Brings [`Self::state_bytes`] up to date. That takes a look at every key.
    pub(crate) fn measure(&mut self) -> Footprint {
        let size = self.current().tasks().iter().map(Task::footprint).sum::<Footprint>() + self.witness().footprint();
        self.state_bytes = size.alone();
        size
    }

    fn take_snapshot(&mut self) {
        let size = self.measure();
        self.snapshots.push((self.now.clone(), size));
        let bytes: u64 = self.snapshots.iter().map(|(_, size)| size.copied + size.fresh).sum();
        if self.snapshots.len() > MAX_SNAPSHOTS || bytes > BUDGET_BYTES + size.shareable {
            self.thin_out();
        }
    }

    /// What a dropped snapshot was the first to hold may live on in the next.
    fn thin_out(&mut self) {
        let mut inherited = 0;
        for (place, (snapshot, size)) in std::mem::take(&mut self.snapshots).into_iter().enumerate() {
            let fresh = size.shareable.min(size.fresh + std::mem::take(&mut inherited));
            match place % 2 {
                0 => self.snapshots.push((snapshot, Footprint { fresh, ..size })),
                _ => inherited = fresh,
            }
        }
        self.spacing *= 2;
    }
}
