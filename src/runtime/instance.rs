//! One operator in one subtask. Mirrors `AbstractStreamOperator`: it owns the state and the timers, and lends them to
//! the operator's function for each element.

use std::fmt::{self, Debug};
use std::rc::Rc;

use crate::data::Value;
use crate::diagnostic::Result;
use crate::graph::{JobGraph, NodeId};
use crate::memory;
use crate::operator::{
    Change, Context, Element, FINAL_WATERMARK, Function, KeyedState, Operator, Signal, State, StateBackend, StateField,
    TimerService, clock, with_function,
};
use crate::partition::{KeyGroup, KeyGroups, Subtask};

/// Its `Debug` text is all that it remembers.
pub(crate) trait Instance: Debug {
    /// Takes in these elements, and adds what it makes of them to the context's output.
    fn process(&mut self, input: &mut Vec<Element>, context: &mut Context) -> Result<()>;

    fn on_input_watermark(&mut self, context: &mut Context) -> Result<()>;

    /// The keys whose state is alive then, each with how many rows it holds.
    fn keys(&self, now_ms: u64) -> Box<dyn Iterator<Item = (&[Value], usize)> + '_>;

    fn key_count(&self, now_ms: u64) -> usize;

    fn key_group(&self, key: &[Value], groups: KeyGroups) -> Option<KeyGroup>;

    fn describe(&self, key: &[Value]) -> Option<Vec<StateField>>;

    /// How many rows wait in a mini-batch.
    fn buffered(&self) -> usize;

    /// The time of the next timer that the watermark will fire, and of the next that the clock will.
    fn next_timers(&self) -> [Option<i64>; 2];

    fn snapshot(&self) -> Box<dyn Instance>;
}

impl Clone for Box<dyn Instance> {
    fn clone(&self) -> Self {
        self.snapshot()
    }
}

/// The operators that a job may have. A program holds the code of only those sets that it names, and the page's own
/// program has to be small.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OperatorSet(pub(super) fn(&JobGraph, NodeId, Subtask) -> Box<dyn Instance>);

impl OperatorSet {
    pub(crate) const ALL: Self = Self(|graph, node, subtask| {
        let node = &graph.nodes[node];
        let rocksdb = graph.key_groups(node.place.vertex).filter(|_| graph.timer_backend == StateBackend::RocksDb);
        with_function!(&node.operator, function => Running::start(function, node.ttl_ms, rocksdb, subtask))
    });

    pub(crate) const SCAN_AND_COUNT: Self = Self(|graph, node, subtask| match &graph.nodes[node].operator {
        Operator::Scan(scan) => Running::start(scan, None, None, subtask),
        Operator::Count(count) => Running::start(count, None, None, subtask),
        _ => unreachable!("whoever names this set has built the graph of its operators"),
    });
}

pub(super) struct Running<F: Function> {
    function: Rc<F>,
    state: State<F>,
}

impl<F: Function> Running<F> {
    /// `rocksdb` has the key groups if that is where timers are kept.
    pub(super) fn start(
        function: &Rc<F>,
        ttl_ms: Option<u64>,
        rocksdb: Option<KeyGroups>,
        subtask: Subtask,
    ) -> Box<dyn Instance> {
        let timers = match function.key().zip(rocksdb) {
            Some((key, groups)) if F::SETS_TIMERS => TimerService::in_rocksdb(key, groups, subtask),
            _ => TimerService::on_heap(),
        };
        let state =
            State { keyed: KeyedState::new(ttl_ms), clock_timers: timers.clone(), timers, local: F::Local::default() };
        Box::new(Self { function: function.clone(), state })
    }

    /// The same work as for any row, with the context knowing which row it is about.
    #[cold]
    fn explain_row(&mut self, change: Change, context: &mut Context) -> Result<()> {
        context.handle(Some(&change));
        context.watermark = self.state.timers.watermark;
        self.function.on_row(change, &mut self.state, context)?;
        context.handle(None);
        Ok(())
    }

    #[inline]
    fn take_signal(&mut self, signal: Signal, context: &mut Context) -> Result<()> {
        match signal {
            Signal::Watermark(watermark) => {
                self.fire_timers(watermark, context)?;
                return self.function.on_watermark(watermark, &mut self.state, context);
            }
            Signal::ClockTick => self.function.on_clock_tick(&mut self.state, context),
            Signal::Idle | Signal::Active => {}
        }
        context.output.push(Element::Signal(signal));
        Ok(())
    }

    #[cold]
    fn end(&mut self, context: &mut Context) -> Result<()> {
        self.fire_timers(FINAL_WATERMARK, context)?;
        self.function.on_end(&mut self.state, context)?;
        context.output.push(Element::End);
        Ok(())
    }

    #[inline]
    fn fire_timers(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.function.before_timers(watermark, &mut self.state, context)?;
        (self.state.timers.watermark, context.watermark) = (watermark, watermark);
        while F::SETS_TIMERS
            && let Some((time, key)) = self.state.timers.take_due()
        {
            memory::check()?;
            self.function.on_timer(time, &key, &mut self.state, context)?;
        }
        Ok(())
    }

    fn fire_clock_timers(&mut self, context: &mut Context) -> Result<()> {
        self.state.clock_timers.watermark = clock(context.now_ms) - 1;
        while let Some((time, key)) = self.state.clock_timers.take_due() {
            memory::check()?;
            self.function.on_clock_timer(time, &key, &mut self.state, context)?;
        }
        Ok(())
    }
}

impl<F: Function> Instance for Running<F> {
    fn process(&mut self, input: &mut Vec<Element>, context: &mut Context) -> Result<()> {
        if F::SETS_TIMERS {
            context.watermark = self.state.timers.watermark;
            self.fire_clock_timers(context)?;
        }
        // A signal is read where it lies. To move a whole element just after it was written makes the processor wait.
        for element in &mut *input {
            match *element {
                Element::Signal(signal) => self.take_signal(signal, context)?,
                Element::End => self.end(context)?,
                Element::Row(_) => match element.take_row() {
                    Some(change) if context.watched => self.explain_row(change, context)?,
                    Some(change) => self.function.on_row(change, &mut self.state, context)?,
                    None => {}
                },
            }
        }
        input.clear();
        Ok(())
    }

    fn on_input_watermark(&mut self, context: &mut Context) -> Result<()> {
        self.function.on_input_watermark(&mut self.state, context)
    }

    fn keys(&self, now_ms: u64) -> Box<dyn Iterator<Item = (&[Value], usize)> + '_> {
        Box::new(self.state.keyed.alive(now_ms).map(|(key, value)| (key, self.function.rows_in(value))))
    }

    fn key_count(&self, now_ms: u64) -> usize {
        self.state.keyed.count_alive(now_ms)
    }

    fn key_group(&self, key: &[Value], groups: KeyGroups) -> Option<KeyGroup> {
        self.function.key().map(|selector| selector.group_of(key, groups))
    }

    fn describe(&self, key: &[Value]) -> Option<Vec<StateField>> {
        self.state.keyed.get(key).map(|value| self.function.describe(value))
    }

    fn buffered(&self) -> usize {
        F::buffered(&self.state.local)
    }

    fn next_timers(&self) -> [Option<i64>; 2] {
        [&self.state.timers, &self.state.clock_timers].map(|timers| F::SETS_TIMERS.then(|| timers.next_due())?)
    }

    fn snapshot(&self) -> Box<dyn Instance> {
        let State { keyed, timers, clock_timers, local } = &self.state;
        let (timers, clock_timers) = (timers.clone(), clock_timers.clone());
        let state = State { keyed: keyed.clone(), timers, clock_timers, local: local.clone() };
        Box::new(Self { function: self.function.clone(), state })
    }
}

impl<F: Function> Debug for Running<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let State { keyed, timers, clock_timers, local } = &self.state;
        let clock_timers = clock_timers.next_due().map(|_| clock_timers);
        (self.function.key().map(|_| keyed), F::SETS_TIMERS.then_some((timers, clock_timers)), local).fmt(f)
    }
}
