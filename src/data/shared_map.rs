//! A map whose copies share their entries until one of them writes.
//!
//! Entries lie side by side in small pages, and an index says where each key's is. A copy of the map is a copy of
//! the pointers to its pages, and a page is copied when it is first written after that. Flink's heap backend takes its
//! checkpoints by the same idea, in `CopyOnWriteStateMap`.
//!
//! With many keys, waiting for memory is most of a step. The index and the pointers are small enough to stay in the
//! processor's cache, and a key of one field lies beside its value, so a lookup waits once.

use std::fmt;
use std::rc::Rc;

use hashbrown::HashTable;

use super::{Value, hash_of};

/// With larger pages, a few writes at random would leave none to share.
const PAGE: usize = 8;

/// Values by key, in order of insertion but for removals.
#[derive(Clone)]
pub(crate) struct SharedMap<T> {
    index: Rc<HashTable<u32>>,
    pages: Vec<Page<T>>,
}

type Page<T> = Rc<[Option<(Key, T)>; PAGE]>;

#[derive(Clone)]
enum Key {
    One(Value),
    Many(Rc<[Value]>),
}

/// Where a key is, or would go. It holds until another key is added or removed.
#[derive(Clone, Copy)]
pub(crate) struct Lookup {
    hash: u64,
    place: Option<u32>,
}

impl Key {
    #[inline]
    fn fields(&self) -> &[Value] {
        match self {
            Self::One(field) => std::slice::from_ref(field),
            Self::Many(fields) => fields,
        }
    }
}

#[inline]
fn entry<T>(pages: &[Page<T>], place: u32) -> Option<&(Key, T)> {
    pages[place as usize / PAGE][place as usize % PAGE].as_ref()
}

fn hash_at<T>(pages: &[Page<T>], place: u32) -> u64 {
    entry(pages, place).map_or(0, |(key, _)| hash_of(key.fields()))
}

impl<T> Default for SharedMap<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> SharedMap<T> {
    pub(crate) fn new() -> Self {
        Self { index: Rc::default(), pages: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub(crate) fn find(&self, key: &[Value]) -> Lookup {
        let hash = hash_of(key);
        let is_it = |place: &u32| entry(&self.pages, *place).is_some_and(|(own, _)| own.fields() == key);
        Lookup { hash, place: self.index.find(hash, is_it).copied() }
    }

    /// Finds the key that is `first` and then `last`, without putting it together.
    #[inline]
    pub(crate) fn find_joined(&self, first: &[Value], last: &Value) -> Lookup {
        let hash = hash_of(first.iter().chain([last]));
        let is_it = |place: &u32| {
            entry(&self.pages, *place).is_some_and(|(own, _)| own.fields().split_last() == Some((last, first)))
        };
        Lookup { hash, place: self.index.find(hash, is_it).copied() }
    }

    #[inline]
    pub(crate) fn get(&self, at: Lookup) -> Option<&T> {
        entry(&self.pages, at.place?).map(|(_, value)| value)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[Value], &T)> {
        self.pages.iter().flat_map(|page| page.iter().flatten()).map(|(key, value)| (key.fields(), value))
    }
}

impl<T: Clone> SharedMap<T> {
    #[inline]
    pub(crate) fn get_mut(&mut self, at: Lookup) -> Option<&mut T> {
        self.own(at.place?).as_mut().map(|(_, value)| value)
    }

    /// The value of the key that was looked up, which is created if there is none.
    #[inline]
    pub(crate) fn get_or_insert(&mut self, at: &mut Lookup, key: &[Value], create: impl FnOnce() -> T) -> &mut T {
        let place = *at.place.get_or_insert_with(|| self.make_room(at.hash));
        let key = || if let [field] = key { Key::One(field.clone()) } else { Key::Many(key.into()) };
        &mut self.own(place).get_or_insert_with(|| (key(), create())).1
    }

    /// The last key takes the removed one's place.
    pub(crate) fn remove(&mut self, at: &mut Lookup) -> Option<T> {
        let place = at.place.take()?;
        let index = Rc::make_mut(&mut self.index);
        _ = index.find_entry(at.hash, |it| *it == place).map(|found| found.remove());
        let last = index.len() as u32;
        index.find_mut(hash_at(&self.pages, last), |it| *it == last).into_iter().for_each(|it| *it = place);
        let moved = self.own(last).take();
        let removed = if place == last { moved } else { std::mem::replace(self.own(place), moved) };
        self.pages.truncate(self.len().div_ceil(PAGE));
        removed.map(|(_, value)| value)
    }

    fn make_room(&mut self, hash: u64) -> u32 {
        let place = self.len() as u32;
        if self.len() == self.pages.len() * PAGE {
            self.pages.push(Rc::new([const { None }; PAGE]));
        }
        Rc::make_mut(&mut self.index).insert_unique(hash, place, |other| hash_at(&self.pages, *other));
        place
    }

    /// An entry to write to. Its page is copied first if another map shares it.
    #[inline]
    fn own(&mut self, place: u32) -> &mut Option<(Key, T)> {
        &mut Rc::make_mut(&mut self.pages[place as usize / PAGE])[place as usize % PAGE]
    }
}

impl<T: fmt::Debug> fmt::Debug for SharedMap<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::data::Map;

    #[test]
    fn each_copy_stays_equal_to_a_plain_map() {
        let (mut map, mut plain, mut copies) = (SharedMap::new(), Map::default(), Vec::new());
        let mut random = rand_pcg::Pcg32::new(1, 1);
        for turn in 0..3000 {
            let key = vec![Value::Int(random.random_range(0..30)); random.random_range(1..3_u8).into()];
            let mut at = map.find(&key);
            assert_eq!(map.get(at), plain.get(&key));
            if random.random_range(0..3000) < turn {
                map.remove(&mut at);
                plain.swap_remove(&key);
            } else {
                *map.get_or_insert(&mut at, &key, || 0) += turn;
                *plain.entry(key).or_insert(0) += turn;
            }
            copies.extend((turn % 100 == 0).then(|| (map.clone(), plain.clone())));
        }
        for (map, plain) in copies {
            assert!(map.iter().eq(plain.iter().map(|(key, value)| (&key[..], value))));
        }
    }
}
