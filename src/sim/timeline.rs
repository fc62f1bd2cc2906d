//! Going to any step, backwards too.
//!
//! No operator knows how to undo its work. The timeline keeps evenly spaced snapshots, and replays from the last one
//! before the step that is wanted. When they outgrow their budget, every other one goes and the spacing doubles.

use std::rc::Rc;

use super::{Job, Simulation, Step, Task};
use crate::diagnostic::Result;
use crate::scenario::Bookmark;

const FIRST_SPACING: u64 = 256;
const MAX_SNAPSHOTS: usize = 128;
/// At a guessed 200 bytes for an entry of state, this is about 200 MB.
const MAX_ENTRIES: usize = 1_000_000;

#[derive(Debug)]
pub(crate) struct Timeline {
    current: Simulation,
    last_step: Step,
    /// Whether `last_step` holds the events of the step that led to `current`.
    explained: bool,
    /// Snapshot n is at step n times `spacing`, and comes with its size.
    snapshots: Vec<(Simulation, usize)>,
    spacing: u64,
}

impl Timeline {
    pub(crate) fn new(job: Rc<Job>) -> Self {
        Self::starting_at(Simulation::new(job))
    }

    /// For a simulation that has not moved yet.
    pub(crate) fn starting_at(current: Simulation) -> Self {
        let snapshots = vec![(current.clone(), 0)];
        Self { current, last_step: Step::default(), explained: false, snapshots, spacing: FIRST_SPACING }
    }

    pub(crate) fn current(&self) -> &Simulation {
        &self.current
    }

    pub(crate) fn last_step(&self) -> &Step {
        &self.last_step
    }

    /// Takes one step. Gives false, and leaves the step number as it is, when the job has drained.
    pub(crate) fn advance(&mut self, watched: bool) -> Result<bool> {
        self.last_step.watch(watched);
        let moved = self.current.step(&mut self.last_step)?;
        self.explained = watched && moved;
        if moved && self.current.steps() == self.snapshots.len() as u64 * self.spacing {
            self.take_snapshot();
        }
        Ok(moved)
    }

    /// Goes to just after `target`, whose events are then in [`Self::last_step`].
    pub(crate) fn seek(&mut self, target: u64) -> Result<()> {
        if self.current.steps() == target && self.explained {
            return Ok(());
        }
        let nearest = (target.saturating_sub(1) / self.spacing).min(self.snapshots.len() as u64 - 1);
        if self.current.steps() >= target || self.current.steps() < nearest * self.spacing {
            self.restore(nearest as usize);
        }
        while self.current.steps() < target && self.advance(self.current.steps() + 1 == target)? {}
        Ok(())
    }

    /// The step that a bookmark points to. It never runs on into a later input row.
    pub(crate) fn find(&mut self, bookmark: Bookmark) -> Result<u64> {
        let earlier = self.snapshots.partition_point(|(snapshot, _)| snapshot.bookmark().row < bookmark.row);
        self.restore(earlier.saturating_sub(1));
        while self.current.bookmark() < bookmark && self.advance(false)? {}
        Ok(self.current.steps() - u64::from(self.current.bookmark().row > bookmark.row))
    }

    fn restore(&mut self, snapshot: usize) {
        self.current = self.snapshots[snapshot].0.clone();
        self.last_step = Step::default();
        self.explained = false;
    }

    fn take_snapshot(&mut self) {
        self.snapshots.push((self.current.clone(), self.current.tasks().iter().map(Task::size).sum()));
        let entries: usize = self.snapshots.iter().map(|(_, size)| size).sum();
        if self.snapshots.len() > MAX_SNAPSHOTS || entries > MAX_ENTRIES {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }
}
