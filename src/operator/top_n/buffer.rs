//! Top-N of rows that never get worse. Mirrors `AppendOnlyTopNFunction`, `UpdatableTopNFunction` and
//! `FastTop1Function`, with their `TopNBuffer`.
//!
//! A row that has dropped out can come back only with an update of its own, which brings all its columns. So little
//! more than the top has to be stored.

use std::cmp::Ordering;

use super::{Output, RankStrategy, TopN};
use crate::data::Row;
use crate::data::RowKind::{Delete, Insert, UpdateAfter, UpdateBefore};
use crate::operator::{Change, Reason};

/// Best first, so that a row's rank is its index plus one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffer(Vec<Change>);

impl Buffer {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().map(|stored| &stored.row)
    }

    pub(super) fn offer(&mut self, row: Change, output: &mut Output<'_>) -> Reason {
        if output.top.ranks == (1..=1) {
            return self.keep_best(row, output);
        }
        match self.earlier_version(&row, output.top) {
            Some(index) => self.update(index, row, output),
            None => self.add(row, output),
        }
    }

    /// Stores a row without sending anything.
    pub(super) fn collect(&mut self, row: Change, top: &TopN) -> Reason {
        self.0.insert(self.place_for(&row, top), row);
        self.0.truncate(top.last_rank());
        Reason::Accumulated
    }

    /// Flink compares only the sort keys here, so it misses an update that leaves the best row's sort key as it was.
    fn keep_best(&mut self, mut row: Change, output: &mut Output<'_>) -> Reason {
        let Some(best) = self.0.first_mut() else {
            output.send(Insert, &mut row, 1);
            self.0.push(row);
            return Reason::FirstForKey;
        };
        match output.top.compare(&row, best) {
            Ordering::Greater => Reason::Outranked,
            Ordering::Equal => Reason::TieOutranked,
            Ordering::Less => {
                output.replace(best, &mut row, 1);
                *best = row;
                Reason::Replaced
            }
        }
    }

    fn earlier_version(&self, new: &Change, top: &TopN) -> Option<usize> {
        let RankStrategy::UpdateFast { unique_key } = &top.strategy else { return None };
        self.rows().position(|row| unique_key.iter().all(|&column| row[column] == new.row[column]))
    }

    fn add(&mut self, mut row: Change, output: &mut Output<'_>) -> Reason {
        let (top, last_rank) = (output.top, output.top.last_rank());
        let index = self.place_for(&row, top);
        if index == self.0.len() && index >= last_rank {
            return Reason::OutsideTop;
        }
        if top.tracks_ranks() {
            output.shift_down(&mut row, index + 1, self.0[index..].iter_mut());
            self.0.insert(index, row);
            self.trim(top);
        } else {
            if self.0.len() == last_rank
                && let Some(mut worst) = self.0.pop()
            {
                output.send(Delete, &mut worst, last_rank);
            }
            output.send(Insert, &mut row, index + 1);
            self.0.insert(index, row);
        }
        if index < last_rank { Reason::EntersTop } else { Reason::OutsideTop }
    }

    fn update(&mut self, from: usize, mut row: Change, output: &mut Output<'_>) -> Reason {
        let top = output.top;
        let mut old = self.0.remove(from);
        let to = if top.compare(&row, &old).is_eq() { from } else { self.place_for(&row, top) };
        if !top.tracks_ranks() || to == from {
            output.replace(&mut old, &mut row, to + 1);
        } else if to < from {
            // The old version is retracted before the new one is sent, so that its key is never there twice.
            output.send(UpdateBefore, &mut self.0[to], to + 1);
            output.send(UpdateBefore, &mut old, from + 1);
            output.send(UpdateAfter, &mut row, to + 1);
            for index in to + 1..from {
                output.send(UpdateBefore, &mut self.0[index], index + 1);
                output.send(UpdateAfter, &mut self.0[index - 1], index + 1);
            }
            output.send(UpdateAfter, &mut self.0[from - 1], from + 1);
        } else {
            // The row got worse after all, as when a count upstream expired. Flink carries on with the rows it has.
            output.send(UpdateBefore, &mut old, from + 1);
            for index in from..to {
                output.send(UpdateBefore, &mut self.0[index], index + 2);
                output.send(UpdateAfter, &mut self.0[index], index + 1);
            }
            output.send(UpdateAfter, &mut row, to + 1);
        }
        self.0.insert(to, row);
        if to < from && from >= top.last_rank() {
            self.trim(top);
        }
        match (from < top.last_rank(), to < top.last_rank()) {
            (true, _) => Reason::MovesInTop,
            (false, true) => Reason::EntersTop,
            (false, false) => Reason::OutsideTop,
        }
    }

    /// After the rows that it ties with.
    fn place_for(&self, row: &Change, top: &TopN) -> usize {
        self.0.partition_point(|stored| top.compare(stored, row).is_le())
    }

    /// Flink forgets whole sort keys, and only those after the first row beyond the top.
    fn trim(&mut self, top: &TopN) {
        if let Some(first_beyond) = self.0.get(top.last_rank()) {
            self.0.truncate(self.place_for(first_beyond, top));
        }
    }
}
