//! A row of cells, and the ways in which a file can mark them.

use std::ops::Range;

use super::InputError;
use super::changes::Envelope;
use crate::data::RowKind;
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
    text: String,
    /// Where each cell is in `text`, unless it is NULL.
    cells: Vec<Option<Range<usize>>>,
    /// How many cells come before the first: one, if that gave the kind.
    skipped: usize,
}

impl Record {
    pub(super) fn of_kind(kind: RowKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(super) fn width(&self) -> usize {
        self.cells.len() - self.skipped
    }

    #[inline]
    fn range(&self, place: usize) -> Option<Range<usize>> {
        self.cells.get(place + self.skipped)?.clone()
    }

    #[inline]
    pub(super) fn get(&self, place: usize) -> Option<&[u8]> {
        self.text.as_bytes().get(self.range(place)?)
    }

    /// `None` is NULL.
    #[inline]
    pub(super) fn cell(&self, place: usize) -> Option<&str> {
        self.text.get(self.range(place)?)
    }

    pub(super) fn text(&self, place: usize) -> &str {
        self.cell(place).unwrap_or_default()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|place| self.text(place))
    }

    #[inline]
    pub(super) fn has(&self, place: usize) -> bool {
        self.get(place).is_some_and(|cell| !cell.iter().all(u8::is_ascii_whitespace))
    }

    pub(super) fn filled(&self) -> usize {
        (0..self.width()).filter(|&place| self.has(place)).count()
    }

    /// Whether it holds nothing but spaces and separators. A NULL, or quotes around a lone cell, say that it is meant.
    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        let is_meant = || self.fault.is_some() || self.cells.contains(&None) || (self.is_quoted && self.width() == 1);
        !(0..self.width()).any(|place| self.has(place)) && !is_meant()
    }

    /// Whether it has so many cells. Separators at the end of a row do no harm.
    pub(super) fn fits(&self, width: usize) -> bool {
        self.fault.is_none() && self.width() >= width && !(width..self.width()).any(|place| self.has(place))
    }

    pub(super) fn push(&mut self, cell: Option<&str>) {
        let start = self.text.len();
        self.text.push_str(cell.unwrap_or_default());
        self.cells.push(cell.map(|_| start..self.text.len()));
    }

    /// Gives an empty record the parts of a line between its separators, unless it has a quote. Gives whether it did.
    #[inline]
    pub(super) fn split(&mut self, line: &str, separator: u8, quote: Option<u8>) -> bool {
        let mut start = 0;
        for at in memchr::memchr2_iter(separator, quote.unwrap_or(separator), line.as_bytes()) {
            if Some(line.as_bytes()[at]) == quote {
                self.cells.clear();
                return false;
            }
            self.cells.push(Some(start..at));
            start = at + 1;
        }
        self.cells.push(Some(start..line.len()));
        self.text.push_str(line);
        true
    }

    /// Makes the first cell the row's kind.
    pub(super) fn take_kind(&mut self) -> Result<(), InputError> {
        (self.kind, self.skipped) = (kind_of(self.text(0)).ok_or(InputError::NoRowKind)?, 1);
        Ok(())
    }

    pub(super) fn begin(&mut self, line: u64) {
        (self.line, self.kind, self.fault) = (line, RowKind::Insert, None);
        (self.is_quoted, self.is_tight, self.skipped) = (false, false, 0);
        self.text.clear();
        self.cells.clear();
    }
}

pub(super) fn kind_of(symbol: &str) -> Option<RowKind> {
    RowKind::ALL.into_iter().find(|kind| kind.symbol() == symbol.trim())
}

/// How a file marks its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    Separated(Separated),
    Lines,
    KeyCount,
    CountKey,
    Json(Envelope),
    Boxed { header_lines: u8 },
    Printed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Separated {
    pub separator: u8,
    pub quote: Option<u8>,
    pub skip_spaces: bool,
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
            (Layout::Boxed, _) => Self::Boxed { header_lines: 0 },
            (Layout::Print, _) => Self::Printed,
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
            Self::Boxed { .. } => Some(Layout::Boxed),
            Self::Printed => Some(Layout::Print),
        }
    }

    pub(super) fn skips_spaces(self) -> bool {
        matches!(self, Self::Separated(Separated { skip_spaces: true, .. }))
    }
}
