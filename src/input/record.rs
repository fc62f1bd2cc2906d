//! Cutting lines into cells.

use std::ops::Range;

use csv_core::ReadFieldResult;

use super::json::JsonCutter;
use super::lines::Lines;
use super::{InputError, MAX_COLUMNS, MAX_ROW_BYTES};
use crate::data::RowKind;
use crate::diagnostic::Result;
use crate::scenario::Layout;

const SEPARATORS: [(Layout, u8); 4] =
    [(Layout::Tab, b'\t'), (Layout::Semicolon, b';'), (Layout::Comma, b','), (Layout::Pipe, b'|')];

/// One row of a file. An empty line has no cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// The line on which it begins.
    pub line: u64,
    pub kind: RowKind,
    /// Why the row could not be cut.
    pub fault: Option<InputError>,
    /// Some cell stood in quotes.
    pub is_quoted: bool,
    /// Some cell follows its separator with no space between.
    pub is_tight: bool,
    text: Vec<u8>,
    /// Where each cell is in `text`. JSON's null is nowhere.
    cells: Vec<Option<Range<usize>>>,
}

impl Record {
    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn get(&self, place: usize) -> Option<&[u8]> {
        self.cells.get(place)?.clone().map(|range| &self.text[range])
    }

    /// A cell that is sound text, or else nothing.
    pub(super) fn text(&self, place: usize) -> &str {
        self.get(place).and_then(|cell| std::str::from_utf8(cell).ok()).unwrap_or_default()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|place| self.text(place))
    }

    pub(super) fn has(&self, place: usize) -> bool {
        self.get(place).is_some_and(|cell| !cell.trim_ascii().is_empty())
    }

    pub(super) fn filled(&self) -> usize {
        (0..self.width()).filter(|&place| self.has(place)).count()
    }

    /// Whether it holds nothing but spaces and separators. Quotes around a lone cell say that it is meant.
    pub(super) fn is_blank(&self) -> bool {
        let is_meant = self.fault.is_some() || (self.is_quoted && self.width() == 1);
        !is_meant && !(0..self.width()).any(|place| self.has(place))
    }

    /// Whether it has so many cells. Separators at the end of a row do no harm.
    pub(super) fn fits(&self, width: usize) -> bool {
        self.fault.is_none() && self.width() >= width && !(width..self.width()).any(|place| self.has(place))
    }

    pub(super) fn push(&mut self, cell: Option<&[u8]>) {
        let start = self.text.len();
        self.text.extend_from_slice(cell.unwrap_or_default());
        self.cells.push(cell.map(|_| start..self.text.len()));
    }

    fn begin(&mut self, line: u64) {
        (self.line, self.kind, self.fault) = (line, RowKind::Insert, None);
        (self.is_quoted, self.is_tight) = (false, false);
        self.text.clear();
        self.cells.clear();
    }
}

/// How a file marks its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    Separated(Separated),
    Lines,
    KeyCount,
    CountKey,
    Json(Envelope),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Separated {
    pub separator: u8,
    pub quote: Option<u8>,
    pub skip_spaces: bool,
}

/// What a line of JSON holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Envelope {
    Row,
    Debezium { in_payload: bool },
}

impl Dialect {
    /// The usual separators. One that is rarer inside cells comes first.
    pub(super) fn separators() -> impl Iterator<Item = u8> {
        SEPARATORS.into_iter().map(|(_, separator)| separator)
    }

    pub(super) fn of(layout: Layout, quote: Option<u8>) -> Self {
        match (layout, SEPARATORS.into_iter().find(|(known, _)| *known == layout)) {
            (_, Some((_, separator))) => Self::Separated(Separated { separator, quote, skip_spaces: false }),
            (Layout::KeyCount, _) => Self::KeyCount,
            (Layout::CountKey, _) => Self::CountKey,
            (Layout::Json, _) => Self::Json(Envelope::Row),
            _ => Self::Lines,
        }
    }

    /// A CREATE TABLE can name a separator that no layout has.
    pub(super) fn layout(self) -> Option<Layout> {
        match self {
            Self::Separated(it) => SEPARATORS.into_iter().find(|(_, known)| *known == it.separator).map(|it| it.0),
            Self::Lines => Some(Layout::Lines),
            Self::KeyCount => Some(Layout::KeyCount),
            Self::CountKey => Some(Layout::CountKey),
            Self::Json(_) => Some(Layout::Json),
        }
    }

    pub(super) fn skips_spaces(self) -> bool {
        matches!(self, Self::Separated(Separated { skip_spaces: true, .. }))
    }
}

pub(super) enum Cutter {
    /// The reader is slow to build, so that waits for the first quote.
    Separated(Separated, Option<Box<csv_core::Reader>>),
    Spaced(Dialect),
    Json(JsonCutter),
}

impl Cutter {
    /// JSON gives the members of these names, in this order.
    pub(super) fn new(dialect: Dialect, names: &[String]) -> Self {
        match dialect {
            Dialect::Separated(it) => Self::Separated(it, None),
            Dialect::Json(envelope) => Self::Json(JsonCutter::new(envelope, names)),
            other => Self::Spaced(other),
        }
    }

    /// Reads the next row. Gives false at the end.
    pub(super) fn next(&mut self, lines: &mut Lines, record: &mut Record) -> Result<bool> {
        let stays = matches!(self, Self::Json(json) if json.has_more());
        if !stays && !lines.advance()? {
            return Ok(false);
        }
        record.begin(lines.number);
        match self {
            _ if lines.text().is_empty() => {}
            Self::Separated(dialect, reader) => dialect.cut(reader, lines, record)?,
            Self::Spaced(dialect) => cut_at_space(*dialect, lines.text(), record),
            Self::Json(json) => record.fault = json.cut(lines, record).err(),
        }
        Ok(true)
    }
}

impl Separated {
    /// Goes cell by cell, so that spaces before a quote can be skipped and a stray quote noticed.
    fn cut(self, reader: &mut Option<Box<csv_core::Reader>>, lines: &mut Lines, record: &mut Record) -> Result<()> {
        let is_short = lines.text().len() < MAX_COLUMNS;
        if is_short && !self.skip_spaces && self.quote.is_none_or(|quote| memchr::memchr(quote, lines.text()).is_none())
        {
            self.cut_plain(lines.text(), record);
            return Ok(());
        }
        let mut at = 0;
        while at <= lines.text().len() && record.fault.is_none() {
            if record.width() == MAX_COLUMNS {
                record.fault = Some(InputError::TooManyColumns { limit: MAX_COLUMNS });
                break;
            }
            if self.skip_spaces && at > 0 {
                let spaces = lines.text()[at..].iter().take_while(|&&byte| byte == b' ').count();
                record.is_tight |= spaces == 0 && at < lines.text().len();
                at += spaces;
            }
            let rest = &lines.text()[at..];
            if let Some(quote) = self.quote.filter(|quote| rest.first() == Some(quote)) {
                let build = || Box::new(csv_core::ReaderBuilder::new().delimiter(self.separator).quote(quote).build());
                at = self.cut_quoted(reader.get_or_insert_with(build), lines, at, record)?;
            } else {
                let length = memchr::memchr(self.separator, rest).unwrap_or(rest.len());
                record.push(Some(&rest[..length]));
                at += length + 1;
            }
        }
        Ok(())
    }

    /// Looks at eight bytes at a time. Cells are too short for `memchr` to pay.
    fn cut_plain(self, line: &[u8], record: &mut Record) {
        const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
        record.text.extend_from_slice(line);
        record.text.extend_from_slice(&[!self.separator; 7]);
        let mut start = 0;
        for (nth, word) in record.text.as_chunks::<8>().0.iter().enumerate() {
            let differences = u64::from_le_bytes(*word) ^ u64::from_le_bytes([self.separator; 8]);
            // The high bit of each byte that does not differ.
            let mut separators = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
            while separators != 0 {
                let end = nth * 8 + separators.trailing_zeros() as usize / 8;
                record.cells.push(Some(start..end));
                (start, separators) = (end + 1, separators & (separators - 1));
            }
        }
        record.cells.push(Some(start..line.len()));
    }

    /// Reads a cell that may run over several lines. Gives where the next begins, on the line where this one ends.
    fn cut_quoted(
        self,
        reader: &mut csv_core::Reader,
        lines: &mut Lines,
        mut at: usize,
        record: &mut Record,
    ) -> Result<usize> {
        let (start, mut chunk) = (record.text.len(), [0; 256]);
        record.is_quoted = true;
        reader.reset();
        loop {
            // The file's last line may lack its end.
            let is_last = at == lines.whole().len();
            let (result, read, written) =
                reader.read_field(if is_last { b"\n" } else { &lines.whole()[at..] }, &mut chunk);
            record.text.extend_from_slice(&chunk[..written]);
            at += read;
            match result {
                _ if record.text.len() > MAX_ROW_BYTES => return Err(lines.too_long(record.line)),
                ReadFieldResult::Field { .. } => break,
                ReadFieldResult::OutputFull => {}
                _ if at == lines.text().len() => {}
                _ if lines.advance()? => at = 0,
                _ => {
                    record.fault = Some(InputError::OpenQuote);
                    return Ok(at);
                }
            }
        }
        let closed = lines.whole()[..at - 1].trim_ascii_end();
        if closed.last() == self.quote.as_ref() {
            record.text.truncate(record.text.len() - (at - 1 - closed.len()));
        } else {
            record.fault = Some(InputError::StrayQuote);
        }
        record.cells.push(Some(start..record.text.len()));
        Ok(at)
    }
}

/// The key comes first in the record, whichever comes first in the line. Only one space is taken from it.
fn cut_at_space(dialect: Dialect, line: &[u8], record: &mut Record) {
    let (start, end) = (line.trim_ascii_start(), line.trim_ascii_end());
    match dialect {
        Dialect::KeyCount if let Some(space) = memchr::memrchr2(b' ', b'\t', end) => {
            record.push(Some(&end[..space]));
            record.push(Some(&end[space + 1..]));
        }
        Dialect::CountKey if let Some(space) = memchr::memchr(b' ', start) => {
            record.push(Some(&start[space + 1..]));
            record.push(Some(&start[..space]));
        }
        _ => record.push(Some(line)),
    }
}
