//! Fraud detection: a card is tried with a small payment, and then emptied with a large one.
//!
//! The rule is about two payments *in a row*, so one subtask has to see all of a key's payments in order. This is the
//! kind of job that no salt can spread.

use super::{Change, Context, Function, KeepsState, Reason, State, StateField};
use crate::diagnostic::Result;
use crate::partition::KeySelector;

/// Payments below this are small.
pub(crate) const SMALL_PAYMENT: i64 = 100;
/// Payments above this are large.
pub(crate) const LARGE_PAYMENT: i64 = 500;

/// Emits each large payment that directly follows a small one of the same key.
#[derive(Debug, PartialEq)]
pub(crate) struct SmallThenLarge {
    pub key: KeySelector,
    pub amount: usize,
}

impl KeepsState for SmallThenLarge {
    type Value = bool;

    fn key(&self) -> Option<&KeySelector> {
        Some(&self.key)
    }

    fn describe(&self, flag: &bool) -> Vec<StateField> {
        vec![StateField::new("last_was_small", flag)]
    }
}

impl Function for SmallThenLarge {
    type Local = ();

    fn on_row(&self, change: Change, state: &mut State<Self>, context: &mut Context) -> Result<()> {
        let (key, amount) = (self.key.key_of(&change.row), change.row[self.amount].as_i64().unwrap_or(0));
        let mut last_was_small = state.keyed.entry(self, &key, context);
        if std::mem::replace(last_was_small.write(|| false), amount < SMALL_PAYMENT) && amount > LARGE_PAYMENT {
            context.emit_change(change.clone());
        }
        last_was_small.report(Reason::Accumulated, context);
        Ok(())
    }
}
