//! Splits each line of a file into the cells of a record, according to the file's format. `csv_core` does it wherever
//! there are quotes to follow.

use std::collections::VecDeque;

use csv_core::ReadFieldResult;

use super::boxed::BoxCutter;
use super::console::{Console, is_footer};
use super::json::JsonCutter;
use super::lines::Lines;
use super::record::{Dialect, Record, Separated};
use super::shape::Shape;
use super::{InputError, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::data::RowKind;
use crate::diagnostic::Result;

pub(super) struct Cutter {
    cells: Cells,
    console: Option<Console>,
    has_kinds: bool,
    /// The other rows of the current line.
    queued: VecDeque<Record>,
    /// The first message without a value, and how many there were.
    pub tombstones: Option<(u64, u64)>,
}

enum Cells {
    Separated(Box<CsvCutter>),
    Json(JsonCutter),
    Boxed(BoxCutter),
    Plain(Dialect),
}

impl Cutter {
    pub(super) fn new(shape: &Shape) -> Self {
        let cells = match shape.dialect {
            Dialect::Separated(it) => Cells::Separated(Box::new(CsvCutter::new(it))),
            Dialect::Json(envelope) => Cells::Json(JsonCutter::new(envelope, shape.own_names(), shape.paths())),
            Dialect::Boxed { header_lines } => Cells::Boxed(BoxCutter::new(header_lines)),
            other => Cells::Plain(other),
        };
        let (console, has_kinds) = (shape.console.clone(), shape.has_kinds);
        Self { cells, console, has_kinds, queued: VecDeque::new(), tombstones: None }
    }

    /// Says which columns are read, and whether a path through an array makes a row of each element.
    pub(super) fn narrow(&mut self, places: &[usize], spreads: bool) {
        if let Cells::Json(json) = &mut self.cells {
            json.narrow(places, spreads);
        }
    }

    /// Reads the next row. Gives false at the end.
    pub(super) fn next(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool> {
        while self.queued.is_empty() {
            if !lines.advance()? {
                return Ok(false);
            }
            record.begin(lines.number);
            if !is_footer(lines.text()) && self.cut_message(lines, record)? {
                if self.has_kinds && record.fault.is_none() && !record.is_blank() {
                    record.fault = record.take_kind().err();
                }
                return Ok(true);
            }
        }
        *record = self.queued.pop_front().unwrap_or_default();
        record.line = lines.number;
        Ok(true)
    }

    /// Gives whether `record` is now a row. What Kafka's consumer prints before a value becomes its last cells.
    fn cut_message(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool> {
        let Some(console) = self.console.as_ref().filter(|_| !lines.text().trim_ascii().is_empty()) else {
            return self.cut(lines, record);
        };
        let line = lines.as_str().to_owned();
        let Some((fields, value)) = console.split(&line) else {
            record.fault = Some(InputError::NotAMessage);
            return Ok(true);
        };
        lines.skip(line.len() - value.len());
        let is_row = self.cut(lines, record)?;
        for row in self.queued.iter_mut().chain([record]) {
            fields.iter().for_each(|field| row.push(*field));
        }
        Ok(is_row)
    }

    fn cut(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool> {
        let has_messages = self.console.is_some() || matches!(self.cells, Cells::Json(_));
        match &mut self.cells {
            Cells::Boxed(boxed) => return Ok(boxed.cut(lines.as_str(), record)),
            _ if lines.text().is_empty() => {}
            _ if has_messages && lines.text() == b"null" => {
                self.tombstones.get_or_insert((lines.number, 0)).1 += 1;
                return Ok(false);
            }
            Cells::Separated(csv) => csv.cut(lines, record)?,
            Cells::Json(_) if matches!(lines.text().trim_ascii(), b"" | b"```") => {}
            Cells::Json(json) => {
                record.fault = json.cut(lines.as_str(), &mut self.queued).err();
                return Ok(record.fault.is_some());
            }
            Cells::Plain(dialect) => cut_plain(*dialect, lines.as_str(), record),
        }
        Ok(true)
    }
}

struct CsvCutter {
    dialect: Separated,
    reader: csv_core::Reader,
    text: Vec<u8>,
}

impl CsvCutter {
    fn new(dialect: Separated) -> Self {
        let mut builder = csv_core::ReaderBuilder::new();
        builder.delimiter(dialect.separator).quoting(dialect.quote.is_some()).quote(dialect.quote.unwrap_or(b'"'));
        Self { dialect, reader: builder.build(), text: vec![0; 4096] }
    }

    fn cut(&mut self, lines: &mut Lines, record: &mut Record) -> Result<()> {
        let (line, Separated { separator, quote, skip_spaces }) = (lines.as_str(), self.dialect);
        let is_plain = line.len() < MAX_COLUMNS && !skip_spaces;
        if is_plain && record.split(line, separator, quote) { Ok(()) } else { self.cut_by_cell(lines, record) }
    }

    /// The library forgives any quote. Going cell by cell shows a stray one, and lets spaces before a quote be skipped.
    fn cut_by_cell(&mut self, lines: &mut Lines, record: &mut Record) -> Result<()> {
        let (mut at, mut cell, mut bytes, mut has_ended) = (0, Vec::new(), 0, false);
        while !has_ended {
            if self.dialect.skip_spaces && at > 0 {
                let spaces = lines.whole()[at..].iter().take_while(|&&byte| byte == b' ').count();
                record.is_tight |= spaces == 0 && at < lines.text().len();
                at += spaces;
            }
            let quote = self.dialect.quote.filter(|quote| lines.whole()[at] == *quote);
            cell.clear();
            has_ended = loop {
                if at == lines.whole().len() {
                    if !lines.advance()? {
                        record.fault = Some(InputError::OpenQuote);
                        return Ok(());
                    }
                    at = 0;
                }
                let (result, read, written) = self.reader.read_field(&lines.whole()[at..], &mut self.text);
                cell.extend_from_slice(&self.text[..written]);
                (at, bytes) = (at + read, bytes + read);
                match result {
                    _ if bytes > MAX_ROW_BYTES => return Err(lines.too_long(record.line)),
                    ReadFieldResult::Field { record_end } => break record_end,
                    _ => {}
                }
            };
            let closed = lines.whole()[..at - 1].trim_ascii_end();
            match quote {
                None => {}
                Some(quote) if closed.last() == Some(&quote) => cell.truncate(cell.len() - (at - 1 - closed.len())),
                Some(_) => record.fault = Some(InputError::StrayQuote),
            }
            record.is_quoted |= quote.is_some();
            match record.width() {
                MAX_COLUMNS => record.fault = Some(InputError::TooManyColumns { limit: MAX_COLUMNS }),
                _ => record.push(Some(&String::from_utf8_lossy(&cell))),
            }
        }
        Ok(())
    }
}

/// A key comes first in the record, whichever comes first in the line. Only one space is taken from it.
fn cut_plain(dialect: Dialect, line: &str, record: &mut Record) {
    match dialect {
        Dialect::KeyCount if let Some((key, count)) = line.trim_ascii_end().rsplit_once([' ', '\t']) => {
            [key, count].into_iter().for_each(|cell| record.push(Some(cell)));
        }
        Dialect::CountKey if let Some((count, key)) = line.trim_ascii_start().split_once(' ') => {
            [key, count].into_iter().for_each(|cell| record.push(Some(cell)));
        }
        Dialect::Printed if let Some((kind, cells)) = printed(line) => {
            record.kind = kind;
            // A comma inside a ROW, an ARRAY or a MAP parts no cells.
            let (mut start, open) =
                (0, |cell: &str| cell.matches(['[', '{']).count() > cell.matches([']', '}']).count());
            for end in cells.match_indices(", ").map(|(at, _)| at).chain([cells.len()]) {
                if end == cells.len() || !open(&cells[start..end.min(cells.floor_char_boundary(start + 4096))]) {
                    record.push(Some(&cells[start..end]).filter(|cell| *cell != "null"));
                    start = end + 2;
                }
            }
        }
        Dialect::Printed => record.fault = (!line.trim().is_empty()).then_some(InputError::NoRowKind),
        _ => record.push(Some(line)),
    }
}

/// A row of Flink's `print` connector: `2> +U[ann, null]`.
pub(super) fn printed(line: &str) -> Option<(RowKind, &str)> {
    let (start, cells) = line.trim().strip_suffix(']')?.split_once('[')?;
    Some((super::record::kind_of(start.rsplit("> ").next()?)?, cells))
}
