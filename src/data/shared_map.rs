//! A map whose copies share their entries until one of them writes.
//!
//! That makes a snapshot of keyed state a copy of pointers. Flink's heap backend takes its checkpoints by the same idea,
//! in `CopyOnWriteStateMap`.

use std::borrow::{Borrow, Cow};
use std::hash::{BuildHasher, Hash, Hasher};
use std::hint::black_box;
use std::iter::Sum;
use std::ops::Add;
use std::rc::Rc;

use indexmap::map::{MutableKeys, RawEntryApiV1};
use smallvec::SmallVec;

use super::{Map, Value};

/// So few keys stay in the processor's cache by themselves.
const CACHED_KEYS: usize = 4096;
/// What a copy takes for each key, before any entry is written.
const POINTER_BYTES: u64 = 16;
/// What a key, or a row that is kept under one, takes with the bookkeeping around it.
pub(crate) const ENTRY_BYTES: u64 = 180;

/// What a row takes beyond the few fields that [`ENTRY_BYTES`] allows for.
pub(crate) fn wide_row_bytes(fields: usize) -> u64 {
    (fields.saturating_sub(3) * size_of::<Value>()) as u64
}

/// An estimate of memory, in bytes. It is worked out from counts, so that it is the same on every platform.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    /// What each copy has for itself.
    pub copied: u64,
    /// What copies can share.
    pub shareable: u64,
    /// The part of that which no copy shares yet.
    pub fresh: u64,
}

/// Values by key, in order of insertion but for removals.
#[derive(Clone, Debug)]
pub(crate) struct SharedMap<T>(Map<Entry<T>, ()>);

/// It hashes and compares as its key does. With many keys, waiting for memory is most of a step, so a key of one
/// field lies beside its value.
#[derive(Clone, Debug)]
struct Entry<T>(Rc<(SmallVec<[Value; 1]>, T)>);

impl<T: Clone> SharedMap<T> {
    pub(crate) fn new() -> Self {
        Self(Map::default())
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn get(&self, key: &[Value]) -> Option<&T> {
        self.0.get_key_value(key).map(|(Entry(entry), ())| &entry.1)
    }

    pub(crate) fn get_mut(&mut self, key: &[Value]) -> Option<&mut T> {
        self.0.get_index_of(key).map(|index| self.own(index))
    }

    /// The key's value, and whether it had to be created.
    pub(crate) fn get_or_insert(&mut self, key: &[Value], create: impl FnOnce() -> T) -> (&mut T, bool) {
        let found = self.0.get_index_of(key);
        let index = found.unwrap_or_else(|| self.0.insert_full(Entry(Rc::new((key.into(), create()))), ()).0);
        (self.own(index), found.is_none())
    }

    pub(crate) fn insert(&mut self, key: &[Value], value: T) {
        let entry = Entry(Rc::new((key.into(), value)));
        match self.0.get_full_mut2(key) {
            Some((_, old, ())) => *old = entry,
            None => _ = self.0.insert(entry, ()),
        }
    }

    /// The last key takes the removed one's place.
    pub(crate) fn remove(&mut self, key: &[Value]) {
        self.0.swap_remove(key);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[Value], &T)> {
        self.0.keys().map(|Entry(entry)| (&entry.0[..], &entry.1))
    }

    /// Reads a little of each key's entry, so that the lookups that follow find it in the processor's cache.
    ///
    /// A lookup waits for memory several times in a row. In loops this short, the waits of many keys overlap.
    pub(crate) fn prefetch<'a>(&self, keys: impl Iterator<Item = Cow<'a, [Value]>>, part: impl Fn(&T) -> u64) {
        if self.len() < CACHED_KEYS {
            return;
        }
        let hashes: Vec<_> = keys.map(|key| self.0.hasher().hash_one(&*key)).collect();
        let likely = |hash: u64| self.0.raw_entry_v1().index_from_hash(hash, |_| true);
        let places: Vec<_> = hashes.into_iter().filter_map(likely).collect();
        for (Entry(entry), ()) in places.into_iter().filter_map(|place| self.0.get_index(place)) {
            black_box((Rc::strong_count(entry), entry.0.len(), part(&entry.1)));
        }
    }

    pub(crate) fn footprint(&self, bytes_of: impl Fn(&T) -> u64) -> Footprint {
        let of_entry = |Entry(entry): &Entry<T>| {
            let bytes = bytes_of(&entry.1);
            let fresh = if Rc::strong_count(entry) == 1 { bytes } else { 0 };
            Footprint { copied: POINTER_BYTES, shareable: bytes, fresh }
        };
        self.0.keys().map(of_entry).sum()
    }

    /// A value to write to. It is copied first if another map shares it.
    fn own(&mut self, index: usize) -> &mut T {
        let (Entry(entry), ()) = self.0.get_index_mut2(index).expect("the index has just been looked up");
        &mut Rc::make_mut(entry).1
    }
}

impl<T> Borrow<[Value]> for Entry<T> {
    fn borrow(&self) -> &[Value] {
        &self.0.0
    }
}

impl<T> Hash for Entry<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.0[..].hash(state);
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0.0 == other.0.0
    }
}

impl<T> Eq for Entry<T> {}

impl Footprint {
    /// Of so many rows in a queue or a buffer, which every copy has for itself.
    pub(crate) fn of_rows(rows: usize) -> Self {
        Self { copied: rows as u64 * ENTRY_BYTES / 2, ..Self::default() }
    }

    /// What one copy takes when there is no other.
    pub(crate) fn alone(self) -> u64 {
        self.copied + self.shareable
    }
}

impl Add for Footprint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            copied: self.copied + other.copied,
            shareable: self.shareable + other.shareable,
            fresh: self.fresh + other.fresh,
        }
    }
}

impl Sum for Footprint {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_its_values_and_shares_those_that_nobody_writes() {
        let [a, b, c] = ["a", "b", "c"].map(|key| [Value::text(key)]);
        let mut map = SharedMap::new();
        [&a, &b, &c].into_iter().for_each(|key| map.insert(key, 1));
        let copy = map.clone();
        *map.get_or_insert(&b, || 0).0 += 1;
        assert_eq!((map.get(&b), copy.get(&b)), (Some(&2), Some(&1)));
        let Footprint { shareable, fresh, .. } = map.footprint(|_| 10);
        assert_eq!((shareable, fresh), (30, 10));

        map.remove(&a);
        assert_eq!(map.iter().map(|(key, _)| key.to_vec()).collect::<Vec<_>>(), [c, b]);
        assert_eq!(copy.len(), 3);
    }
}
