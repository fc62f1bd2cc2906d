//! Counting steps, and stopping now and then so that the caller can show progress or give up.
//!
//! An `async` function is a state machine that the compiler writes. Nothing here waits for anything: a pause returns to
//! [`super::Race::work`], and the next call goes on from there. Budgets are in steps and not in time, so that a seed
//! gives the same result on every machine.

use std::cell::Cell;
use std::task::Poll;

use super::RacePhase;

/// How many steps are taken between two pauses.
const SLICE: u64 = 512;

#[derive(Default)]
pub(super) struct Meter {
    steps: Cell<u64>,
    /// The phase, the step at which it began and its budget.
    phase: Cell<(RacePhase, u64, u64)>,
}

/// The step at which some work has to stop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deadline(u64);

impl Meter {
    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub async fn spend(&self, steps: u64) {
        let before = self.steps.replace(self.steps() + steps);
        if before / SLICE != self.steps() / SLICE {
            self.pause().await;
        }
    }

    pub async fn pause(&self) {
        let mut has_paused = false;
        std::future::poll_fn(|_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
            .await
    }

    pub fn after(&self, steps: u64) -> Deadline {
        Deadline(self.steps().saturating_add(steps))
    }

    pub fn is_past(&self, deadline: Deadline) -> bool {
        self.steps() >= deadline.0
    }

    pub fn begin(&self, phase: RacePhase, budget: u64) {
        self.phase.set((phase, self.steps(), budget));
    }

    pub fn progress(&self) -> (RacePhase, f32) {
        let (phase, start, budget) = self.phase.get();
        (phase, ((self.steps() - start) as f32 / budget.max(1) as f32).min(1.0))
    }
}
