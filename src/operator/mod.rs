//! Operators: small state machines that turn one changelog into another.
//!
//! An operator sees rows, watermarks and the end of its input, one at a time, and answers through a [`Context`]. Each
//! subtask has its own copy, so state is local by construction: no operator can see another subtask's keys.

pub(crate) mod aggregate;
mod context;
mod count;
mod deduplicate;
mod effort;
mod event;
mod join;
mod keep_first;
mod key_check;
mod materialize;
mod mini_batch;
mod pattern;
mod sink;
mod state;
mod stateless;
#[cfg(test)]
mod tests;
mod timers;
mod top_n;
mod watermark;

use std::any::Any;
use std::fmt::Debug;
use std::rc::Rc;

pub(crate) use context::{Context, Element};
pub(crate) use count::Count;
pub(crate) use deduplicate::{Deduplicate, Keep, SortKey};
pub(crate) use effort::Effort;
pub(crate) use event::Event;
pub use event::{Reason, StateField, StatePart};
pub(crate) use join::{Join, JoinSpec, MiniBatchJoin};
pub(crate) use keep_first::KeepFirstByEventTime;
pub(crate) use key_check::KeyGroupCheck;
pub(crate) use materialize::{CompactingMaterializer, Materializer, MaterializerSpec};
pub(crate) use mini_batch::MiniBatch;
pub(crate) use pattern::{LARGE_PAYMENT, SMALL_PAYMENT, SmallThenLarge};
pub(crate) use sink::Sink;
pub(crate) use state::{StateBackend, StateView};
pub(crate) use stateless::{Calc, DropRows, Scan};
pub(crate) use top_n::{RankStrategy, TopN, TopNSpec};
pub(crate) use watermark::{BatchClock, EndingScan, FINAL_WATERMARK, MiniBatchAssigner, WatermarkAssigner};

use crate::data::{Row, RowKind};
use crate::diagnostic::{Result, causes};
use crate::partition::{KeyGroups, Subtask};

causes! {
    /// Why an operator fails the job.
    enum OperatorError {
        #[error("the event time {column} is NULL in the row [{row}]; Flink fails on that, so filter it out or fill it in")]
        NullEventTime { column: String, row: String },
        #[error("the sink's column {column} is NOT NULL, but the row [{row}] has NULL there")]
        NullInSink { column: String, row: String },
        #[error("the rows [{first}] and [{second}] both have the primary key ({key}), and ON CONFLICT says to fail")]
        PrimaryKeyConflict { key: String, first: String, second: String },
        #[error("subtask {subtask} owns key groups {first} to {last} but is handed {key_group}, because the key selector gave the receiver another key than the sender; put the salt in the record")]
        ForeignKeyGroup { key_group: u32, subtask: u32, first: u32, last: u32 },
    }
}

/// One entry of a changelog.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub kind: RowKind,
    pub row: Row,
    /// Between the phases of one aggregate, the accumulators that the row stands for.
    pub partial: Option<Rc<aggregate::Accumulators>>,
}

impl Change {
    pub(crate) fn new(kind: RowKind, row: Row) -> Self {
        Self { kind, row, partial: None }
    }
}

/// Mirrors `OneInputStreamOperator`. An operator with two inputs asks [`Context::port`] where a row came from.
pub(crate) trait Operator: Any + Debug + CloneOperator {
    /// Learns which key groups its subtask owns, before the first row.
    fn open(&mut self, _groups: KeyGroups, _subtask: Subtask) {}

    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()>;

    /// The watermark of one input has risen, whether or not the other input's lets the operator's own follow.
    fn on_input_watermark(&mut self, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// No row with an event time up to `watermark` is expected any more.
    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    /// Hears which elements come next. That can make it quicker, and changes nothing else.
    fn foresee(&self, _elements: &[Element]) {}

    /// Its keyed state, if it has any.
    fn state(&self) -> Option<&dyn StateView> {
        None
    }

    /// How many rows wait in a mini-batch.
    fn buffered(&self) -> usize {
        0
    }
}

/// Lets a snapshot copy an operator without knowing its type.
pub(crate) trait CloneOperator {
    fn clone_operator(&self) -> Box<dyn Operator>;
}

impl<T: Operator + Clone> CloneOperator for T {
    fn clone_operator(&self) -> Box<dyn Operator> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Operator> {
    fn clone(&self) -> Self {
        (**self).clone_operator()
    }
}
