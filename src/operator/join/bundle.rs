//! A join under mini-batching. Mirrors `MiniBatchStreamingJoinOperator` and its `BufferBundle`s.
//!
//! Rows of both sides wait together, and changes to one row fold into what they add up to. The inner side then goes
//! first, so that fewer rows are padded only to be deleted. Flink takes a side's rows in the order of nested hash maps;
//! here they keep the order of arrival, as timing decides what is in a batch anyway.

use super::{Arrival, Join, LEFT, RIGHT};
use crate::data::{Map, Row};
use crate::diagnostic::Result;
use crate::operator::context::StateChange;
use crate::operator::{Change, Context, Operator, Reason, StateView};

#[derive(Clone, Debug)]
pub(crate) struct MiniBatchJoin {
    join: Join,
    size: usize,
    /// Each side's changes, by join key and by the row's identity.
    waiting: [Map<(Row, Row), Vec<Change>>; 2],
    /// How many rows have come, folded or not.
    rows: usize,
}

impl MiniBatchJoin {
    pub(crate) fn new(join: Join, size: usize) -> Self {
        Self { join, size, waiting: Default::default(), rows: 0 }
    }

    fn flush(&mut self, context: &mut Context) -> Result<()> {
        self.rows = 0;
        let port = context.port;
        for side in if self.join.spec.outer == [false, true] { [LEFT, RIGHT] } else { [RIGHT, LEFT] } {
            context.port = side;
            for changes in std::mem::take(&mut self.waiting[side]).into_values() {
                let is_paired = self.join.spec.upsert_keys[side].is_some() && changes.len() == 2;
                for change in &changes {
                    self.join.process(Arrival { side, change, is_paired }, context)?;
                }
            }
        }
        context.port = port;
        Ok(())
    }
}

/// Adds a change to those of the same row. A retraction cancels an addition. With an upsert key the later of two
/// additions or retractions stands, and a retraction followed by an addition is kept, as an update.
fn fold(changes: &mut Vec<Change>, change: &Change, has_upsert_key: bool) -> Reason {
    let last_retracts = changes.last().map(|last| last.kind.is_retraction());
    let (drops_last, drops_new) = match (last_retracts, change.kind.is_retraction()) {
        (None, _) => (false, false),
        (Some(true), false) if has_upsert_key => (false, false),
        (Some(last), new) if last == new => (has_upsert_key, false),
        _ => (true, true),
    };
    changes.truncate(changes.len() - usize::from(drops_last));
    changes.extend((!drops_new).then(|| change.clone()));
    if drops_last { Reason::Folded } else { Reason::Buffered }
}

impl Operator for MiniBatchJoin {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let (side, spec) = (context.port, &self.join.spec);
        let key = spec.keys[side].key_of(&change.row);
        let changes = self.waiting[side].entry((Row::from(&*key), spec.identity(side, &change.row))).or_default();
        let reason = fold(changes, change, spec.upsert_keys[side].is_some());
        self.rows += 1;
        let state = context.look(|| self.join.state.describe(&key));
        context.report(reason, Some(change), Some(StateChange { key: &key, before: state.clone(), after: state }));
        if self.rows >= self.size { self.flush(context) } else { Ok(()) }
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.flush(context)?;
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        self.flush(context)
    }

    fn state(&self) -> Option<&dyn StateView> {
        self.join.state()
    }

    fn buffered(&self) -> usize {
        self.rows
    }
}
