//! Key groups: the fixed buckets between keys and subtasks. Mirrors `KeyGroupRangeAssignment`.
//!
//! A key's group never changes, because the number of groups (the max parallelism) never does. Each subtask owns one
//! run of groups, so a job rescales by handing over whole groups of state, without hashing any key again.

use std::ops::RangeInclusive;

use super::{PartitionError, check_parallelism};
use crate::diagnostic::{Cause, Place, Result};

/// The largest max parallelism that Flink allows.
pub(crate) const MAX_KEY_GROUPS: u32 = 1 << 15;

/// One parallel instance of an operator, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Subtask(pub u32);

impl Subtask {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One bucket of keys, numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeyGroup(pub u32);

/// The key groups of one operator, shared out among its subtasks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KeyGroups {
    max_parallelism: u32,
    parallelism: u32,
}

impl KeyGroups {
    /// Without a max parallelism, Flink leaves room to grow by half, rounds up to a power of two, and takes 128 at least.
    pub(crate) fn new(parallelism: u32, max_parallelism: Option<u32>) -> Result<Self> {
        check_parallelism(parallelism, MAX_KEY_GROUPS, "parallelism")?;
        let default = (parallelism + parallelism / 2).next_power_of_two().clamp(128, MAX_KEY_GROUPS);
        let max = check_parallelism(max_parallelism.unwrap_or(default), MAX_KEY_GROUPS, "max_parallelism")?;
        if max < parallelism {
            let cause = PartitionError::TooFewKeyGroups { parallelism, max };
            return Err(cause.at(Place::Setting("max_parallelism".into())));
        }
        Ok(Self { max_parallelism: max, parallelism })
    }

    pub(crate) fn parallelism(self) -> u32 {
        self.parallelism
    }

    pub(crate) fn max_parallelism(self) -> u32 {
        self.max_parallelism
    }

    pub(crate) fn group_of(self, hash_code: i32) -> KeyGroup {
        KeyGroup(murmur_hash(hash_code).unsigned_abs() % self.max_parallelism)
    }

    pub(crate) fn owner_of(self, group: KeyGroup) -> Subtask {
        Subtask(group.0 * self.parallelism / self.max_parallelism)
    }

    /// The groups whose owner is `subtask`.
    pub(crate) fn owned_by(self, subtask: Subtask) -> RangeInclusive<u32> {
        let first_of = |subtask: u32| (subtask * self.max_parallelism).div_ceil(self.parallelism);
        first_of(subtask.0)..=first_of(subtask.0 + 1) - 1
    }
}

/// Scrambles a hash code, since those of similar keys are often neighbours. Mirrors `MathUtils.murmurHash`.
pub(crate) fn murmur_hash(hash_code: i32) -> i32 {
    let scrambled = murmur3::murmur3_32_of_slice(&hash_code.to_le_bytes(), 0).cast_signed();
    // `i32::MIN` has no positive twin.
    scrambled.checked_abs().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn default_max_parallelism_leaves_room_to_grow() {
        let default = |parallelism| KeyGroups::new(parallelism, None).unwrap().max_parallelism();
        assert_eq!([1, 85, 86, 171, 172, 32_768].map(default), [128, 128, 256, 256, 512, 32_768]);
    }

    #[test]
    fn ranges_agree_with_owners() {
        for (parallelism, max) in [(1, 1), (3, 10), (7, 128), (100, 128), (32_768, 32_768)] {
            let groups = KeyGroups::new(parallelism, Some(max)).unwrap();
            let owned: Vec<_> =
                (0..parallelism).flat_map(|s| groups.owned_by(Subtask(s)).map(move |g| (g, s))).collect();
            let owners: Vec<_> = (0..max).map(|g| (g, groups.owner_of(KeyGroup(g)).0)).collect();
            assert_eq!(owned, owners);
        }
    }
}
