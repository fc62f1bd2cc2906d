//! Aggregating before the exchange, so that a hot key crosses it as one row per mini-batch.
//!
//! These operators send accumulators rather than results. A retraction is already subtracted inside them, so their
//! output is append-only, and the global phase only has to merge.

use std::rc::Rc;

use super::{Accumulators, Aggregation, Slot};
use crate::data::{JavaMap, Row, RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::context::StateChange;
use crate::operator::mini_batch::{Bundle, BundleFunction};
use crate::operator::state::{Describe, KeyedState};
use crate::operator::{Change, Context, Reason, StateView};
use crate::partition::KeySelector;

fn send_partial(aggregation: &Rc<Aggregation>, key: &[Value], partial: Accumulators, context: &mut Context) {
    let before = context.look(|| Some(aggregation.describe(&partial)));
    let row = aggregation.result(key, &partial);
    context.emit(Change { kind: RowKind::Insert, row, partial: Some(Rc::new(partial)) });
    context.report(Reason::PartialSent, None, Some(StateChange { key, before, after: None }));
}

/// Folds each mini-batch and forgets it. Mirrors `MiniBatchLocalGroupAggFunction`.
#[derive(Clone, Debug)]
pub(crate) struct LocalAggregate(pub Rc<Aggregation>);

impl BundleFunction for LocalAggregate {
    fn key(&self) -> &KeySelector {
        &self.0.key
    }

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context) -> Result<()> {
        for (key, changes) in bundle {
            send_partial(&self.0, &key, self.0.fold(&changes), context);
        }
        Ok(())
    }

    fn keyed_state(&self) -> Option<&dyn StateView> {
        None
    }
}

/// The middle of a split DISTINCT aggregate. Mirrors `MiniBatchIncrementalGroupAggFunction`.
///
/// It is keyed by the user's key and a bucket of the distinct value, and remembers which values each bucket has seen.
/// All that it sends on is how much a mini-batch changed the result, under the user's key alone.
#[derive(Clone, Debug)]
pub(crate) struct IncrementalAggregate {
    /// Keyed by the user's key and the bucket.
    by_bucket: Rc<Aggregation>,
    /// The same calls without DISTINCT, keyed by the user's key, which comes first in a bucket's.
    by_key: Rc<Aggregation>,
    state: KeyedState<Accumulators, Rc<Aggregation>>,
}

impl IncrementalAggregate {
    pub(crate) fn new(by_bucket: Aggregation, by_key: Aggregation, ttl_ms: Option<u64>) -> Self {
        let by_bucket = Rc::new(by_bucket);
        Self { state: KeyedState::new(by_bucket.clone(), ttl_ms), by_bucket, by_key: Rc::new(by_key) }
    }

    /// Merges partial results into a bucket's state, and gives what is new in them.
    fn increment(&mut self, bucket: &[Value], changes: &[Change], context: &mut Context) -> Accumulators {
        let before = self.state.open(bucket, context);
        let batch = self.by_bucket.fold(changes);
        let (kept, _) = self.state.write(bucket, context.now_ms, || self.by_bucket.empty());
        // The increment starts from nothing, but borrows the bucket's memory of distinct values.
        let mut increment = self.by_bucket.empty();
        let swap_seen = |a: &mut [Slot], b: &mut [Slot]| {
            a.iter_mut().zip(b).for_each(|(a, b)| std::mem::swap(&mut a.seen, &mut b.seen));
        };
        swap_seen(&mut increment.slots, &mut kept.slots);
        self.by_bucket.merge(&mut increment, &batch);
        swap_seen(&mut increment.slots, &mut kept.slots);
        self.by_key.merge(kept, &increment);
        context.report(Reason::Accumulated, None, self.state.close(bucket, before, context));
        increment
    }
}

impl BundleFunction for IncrementalAggregate {
    fn key(&self) -> &KeySelector {
        &self.by_bucket.key
    }

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context) -> Result<()> {
        let mut increments: JavaMap<Row, Accumulators> = JavaMap::default();
        for (bucket, changes) in bundle {
            let (increment, key) = (self.increment(&bucket, &changes, context), self.by_key.key.key_of(&bucket));
            let create = || ((*key).into(), self.by_key.empty());
            self.by_key.merge(increments.compute_if_absent(self.by_key.key.hash_code(&key), &*key, create), &increment);
        }
        for (key, increment) in increments.drain() {
            send_partial(&self.by_key, &key, increment, context);
        }
        Ok(())
    }

    fn keyed_state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
