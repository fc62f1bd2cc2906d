//! What holds a subtask's watermark back. Flink's web UI shows only each subtask's low watermark; this follows the lowest
//! input of each upstream, to the split at which it all begins.

use super::source::SplitState;
use super::{Simulation, TaskId};
use crate::diagnostic::{Cause, Diagnostic, Place, causes};

causes! {
    enum HoldupNotice {
        #[error("the input is still open, and rows wait for the watermark; if it has stalled, skewlab advise says why")]
        WaitsForWatermark,
    }
}

/// The split with the lowest watermark, and the subtask that reads it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Holdup {
    pub reader: TaskId,
    pub split: SplitState,
}

impl Simulation {
    /// Says so if a job that has drained still holds rows which a later watermark would let go.
    pub(crate) fn waiting_notice(&self) -> Option<Diagnostic> {
        let mut operators = self.tasks.iter().filter(|task| !task.ended).flat_map(|task| &task.chain);
        let waits = operators.any(|operator| operator.next_timers()[0].is_some() || operator.buffered() > 0);
        (waits && self.job.graph.has_watermarks)
            .then(|| HoldupNotice::WaitsForWatermark.at(Place::Setting("open_input".into())))
    }

    /// The sender whose watermark is the lowest of those that count, as far as this subtask has heard.
    pub(crate) fn slowest_input(&self, id: TaskId) -> Option<TaskId> {
        let (graph, task) = (&self.job.graph, &self.tasks[id.0]);
        let channels = graph.vertices[task.vertex].inputs.iter().flat_map(|&index| {
            let exchange = &graph.exchanges[index];
            let senders = self.vertex_tasks[graph.nodes[exchange.from].place.vertex].clone();
            let reaches =
                move |sender: &usize| graph.reach(exchange, self.tasks[*sender].subtask.0).contains(&task.subtask.0);
            senders
                .filter(reaches)
                .map(move |sender| (task.ports[exchange.port].input((index, TaskId(sender))), sender))
        });
        channels.min_by_key(|((watermark, is_idle), _)| (*is_idle, *watermark)).map(|(_, sender)| TaskId(sender))
    }

    pub(crate) fn holdup(&self, id: TaskId) -> Option<Holdup> {
        let reader = std::iter::successors(Some(id), |task| self.slowest_input(*task)).last()?;
        let splits = &self.tasks[reader.0].reader.as_ref()?.splits;
        splits.iter().min_by_key(|split| (split.is_idle, split.watermark)).map(|&split| Holdup { reader, split })
    }

    pub(crate) fn task_id(&self, vertex: usize, subtask: u32) -> TaskId {
        TaskId(self.vertex_tasks[vertex].start + subtask as usize)
    }
}
