//! Aggregating before the exchange, so that a hot key crosses it as one row per mini-batch.
//!
//! These operators send accumulators rather than results. A retraction is already subtracted inside them, so their
//! output is append-only, and the global phase only has to merge.

use std::rc::Rc;

use super::{Accumulators, Aggregates, Aggregation};
use crate::data::{JavaMap, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::mini_batch::{Bundle, BundleFunction};
use crate::operator::{Change, Context, KeepsState, KeyedState, Reason};
use crate::partition::KeySelector;

fn send_partial(aggregation: &Aggregation, key: &[Value], partial: Accumulators, context: &mut Context) {
    let (row, partial) = (aggregation.result(key, &partial), Rc::new(partial));
    context.emit_change(Change { partial: Some(partial.clone()), ..Change::new(RowKind::Insert, row) });
    context.report_gone(Reason::PartialSent, key, || aggregation.describe(&partial));
}

/// Folds each mini-batch and forgets it. Mirrors `MiniBatchLocalGroupAggFunction`.
#[derive(Debug, PartialEq)]
pub(crate) struct LocalAggregate(pub Aggregation);

impl KeepsState for LocalAggregate {
    type Value = ();
}

impl BundleFunction for LocalAggregate {
    fn bundle_key(&self) -> &KeySelector {
        &self.0.key
    }

    fn finish_bundle(&self, bundle: Bundle, _: &mut KeyedState<()>, context: &mut Context) -> Result<()> {
        for (key, changes) in bundle {
            send_partial(&self.0, &key, self.0.fold(&changes), context);
        }
        Ok(())
    }
}

/// The middle of a split DISTINCT aggregate. Mirrors `MiniBatchIncrementalGroupAggFunction`.
///
/// It is keyed by the user's key and a bucket of the distinct value, and remembers which values each bucket has seen.
/// All that it sends on is how much a mini-batch changed the result, under the user's key alone.
#[derive(Debug, PartialEq)]
pub(crate) struct IncrementalAggregate {
    /// Keyed by the user's key and the bucket.
    pub by_bucket: Aggregation,
    /// The same calls without DISTINCT, keyed by the user's key, which comes first in a bucket's.
    pub by_key: Aggregation,
}

impl IncrementalAggregate {
    /// Merges a batch into a bucket's state, and gives what is new in it.
    fn increment(&self, kept: &mut Accumulators, batch: &Accumulators) -> Accumulators {
        // The increment starts from nothing, but borrows the bucket's memory of distinct values.
        let (mut increment, by_bucket) = (Accumulators::default(), &self.by_bucket);
        let mut swap_seen = |increment: &mut Accumulators| {
            for call in batch.slots.iter().map(|slot| slot.call) {
                std::mem::swap(&mut by_bucket.slot(increment, call).seen, &mut by_bucket.slot(kept, call).seen);
            }
        };
        swap_seen(&mut increment);
        by_bucket.merge(&mut increment, batch);
        swap_seen(&mut increment);
        self.by_key.merge(kept, &increment);
        increment
    }
}

impl Aggregates for IncrementalAggregate {
    fn aggregation(&self) -> &Aggregation {
        &self.by_bucket
    }
}

impl BundleFunction for IncrementalAggregate {
    fn bundle_key(&self) -> &KeySelector {
        &self.by_bucket.key
    }

    fn finish_bundle(&self, bundle: Bundle, state: &mut KeyedState<Accumulators>, context: &mut Context) -> Result<()> {
        let mut increments: JavaMap<Row, Accumulators> = JavaMap::default();
        for (bucket, changes) in bundle {
            let mut entry = state.entry(self, &bucket, context);
            let increment = self.increment(entry.write(Accumulators::default), &self.by_bucket.fold(&changes));
            entry.report(Reason::Accumulated, context);
            let (key, hash) = (self.by_key.key.key_of(&bucket), |key| self.by_key.key.hash_code(key));
            let total = increments.compute_if_absent(hash(&key), &*key, || ((*key).into(), Accumulators::default()));
            self.by_key.merge(total, &increment);
        }
        for (key, increment) in increments.drain() {
            send_partial(&self.by_key, &key, increment, context);
        }
        Ok(())
    }
}
