//! A join under mini-batching. Mirrors `MiniBatchStreamingJoinOperator` and its `BufferBundle`s.
//!
//! Rows of both sides wait together, and changes to one row fold into what they add up to. The inner side then goes
//! first, so that fewer rows are padded only to be deleted. Within a side, rows go in the order of two nested hash maps.
//!
//! A watermark on either input ends the batch. Each source sends one before its first row and after its last.

use super::{Arrival, Join, LEFT, RIGHT};
use crate::data::{JavaMap, Row};
use crate::diagnostic::Result;
use crate::operator::context::StateChange;
use crate::operator::{Change, Context, Operator, Reason, StateView};

/// One side's changes, by join key and then by the row's identity.
type Waiting = JavaMap<Row, JavaMap<Row, Vec<Change>>>;

#[derive(Clone, Debug)]
pub(crate) struct MiniBatchJoin {
    join: Join,
    size: usize,
    waiting: [Waiting; 2],
    /// How many rows have come, folded or not.
    rows: usize,
}

impl MiniBatchJoin {
    pub(crate) fn new(join: Join, size: usize) -> Self {
        Self { join, size, waiting: Default::default(), rows: 0 }
    }

    fn add(&mut self, side: usize, change: &Change) -> Reason {
        let (spec, waiting) = (&self.join.spec, &mut self.waiting[side]);
        let (key, identity) = (spec.keys[side].key_of(&change.row), spec.identity(side, &change.row));
        let (key_hash, hash) = (spec.keys[side].hash_code(&key), spec.identity_key(side).hash_code(&identity));
        let rows = waiting.compute_if_absent(key_hash, &*key, || ((*key).into(), JavaMap::default()));
        let changes = rows.compute_if_absent(hash, &identity, || (identity.clone(), Vec::new()));
        let reason = fold(changes, change, spec.upsert_keys[side].is_some());
        if changes.is_empty() {
            rows.remove(hash, &identity);
            if rows.len() == 0 {
                waiting.remove(key_hash, &*key);
            }
        } else {
            // Flink looks both up once more, and a map that has just become too full grows only then.
            rows.grow_if_full();
            waiting.grow_if_full();
        }
        reason
    }

    fn flush(&mut self, context: &mut Context) -> Result<()> {
        self.rows = 0;
        let (port, spec) = (context.port, self.join.spec.clone());
        for side in if spec.outer == [false, true] { [LEFT, RIGHT] } else { [RIGHT, LEFT] } {
            context.port = side;
            let mut by_key = self.waiting[side].drain();
            if spec.upsert_keys[side].is_none() {
                // Without an upsert key, Flink first copies the keys into a new map.
                let mut copy = Waiting::default();
                for (key, rows) in by_key {
                    copy.compute_if_absent(spec.keys[side].hash_code(&key), &key.clone(), || (key, rows));
                }
                by_key = copy.drain();
            }
            for (_, changes) in by_key.into_iter().flat_map(|(_, mut rows)| rows.drain()) {
                let is_paired = spec.upsert_keys[side].is_some() && changes.len() == 2;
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
        let reason = self.add(context.port, change);
        let key = self.join.spec.keys[context.port].key_of(&change.row);
        self.rows += 1;
        let state = context.look(|| self.join.state.describe(&key));
        context.report(reason, Some(change), Some(StateChange { key: &key, before: state.clone(), after: state }));
        if self.rows >= self.size { self.flush(context) } else { Ok(()) }
    }

    fn on_input_watermark(&mut self, context: &mut Context) -> Result<()> {
        self.flush(context)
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
