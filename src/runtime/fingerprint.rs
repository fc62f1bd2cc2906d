//! Telling whether two orders have led to the same state.
//!
//! An operator's state is fingerprinted by its derived `Debug` text, so no field can be forgotten, now or when one is added.
//! What cannot change a result is left out: message numbers, input row numbers and the order between different
//! channels.

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

use super::{Simulation, Task};
use crate::operator::Element;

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
        _ = write!(self, "{:?}{:?}", task.chain, task.reader);
        task.outputs.iter().for_each(|output| _ = write!(self, "{:?}", output.selector));
        (&task.ports, &task.valve, task.rows_in, task.open_exchanges).hash(self);
    }

    /// Adds what is in the channels.
    pub(crate) fn add_channels(&mut self, simulation: &Simulation) {
        simulation.tasks().iter().for_each(|task| task.backlog().hash(self));
        let mut queues = simulation.queues();
        queues.retain(|queue| !matches!(queue.messages[0].element, Element::End));
        queues.sort_unstable_by_key(|queue| (queue.receiver, queue.exchange, queue.sender));
        for queue in queues {
            (queue.receiver, queue.exchange, queue.sender, queue.messages.len()).hash(self);
            for envelope in &queue.messages {
                match &envelope.element {
                    Element::Row(change) => {
                        (Some(change.kind), &change.row, change.partial.is_some()).hash(self);
                        change.partial.iter().for_each(|partial| _ = write!(self, "{partial:?}"));
                    }
                    Element::Signal(signal) => (None::<crate::RowKind>, signal).hash(self),
                    Element::End => {}
                }
            }
        }
    }
}

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        // Text is hashed without its length.
        self.0.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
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
