//! Top-N of a table whose rows can go away. Mirrors `RetractableTopNFunction`.
//!
//! When a row of the top is retracted, the next best has to take its place, however long ago that one came. So every
//! row is stored.

use super::{Output, TopN};
use crate::data::RowKind::{Delete, Insert};
use crate::data::{Arrivals, Cursor, Row, SortedList};
use crate::operator::{Change, Reason, SortKey, StateBackend};

/// The rows that share a sort key, in order of arrival.
#[derive(Clone, Debug)]
struct Ties {
    /// The first of them to arrive, by which they are sorted.
    sample: Row,
    rows: Arrivals<Change>,
    /// Flink ranks by these counts, and keeps them apart from the rows. A retraction that equals none of the rows
    /// lowers the count all the same, and from then on the two disagree.
    count: usize,
}

/// Best first.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllRows(SortedList<Ties>);

impl AllRows {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(|ties| ties.count > 0).flat_map(|ties| ties.rows.iter()).map(|stored| &stored.row)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, mut row: Change, output: &mut Output<'_>) -> Reason {
        let (top, last_rank) = (output.top, output.top.last_rank());
        let (place, counted_before) = (self.find(&row, top), self.counted_before(&row, top));
        let mut new = Ties { sample: row.row.clone(), rows: Arrivals::default(), count: 0 };
        let mut later = self.0.mut_from(place).peekable();
        let ties = later.next_if(|ties| ties.sorts_as(&row, top)).unwrap_or(&mut new);
        ties.count += 1;
        let rank = counted_before + ties.count;
        if rank > last_rank {
            drop(later);
        } else if top.tracks_ranks() {
            output.shift_down(&mut row, rank, read(later, top, &mut Vec::new()).into_iter());
        } else {
            if let Some(pushed_out) = counted_rows(later).nth(last_rank - rank) {
                output.send(Delete, &mut pushed_out.clone(), last_rank);
            }
            output.send(Insert, &mut row, rank);
        }
        ties.rows.push(&row.row.clone(), row);
        if new.count > 0 {
            self.0.insert(place, new);
        }
        if rank <= last_rank { Reason::EntersTop } else { Reason::InReserve }
    }

    pub(super) fn retract(&mut self, row: &Change, output: &mut Output<'_>) -> Reason {
        let (top, last_rank) = (output.top, output.top.last_rank());
        let (place, counted_before) = (self.find(row, top), self.counted_before(row, top));
        let mut later = self.0.mut_from(place);
        let Some(ties) = later.next().filter(|ties| ties.sorts_as(row, top)) else { return Reason::RetractionMissed };
        let was_counted = ties.count > 0;
        ties.count = ties.count.saturating_sub(1);
        // Row kinds are compared too. With an offset and no rank column, Flink has sent the stored row itself as an
        // update, so that it no longer passes for the insert that it was. That is a fault, and the row stays for good.
        let Some(found) = ties.rows.find(&row.row, |stored| stored.row == row.row && stored.kind == Insert) else {
            return Reason::RetractionMissed;
        };
        let older = ties.rows.count_older(found, last_rank);
        let (rank, mut removed) = (counted_before + older + 1, ties.rows.remove(found));
        let (leaves_top, is_empty) = (rank <= last_rank && was_counted, ties.rows.len() == 0);
        if !leaves_top {
            drop(later);
        } else if top.tracks_ranks() {
            let mut copies = Vec::new();
            output.shift_up(&mut removed, rank, ties.rows.iter_mut().skip(older).chain(read(later, top, &mut copies)));
        } else {
            output.send(Delete, &mut removed, rank);
            if let Some(next_best) = ties.rows.iter_mut().skip(older).chain(counted_rows(later)).nth(last_rank - rank) {
                output.send(Insert, next_best, last_rank);
            }
        }
        if is_empty {
            self.0.remove(place);
        }
        if leaves_top { Reason::LeavesTop } else { Reason::ReserveRetracted }
    }

    /// The group with the row's sort key, or else the place for one.
    fn find(&self, row: &Change, top: &TopN) -> Cursor {
        self.0.seek(|ties| ties.sorts_before(row, top))
    }

    /// How many rows sort before one. Counting stops beyond the top, where the number no longer matters.
    fn counted_before(&self, row: &Change, top: &TopN) -> usize {
        let mut counted = 0;
        for ties in self.0.iter().take_while(|ties| ties.sorts_before(row, top)) {
            counted += ties.count;
            if counted > top.last_rank() {
                break;
            }
        }
        counted
    }
}

impl Ties {
    fn sorts_before(&self, row: &Change, top: &TopN) -> bool {
        SortKey::compare(&top.order, &self.sample, &row.row).is_lt()
    }

    fn sorts_as(&self, row: &Change, top: &TopN) -> bool {
        SortKey::compare(&top.order, &self.sample, &row.row).is_eq()
    }
}

/// The rows of these groups that can reach the top. RocksDB gives copies, so sending one leaves its stored kind alone.
fn read<'a, 'g: 'a>(
    groups: impl Iterator<Item = &'g mut Ties>,
    top: &TopN,
    copies: &'a mut Vec<Change>,
) -> Vec<&'a mut Change> {
    let stored = groups.filter(|ties| ties.count > 0).flat_map(|ties| ties.rows.iter_mut()).take(top.last_rank());
    if top.backend == StateBackend::Heap || top.numbered {
        return stored.collect();
    }
    copies.extend(stored.map(|row| row.clone()));
    copies.iter_mut().collect()
}

fn counted_rows<'a>(groups: impl Iterator<Item = &'a mut Ties>) -> impl Iterator<Item = &'a mut Change> {
    groups.flat_map(|ties| ties.rows.iter_mut().take(ties.count))
}
