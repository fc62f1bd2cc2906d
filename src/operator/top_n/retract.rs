//! Top-N of a table whose rows can go away. Mirrors `RetractableTopNFunction`.
//!
//! When a row of the top is retracted, the next best has to take its place, however long ago that one came. So every
//! row is stored.

use super::{Output, TopNSpec};
use crate::data::Row;
use crate::data::RowKind::{Delete, Insert};
use crate::operator::{Change, Reason, StateBackend};

/// The rows that share a sort key, in order of arrival.
#[derive(Clone, Debug)]
struct Ties {
    /// Never empty.
    rows: Vec<Change>,
    /// Flink ranks by these counts, and keeps them apart from the rows. A retraction that equals none of the rows
    /// lowers the count all the same, and from then on the two disagree.
    count: usize,
}

/// Best first.
#[derive(Clone, Debug, Default)]
pub(super) struct AllRows(Vec<Ties>);

impl AllRows {
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.0.iter().filter(|ties| ties.count > 0).flat_map(|ties| &ties.rows).map(|stored| &stored.row)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, mut row: Change, output: &mut Output<'_>) -> Reason {
        let (spec, last_rank) = (output.spec, output.spec.last_rank());
        let group = self.find(&row, spec).unwrap_or_else(|group| {
            self.0.insert(group, Ties { rows: Vec::new(), count: 0 });
            group
        });
        self.0[group].count += 1;
        let rank = self.counted_before(group + 1, spec);
        let later = &mut self.0[group + 1..];
        if spec.tracks_ranks() {
            read(later, spec, |later| output.shift_down(&mut row, rank, stored_rows(later)));
        } else if rank <= last_rank {
            if let Some(pushed_out) = counted_rows(later).nth(last_rank - rank) {
                output.send(Delete, &mut pushed_out.clone(), last_rank);
            }
            output.send(Insert, &mut row, rank);
        }
        self.0[group].rows.push(row);
        if rank <= last_rank { Reason::EntersTop } else { Reason::InReserve }
    }

    pub(super) fn retract(&mut self, row: &Change, output: &mut Output<'_>) -> Reason {
        let Ok(group) = self.find(row, output.spec) else { return Reason::RetractionMissed };
        // Row kinds are compared too. With an offset and no rank column, Flink has sent the stored row itself as an
        // update, so that it no longer passes for the insert that it was. That is a fault, and the row stays for good.
        let is_retracted = |stored: &Change| stored.row == row.row && stored.kind == Insert;
        let found = self.0[group].rows.iter().position(is_retracted);
        let reason = found.map_or(Reason::RetractionMissed, |index| self.remove(group, index, output));
        self.0[group].count = self.0[group].count.saturating_sub(1);
        if self.0[group].rows.is_empty() {
            self.0.remove(group);
        }
        reason
    }

    fn remove(&mut self, group: usize, index: usize, output: &mut Output<'_>) -> Reason {
        let (spec, last_rank) = (output.spec, output.spec.last_rank());
        let rank = self.counted_before(group, spec) + index + 1;
        let (earlier, later) = self.0.split_at_mut(group + 1);
        let ties = &mut earlier[group];
        let mut removed = ties.rows.remove(index);
        if rank > last_rank || ties.count == 0 {
            return Reason::ReserveRetracted;
        }
        if spec.tracks_ranks() {
            read(later, spec, |later| {
                output.shift_up(&mut removed, rank, ties.rows[index..].iter_mut().chain(stored_rows(later)));
            });
        } else {
            output.send(Delete, &mut removed, rank);
            if let Some(next_best) = ties.rows[index..].iter_mut().chain(counted_rows(later)).nth(last_rank - rank) {
                output.send(Insert, next_best, last_rank);
            }
        }
        Reason::LeavesTop
    }

    /// The group with the row's sort key, or else the place for one.
    fn find(&self, row: &Change, spec: &TopNSpec) -> Result<usize, usize> {
        self.0.binary_search_by(|ties| spec.compare(&ties.rows[0], row))
    }

    /// How many rows sort before a group. Counting stops beyond the top, where the number no longer matters.
    fn counted_before(&self, group: usize, spec: &TopNSpec) -> usize {
        let counts = self.0[..group].iter().map(|ties| ties.count).filter(|&count| count > 0);
        counts.take(spec.last_rank().saturating_add(1)).sum()
    }
}

/// Lends the groups that can reach the top. RocksDB gives copies, so sending one of their rows leaves its stored kind alone.
fn read(groups: &mut [Ties], spec: &TopNSpec, with: impl FnOnce(&mut [Ties])) {
    if spec.backend == StateBackend::Heap || spec.numbered {
        return with(groups);
    }
    let copy = |ties: &Ties| Ties { rows: ties.rows.iter().take(spec.last_rank()).cloned().collect(), ..*ties };
    with(&mut groups.iter().filter(|ties| ties.count > 0).take(spec.last_rank()).map(copy).collect::<Vec<_>>());
}

fn stored_rows(groups: &mut [Ties]) -> impl Iterator<Item = &mut Change> {
    groups.iter_mut().filter(|ties| ties.count > 0).flat_map(|ties| &mut ties.rows)
}

fn counted_rows(groups: &mut [Ties]) -> impl Iterator<Item = &mut Change> {
    groups.iter_mut().flat_map(|ties| ties.rows.iter_mut().take(ties.count))
}
