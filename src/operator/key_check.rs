//! Why a key selector has to give the same key every time.
//!
//! A key does not travel with its record. The sender calls the key selector to pick a channel, and the receiver calls it
//! again to find the state. If the two answers differ, the receiver is asked for a key group that it does not own.

use super::{Change, Context, Function, KeepsState, OperatorError, State};
use crate::diagnostic::{Cause, Place, Result};
use crate::partition::{KeyGroups, KeySelector};

/// Fails as Flink's heap state backend does when the receiver's key is not the sender's.
#[derive(Debug, PartialEq)]
pub(crate) struct KeyGroupCheck {
    pub sent_by: KeySelector,
    pub received_by: KeySelector,
    pub groups: KeyGroups,
}

impl KeepsState for KeyGroupCheck {
    type Value = ();
}

impl Function for KeyGroupCheck {
    type Local = ();

    fn on_row(&self, change: Change, _: &mut State<Self>, context: &mut Context) -> Result<()> {
        let group = |key: &KeySelector| key.group_of(&key.key_of(&change.row), self.groups);
        let (subtask, wanted) = (self.groups.owner_of(group(&self.sent_by)), group(&self.received_by));
        if self.groups.owner_of(wanted) != subtask {
            let (first, last) = self.groups.owned_by(subtask).into_inner();
            let cause = OperatorError::ForeignKeyGroup { key_group: wanted.0, subtask: subtask.0, first, last };
            return Err(cause.at(Place::Setting("key".into())));
        }
        context.pass(change);
        Ok(())
    }
}
