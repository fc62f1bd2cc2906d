//! How changes of rank are written. Mirrors the `collect*` methods of `AbstractTopNFunction`.
//!
//! Where ranks are tracked, an update is about a place and not about a row: -U names the row that had the rank, and +U
//! the row that has it now.

use super::TopN;
use crate::data::RowKind::{self, Delete, Insert, UpdateAfter, UpdateBefore};
use crate::data::{Row, Value};
use crate::operator::{Change, Context};

pub(super) struct Output<'a> {
    pub top: &'a TopN,
    pub context: &'a mut Context,
}

impl Output<'_> {
    /// Sends a stored row, if the rank is among those asked for.
    pub(super) fn send(&mut self, kind: RowKind, stored: &mut Change, rank: usize) {
        if !self.top.ranks.contains(&(rank as u64)) || (kind == UpdateBefore && !self.top.send_update_before) {
            return;
        }
        if self.top.numbered {
            self.context.emit(kind, Row::joined(&stored.row, &[Value::Int(rank as i64)]));
        } else {
            // Flink sends the very object that its default state backend holds, and so changes the stored row's kind.
            stored.kind = kind;
            self.context.emit(kind, stored.row.clone());
        }
    }

    pub(super) fn replace(&mut self, old: &mut Change, new: &mut Change, rank: usize) {
        self.send(UpdateBefore, old, rank);
        self.send(UpdateAfter, new, rank);
    }

    /// `row` takes `rank`, and each of its followers the place of the next. The last place, if in range, is a new one.
    pub(super) fn shift_down<'r>(
        &mut self,
        mut row: &'r mut Change,
        mut rank: usize,
        followers: impl Iterator<Item = &'r mut Change>,
    ) {
        for follower in followers.take(self.places_from(rank)) {
            self.replace(follower, row, rank);
            (row, rank) = (follower, rank + 1);
        }
        self.send(Insert, row, rank);
    }

    /// `row` leaves `rank`, and each of its followers takes the place before. The last place, if in range, goes away.
    pub(super) fn shift_up<'r>(
        &mut self,
        mut row: &'r mut Change,
        mut rank: usize,
        followers: impl Iterator<Item = &'r mut Change>,
    ) {
        for follower in followers.take(self.places_from(rank)) {
            self.replace(row, follower, rank);
            (row, rank) = (follower, rank + 1);
        }
        self.send(Delete, row, rank);
    }

    fn places_from(&self, rank: usize) -> usize {
        self.top.last_rank().saturating_sub(rank - 1)
    }
}
