//! Everything that the sink receives in a run, and the table that any beginning of it adds up to.
//!
//! Each added row is marked with the entry that takes it away again. The table at any step is then simply the rows
//! added before that step and taken away after it, so going back needs no undoing.

use std::ops::{Range, RangeInclusive};

use super::Tables;
use crate::analysis::SinkTable;
use crate::data::{Row, RowKind};
use crate::player::cells;
use crate::player::protocol::{ChangelogRow, RowView};
use crate::sim::{Simulation, Step};
use crate::sql::Plan;

pub(in crate::player) struct Entry {
    pub kind: RowKind,
    pub row: Row,
    pub subtask: u32,
    pub origin: Option<u64>,
    pub step: u64,
    /// The place of the entry that retracts or overwrites this one.
    ended_by: usize,
}

pub(in crate::player) struct Changelog {
    entries: Vec<Entry>,
    /// The places of the entries that are still in the table.
    pub(super) open: SinkTable<usize>,
}

impl Changelog {
    pub(super) fn new(plan: &Plan) -> Self {
        Self { entries: Vec::new(), open: SinkTable::new(plan) }
    }

    pub(super) fn upsert_key(&self) -> Option<&[usize]> {
        self.open.key()
    }

    pub(super) fn record(&mut self, simulation: &Simulation, step: &Step) {
        for change in &step.output {
            let place = self.entries.len();
            if let Some(ended) = self.open.write(change, place) {
                self.entries[ended].ended_by = place;
            }
            self.entries.push(Entry {
                kind: change.kind,
                row: change.row.clone(),
                subtask: simulation.task(step.task).subtask.0,
                origin: step.origin,
                step: simulation.steps(),
                ended_by: usize::MAX,
            });
        }
    }

    pub(in crate::player) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// How many entries there are just after a step.
    pub(super) fn length_at(&self, step: u64) -> usize {
        self.entries.partition_point(|entry| entry.step <= step)
    }

    pub(super) fn during(&self, steps: &Range<u64>) -> &[Entry] {
        let [start, end] = [steps.start, steps.end].map(|step| self.entries.partition_point(|entry| entry.step < step));
        &self.entries[start..end]
    }

    /// The rows that are in the table at any of these lengths, each with all the lengths at which it is.
    pub(super) fn lives(&self, lengths: RangeInclusive<usize>) -> impl Iterator<Item = (RangeInclusive<usize>, &Row)> {
        let entries = self.entries[..*lengths.end()].iter().enumerate();
        let stands =
            move |(_, entry): &(usize, &Entry)| !entry.kind.is_retraction() && entry.ended_by >= *lengths.start();
        entries.filter(stands).map(|(place, entry)| (place + 1..=entry.ended_by, &entry.row))
    }

    /// The rows that the first `length` entries leave, each with its entry's place.
    pub(super) fn table(&self, length: usize) -> impl Iterator<Item = (usize, &Row)> {
        self.lives(length..=length).map(|(life, row)| (life.start() - 1, row))
    }

    pub(super) fn view(&self, place: usize, tables: &Tables) -> ChangelogRow {
        let Entry { kind, row, subtask, origin, step, .. } = &self.entries[place];
        let row = RowView { kind: *kind, cells: cells(row) };
        ChangelogRow {
            index: place as u64,
            row,
            subtask: *subtask,
            input: origin.map(|it| tables.id_of(it)),
            step: *step,
        }
    }
}
