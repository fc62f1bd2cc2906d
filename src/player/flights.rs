//! Where in its channel each record is drawn.

use super::protocol::{RecordInFlight, RowView};
use crate::runtime::{Envelope, Simulation};
use crate::scenario::Schedule;

const MAX_FLIGHTS: usize = 2000;
/// Where the first record of a queue stands.
const QUEUE_HEAD: f32 = 0.97;

/// The records in channels, and how many there are in all. `rank_of` gives the key of an input row.
pub(super) fn in_channels(simulation: &Simulation, rank_of: impl Fn(u64) -> Option<u32>) -> (Vec<RecordInFlight>, u64) {
    let (mut flights, mut total) = (Vec::new(), 0);
    for queue in simulation.queues() {
        let in_channel = queue.rows().count();
        let shown = queue.rows().take(MAX_FLIGHTS - flights.len());
        flights.extend(shown.enumerate().map(|(ahead, (envelope, change))| RecordInFlight {
            id: envelope.id,
            input: envelope.origin.unwrap_or_else(|| last_row(simulation)),
            exchange: simulation.channel_of(queue).exchange,
            from: simulation.task(queue.sender).subtask.0,
            to: simulation.task(queue.receiver).subtask.0,
            progress: progress(simulation, envelope, ahead, in_channel),
            row: RowView::of(change),
            key: envelope.origin.and_then(&rank_of),
        }));
        total += in_channel as u64;
    }
    (flights, total)
}

/// The number of the input row that was read last.
fn last_row(simulation: &Simulation) -> u64 {
    let sources = simulation.tasks().iter().filter(|task| simulation.job().graph.source_of(task.vertex).is_some());
    sources.map(|task| task.rows_in).sum::<u64>().saturating_sub(1)
}

/// Under virtual time a record is as far as its time takes it, but behind those `ahead` of it. Otherwise channels take
/// no time, and their records are spaced evenly.
fn progress(simulation: &Simulation, envelope: &Envelope, ahead: usize, in_channel: usize) -> f32 {
    let job = simulation.job();
    if job.schedule != Schedule::VirtualTime {
        return (in_channel - ahead) as f32 / (in_channel + 1) as f32;
    }
    let travelled = 1.0 - envelope.due_us.saturating_sub(simulation.now_us()) as f32 / job.timing.latency_us as f32;
    let spacing = (0.9 / job.timing.channel_capacity as f32).min(0.025);
    travelled.min(QUEUE_HEAD - spacing * ahead as f32)
}
