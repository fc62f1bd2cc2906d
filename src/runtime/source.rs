//! A subtask that reads splits. Mirrors `SourceReader`.
//!
//! On a cluster, readers race. Here every input row has a number, and a reader waits for the turn of its next one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;

use super::Job;
use crate::operator::{Element, Signal};
use crate::partition::Subtask;

#[derive(Clone, Debug)]
pub(super) struct SourceReader {
    pub source: usize,
    /// For each of its splits that has rows left: the next one's number, the split, and the row's place in it.
    next: BinaryHeap<Reverse<(u64, usize, u64)>>,
    /// Twice the number of the input row before which it next moves, and one more if it reads that row.
    pub turn: u64,
    pub is_idle: bool,
}

impl SourceReader {
    pub(super) fn new(job: &Job, source: usize, subtask: Subtask) -> Self {
        let own = job.sources[source].splits.iter().enumerate().filter(|(_, (reader, _))| *reader == subtask);
        let next = own.filter_map(|(place, (_, split))| Some(Reverse((split.number(0)?, place, 0)))).collect();
        let mut reader = Self { source, next, turn: 0, is_idle: false };
        reader.plan_turn(job, 0);
        reader
    }

    /// Takes its turn, and gives the number of the row if it reads one.
    #[inline]
    pub(super) fn read(&mut self, job: &Job, into: &mut Vec<Element>) -> Option<u64> {
        if std::mem::take(&mut self.is_idle) {
            into.push(Element::Signal(Signal::Active));
        }
        let Some(mut next) = self.next.peek_mut().filter(|_| self.turn % 2 == 1) else {
            into.push(Element::End);
            return None;
        };
        let Reverse((number, place, nth)) = *next;
        let split = &job.sources[self.source].splits[place].1;
        into.push(Element::Row(split.row(nth)));
        match split.number(nth + 1) {
            Some(later) => {
                *next = Reverse((later, place, nth + 1));
                drop(next);
            }
            None => _ = PeekMut::pop(next),
        }
        self.plan_turn(job, number + 1);
        Some(number)
    }

    /// Whether its turn is one to declare itself idle. If so, it has taken that.
    #[inline]
    pub(super) fn goes_idle(&mut self, job: &Job) -> bool {
        let last_turn = self.last_turn(job, self.turn / 2);
        let goes_idle = self.turn < last_turn;
        (self.turn, self.is_idle) = (last_turn, self.is_idle || goes_idle);
        goes_idle
    }

    /// The turn of its next row or else of its end, when the input rows before `read` have gone by.
    #[inline]
    fn last_turn(&self, job: &Job, read: u64) -> u64 {
        match self.next.peek() {
            Some(Reverse((number, ..))) => 2 * number + 1,
            None => 2 * if job.sources[self.source].ends_early { read } else { job.input_rows },
        }
    }

    #[inline]
    fn plan_turn(&mut self, job: &Job, read: u64) {
        let idle_after = job.sources[self.source].idle_after;
        let idle_turn = idle_after.map(|rows| read.saturating_sub(1).saturating_add(rows).saturating_mul(2));
        self.turn = self.last_turn(job, read).min(idle_turn.unwrap_or(u64::MAX));
    }
}
