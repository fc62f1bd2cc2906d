//! Reads a file of any format as a *sheet*: rows under named columns. Keys, tables and previews are all read through
//! it.

use std::cell::OnceCell;

use super::cutter::Cutter;
use super::header::Header;
use super::lines::Lines;
use super::list::possible_header;
use super::record::{Dialect, Record};
use super::shape::{Head, Shape};
use super::spelling::{Look, Spelling};
use super::total::{label_of, sums_up};
use super::{File, InputError, InputNotice, MAX_COLUMNS, excerpt};
use crate::data::{DataType, RowKind, Value};
use crate::diagnostic::{Cause, Diagnostic, Place, Result};
use crate::scenario::{DecimalMark, Layout, Reading};

/// How many cells decide whether a column holds numbers or dates.
const GLANCED_CELLS: usize = 200;

pub(super) struct Sheet {
    pub shape: Shape,
    /// The first rows below the header that are not blank.
    pub sample: Vec<Record>,
    pub row: Record,
    pub chosen: Reading,
    /// What was found out about the file as a whole.
    pub notices: Vec<Diagnostic>,
    pub lines: Lines,
    pub cutter: Cutter,
    columns: Vec<Column>,
    /// The first blank row that was left out although it might have been meant, and how many there were.
    blanks: Option<(u64, u64)>,
    /// How many rows have been given out.
    rows: usize,
    /// The next row, where it had to be read to know that the current one is not the last.
    ahead: Option<Record>,
    /// Whether a last row that looks like a total is left out. Flink would read it, and counts are checked elsewhere.
    pub finds_total: bool,
    /// Whether the sample ended in a total, which is then no longer in it.
    pub sampled_total: bool,
    /// How many rows have called themselves a total, and what was made of the latest.
    totals: (u64, Option<Diagnostic>),
}

#[derive(Default)]
struct Column {
    spelling: Spelling,
    /// Tells of the first cell that was not spelled Flink's way.
    respelled: OnceCell<Diagnostic>,
}

impl Sheet {
    /// Opens a file, and moves to just before its first row of data.
    pub(super) fn open(name: &str, file: File, find_shape: impl FnOnce(&Head<'_>) -> Shape) -> Result<Self> {
        let chosen = file.reading.clone();
        let mut lines = Lines::open(name, file).map_err(|cause| cause.at(Place::File(name.into())))?;
        let head = Head { text: lines.head()?, extension: &lines.extension, chosen: &chosen };
        let shape = find_shape(&head);
        let has_header = shape.header != Header::Absent;
        let mut sample = head.rows(&shape, usize::MAX);
        sample.drain(..usize::from(has_header).min(sample.len()));
        sample.retain(|row| !row.is_blank());
        let mut sheet = Self {
            cutter: Cutter::new(&shape),
            columns: shape.names.iter().map(|_| Column::default()).collect(),
            row: Record::default(),
            notices: Vec::new(),
            blanks: None,
            rows: 0,
            ahead: None,
            finds_total: false,
            sampled_total: false,
            totals: (0, None),
            shape,
            sample,
            chosen,
            lines,
        };
        sheet.skip_title()?;
        if has_header {
            sheet.cutter.next(&mut sheet.lines, &mut sheet.row)?;
            if let Some(fault @ InputError::TooManyColumns { .. }) = &sheet.row.fault {
                return Err(sheet.blame(fault.clone(), None));
            }
        }
        Ok(sheet)
    }

    /// Opens a file that nothing describes, but for some names of its columns.
    pub(super) fn discover(name: &str, file: File, names: &[&str]) -> Result<Self> {
        Self::open(name, file, |head| head.shape(names, None))?.undeclared()
    }

    /// Finds out from the sample what a CREATE TABLE would have said.
    pub(super) fn undeclared(mut self) -> Result<Self> {
        let file = Place::File(self.lines.name.clone());
        match self.sample.first() {
            Some(Record { fault: Some(fault), line, .. }) if self.is_json() => Err(self.at(*line, fault.clone())),
            _ if self.shape.names.len() > MAX_COLUMNS => {
                Err(InputError::TooManyColumns { limit: MAX_COLUMNS }.at(file))
            }
            _ if self.shape.names.is_empty() => Err(InputError::EmptyFile.at(file)),
            _ => {
                self.finds_total = !self.is_json();
                self.drop_sampled_total();
                self.describe();
                self.learn_spellings(&Vec::from_iter(0..self.columns.len()), true);
                Ok(self)
            }
        }
    }

    /// The word `Total` must not make text of a column of numbers.
    fn drop_sampled_total(&mut self) {
        let Some((last, above)) = self.sample.split_last() else { return };
        let is_alone = || above.iter().all(|row| label_of(row).is_none());
        let is_total =
            self.finds_total && label_of(last).is_some_and(|it| is_alone() && sums_up(last, it, above, true));
        self.sampled_total = self.chosen.total_row.unwrap_or(is_total);
        self.sample.pop_if(|_| self.sampled_total);
    }

    fn skip_title(&mut self) -> Result<()> {
        let mut title = None;
        while self.lines.number < self.shape.skip_lines && self.lines.advance()? {
            let text = self.lines.text().trim_ascii();
            title = title.or_else(|| (!text.is_empty()).then(|| (self.lines.number, excerpt(text))));
        }
        if let Some((line, text)) = title.filter(|_| self.chosen.skip_lines.is_none()) {
            self.notices.push(self.at(line, InputNotice::TitleSkipped { text, last: self.shape.skip_lines }));
        }
        Ok(())
    }

    /// Says what differs from a plain CSV file with a header.
    fn describe(&mut self) {
        let Shape { dialect, skip_lines, header, ref names, ref console, .. } = self.shape;
        let layout = match dialect {
            _ if let Some(console) = console => Some(InputNotice::KafkaFields { columns: console.columns.join(", ") }),
            Dialect::Separated(it) if it.separator == b',' => None,
            Dialect::Separated(it) => {
                Some(InputNotice::SeparatorFound { separator: it.separator.escape_ascii().to_string() })
            }
            Dialect::Lines => Some(InputNotice::OneKeyALine),
            _ => None,
        };
        let header = match (header, dialect) {
            (Header::Likely, _) => Some(InputNotice::HeaderAssumed { names: excerpt(names.join(", ").as_bytes()) }),
            (Header::Absent, Dialect::Separated(_) | Dialect::Lines) if console.is_none() => {
                Some(InputNotice::NoHeader)
            }
            _ => None,
        };
        let found = [
            layout.filter(|_| self.chosen.layout.is_none()),
            (dialect.skips_spaces() && self.chosen.skip_spaces.is_none()).then_some(InputNotice::SpacesSkipped),
            header.filter(|_| self.chosen.header.is_none()),
        ];
        let notices: Vec<_> = found.into_iter().flatten().map(|notice| self.at(skip_lines + 1, notice)).collect();
        self.notices.extend(notices);
        // Flink's client cuts a text at 30 places, of which a Chinese character takes two.
        let is_cut =
            |cell: &&str| matches!(dialect, Dialect::Boxed { .. }) && cell.len() >= 30 && cell.ends_with("...");
        let cut = self.sample.iter().find_map(|row| Some((row.line, row.texts().find(is_cut)?.into())));
        self.notices.extend(cut.map(|(line, text)| self.lines.at(line, InputNotice::CellCut { text })));
        if self.columns.len() == 1 && !self.shape.is_dump() && self.chosen.skip_lines.is_none() {
            let above = (self.shape.header != Header::Absent).then(|| (skip_lines + 1, self.shape.names[0].as_str()));
            let rows = self.sample.iter().take(GLANCED_CELLS).map(|row| (row.line, row.text(0)));
            if let Some((line, text)) = possible_header(&above.into_iter().chain(rows).collect::<Vec<_>>()) {
                let doubt = InputNotice::MayBeHeader { text: excerpt(text.as_bytes()), lines: line - 1 };
                self.notices.extend((skip_lines == 0).then_some(self.at(line, doubt)));
            }
        }
    }

    /// Learns from the sample how these columns are spelled. One that does not show it follows the others, if they agree.
    pub(super) fn learn_spellings(&mut self, places: &[usize], doubts_points: bool) {
        let shown = |place: &usize| match Look::of_most(self.sampled(*place).take(GLANCED_CELLS)) {
            Some(Look::Number | Look::Date) => Spelling::shown_by(self.sampled(*place)),
            _ => Spelling::default(),
        };
        let shown: Vec<_> = places.iter().map(shown).collect();
        let (mark, order) = (agreed(shown.iter().map(|it| it.mark)), agreed(shown.iter().map(|it| it.order)));
        let layout = self.shape.dialect.layout();
        // Between commas and in JSON, `1,2` in one column is likelier a list than a sign that points group thousands.
        let mark =
            mark.filter(|mark| *mark == DecimalMark::Point || !matches!(layout, Some(Layout::Comma | Layout::Json)));
        for (place, own) in places.iter().zip(shown) {
            self.columns[*place].spelling = Spelling {
                mark: self.chosen.decimal_mark.or(own.mark).or(mark),
                order: self.chosen.date_order.or(own.order).or(order),
                doubts_points: doubts_points && layout == Some(Layout::Semicolon),
            };
        }
    }

    pub(super) fn spelling(&self, place: usize) -> Spelling {
        self.columns[place].spelling
    }

    /// A column's cells in the sample.
    pub(super) fn sampled(&self, place: usize) -> impl Iterator<Item = &str> + Clone {
        self.sample.iter().filter(|row| row.fits(self.columns.len())).map(move |row| row.text(place))
    }

    pub(super) fn is_json(&self) -> bool {
        self.shape.is_json()
    }

    /// Whether the sample has rows of another kind than +I.
    pub(super) fn is_changelog(&self) -> bool {
        self.sample.iter().any(|row| row.kind != RowKind::Insert)
    }

    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let names = &self.shape.names;
        self.shape.place_of(name).ok_or_else(|| {
            let (name, columns) = (name.into(), names.join(", "));
            let cause = match self.shape.header != Header::Absent || self.is_json() {
                true => InputError::NoSuchColumn { name, columns },
                false => InputError::NoHeaderToName { name, columns },
            };
            self.at(self.shape.skip_lines + 1, cause)
        })
    }

    /// Moves to the next row that is not blank, or that `is_meant` holds for. Gives false at the end, or at a total there.
    pub(super) fn advance(&mut self, is_meant: impl Fn(&Self) -> bool) -> Result<bool> {
        if let Some(row) = self.ahead.take() {
            self.row = row;
        } else if !self.next_row(&is_meant)? {
            return Ok(false);
        }
        let label = label_of(&self.row);
        if label.is_some() || self.chosen.total_row == Some(true) {
            let current = std::mem::take(&mut self.row);
            let has_more = self.next_row(&is_meant)?;
            self.ahead = Some(std::mem::replace(&mut self.row, current)).filter(|_| has_more);
            if self.is_left_out_as_total(label, !has_more) {
                return Ok(false);
            }
        }
        self.rows += 1;
        Ok(true)
    }

    /// Judges the current row, and says what was made of it unless the user has.
    fn is_left_out_as_total(&mut self, label: Option<usize>, is_last: bool) -> bool {
        let Some(label) = label.filter(|_| self.chosen.total_row.is_none()) else {
            return is_last && self.chosen.total_row == Some(true);
        };
        let above = &self.sample[..self.rows.min(self.sample.len())];
        let may_be = is_last && self.finds_total && self.totals.0 == 0;
        let is_total = may_be && sums_up(&self.row, label, above, above.len() == self.rows);
        self.totals.0 += 1;
        let text = excerpt(self.row.text(label).as_bytes());
        let notice = match (is_total, is_last) {
            (true, _) => InputNotice::TotalAssumed { text },
            (false, true) => InputNotice::TotalRow { text },
            // A key that comes again and again is a key.
            (false, false) if self.totals.0 > 1 => {
                self.totals.1 = None;
                return false;
            }
            (false, false) => InputNotice::TotalAmongRows { text },
        };
        self.totals.1 = Some(self.blame(notice, None));
        is_total
    }

    fn next_row(&mut self, is_meant: &impl Fn(&Self) -> bool) -> Result<bool> {
        while self.cutter.next(&mut self.lines, &mut self.row)? {
            // In a file of one column, an empty line can be an empty cell. Flink takes it for one.
            if self.row.width() == 0 && self.columns.len() == 1 && !self.shape.is_dump() {
                self.row.push(Some(""));
            }
            let has_cells = self.row.width() > 0;
            if !self.row.is_blank() || (has_cells && (self.shape.is_dump() || is_meant(self))) {
                return Ok(true);
            }
            if has_cells {
                self.blanks.get_or_insert((self.row.line, 0)).1 += 1;
            }
        }
        Ok(false)
    }

    /// For a row whose count is the sum of those above: leaves it out if it calls itself a total, and gives whether it does.
    pub(super) fn skip_total(&mut self) -> bool {
        let Some(label) = label_of(&self.row).filter(|_| self.chosen.total_row != Some(false)) else { return false };
        let text = excerpt(self.row.text(label).as_bytes());
        self.notices.push(self.blame(InputNotice::TotalSkipped { text }, None));
        self.totals.1 = None;
        true
    }

    /// Whether the current row could be cut into the right number of cells.
    #[inline]
    pub(super) fn check_row(&self) -> Result<()> {
        let (found, expected) = (self.row.width(), self.columns.len());
        match &self.row.fault {
            Some(fault) => Err(self.blame(fault.clone(), None)),
            None if self.row.fits(expected) => Ok(()),
            None => Err(self.blame(InputError::CellCount { found, expected }, None)),
        }
    }

    /// Reads the text of a cell of the current row, in whichever way its column is spelled.
    pub(super) fn value(
        &self,
        place: usize,
        text: &str,
        data_type: DataType,
    ) -> std::result::Result<Value, InputError> {
        let Column { spelling, respelled } = &self.columns[place];
        if let Some(value) = spelling.read_plain(text, data_type) {
            return Ok(value);
        }
        let value = spelling.read(text, data_type)?;
        if respelled.get().is_none() && Value::read(text, data_type).as_ref() != Some(&value) {
            let (text, value) = (excerpt(text.as_bytes()), value.to_cell().unwrap_or_default());
            _ = respelled.set(self.blame(InputNotice::Respelled { text, value }, Some(place)));
        }
        Ok(value)
    }

    /// Pins a cause to the line on which the current row begins.
    pub(super) fn blame(&self, cause: impl Cause, column: Option<usize>) -> Diagnostic {
        let column = column.map(|place| self.shape.names[place].clone());
        cause.at(Place::Line { file: self.lines.name.clone(), line: self.row.line, column })
    }

    pub(super) fn at(&self, line: u64, cause: impl Cause) -> Diagnostic {
        self.lines.at(line, cause)
    }

    /// All that a reader should know about the rows so far.
    pub(super) fn all_notices(&self) -> Vec<Diagnostic> {
        let respelled = self.columns.iter().filter_map(|column| column.respelled.get());
        let blanks = self.blanks.map(|(line, rows)| self.at(line, InputNotice::BlankRows { rows }));
        let tombstones =
            self.cutter.tombstones.map(|(line, messages)| self.at(line, InputNotice::Tombstones { messages }));
        let left_out = [blanks, tombstones, self.totals.1.clone()].into_iter().flatten();
        self.lines.notices.iter().chain(&self.notices).chain(respelled).cloned().chain(left_out).collect()
    }
}

/// The value that all which have one share.
pub(super) fn agreed<T: PartialEq>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values = values.flatten();
    values.next().filter(|first| values.all(|value| value == *first))
}
