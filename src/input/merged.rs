//! The rows of all of a query's tables, in the one order in which they are read.
//!
//! On a cluster, sources race. Here the scenario says whose turn it is, so that every input row has one number.

use std::rc::Rc;

use super::{Files, InputNotice, Source, TableReader};
use crate::data::Map;
use crate::diagnostic::{Cause, Diagnostic, Place, Result};
use crate::operator::Change;
use crate::partition::Subtask;
use crate::sim::Feed;

/// One mention of a table in a query. A table that is joined with itself is scanned twice.
#[derive(Clone, Debug)]
pub(crate) struct TableScan {
    pub source: Rc<Source>,
    /// The source's fields that the query reads.
    pub fields: Vec<usize>,
}

/// Every input row of a job.
#[derive(Debug)]
pub(crate) struct Input {
    pub rows: Vec<Change>,
    /// For each scan, the numbers of its rows.
    numbers: Vec<Vec<u64>>,
}

impl Input {
    /// Reads all the tables at once.
    pub(crate) fn read(
        scans: &[TableScan],
        interleave: &[String],
        files: &dyn Files,
    ) -> Result<(Self, Vec<Diagnostic>)> {
        let mut reader = InputReader::new(scans, interleave, files)?;
        while reader.read_some()?.is_some() {}
        Ok(reader.finish())
    }

    /// Merges the rows of each scan. `turns` names the scan that gives each next row; after it, all take turns.
    pub(crate) fn merge(scans: Vec<Vec<Change>>, turns: impl IntoIterator<Item = usize>) -> Self {
        let total = scans.iter().map(Vec::len).sum();
        let mut input = Self { rows: Vec::with_capacity(total), numbers: vec![Vec::new(); scans.len()] };
        let mut turns = turns.into_iter().chain((0..scans.len()).cycle());
        let mut scans: Vec<_> = scans.into_iter().map(Vec::into_iter).collect();
        while let Some(scan) = turns.next().filter(|_| input.rows.len() < total) {
            if let Some(change) = scans[scan].next() {
                input.numbers[scan].push(input.rows.len() as u64);
                input.rows.push(change);
            }
        }
        input
    }

    /// For each scan, its rows among the first `rows_read`.
    pub(crate) fn by_scan(&self, rows_read: u64) -> impl Iterator<Item = Vec<&Change>> {
        self.numbers.iter().map(move |numbers| {
            numbers
                .iter()
                .take_while(|&&number| number < rows_read)
                .map(|&number| &self.rows[number as usize])
                .collect()
        })
    }

    /// The numbers of one scan's rows.
    pub(crate) fn numbers_of(&self, scan: usize) -> &[u64] {
        &self.numbers[scan]
    }

    /// What the source of one scan reads.
    pub(crate) fn feed(self: &Rc<Self>, scan: usize) -> Rc<dyn Feed> {
        Rc::new(ScanFeed { input: self.clone(), scan })
    }
}

#[derive(Debug)]
struct ScanFeed {
    input: Rc<Input>,
    scan: usize,
}

impl Feed for ScanFeed {
    fn rows(&self) -> u64 {
        self.input.rows.rows()
    }

    fn row(&self, index: u64) -> Change {
        self.input.rows.row(index)
    }

    /// One subtask reads a table.
    fn nth_row_of(&self, _: Subtask, _: u32, nth: u64) -> u64 {
        self.input.numbers_of(self.scan).get(nth as usize).copied().unwrap_or(self.rows())
    }
}

/// Reads one table after another, a slice at a time.
pub(crate) struct InputReader {
    readers: Vec<TableReader>,
    finished: usize,
    turns: Vec<usize>,
    notices: Vec<Diagnostic>,
}

impl InputReader {
    pub(crate) fn new(scans: &[TableScan], interleave: &[String], files: &dyn Files) -> Result<Self> {
        let open = |scan: &TableScan| TableReader::new(scan.source.clone(), scan.fields.clone(), files);
        let (mut turns, mut notices) = (Vec::new(), Vec::new());
        for table in interleave {
            let before = turns.len();
            turns.extend((0..scans.len()).filter(|&scan| scans[scan].source.name == *table));
            if turns.len() == before {
                notices
                    .push(InputNotice::TurnOfNoTable { table: table.clone() }.at(Place::Setting("interleave".into())));
            }
        }
        Ok(Self { readers: scans.iter().map(open).collect::<Result<_>>()?, finished: 0, turns, notices })
    }

    /// Reads a slice. Gives how much has been read, or `None` once all has.
    pub(crate) fn read_some(&mut self) -> Result<Option<f32>> {
        while let Some(reader) = self.readers.get_mut(self.finished) {
            match reader.read_some()? {
                Some(part) => return Ok(Some((self.finished as f32 + part) / self.readers.len() as f32)),
                None => self.finished += 1,
            }
        }
        Ok(None)
    }

    /// The rows, and what a reader should know about them, each thing once.
    pub(crate) fn finish(self) -> (Input, Vec<Diagnostic>) {
        let (scans, notices): (_, Vec<_>) = self.readers.into_iter().map(TableReader::finish).unzip();
        let notices = notices.into_iter().flatten().chain(self.notices);
        let distinct: Map<_, _> = notices.map(|notice| (notice.to_string(), notice)).collect();
        (Input::merge(scans, self.turns), distinct.into_values().collect())
    }
}
