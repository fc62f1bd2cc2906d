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

use super::{Accumulators, Aggregation};
use crate::data::{RowKind, Value};
use crate::diagnostic::Result;
use crate::operator::mini_batch::{Bundle, BundleFunction};
use crate::operator::state::KeyedState;
use crate::operator::{Change, Context, Element, Operator, Reason, StateView};
use crate::partition::KeySelector;

#[derive(Clone, Debug)]
pub(crate) struct GroupAggregate {
    aggregation: Rc<Aggregation>,
    send_update_before: bool,
    /// In batch mode nothing is sent until the input ends.
    at_end: bool,
    state: KeyedState<Accumulators, Rc<Aggregation>>,
}

impl GroupAggregate {
    pub(crate) fn new(aggregation: Aggregation, send_update_before: bool, ttl_ms: Option<u64>) -> Self {
        let aggregation = Rc::new(aggregation);
        Self { state: KeyedState::new(aggregation.clone(), ttl_ms), aggregation, send_update_before, at_end: false }
    }

    pub(crate) fn in_batch_mode(self) -> Self {
        Self { at_end: true, ..self }
    }

    /// Applies some of one key's changes together, and sends what they add up to.
    fn process(&mut self, key: &[Value], mut changes: &[Change], input: Option<&Change>, context: &mut Context) {
        let before = self.state.open(key, context);
        // State may have expired, so a retraction without any is not an error.
        while changes.first().is_some_and(|first| first.kind.is_retraction() && self.state.get(key).is_none()) {
            changes = &changes[1..];
        }
        let reason = if changes.is_empty() { Reason::NothingToRetract } else { self.update(key, changes, context) };
        context.report(reason, input, self.state.close(key, before, context));
    }

    fn update(&mut self, key: &[Value], changes: &[Change], context: &mut Context) -> Reason {
        let aggregation = &self.aggregation;
        let (accumulators, is_new) = self.state.write(key, context.now_ms, || aggregation.empty());
        let old = (!is_new && !self.at_end).then(|| aggregation.result(key, accumulators));
        changes.iter().for_each(|change| aggregation.apply(accumulators, change));
        if self.at_end {
            return Reason::Accumulated;
        }
        let new = (accumulators.rows != 0).then(|| aggregation.result(key, accumulators));
        let is_same = |old: &[Value], new: &[Value]| {
            old.iter().zip(new).skip(key.len()).all(|(old, new)| old.compare_primitives(new) == Some(Ordering::Equal))
        };
        match (old, new) {
            (None, Some(new)) => {
                context.emit(Change::new(RowKind::Insert, new));
                Reason::FirstForKey
            }
            // With a TTL, silence would let the state of operators downstream expire while the key is still live.
            (Some(old), Some(new)) if is_same(&old, &new) && !self.state.can_expire() => Reason::Unchanged,
            (Some(old), Some(new)) => {
                let reason = if is_same(&old, &new) { Reason::Repeated } else { Reason::Updated };
                context.emit_update(self.send_update_before.then_some(old), new);
                reason
            }
            (Some(old), None) => {
                self.state.remove(key);
                context.emit(Change::new(RowKind::Delete, old));
                Reason::Emptied
            }
            (None, None) => {
                self.state.remove(key);
                Reason::Unchanged
            }
        }
    }
}

impl Operator for GroupAggregate {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        let key = self.aggregation.key.key_of(&change.row);
        self.process(&key, std::slice::from_ref(change), Some(change), context);
        Ok(())
    }

    fn on_end(&mut self, context: &mut Context) -> Result<()> {
        if !self.at_end {
            return Ok(());
        }
        // A batch knows that its input was empty, so without GROUP BY it still gives one row. A stream never knows.
        if self.aggregation.key.columns.is_empty() {
            self.state.write(&[], context.now_ms, || self.aggregation.empty());
        }
        for (key, accumulators) in self.state.iter() {
            context.emit(Change::new(RowKind::Insert, self.aggregation.result(key, accumulators)));
            let before = context.look(|| self.state.describe(key));
            context.report(Reason::Finished, None, self.state.close(key, before, context));
        }
        Ok(())
    }

    fn foresee(&self, elements: &[Element]) {
        self.state.foresee(&self.aggregation.key, elements);
    }

    fn state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}

impl BundleFunction for GroupAggregate {
    fn key(&self) -> &KeySelector {
        &self.aggregation.key
    }

    fn finish_bundle(&mut self, bundle: Bundle, context: &mut Context) -> Result<()> {
        for (key, mut changes) in bundle {
            // Partial results are merged with each other before they meet the state, which matters to rounding.
            if changes[0].partial.is_some() {
                changes[0].partial = Some(Rc::new(self.aggregation.fold(&changes)));
                changes.truncate(1);
            }
            self.process(&key, &changes, None, context);
        }
        Ok(())
    }

    fn keyed_state(&self) -> Option<&dyn StateView> {
        Some(&self.state)
    }
}
