//! One subtask: its own copy of a chain of operators, and the ends of its channels. Mirrors `StreamTask`.

use std::collections::VecDeque;
use std::rc::Rc;

use super::instance::Instance;
use super::metrics::TimeMeter;
use super::network::{Output, QueueId, Unsent};
use super::source::SourceReader;
use super::valve::StatusWatermarkValve;
use super::{Job, Step};
use crate::diagnostic::Result;
use crate::expr::Expr;
use crate::graph::{JobGraph, NodeId};
use crate::operator::{Element, Operator, OperatorKind, Signal};
use crate::partition::Subtask;

/// A subtask's place among all of a job's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskId(pub usize);

/// What the graph says about one operator of a chain, at hand for every step.
#[derive(Debug)]
struct ChainedOperator {
    node: NodeId,
    input: StreamRef,
    is_sink: bool,
    /// Whether neither it nor anything after it looks at watermarks, which are then dropped before it.
    ignores_time: bool,
}

/// Where an operator or an exchange finds its elements among the step's streams.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StreamRef {
    stream: usize,
    /// Whether others read the same, so that each needs a copy.
    is_shared: bool,
}

impl StreamRef {
    pub(super) fn after(graph: &JobGraph, node: NodeId) -> Self {
        let place = &graph.nodes[node].place;
        Self { stream: place.link + 1, is_shared: place.readers > 1 }
    }

    /// Its elements, which the caller has to use up.
    #[inline(always)]
    pub(super) fn open<'a>(self, streams: &'a mut [Vec<Element>], copy: &'a mut Vec<Element>) -> &'a mut Vec<Element> {
        if self.is_shared {
            copy.clone_from(&streams[self.stream]);
            return copy;
        }
        &mut streams[self.stream]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub vertex: usize,
    pub subtask: Subtask,
    /// One for each of the vertex's nodes.
    pub chain: Vec<Box<dyn Instance>>,
    links: Rc<[ChainedOperator]>,
    /// Present for a source.
    pub reader: Option<SourceReader>,
    /// For each message that waits for it, the oldest first: its id, and the queue that it is in.
    pub(super) waiting: VecDeque<(u64, QueueId)>,
    /// For each input, the watermark of its channels.
    pub(super) ports: Vec<StatusWatermarkValve>,
    /// The watermark of its inputs together.
    pub valve: StatusWatermarkValve,
    pub channel_count: usize,
    /// How many exchanges may still bring it something.
    pub(super) open_exchanges: usize,
    /// One for each exchange that it sends on.
    pub(super) outputs: Vec<Output>,
    /// Output that has found no room yet.
    pub(super) unsent: VecDeque<Unsent>,
    /// How many rows it has read or received.
    pub rows_in: u64,
    /// How many rows it has put out on exchanges. A broadcast row counts once.
    pub rows_out: u64,
    /// How many rows it has dropped as late. Mirrors `numLateRecordsDropped`.
    pub late_rows: u64,
    pub time: TimeMeter,
    pub(super) sets_clock_timers: bool,
    /// Whether each rise of its watermark is a step, even if nothing fires. Otherwise it would be seen a step late.
    shows_watermark: bool,
    pub(super) wake_up_us: Option<u64>,
    pub ended: bool,
}

impl Task {
    pub(super) fn new(job: &Job, vertex: usize, subtask: Subtask) -> Self {
        let (graph, own) = (&*job.graph, &job.graph.vertices[vertex]);
        let mut channels = Vec::new();
        for exchange in graph.inputs(vertex) {
            let senders = (0..graph.ends(exchange).0).filter(|&it| graph.reach(exchange, it).contains(&subtask.0));
            channels.resize(channels.len().max(exchange.port + 1), 0);
            channels[exchange.port] += senders.count();
        }
        let reads_time = |&node: &NodeId| !own.outputs.is_empty() || !ignores_time(&graph.nodes[node].operator);
        let timed = own.nodes.iter().rposition(reads_time).map_or(0, |last| last + 1);
        let link = |(nth, &node): (usize, &NodeId)| {
            let place = &graph.nodes[node].place;
            let input = place.chained_to.map_or_else(StreamRef::default, |sender| StreamRef::after(graph, sender));
            ChainedOperator { node, input, is_sink: place.readers == 0, ignores_time: nth >= timed }
        };
        Self {
            vertex,
            subtask,
            chain: own.nodes.iter().map(|&node| job.operators.0(graph, node, subtask)).collect(),
            links: own.nodes.iter().enumerate().map(link).collect(),
            reader: graph.source_of(vertex).map(|source| SourceReader::new(job, source, subtask)),
            waiting: VecDeque::new(),
            ports: channels.iter().map(|&count| StatusWatermarkValve::new(count)).collect(),
            valve: StatusWatermarkValve::new(channels.iter().filter(|&&count| count > 0).count()),
            channel_count: channels.iter().sum(),
            open_exchanges: own.inputs.len(),
            outputs: own.outputs.iter().map(|&exchange| Output::new(job, exchange, subtask)).collect(),
            unsent: VecDeque::new(),
            rows_in: 0,
            rows_out: 0,
            late_rows: 0,
            time: TimeMeter::default(),
            sets_clock_timers: graph.head(vertex).operator.sets_clock_timers(),
            shows_watermark: own.nodes.iter().any(|&node| is_about_time(&graph.nodes[node].operator)),
            wake_up_us: None,
            ended: false,
        }
    }

    /// A subtask whose output has no room takes no more input, so its own channels fill up in turn.
    #[inline]
    pub(crate) fn is_backpressured(&self) -> bool {
        !self.unsent.is_empty()
    }

    #[inline]
    pub(super) fn can_move(&self) -> bool {
        (!self.waiting.is_empty() || self.is_reading()) && !self.ended && !self.is_backpressured()
    }

    /// Whether it is a source that has something left to do.
    #[inline]
    pub(super) fn is_reading(&self) -> bool {
        !self.ended && self.reader.as_ref().is_some_and(|reader| !reader.is_parked())
    }

    /// How many messages wait in its channels.
    pub(crate) fn backlog(&self) -> usize {
        self.waiting.len()
    }

    /// Puts the oldest message first, and an input row only after every message.
    #[inline]
    pub(super) fn age_rank(&self, place: usize) -> u64 {
        match &self.reader {
            Some(reader) => u64::MAX / 2 + reader.turn,
            None => self.waiting[place].0,
        }
    }

    /// Hands the chain whatever follows from one channel's signal.
    pub(super) fn take_signal(&mut self, channel: (usize, TaskId), signal: Signal, step: &mut Step) -> Result<()> {
        let port = step.context.port;
        step.context.node = self.links[0].node;
        let before = self.valve.watermark;
        for signal in self.ports[port].take(channel, signal).into_iter().flatten() {
            if matches!(signal, Signal::Watermark(_)) {
                self.chain[0].on_input_watermark(&mut step.context)?;
            }
            for signal in self.valve.take((port, TaskId(0)), signal).into_iter().flatten() {
                step.input().push(Element::Signal(signal));
            }
        }
        step.context.eventful |= self.shows_watermark && self.valve.watermark != before;
        Ok(())
    }

    /// Runs the step's input through the chain. What an exchange is to take stays in the step's streams.
    #[inline]
    pub(super) fn process(&mut self, step: &mut Step) -> Result<()> {
        let Step { streams, copy, context, output, .. } = step;
        if streams.len() <= self.chain.len() {
            streams.resize_with(self.chain.len() + 1, Vec::new);
        }
        for (place, (instance, link)) in self.chain.iter_mut().zip(&*self.links).enumerate() {
            let input = link.input.open(streams, copy);
            if link.ignores_time && input.iter().all(|element| matches!(element, Element::Signal(_))) {
                input.clear();
                streams[place + 1].clear();
                continue;
            }
            context.node = link.node;
            instance.process(input, context)?;
            if link.is_sink {
                let rows = context.output.iter_mut().filter(|element| matches!(element, Element::Row(_)));
                output.extend(rows.filter_map(|row| Some((link.node, row.take_row()?))));
            } else {
                std::mem::swap(&mut streams[place + 1], &mut context.output);
            }
            if !context.output.is_empty() {
                context.output.clear();
            }
        }
        Ok(())
    }
}

fn ignores_time(operator: &Operator) -> bool {
    match operator {
        Operator::Calc(calc) => !calc.filter.iter().chain(calc.shapes.iter().flatten()).any(Expr::is_volatile),
        other => matches!(other, Operator::Sink(_)),
    }
}

/// A deduplication may wait for the watermark too, but is watched for its rows.
fn is_about_time(operator: &Operator) -> bool {
    operator.kind() != OperatorKind::Deduplicate && operator.goes_by().is_some_and(|time| time.column().is_some())
}
