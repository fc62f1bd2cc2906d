//! What other settings would do with the same keys. None of this needs a simulation: a key's place follows from its hash.

use std::collections::BTreeSet;

use super::{HeatMap, KeyGroupRange, Rescale, Substitute, Substitutes};
use crate::analysis::busiest_over_mean;
use crate::data::{DataType, Value, join_values};
use crate::graph::MAX_PARALLELISM;
use crate::input::KeyTable;
use crate::partition::{KeyGroup, KeyGroups, KeySelector, MAX_KEY_GROUPS, murmur_hash};
use crate::scenario::Api;

/// How many multiples of the parallelism are tried as the max parallelism.
const MULTIPLES: u32 = 32;

/// Each key's scrambled hash, which no setting changes, with its records.
pub(super) struct KeyHashes(Vec<(u32, u64)>);

/// The records in each of some key groups.
struct GroupLoads(Vec<u64>);

impl GroupLoads {
    /// `None` if Flink refuses the parallelism.
    fn on(&self, parallelism: u32) -> Option<Vec<u64>> {
        let groups = KeyGroups::new(parallelism, Some(self.0.len() as u32)).ok()?;
        let mut loads = vec![0; parallelism as usize];
        (0..).zip(&self.0).for_each(|(group, records)| loads[groups.owner_of(KeyGroup(group)).index()] += records);
        Some(loads)
    }

    fn busiest(&self, parallelism: u32) -> u64 {
        self.on(parallelism).and_then(|loads| loads.into_iter().max()).unwrap_or(u64::MAX)
    }
}

/// The first candidate whose busiest subtask is within 2% of the best.
fn cheapest_good(candidates: impl Iterator<Item = u32>, busiest: impl Fn(u32) -> u64) -> Option<u32> {
    let loads: Vec<_> = candidates.map(|candidate| (candidate, busiest(candidate))).collect();
    let best = loads.iter().map(|(_, load)| *load).min()?;
    loads.into_iter().find(|(_, load)| *load <= best.saturating_add(best / 50)).map(|(candidate, _)| candidate)
}

impl KeyHashes {
    pub(super) fn new(selector: &KeySelector, table: &KeyTable) -> Self {
        Self(
            table
                .keys
                .iter()
                .map(|(key, records)| (murmur_hash(selector.hash_code(key)).cast_unsigned(), *records))
                .collect(),
        )
    }

    fn by_group(&self, max_parallelism: u32, weight: impl Fn(u64) -> u64) -> GroupLoads {
        let mut loads = vec![0; max_parallelism as usize];
        self.0.iter().for_each(|(hash, records)| loads[(hash % max_parallelism) as usize] += weight(*records));
        GroupLoads(loads)
    }

    fn records(&self, max_parallelism: u32) -> GroupLoads {
        self.by_group(max_parallelism, |records| records)
    }

    /// From half to twice the present one, keeping the max parallelism so that savepoints still restore.
    pub(super) fn best_parallelism(&self, now: KeyGroups) -> u32 {
        let (parallelism, loads) = (now.parallelism(), self.records(now.max_parallelism()));
        let nearby = parallelism.div_ceil(2)..=(2 * parallelism).min(now.max_parallelism()).min(MAX_PARALLELISM);
        cheapest_good(nearby.filter(|&other| other != parallelism), |other| loads.busiest(other)).unwrap_or(parallelism)
    }

    /// A multiple of the parallelism, so that the groups divide evenly, with room to double.
    pub(super) fn best_max_parallelism(&self, now: KeyGroups) -> u32 {
        let parallelism = now.parallelism();
        let least = 128_u32.div_ceil(parallelism).max(2);
        let multiples = (least..least + MULTIPLES).map(|times| times * parallelism);
        let others = multiples.filter(|&max| max <= MAX_KEY_GROUPS && max != now.max_parallelism());
        cheapest_good(others, |max| self.records(max).busiest(parallelism)).unwrap_or(now.max_parallelism())
    }

    pub(super) fn heat_map(&self, now: KeyGroups, other_parallelism: u32, other_max: u32) -> HeatMap {
        let p = now.parallelism();
        let nearby = (p.saturating_sub(3)..=p + 4).chain([p / 2, p + p / 2, 2 * p, other_parallelism]);
        let parallelism: BTreeSet<_> = nearby.filter(|other| (1..=MAX_PARALLELISM).contains(other)).collect();
        // 120, 360 and 720 have many divisors, and the powers of two are Flink's defaults.
        let usual = [120, 128, 256, 360, 512, 720, 1024, 4096].into_iter().filter(|&max| max >= p);
        let max_parallelism: BTreeSet<_> = usual.chain([now.max_parallelism(), other_max]).collect();
        let row = |&max: &u32| {
            let groups = self.records(max);
            parallelism.iter().map(|&other| groups.on(other).map(|loads| busiest_over_mean(&loads))).collect()
        };
        HeatMap {
            cells: max_parallelism.iter().map(row).collect(),
            parallelism: parallelism.into_iter().collect(),
            max_parallelism: max_parallelism.into_iter().collect(),
        }
    }

    pub(super) fn rescale(&self, now: KeyGroups, parallelism: u32) -> Option<Rescale> {
        let then = KeyGroups::new(parallelism, Some(now.max_parallelism())).ok()?;
        let mut ranges: Vec<KeyGroupRange> = Vec::new();
        for (group, keys) in (0..).zip(self.by_group(now.max_parallelism(), |_| 1).0) {
            let (from, to) = (now.owner_of(KeyGroup(group)).0, then.owner_of(KeyGroup(group)).0);
            match ranges.last_mut().filter(|range| (range.from, range.to) == (from, to)) {
                Some(range) => (range.last, range.keys) = (group, range.keys + keys),
                None => ranges.push(KeyGroupRange { first: group, last: group, from, to, keys }),
            }
        }
        let moved = || ranges.iter().filter(|range| range.from != range.to);
        let moved_key_groups = moved().map(|range| range.last - range.first + 1).sum();
        Some(Rescale { moved_key_groups, moved_keys: moved().map(|range| range.keys).sum(), ranges })
    }
}

/// One key for each subtask. A key of the user's that has a subtask to itself stays; the gaps are filled by counting up
/// from 0 until each is hit.
pub(super) fn substitutes(api: Api, table: &KeyTable, groups: KeyGroups) -> Substitutes {
    let data_type = match table.types[..] {
        [own @ (DataType::Int | DataType::BigInt)] => own,
        _ => DataType::String,
    };
    let selector = KeySelector::whole_row(api, vec![data_type]);
    let mut keys: Vec<Option<Substitute>> = vec![None; groups.parallelism() as usize];
    let own_keys = if table.keys.len() <= keys.len() { &table.keys[..] } else { &[] };
    let mut claim = |key: &[Value], stands_for: Option<&[Value]>| {
        let group = groups.group_of(selector.hash_code(key));
        let place = &mut keys[groups.owner_of(group).index()];
        place.is_none()
            && place
                .replace(Substitute {
                    key: join_values(key),
                    key_group: group.0,
                    stands_for: stands_for.map(join_values),
                })
                .is_none()
    };
    let can_stay = table.types == [data_type];
    let displaced: Vec<_> =
        own_keys.iter().map(|(key, _)| key).filter(|key| !(can_stay && claim(key, Some(key)))).collect();

    let gaps = groups.parallelism() as usize - (own_keys.len() - displaced.len());
    let mut candidates =
        (0..).map(|n: i64| [if data_type.is_text() { Value::text(&n.to_string()) } else { Value::Int(n) }]);
    for stands_for in displaced.into_iter().map(|key| Some(&key[..])).chain(std::iter::repeat(None)).take(gaps) {
        candidates.any(|candidate| claim(&candidate, stands_for));
    }
    Substitutes { data_type: data_type.to_string(), keys: keys.into_iter().flatten().collect() }
}
