//! Telling whether two orders have led to the same state.
//!
//! An operator is fingerprinted by its derived `Debug` text, so no field can be forgotten, now or when one is added.
//! What cannot change a result is left out: message numbers, input row numbers and the order between different
//! channels.

use std::any::Any;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::{Message, Task};
use crate::operator::{Calc, Scan, Sink};

/// Collects bytes for a 128-bit hash, which is wide enough that equal hashes can be taken for equal states.
#[derive(Default)]
pub(crate) struct Fingerprint(Vec<u8>);

impl Fingerprint {
    /// The hash of what has been added, after which it is empty again.
    pub(crate) fn take(&mut self) -> u128 {
        let hash = murmur3::murmur3_x64_128_of_slice(&self.0, 0);
        self.0.clear();
        hash
    }

    /// Adds all that a subtask remembers. One that has ended will never act on it.
    pub(crate) fn add_memory(&mut self, task: &Task) {
        if task.ended {
            return self.write_u8(0);
        }
        for operator in &task.chain {
            let any: &dyn Any = &**operator;
            // These never change, and their text is long.
            if !(any.is::<Calc>() || any.is::<Scan>() || any.is::<Sink>()) {
                _ = write!(self, "{operator:?}");
            }
        }
        _ = write!(self, "{:?}", task.selectors);
        (&task.ports, &task.valve, task.turn, task.rows_handled, task.open_exchanges).hash(self);
    }

    /// Adds what is in a subtask's channels.
    pub(crate) fn add_inbox(&mut self, task: &Task) {
        let mut messages: Vec<_> = (task.inbox.iter().enumerate())
            .filter(|(_, envelope)| !matches!(envelope.message, Message::End))
            .map(|(place, envelope)| (envelope.sender, place))
            .collect();
        messages.sort_unstable();
        (task.inbox.len(), messages.len()).hash(self);
        for (sender, place) in messages {
            match &task.inbox[place].message {
                Message::Row(change) => {
                    (sender, Some(change.kind), &change.row, change.partial.is_some()).hash(self);
                    change.partial.iter().for_each(|partial| _ = write!(self, "{partial:?}"));
                }
                Message::Signal(signal) => (sender, None::<crate::RowKind>, signal).hash(self),
                Message::End | Message::Nothing => {}
            }
        }
    }
}

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        murmur3::murmur3_x64_128_of_slice(&self.0, 0) as u64
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.extend_from_slice(text.as_bytes());
        Ok(())
    }
}
