//! Event-time timers. Mirrors `InternalTimerServiceImpl`.
//!
//! A timer belongs to a key, and fires when the watermark reaches its time. Timers for the same time fire in no order
//! that Flink promises, but in one that follows from how its state backend queues them:
//!
//! | backend | queue |
//! | --- | --- |
//! | heap | one binary heap of all timers |
//! | RocksDB | each key group's timers sorted by their bytes, and a binary heap of the key groups |

use std::collections::BTreeMap;
use std::hash::Hash;

use super::StateBackend;
use crate::data::{Map, Row, Value};
use crate::partition::{KeyGroups, KeySelector, Subtask};

#[derive(Clone, Debug)]
pub(crate) enum Timers {
    Heap(Heap<(i64, Row)>),
    RocksDb(ByKeyGroup),
}

#[derive(Clone, Debug)]
pub(crate) struct ByKeyGroup {
    key: KeySelector,
    groups: KeyGroups,
    /// Each of the subtask's key groups, by its earliest timer.
    heap: Heap<u32>,
    timers: BTreeMap<StoredTimer, Row>,
}

/// What RocksDB sorts timers by: the key group, the time, and the key as it is stored.
type StoredTimer = (u32, i64, (usize, Vec<u8>));

impl Default for Timers {
    fn default() -> Self {
        Self::Heap(Heap(Map::default()))
    }
}

impl Timers {
    pub(crate) fn new(backend: StateBackend, key: &KeySelector, groups: KeyGroups, subtask: Subtask) -> Self {
        if backend == StateBackend::Heap {
            return Self::default();
        }
        let heap = Heap(groups.owned_by(subtask).map(|group| (group, NEVER)).collect());
        Self::RocksDb(ByKeyGroup { key: key.clone(), groups, heap, timers: BTreeMap::new() })
    }

    /// Setting a timer that is set already changes nothing.
    pub(crate) fn set(&mut self, time: i64, key: &[Value]) {
        match self {
            Self::Heap(heap) => heap.rank((time, key.into()), time.into()),
            Self::RocksDb(queues) => queues.change(time, key, true),
        }
    }

    pub(crate) fn delete(&mut self, time: i64, key: &[Value]) {
        match self {
            Self::Heap(heap) => heap.remove(&(time, key.into())),
            Self::RocksDb(queues) => queues.change(time, key, false),
        }
    }

    /// Takes the next timer that is due, and gives its key.
    pub(crate) fn fire(&mut self, watermark: i64) -> Option<Row> {
        let (time, key) = match self {
            Self::Heap(heap) => heap.first()?.clone(),
            Self::RocksDb(queues) => queues.earliest(*queues.heap.first()?)?,
        };
        (time <= watermark).then(|| self.delete(time, &key)).map(|()| key)
    }
}

impl ByKeyGroup {
    fn change(&mut self, time: i64, key: &[Value], is_set: bool) {
        let group = self.groups.group_of(self.key.hash_code(key)).0;
        let place = (group, time, self.key.stored_order(key));
        _ = if is_set { self.timers.insert(place, key.into()) } else { self.timers.remove(&place) };
        self.heap.rank(group, self.earliest(group).map_or(NEVER, |(time, _)| time.into()));
    }

    fn earliest(&self, group: u32) -> Option<(i64, Row)> {
        let ((found, time, _), key) = self.timers.range((group, i64::MIN, (0, Vec::new()))..).next()?;
        (*found == group).then(|| (*time, key.clone()))
    }
}

/// The rank of a key group without timers, which is after every time.
const NEVER: i128 = i128::MAX;

/// A binary heap whose items can be found again, with the lowest rank on top. Ties stay where they are.
#[derive(Clone, Debug)]
pub(crate) struct Heap<T>(Map<T, i128>);

impl<T: Hash + Eq> Heap<T> {
    fn first(&self) -> Option<&T> {
        self.0.first().map(|(item, _)| item)
    }

    /// Adds an item, or gives it a new rank.
    fn rank(&mut self, item: T, rank: i128) {
        let (place, _) = self.0.insert_full(item, rank);
        self.settle(place);
    }

    /// The last item fills the gap.
    fn remove(&mut self, item: &T) {
        if let Some((place, ..)) = self.0.swap_remove_full(item).filter(|(place, ..)| *place < self.0.len()) {
            self.settle(place);
        }
    }

    fn settle(&mut self, mut place: usize) {
        loop {
            let children = (2 * place + 1..self.0.len()).take(2);
            let lowest = children.min_by_key(|&child| self.0[child]).filter(|&child| self.0[child] < self.0[place]);
            let parent = place.checked_sub(1).map(|it| it / 2).filter(|&parent| self.0[place] < self.0[parent]);
            let Some(next) = lowest.or(parent) else { return };
            self.0.swap_indices(place, next);
            place = next;
        }
    }
}
