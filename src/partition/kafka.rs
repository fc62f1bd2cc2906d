//! How a Kafka topic's records reach a source's subtasks. There are two hops, and either can be uneven.

use super::Subtask;
use crate::data::{DataType, Value, java_hash};

/// The subtask that reads a partition. Mirrors `KafkaSourceEnumerator.getSplitOwner`.
///
/// The topic's name picks where to begin, so that many small topics do not all begin at subtask 0.
pub(crate) fn reader_of(topic: &str, partition: u32, readers: u32) -> Subtask {
    let first =
        (java_hash::hash_code(&Value::text(topic), DataType::String).wrapping_mul(31) & i32::MAX).cast_unsigned();
    Subtask((first % readers + partition) % readers)
}

/// The partition that Kafka's own producer picks for a key.
pub(crate) fn partition_of(key: &[u8], partitions: u32) -> u32 {
    (murmur2(key) & 0x7fff_ffff) % partitions
}

/// MurmurHash2 with Kafka's seed.
fn murmur2(bytes: &[u8]) -> u32 {
    const MIX: u32 = 0x5bd1_e995;
    let (words, tail) = bytes.as_chunks::<4>();
    let mut hash = words.iter().fold(0x9747_b28c ^ bytes.len() as u32, |hash, word| {
        let word = u32::from_le_bytes(*word).wrapping_mul(MIX);
        hash.wrapping_mul(MIX) ^ (word ^ word >> 24).wrapping_mul(MIX)
    });
    if !tail.is_empty() {
        hash = (hash ^ tail.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))).wrapping_mul(MIX);
    }
    let hash = (hash ^ hash >> 13).wrapping_mul(MIX);
    hash ^ hash >> 15
}

#[cfg(test)]
mod tests {
    /// The values that Kafka's clients publish for checking a port.
    #[test]
    fn keys_hash_as_in_kafka() {
        let hashes =
            ["21", "foobar", "a-little-bit-long-string", "abc"].map(|key| super::murmur2(key.as_bytes()).cast_signed());
        assert_eq!(hashes, [-973_932_308, -790_332_482, -985_981_536, 479_470_107]);
    }
}
