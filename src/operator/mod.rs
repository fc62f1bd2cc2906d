//! Operators: what turns one changelog into another.
//!
//! An [`Operator`] is plain data in a job's graph, such as "count by this key". It holds nothing that changes. Its logic
//! is a [`Function`], to which the runtime hands each row together with the subtask's [`State`] and a [`Context`] for the
//! answer. So state is local by construction, and expiry, snapshots and the inspector are written once, for all.

pub(crate) mod aggregate;
mod catalogue;
mod context;
mod count;
mod deduplicate;
mod delay;
mod event;
mod join;
mod keep_first;
mod key_check;
mod lookup;
mod materialize;
mod mini_batch;
mod over;
mod pattern;
mod read_back;
mod sink;
mod sort;
mod state;
mod stateless;
#[cfg(test)]
mod tests;
mod time;
mod timers;
mod top_n;
mod unnest;
mod watermark;
mod window;

use std::fmt::Debug;

pub use catalogue::OperatorKind;
pub(crate) use catalogue::{Operator, with_function};
pub(crate) use context::{Change, Context, Element, Serial, Signal};
pub(crate) use count::Count;
pub(crate) use deduplicate::{Deduplicate, Keep, SortKey};
pub(crate) use delay::Delay;
pub(crate) use event::Event;
pub use event::{Reason, StateField, StatePart, Times};
pub(crate) use join::{IntervalJoin, Join, MiniBatchJoin, Pairing, TemporalJoin, WindowJoin};
pub(crate) use keep_first::KeepFirstByEventTime;
pub(crate) use key_check::KeyGroupCheck;
pub(crate) use lookup::LookupJoin;
pub(crate) use materialize::{CompactingMaterializer, Materializer};
pub(crate) use mini_batch::MiniBatch;
pub(crate) use over::{Frame, OverAggregate, OverCall};
pub(crate) use pattern::{LARGE_PAYMENT, SMALL_PAYMENT, SmallThenLarge};
pub(crate) use read_back::{ReadBack, Store, as_read};
pub(crate) use sink::Sink;
pub(crate) use sort::TimeSort;
pub(crate) use state::{KeptColumns, KeyedState, State, StateBackend};
pub(crate) use stateless::{Calc, DropRows, Scan, SourceKind};
pub(crate) use time::{TimeColumn, clock, millis};
pub(crate) use timers::TimerService;
pub(crate) use top_n::{RankStrategy, TopN};
pub(crate) use unnest::Unnest;
pub(crate) use watermark::{BatchClock, FINAL_WATERMARK, MiniBatchAssigner, WatermarkAssigner, WatermarkGenerator};
pub(crate) use window::{
    AssignWindows, Firing, GroupWindowAggregate, LocalWindowAggregate, Sessions, Shape, SliceOf, SlicingAggregate,
    Window, WindowRank, WindowedAggregation,
};

use crate::data::Value;
use crate::diagnostic::{Result, causes};
use crate::partition::KeySelector;

causes! {
    /// Why an operator fails the job.
    enum OperatorError {
        #[error("the event time {column} is NULL in the row [{row}]; Flink fails on that, so filter it out or fill it in")]
        NullEventTime { column: String, row: String },
        #[error("the sink's column {column} is NOT NULL, but the row [{row}] has NULL there; Flink fails the job, unless table.exec.sink.not-null-enforcer is DROP")]
        NullInSink { column: String, row: String },
        #[error("the rows [{first}] and [{second}] both have the primary key ({key}), and ON CONFLICT says to fail")]
        PrimaryKeyConflict { key: String, first: String, second: String },
        #[error("subtask {subtask} owns key groups {first} to {last} but is handed {key_group}, because the key selector gave the receiver another key than the sender; put the salt in the record")]
        ForeignKeyGroup { key_group: u32, subtask: u32, first: u32, last: u32 },
    }
}

/// What an operator keeps for each key. Mirrors the `StateDescriptor` by which a Flink function asks for state.
pub(crate) trait KeepsState {
    /// `()` for an operator without keyed state.
    type Value: Clone + Debug;

    /// Present if it has keyed state. For a join, this is the key of its left input.
    fn key(&self) -> Option<&KeySelector> {
        None
    }

    /// Words a value for a reader.
    fn describe(&self, _value: &Self::Value) -> Vec<StateField> {
        Vec::new()
    }

    /// How many rows or distinct values it stands for. Each is an entry of its own in a state backend.
    fn rows_in(&self, _value: &Self::Value) -> usize {
        1
    }
}

/// An operator's logic. Mirrors `KeyedProcessFunction`; one with two inputs asks [`Context::port`] where a row came from.
pub(crate) trait Function: KeepsState + Sized + 'static {
    /// What a subtask remembers apart from keys, such as the rows of a mini-batch.
    type Local: Clone + Debug + Default;

    const SETS_TIMERS: bool = false;

    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()>;

    /// The watermark has reached a timer that was set for this key.
    fn on_timer(&self, _time: i64, _key: &[Value], _state: &mut State<Self>, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The virtual clock has passed a timer that was set for this key.
    fn on_clock_timer(&self, time: i64, key: &[Value], state: &mut State<Self>, context: &mut Context) -> Result<()> {
        self.on_timer(time, key, state, context)
    }

    /// The watermark is about to rise to this, and its timers to fire.
    fn before_timers(&self, _watermark: i64, _state: &mut State<Self>, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// The source has no more rows for now, so whatever Flink sends on a periodic timer is due.
    fn on_clock_tick(&self, _state: &mut State<Self>, _context: &mut Context) {}

    /// The watermark of one input has risen, whether or not the other input's lets the operator's own follow.
    fn on_input_watermark(&self, _state: &mut State<Self>, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// No row with an event time up to `watermark` is expected any more. The timers up to there have fired.
    fn on_watermark(&self, watermark: i64, _state: &mut State<Self>, context: &mut Context) -> Result<()> {
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&self, _state: &mut State<Self>, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// How many rows wait in a mini-batch.
    fn buffered(_local: &Self::Local) -> usize {
        0
    }
}
