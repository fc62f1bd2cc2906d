//! A list that is kept in an order of the caller's choosing, and is quick to change at any length.
//!
//! State is mostly a few rows for each of many keys, and very many rows for a hot one. One vector would have to shift
//! all of those for each new row, and a B-tree takes a kilobyte for the first. So this is a list of short vectors.

use std::fmt;

use smallvec::SmallVec;

const LONGEST_CHUNK: usize = 64;

#[derive(Clone)]
pub(crate) struct SortedList<T> {
    /// None is empty.
    chunks: SmallVec<[Vec<T>; 1]>,
}

/// An item's place, or the end. It holds until the list changes.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    chunk: usize,
    offset: usize,
}

impl<T> SortedList<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The place of the first item for which `is_before` does not hold.
    pub(crate) fn seek(&self, is_before: impl Fn(&T) -> bool) -> Cursor {
        let all_but_last = &self.chunks[..self.chunks.len().saturating_sub(1)];
        let chunk = all_but_last.partition_point(|chunk| chunk.last().is_some_and(&is_before));
        Cursor { chunk, offset: self.chunks.get(chunk).map_or(0, |chunk| chunk.partition_point(is_before)) }
    }

    pub(crate) fn end(&self) -> Cursor {
        Cursor { chunk: self.chunks.len().saturating_sub(1), offset: self.chunks.last().map_or(0, Vec::len) }
    }

    pub(crate) fn insert(&mut self, Cursor { chunk, offset }: Cursor, item: T) {
        let Some(items) = self.chunks.get_mut(chunk) else { return self.chunks.push(vec![item]) };
        items.insert(offset, item);
        if items.len() == LONGEST_CHUNK {
            let second_half = items.split_off(LONGEST_CHUNK / 2);
            self.chunks.insert(chunk + 1, second_half);
        }
    }

    pub(crate) fn remove(&mut self, Cursor { chunk, offset }: Cursor) -> T {
        let item = self.chunks[chunk].remove(offset);
        if self.chunks[chunk].is_empty() {
            self.chunks.remove(chunk);
        }
        item
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.chunks.iter().flatten()
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.chunks.iter_mut().flatten()
    }

    /// The items from a place on.
    pub(crate) fn from(&self, at: Cursor) -> impl Iterator<Item = &T> {
        self.chunks[at.chunk..].iter().flatten().skip(at.offset)
    }

    pub(crate) fn mut_from(&mut self, at: Cursor) -> impl Iterator<Item = &mut T> {
        self.chunks[at.chunk..].iter_mut().flatten().skip(at.offset)
    }
}

impl<T> Default for SortedList<T> {
    fn default() -> Self {
        Self { chunks: SmallVec::new() }
    }
}

impl<T: fmt::Debug> fmt::Debug for SortedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
