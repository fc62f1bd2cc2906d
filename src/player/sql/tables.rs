//! The input as a reader thinks of it: tables, each with its rows.
//!
//! The simulator knows scans, and numbers rows as they are read, so a row of a table that is joined with itself has two
//! numbers. The views give each row one id, table by table, and count it as read from the first scan that reads it.

use std::rc::Rc;

use crate::input::{Input, Origin, Source};
use crate::operator::Change;
use crate::player::protocol::{InputFrame, InputTable, RowView};
use crate::scenario::Column;
use crate::sql::Plan;

const SHOWN_ROWS: u64 = 12;
const SHOWN_ARRIVALS: usize = 40;

struct Table {
    /// The first scan of it.
    scan: usize,
    first_id: u64,
    /// For each row, the step that first read it.
    read_at: Vec<u64>,
}

pub(in crate::player) struct Tables {
    pub input: Rc<Input>,
    tables: Vec<Table>,
    table_of_scan: Vec<usize>,
    /// The step and the id of each row, in the order of reading.
    reads: Vec<(u64, u64)>,
}

impl Tables {
    pub(super) fn new(plan: &Plan, input: Rc<Input>) -> Self {
        let (mut tables, mut table_of_scan, mut first_id) = (Vec::<Table>::new(), Vec::new(), 0);
        for (scan, source) in plan.scans.iter().map(|scan| &scan.source).enumerate() {
            let is_same =
                |table: &Table| name_of(source).is_some() && name_of(&plan.scans[table.scan].source) == name_of(source);
            table_of_scan.push(tables.iter().position(is_same).unwrap_or(tables.len()));
            if table_of_scan[scan] == tables.len() {
                tables.push(Table { scan, first_id, read_at: Vec::new() });
                first_id += input.numbers_of(scan).len() as u64;
            }
        }
        Self { input, tables, table_of_scan, reads: Vec::new() }
    }

    /// Notes that a step was about the simulator's row of this number. The first such step is the one that read it.
    pub(super) fn record(&mut self, step: u64, number: u64) {
        let (table, index) = self.locate(number);
        let table = &mut self.tables[table];
        if index == table.read_at.len() {
            table.read_at.push(step);
            self.reads.push((step, table.first_id + index as u64));
        }
    }

    /// The table of a numbered row, and its place there.
    fn locate(&self, number: u64) -> (usize, usize) {
        let find =
            |(scan, table): (usize, &usize)| Some((*table, self.input.numbers_of(scan).binary_search(&number).ok()?));
        self.table_of_scan.iter().enumerate().find_map(find).unwrap_or_default()
    }

    pub(in crate::player) fn id_of(&self, number: u64) -> u64 {
        let (table, index) = self.locate(number);
        self.tables[table].first_id + index as u64
    }

    pub(super) fn table_of(&self, scan: usize) -> u32 {
        self.table_of_scan[scan] as u32
    }

    pub(super) fn reads(&self) -> &[(u64, u64)] {
        &self.reads
    }

    pub(super) fn rows_read(&self, step: u64) -> usize {
        self.reads.partition_point(|(read_at, _)| *read_at <= step)
    }

    /// For each scan, its table's rows that have been read by a step.
    pub(super) fn by_scan(&self, step: u64) -> impl Iterator<Item = Vec<&Change>> {
        self.table_of_scan.iter().enumerate().map(move |(scan, &table)| {
            let numbers = &self.input.numbers_of(scan)[..self.tables[table].rows_read(step)];
            numbers.iter().map(|&number| &self.input.rows[number as usize]).collect()
        })
    }

    pub(super) fn views(&self, plan: &Plan) -> Vec<InputTable> {
        let view = |table: &Table| {
            let (source, fields) = (&plan.scans[table.scan].source, &plan.scans[table.scan].fields);
            let columns =
                source.fields.iter().map(|it| Column { name: it.name.clone(), data_type: it.data_type.to_string() });
            InputTable {
                name: name_of(source).cloned(),
                table: source.table.map(|table| table as u32),
                columns: columns.collect(),
                read_columns: fields.iter().filter_map(|&field| Some(source.fields.get(field)?.name.clone())).collect(),
                declared: source.declared,
                first: table.first_id,
                rows: table.read_at.len() as u64,
            }
        };
        self.tables.iter().map(view).collect()
    }

    /// The table of each of the first rows.
    pub(super) fn arrivals(&self) -> Vec<u32> {
        let table = |&(_, id): &(u64, u64)| self.tables.partition_point(|table| table.first_id <= id) as u32 - 1;
        self.reads.iter().take(SHOWN_ARRIVALS).map(table).collect()
    }

    pub(super) fn frames(&self, step: u64) -> Vec<InputFrame> {
        let frame = |table: &Table| {
            let (numbers, read) = (self.input.numbers_of(table.scan), table.rows_read(step) as u64);
            let first = read.saturating_sub(SHOWN_ROWS * 2 / 3).min((numbers.len() as u64).saturating_sub(SHOWN_ROWS));
            let window = (first..).zip(&numbers[first as usize..]).take(SHOWN_ROWS as usize);
            let window = window.map(|(index, &number)| (index, RowView::of(&self.input.rows[number as usize])));
            InputFrame { read, window: window.collect() }
        };
        self.tables.iter().map(frame).collect()
    }
}

impl Table {
    fn rows_read(&self, step: u64) -> usize {
        self.read_at.partition_point(|read_at| *read_at <= step)
    }
}

fn name_of(source: &Source) -> Option<&String> {
    (!matches!(source.origin, Origin::Values { .. })).then_some(&source.name)
}
