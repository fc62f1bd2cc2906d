//! The rows of all of a query's tables, in the one order in which they are read.
//!
//! On a cluster, sources race. Here the scenario says whose turn it is, so that every input row has one number.

use std::rc::Rc;

use super::timetable::deliveries;
use super::{Delivery, Files, InputNotice, PackedRows, Source, TableReader};
use crate::data::Map;
use crate::diagnostic::{Cause, Diagnostic, Place, Result};
use crate::expr::Expr;
use crate::operator::{Change, WatermarkGenerator};
use crate::runtime::SourceSplit;

/// A table that a query reads. It is read once, however often the query names it.
#[derive(Clone, Debug)]
pub(crate) struct TableScan {
    pub source: Rc<Source>,
    /// The source's fields that the query reads anywhere.
    pub fields: Vec<usize>,
    pub mentions: u64,
}

impl TableScan {
    /// `VALUES` have no name, and are the same only where one view brings them twice.
    pub(crate) fn reads(&self, source: &Rc<Source>) -> bool {
        let is_same_table = (&self.source.name, self.source.version) == (&source.name, source.version);
        Rc::ptr_eq(&self.source, source) || (!source.name.is_empty() && is_same_table)
    }

    /// The same scan, with the rows that were generated for its table in another plan of the job, if any were.
    pub(crate) fn generated_as_in(&self, earlier: &[Self]) -> Self {
        Self { source: self.source.generated_as_in(earlier), ..self.clone() }
    }

    /// Where some of the source's fields are in the rows that are read.
    pub(crate) fn places_of(&self, fields: &[usize]) -> Vec<usize> {
        let places: Map<_, _> = self.fields.iter().zip(0..).collect();
        fields.iter().map(|field| places[field]).collect()
    }

    /// An expression over the source's fields as one over the rows that are read, if those have what it needs.
    pub(crate) fn as_read(&self, value: &Expr) -> Option<Expr> {
        let is_known = value.columns().iter().all(|field| self.fields.contains(field));
        is_known.then(|| value.substitute(&|field, data_type| Expr::column(self.places_of(&[field])[0], data_type)))
    }

    pub(crate) fn watermark(&self) -> Option<WatermarkGenerator> {
        self.as_read(&self.source.watermark.as_ref()?[1]).as_ref().map(WatermarkGenerator::new)
    }

    /// Whether its rows may be read in another order than they were given in.
    fn has_timetable(&self) -> bool {
        self.source.topic.is_some() || self.source.alignment.is_some()
    }
}

/// How the rows of a job's tables come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pacing {
    /// The table that gives each next row.
    pub interleave: Vec<String>,
    pub row_gap_ms: u32,
    /// Whether the sources stay open after their last rows.
    pub is_open: bool,
}

/// Every input row of a job.
#[derive(Debug)]
pub(crate) struct Input {
    /// Each table's rows, in the order in which they are read.
    pub scans: Vec<PackedRows>,
    /// How each of those comes, if the job has a timetable. Otherwise they are as given, and come at the steady gap.
    pub deliveries: Vec<Vec<Delivery>>,
    pub row_times_us: Rc<[u64]>,
    is_looked_up: Vec<bool>,
    /// For each scan, the numbers of its rows. A lone scan needs none: its rows are numbered as they come.
    numbers: Option<Vec<Vec<u64>>>,
    /// For each scan, how many of its rows a source reads: none if it is looked up, and none of a silent partition.
    streamed: Vec<usize>,
    /// Tables whose turns are listed are live, as topics are: all stay open until the last row of any.
    pub is_live: bool,
}

impl Input {
    /// Reads all the tables at once.
    pub(crate) fn read(scans: &[TableScan], pacing: &Pacing, files: &dyn Files) -> Result<(Self, Vec<Diagnostic>)> {
        let mut reader = InputReader::new(scans, pacing, files)?;
        while reader.read_some()?.is_some() {}
        Ok(reader.finish())
    }

    /// Merges the rows of each scan. `turns` names the scan that gives each next row; after it, all take turns.
    fn merge(scans: Vec<PackedRows>, is_looked_up: Vec<bool>, turns: Vec<usize>) -> Self {
        let streamed: Vec<_> =
            scans.iter().zip(&is_looked_up).map(|(rows, is)| if *is { 0 } else { rows.len() }).collect();
        let (deliveries, row_times_us) = Default::default();
        if scans.len() == 1 {
            return Self { scans, deliveries, row_times_us, is_looked_up, numbers: None, streamed, is_live: true };
        }
        let is_live = !turns.is_empty();
        let mut numbers: Vec<_> = streamed.iter().map(|&rows| Vec::with_capacity(rows)).collect();
        let mut turns = turns.into_iter().chain((0..scans.len()).cycle());
        for number in 0..streamed.iter().sum::<usize>() as u64 {
            if let Some(scan) = turns.find(|&scan| numbers[scan].len() < streamed[scan]) {
                numbers[scan].push(number);
            }
        }
        Self { scans, deliveries, row_times_us, is_looked_up, numbers: Some(numbers), streamed, is_live }
    }

    /// Puts the rows in the order in which they are delivered.
    fn follow(&mut self, timetable: &[Delivery]) {
        let mut numbers = vec![Vec::new(); self.scans.len()];
        self.deliveries = vec![Vec::new(); self.scans.len()];
        for (number, delivery) in (0..).zip(timetable) {
            self.deliveries[delivery.scan].push(*delivery);
            numbers[delivery.scan].extend(delivery.read_at_us.map(|_| number));
        }
        for (rows, deliveries) in self.scans.iter_mut().zip(&self.deliveries).filter(|(_, it)| !it.is_empty()) {
            *rows = rows.picked(deliveries.iter().map(|it| it.produced));
        }
        self.row_times_us = timetable.iter().filter_map(|it| it.read_at_us).collect();
        (self.streamed, self.is_live) = (numbers.iter().map(Vec::len).collect(), true);
        self.numbers = Some(numbers);
    }

    /// The partition of a scan's nth row, if the job has a timetable.
    pub(crate) fn partition_of(&self, scan: usize, nth: usize) -> Option<u32> {
        Some(self.deliveries.get(scan)?.get(nth)?.partition)
    }

    /// How many of a scan's rows are read.
    pub(crate) fn streamed(&self, scan: usize) -> usize {
        self.streamed[scan]
    }

    /// How many rows the sources read.
    pub(crate) fn rows(&self) -> u64 {
        self.streamed.iter().sum::<usize>() as u64
    }

    /// For each scan, as many of its first rows as `counts` says. A table that is looked up is whole from the start.
    pub(crate) async fn first(&self, counts: Vec<usize>) -> Result<Vec<Vec<Change>>> {
        let mut scans = Vec::new();
        for (scan, count) in counts.into_iter().enumerate() {
            let count = if self.is_looked_up[scan] { usize::MAX } else { count.min(self.streamed[scan]) };
            scans.push(self.scans[scan].first(count).await?);
        }
        Ok(scans)
    }

    /// The number of a scan's nth row.
    pub(crate) fn number_of(&self, scan: usize, nth: usize) -> u64 {
        self.numbers.as_ref().map_or(nth as u64, |numbers| numbers[scan][nth])
    }

    /// How many of a scan's rows have a lower number than this.
    pub(crate) fn rows_before(&self, scan: usize, number: u64) -> usize {
        match &self.numbers {
            Some(numbers) => numbers[scan].partition_point(|&own| own < number),
            None => number.min(self.streamed[scan] as u64) as usize,
        }
    }

    /// The scan that reads the row of this number, and the row's place in it.
    pub(crate) fn locate(&self, number: u64) -> (usize, usize) {
        let mut places = (0..self.scans.len()).map(|scan| (scan, self.rows_before(scan, number)));
        places.find(|&(scan, nth)| nth < self.rows_before(scan, number + 1)).unwrap_or_default()
    }

    /// The nth of so many splits, to which a table's rows are dealt in turn. A table is one split as a rule, so that
    /// one subtask reads it and its rows keep their order.
    pub(crate) fn split(self: &Rc<Self>, scan: usize, nth: u32, splits: u32) -> Rc<dyn SourceSplit> {
        Rc::new(TableSplit { input: self.clone(), scan, first: nth.into(), stride: splits.into() })
    }

    /// A split for each of a topic's partitions.
    pub(crate) fn partitions(
        self: &Rc<Self>,
        scan: usize,
        count: u32,
        watermark: Option<&WatermarkGenerator>,
    ) -> Vec<Partition> {
        let empty = || Partition { input: self.clone(), scan, rows: Vec::new(), watermark: watermark.cloned() };
        let mut partitions: Vec<_> = (0..count).map(|_| empty()).collect();
        let read = self.deliveries[scan].iter().take(self.streamed[scan]);
        read.enumerate().for_each(|(place, delivery)| partitions[delivery.partition as usize].rows.push(place));
        partitions
    }

    fn comes_at_us(&self, scan: usize, place: usize) -> Option<u64> {
        Some(self.deliveries.get(scan)?.get(place)?.comes_at_us)
    }
}

#[derive(Debug)]
pub(crate) struct Partition {
    input: Rc<Input>,
    scan: usize,
    rows: Vec<usize>,
    watermark: Option<WatermarkGenerator>,
}

impl SourceSplit for Partition {
    fn number(&self, nth: u64) -> Option<u64> {
        self.rows.get(nth as usize).map(|&place| self.input.number_of(self.scan, place))
    }

    fn row(&self, nth: u64) -> Change {
        self.input.scans[self.scan].get(self.rows[nth as usize])
    }

    fn watermark_after(&self, change: &Change) -> Result<Option<i64>> {
        self.watermark.as_ref().map_or(Ok(None), |generator| generator.after(&change.row))
    }

    fn comes_at_us(&self, nth: u64) -> Option<u64> {
        self.input.comes_at_us(self.scan, self.rows[nth as usize])
    }
}

#[derive(Debug)]
struct TableSplit {
    input: Rc<Input>,
    scan: usize,
    first: u64,
    stride: u64,
}

impl SourceSplit for TableSplit {
    fn number(&self, nth: u64) -> Option<u64> {
        let place = self.first + nth * self.stride;
        (place < self.input.streamed[self.scan] as u64).then(|| self.input.number_of(self.scan, place as usize))
    }

    fn row(&self, nth: u64) -> Change {
        self.input.scans[self.scan].get((self.first + nth * self.stride) as usize)
    }

    fn comes_at_us(&self, nth: u64) -> Option<u64> {
        self.input.comes_at_us(self.scan, (self.first + nth * self.stride) as usize)
    }
}

/// Reads one table after another, a slice at a time.
pub(crate) struct InputReader {
    scans: Vec<TableScan>,
    pacing: Pacing,
    readers: Vec<TableReader>,
    finished: usize,
    turns: Vec<usize>,
    notices: Vec<Diagnostic>,
}

impl InputReader {
    pub(crate) fn new(scans: &[TableScan], pacing: &Pacing, files: &dyn Files) -> Result<Self> {
        let open = |scan: &TableScan| TableReader::new(scan.source.clone(), scan.fields.clone(), files);
        let (mut turns, mut notices) = (Vec::new(), Vec::new());
        for table in &pacing.interleave {
            let before = turns.len();
            turns.extend((0..scans.len()).filter(|&scan| scans[scan].source.name == *table));
            if turns.len() == before {
                notices
                    .push(InputNotice::TurnOfNoTable { table: table.clone() }.at(Place::Setting("interleave".into())));
            }
        }
        let readers = scans.iter().map(open).collect::<Result<_>>()?;
        Ok(Self { scans: scans.into(), pacing: pacing.clone(), readers, finished: 0, turns, notices })
    }

    /// Takes the rows of each table that another plan of the same job has read with the same fields.
    pub(crate) fn reuse(&mut self, scans: &[TableScan], earlier: &[TableScan], input: &Input) {
        for (reader, scan) in self.readers.iter_mut().zip(scans).filter(|_| input.deliveries.is_empty()) {
            if let Some(same) = earlier.iter().position(|it| it.reads(&scan.source) && it.fields == scan.fields) {
                *reader = TableReader::of_rows(scan.source.clone(), input.scans[same].clone());
            }
        }
    }

    /// Reads a slice. Gives how much has been read, or `None` once all has.
    pub(crate) fn read_some(&mut self) -> Result<Option<f32>> {
        crate::memory::check()?;
        while let Some(reader) = self.readers.get_mut(self.finished) {
            match reader.read_some()? {
                Some(part) => return Ok(Some((self.finished as f32 + part) / self.readers.len() as f32)),
                None => self.finished += 1,
            }
        }
        Ok(None)
    }

    /// How many rows it has read so far.
    pub(crate) fn rows(&self) -> u64 {
        self.readers.iter().map(|reader| reader.rows().len() as u64).sum()
    }

    /// The rows, and what a reader should know about them, each thing once.
    pub(crate) fn finish(self) -> (Input, Vec<Diagnostic>) {
        let is_looked_up = self.scans.iter().map(|scan| scan.source.is_looked_up).collect();
        let (scans, notices): (_, Vec<_>) = self.readers.into_iter().map(TableReader::finish).unzip();
        let notices = notices.into_iter().flatten().chain(self.notices);
        let distinct: Map<_, _> = notices.map(|notice| (notice.to_string(), notice)).collect();
        let mut input = Input::merge(scans, is_looked_up, self.turns);
        if self.scans.iter().any(TableScan::has_timetable) {
            let (gap_us, number_of) =
                (u64::from(self.pacing.row_gap_ms) * 1000, |scan, nth| input.number_of(scan, nth));
            let timetable = deliveries(&self.scans, &input.scans, &number_of, gap_us, self.pacing.is_open);
            input.follow(&timetable);
        }
        (input, distinct.into_values().collect())
    }
}
