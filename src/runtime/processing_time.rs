//! Waking a subtask when the virtual clock reaches one of its timers. Mirrors `ProcessingTimeService`.
//!
//! The clock moves only when a source reads its next row. Before it does, each timer that lies between fires: the clock
//! is set to it, and its subtask is sent a `Signal::ClockTick`, which it takes like any other message.

use std::collections::VecDeque;

use super::{Ending, Simulation, TaskId};
use crate::operator::clock;

/// For each subtask that has timers on the clock, the time just after the first, in microseconds. They are sorted.
pub(super) type WakeUps = VecDeque<(u64, TaskId)>;

impl Simulation {
    pub(super) fn schedule_wake_up(&mut self, id: TaskId) {
        let task = &mut self.tasks[id.0];
        let [_, due] = task.chain[0].next_timers();
        let at_us = due.filter(|_| !task.ended).map(|due| (due + 1 - clock(0)).unsigned_abs().saturating_mul(1000));
        let at_us = at_us.map(|at| at.min(u64::MAX / 4));
        let old = std::mem::replace(&mut task.wake_up_us, at_us);
        if old == at_us {
            return;
        }
        if let Some(Ok(place)) = old.map(|old| self.wake_ups.binary_search(&(old, id))) {
            self.wake_ups.remove(place);
        }
        if let Some(at) = at_us {
            self.wake_ups.insert(self.wake_ups.partition_point(|other| *other < (at, id)), (at, id));
        }
    }

    /// Wakes the first subtask if its timer comes before a source's move, which then has to be made again.
    pub(super) fn wake_up_before(&mut self, source: TaskId) -> bool {
        let Some(reader) = &self.tasks[source.0].reader else { return false };
        let waits = self.job.sources[reader.source].ending == Ending::AfterTimers && reader.is_about_to_end(&self.job);
        self.wake_up_next(if waits { u64::MAX } else { self.job.timing.row_at_us(reader.turn / 2) })
    }

    /// Wakes the subtask whose timer is first, and says whether there was one up to that time.
    pub(super) fn wake_up_next(&mut self, until_us: u64) -> bool {
        let Some((at_us, id)) = self.wake_ups.front().copied().filter(|(at_us, _)| *at_us <= until_us) else {
            return false;
        };
        self.wake_ups.pop_front();
        self.tasks[id.0].wake_up_us = None;
        self.now_us = self.now_us.max(at_us);
        self.send_clock_tick(id);
        true
    }
}
