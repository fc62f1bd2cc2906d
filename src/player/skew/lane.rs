//! One of the two jobs that play side by side, watched through its meters.
//!
//! The meters only count up, so a load over any stretch of time is the difference of two readings. Readings are kept for
//! every few ticks; the ticks between are reached by the timeline, like any step.

use std::ops::Range;

use super::POINT_STEPS;
use crate::advisor::{CuredJob, Role};
use crate::player::protocol::{Activity, LaneFrame, SubtaskLoad};
use crate::runtime::{Simulation, Task, Timeline};

/// How long one subtask has been in each state.
struct Times {
    busy_us: u64,
    backpressured_us: u64,
}

/// Every meter at one moment.
struct Reading {
    /// The simulation's step.
    steps: u64,
    records_done: u64,
    /// By stage and subtask.
    times: Vec<Vec<Times>>,
}

pub(super) struct Lane {
    timeline: Timeline,
    tick_us: u64,
    work_stage: usize,
    /// Reading n is at tick n times [`POINT_STEPS`].
    readings: Vec<Reading>,
    /// The last step before the job fails, once that has been met.
    fails_after: Option<u64>,
}

impl Lane {
    pub(super) fn new(cured: CuredJob, tick_us: u64) -> Self {
        let work_stage = cured.roles.iter().position(|role| *role != Role::Source).unwrap_or(0);
        let mut lane =
            Self { timeline: Timeline::new(cured.job), tick_us, work_stage, readings: Vec::new(), fails_after: None };
        lane.readings.push(lane.read(0));
        lane
    }

    pub(super) fn refused() -> LaneFrame {
        let (stages, throughput, busy) = Default::default();
        LaneFrame { stages, records_done: 0, lag: None, finished: false, failed: true, throughput, busy }
    }

    pub(super) fn frame(&mut self, tick: u64, points: Range<u64>) -> LaneFrame {
        let point = (tick / POINT_STEPS) as usize;
        while self.readings.len() <= point {
            let reading = self.go_on_from(self.readings.len() - 1, self.readings.len() as u64 * POINT_STEPS);
            self.readings.push(reading);
        }
        let now = self.go_on_from(point, tick);
        let (simulation, now_us) = (self.timeline.current(), tick * self.tick_us);
        let earlier = point.saturating_sub(1);
        let span_us = (now_us - earlier as u64 * POINT_STEPS * self.tick_us).max(1);
        let stage = |(vertex, (now, then)): (usize, (&Vec<Times>, &Vec<Times>))| {
            let load = |(task, (now, then)): (&Task, (&Times, &Times))| {
                let busy = share(now.busy_us, then.busy_us, span_us);
                subtask_load(simulation, task, busy, share(now.backpressured_us, then.backpressured_us, span_us))
            };
            simulation.tasks_of(vertex).iter().zip(now.iter().zip(then)).map(load).collect()
        };

        let point_us = POINT_STEPS * self.tick_us;
        let pairs = || self.readings[points.start as usize..=points.end as usize].windows(2);
        let busy_of = |subtask: usize| {
            let busy = |reading: &Reading| reading.times[self.work_stage][subtask].busy_us;
            pairs().map(|pair| share(busy(&pair[1]), busy(&pair[0]), point_us)).collect()
        };
        let rows = simulation.job().input_rows;
        let gap_us = simulation.job().timing.row_gap_us;
        let offered = (gap_us > 0.0).then(|| rows.min((now_us as f64 / gap_us) as u64));
        LaneFrame {
            stages: now.times.iter().zip(&self.readings[earlier].times).enumerate().map(stage).collect(),
            records_done: now.records_done,
            lag: offered.map(|offered| offered.saturating_sub(now.records_done)),
            finished: simulation.next_move_us().is_none()
                && simulation.tasks().iter().all(|task| task.time.free_at_us <= now_us),
            failed: self.fails_after == Some(now.steps) && tick > 0,
            throughput: pairs()
                .map(|pair| (pair[1].records_done - pair[0].records_done) as f32 * 1e6 / point_us as f32)
                .collect(),
            busy: (0..now.times[self.work_stage].len()).map(busy_of).collect(),
        }
    }

    /// Goes back to a reading, and runs on to a tick.
    fn go_on_from(&mut self, reading: usize, tick: u64) -> Reading {
        // Steps that have been taken once cannot fail.
        _ = self.timeline.seek(self.readings[reading].steps);
        while self.timeline.current().next_move_us().is_some_and(|next| next < tick * self.tick_us) {
            let steps = self.timeline.current().steps();
            if self.fails_after == Some(steps) {
                break;
            }
            if self.timeline.advance(false).is_err() {
                self.fails_after = Some(steps);
                _ = self.timeline.seek(steps);
            }
        }
        self.read(tick)
    }

    fn read(&self, tick: u64) -> Reading {
        let (simulation, now_us) = (self.timeline.current(), tick * self.tick_us);
        let times = |task: &Task| Times {
            busy_us: task.time.busy_until(now_us),
            backpressured_us: task.time.backpressured_until(now_us),
        };
        let stage = |vertex| simulation.tasks_of(vertex).iter().map(times).collect();
        Reading {
            steps: simulation.steps(),
            records_done: simulation.tasks_of(self.work_stage).iter().map(|task| task.rows_in).sum(),
            times: (0..simulation.job().graph.vertices.len()).map(stage).collect(),
        }
    }
}

fn share(now: u64, then: u64, span_us: u64) -> f32 {
    (now.saturating_sub(then) as f32 / span_us as f32).min(1.0)
}

fn subtask_load(simulation: &Simulation, task: &Task, busy: f32, backpressured: f32) -> SubtaskLoad {
    let activity = match 1.0 - busy - backpressured {
        idle if idle > busy.max(backpressured) => Activity::Idle,
        _ if backpressured > busy => Activity::Backpressured,
        _ => Activity::Busy,
    };
    SubtaskLoad {
        records: task.rows_in,
        queued: simulation.rows_waiting_for(task),
        capacity: task.channel_count as u32 * simulation.job().timing.channel_capacity,
        busy,
        backpressured,
        activity,
    }
}
