//! The operator behind GROUP BY. Mirrors `GroupAggFunction`; inside a mini-batch, `MiniBatchGroupAggFunction` and
//! `MiniBatchGlobalGroupAggFunction`.
//!
//! | the key had state | it has rows afterwards | sent |
//! | --- | --- | --- |
//! | no | yes | +I new |
//! | yes | yes | -U old, +U new; nothing if they are equal |
//! | yes | no | -D old |
//! | no | no | nothing |

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Accumulators, Aggregates, Aggregation};
use crate::data::{RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::mini_batch::{Bundle, BundleFunction};
use crate::operator::state::Entry;
use crate::operator::{Change, Context, Function, KeyedState, Reason, State};
use crate::partition::KeySelector;

#[derive(Debug, PartialEq)]
pub(crate) struct GroupAggregate {
    pub aggregation: Aggregation,
    pub send_update_before: bool,
    /// In batch mode nothing is sent until the input ends.
    pub at_end: bool,
}

impl GroupAggregate {
    /// Applies some of one key's changes together, and sends what they add up to.
    #[inline(always)]
    fn process(&self, key: &[Value], changes: &[Change], state: &mut KeyedState<Accumulators>, context: &mut Context) {
        let mut entry = state.entry(self, key, context);
        // State may have expired, so a retraction without any is not an error.
        let ignored = changes.iter().take_while(|it| it.kind.is_retraction() && entry.get().is_none()).count();
        let reason = match &changes[ignored..] {
            [] => Reason::NothingToRetract,
            changes => self.update(key, changes, &mut entry, context),
        };
        entry.report(reason, context);
    }

    #[inline(always)]
    fn update(&self, key: &[Value], changes: &[Change], entry: &mut Entry<'_, Self>, context: &mut Context) -> Reason {
        let (aggregation, is_new) = (&self.aggregation, entry.get().is_none());
        let accumulators = entry.write(Accumulators::default);
        let old = (!is_new && !self.at_end).then(|| aggregation.result(key, accumulators));
        changes.iter().for_each(|change| aggregation.apply(accumulators, change));
        if self.at_end {
            return Reason::Accumulated;
        }
        if accumulators.rows == 0 {
            entry.clear();
            let Some(old) = old else { return Reason::Unchanged };
            context.emit(RowKind::Delete, old);
            return Reason::Emptied;
        }
        let new = aggregation.result(key, accumulators);
        let Some(old) = old else {
            context.emit(RowKind::Insert, new);
            return Reason::FirstForKey;
        };
        let mut results = old[key.len()..].iter().zip(&new[key.len()..]);
        let is_same = results.all(|(old, new)| old.compare_primitives(new) == Some(Ordering::Equal));
        // With a TTL, silence would let the state of operators downstream expire while the key is still live.
        if is_same && !entry.can_expire() {
            return Reason::Unchanged;
        }
        context.emit_update(self.send_update_before.then_some(old), new);
        if is_same { Reason::Repeated } else { Reason::Updated }
    }
}

impl Aggregates for GroupAggregate {
    fn aggregation(&self) -> &Aggregation {
        &self.aggregation
    }
}

impl Function for GroupAggregate {
    type Local = ();

    #[inline]
    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let key = self.aggregation.key.key_of(&change.row);
        self.process(&key, std::slice::from_ref(&change), &mut state.keyed, context);
        Ok(())
    }

    fn on_end(&self, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        if !self.at_end {
            return Ok(());
        }
        // A batch knows that its input was empty, so without GROUP BY it still gives one row. A stream never knows.
        if self.aggregation.key.columns.is_empty() {
            state.keyed.entry(self, &[], context).write(Accumulators::default);
        }
        for (key, accumulators) in state.keyed.alive(context.now_ms) {
            context.emit(RowKind::Insert, self.aggregation.result(key, accumulators));
            state.keyed.report(self, key, Reason::Finished, context);
        }
        Ok(())
    }
}

impl BundleFunction for GroupAggregate {
    fn bundle_key(&self) -> &KeySelector {
        &self.aggregation.key
    }

    fn finish_bundle(&self, bundle: Bundle, state: &mut KeyedState<Accumulators>, context: &mut Context) -> Result<()> {
        for (key, mut changes) in bundle {
            // Partial results are merged with each other before they meet the state, which matters to rounding.
            if changes[0].partial.is_some() {
                changes[0].partial = Some(Rc::new(self.aggregation.fold(&changes)));
                changes.truncate(1);
            }
            self.process(&key, &changes, state, context);
        }
        Ok(())
    }
}
