//! Mini-batching: hold rows back, then touch each key's state once. Mirrors `AbstractMapBundleOperator`.
//!
//! A batch ends when it is full, at a watermark, or at the end of the input. Changes that cancel out inside one batch
//! are never sent, which is how mini-batching shortens a changelog.

use std::fmt::Debug;

use super::context::StateChange;
use super::{Change, Context, Operator, Reason, StateView};
use crate::data::{Map, Row, Value};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// The rows of one mini-batch, by key.
pub(crate) type Bundle = Vec<(Row, Vec<Change>)>;

/// The work to do on a finished mini-batch. Mirrors `MapBundleFunction`.
pub(crate) trait BundleFunction: Clone + Debug + 'static {
    fn key(&self) -> &KeySelector;

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context);

    fn keyed_state(&self) -> Option<&dyn StateView>;
}

#[derive(Clone, Debug)]
pub(crate) struct MiniBatch<F> {
    function: F,
    size: usize,
    waiting: Map<Row, Vec<Change>>,
    rows: usize,
    order: JavaHashOrder,
}

impl<F: BundleFunction> MiniBatch<F> {
    pub(crate) fn new(function: F, size: usize) -> Self {
        Self { function, size, waiting: Map::default(), rows: 0, order: JavaHashOrder::default() }
    }

    fn flush(&mut self, context: &mut Context) {
        if self.rows == 0 {
            return;
        }
        self.rows = 0;
        let mut bundle: Bundle = self.waiting.drain(..).collect();
        self.order.arrange(&mut bundle, |key| self.function.key().hash_code(key));
        self.function.finish_bundle(bundle, context);
    }
}

impl<F: BundleFunction> Operator for MiniBatch<F> {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let key = self.function.key().key_of(&change.row);
        self.waiting.entry(Row::from(&*key)).or_default().push(change.clone());
        self.rows += 1;
        let state = context.look(|| self.state()?.describe(&key));
        context.report(
            Reason::Buffered,
            Some(change),
            Some(StateChange { key: &key, before: state.clone(), after: state }),
        );
        if self.rows >= self.size {
            self.flush(context);
        }
        Ok(())
    }

    fn on_watermark(&mut self, watermark: i64, context: &mut Context) -> Result<()> {
        self.flush(context);
        context.emit_watermark(watermark);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        self.flush(context);
        Ok(())
    }

    fn state(&self) -> Option<&dyn StateView> {
        self.function.keyed_state()
    }

    fn buffered(&self) -> usize {
        self.rows
    }
}

/// The order in which a reused `java.util.HashMap` gives its keys back.
///
/// Flink keeps a mini-batch in one, so this order decides the changelog downstream. Java reorders a bucket of more
/// than eight keys, which is not mirrored.
#[derive(Clone, Debug, Default)]
pub(crate) struct JavaHashOrder {
    /// The table doubles when three quarters full, and never shrinks.
    buckets: usize,
}

impl JavaHashOrder {
    pub(crate) fn make_room(&mut self, entries: usize) {
        self.buckets = self.buckets.max(16).max((entries * 4).div_ceil(3).next_power_of_two());
    }

    /// Keys come back by bucket, and within one in order of insertion.
    pub(crate) fn bucket_of(&self, hash_code: i32) -> usize {
        let hash = hash_code.cast_unsigned();
        (hash ^ (hash >> 16)) as usize % self.buckets
    }

    pub(crate) fn arrange<T>(&mut self, entries: &mut [(Row, T)], hash_code: impl Fn(&[Value]) -> i32) {
        self.make_room(entries.len());
        entries.sort_by_cached_key(|(key, _)| self.bucket_of(hash_code(key)));
    }
}
