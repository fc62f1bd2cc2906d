//! A file as rows under named columns, whatever its format. Keys, tables and previews are all read through this.

use std::cell::OnceCell;

use super::header::{Header, is_same_name};
use super::lines::Lines;
use super::record::{Cutter, Dialect, Record};
use super::shape::{Head, Shape};
use super::spelling::{Look, Spelling};
use super::{File, InputError, InputNotice, MAX_COLUMNS, excerpt};
use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Diagnostic, Place, Result};
use crate::scenario::{DecimalMark, Layout, Reading};

/// How many cells decide whether a column holds numbers or dates.
const GLANCED_CELLS: usize = 200;
const TOTAL_WORDS: [&str; 8] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计"];

pub(super) struct Sheet {
    pub shape: Shape,
    /// The first rows below the header that are not blank.
    pub sample: Vec<Record>,
    pub row: Record,
    pub chosen: Reading,
    /// What was found out about the file as a whole.
    pub notices: Vec<Diagnostic>,
    lines: Lines,
    cutter: Cutter,
    columns: Vec<Column>,
    /// The first blank row that was left out although it might have been meant, and how many there were.
    blanks: Option<(u64, u64)>,
    /// The latest row, if it calls itself a total.
    total: Option<(u64, String)>,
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
        let mut lines = Lines::open(name, file)?;
        let head = Head { name, text: lines.head()?, chosen: &chosen };
        let shape = find_shape(&head);
        let has_header = shape.header != Header::Absent;
        let mut sample = head.rows(shape.dialect, &shape.names, shape.skip_lines, usize::MAX);
        sample.drain(..usize::from(has_header).min(sample.len()));
        sample.retain(|row| !row.is_blank());
        let mut sheet = Self {
            cutter: Cutter::new(shape.dialect, &shape.names),
            columns: shape.names.iter().map(|_| Column::default()).collect(),
            row: Record::default(),
            notices: Vec::new(),
            blanks: None,
            total: None,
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
            for place in 0..sheet.row.width() {
                sheet.cell(place).map_err(|cause| sheet.blame(cause, None))?;
            }
        }
        Ok(sheet)
    }

    /// Opens a file that nothing describes, but for some names of its columns.
    pub(super) fn discover(name: &str, file: File, names: &[&str]) -> Result<Self> {
        let mut sheet = Self::open(name, file, |head| head.shape(names, None))?;
        match sheet.sample.first() {
            Some(Record { fault: Some(fault), line, .. }) if sheet.is_json() => Err(sheet.at(*line, fault.clone())),
            _ if sheet.shape.names.len() > MAX_COLUMNS => {
                Err(InputError::TooManyColumns { limit: MAX_COLUMNS }.at(Place::File(name.into())))
            }
            _ if sheet.shape.names.is_empty() => Err(InputError::EmptyFile.at(Place::File(name.into()))),
            _ => {
                sheet.describe();
                sheet.learn_spellings(&Vec::from_iter(0..sheet.columns.len()), true);
                Ok(sheet)
            }
        }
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
        let Shape { dialect, skip_lines, header, ref names } = self.shape;
        let layout = match dialect {
            Dialect::Separated(it) if it.separator == b',' => None,
            Dialect::Separated(it) => {
                Some(InputNotice::SeparatorFound { separator: it.separator.escape_ascii().to_string() })
            }
            Dialect::Lines => Some(InputNotice::OneKeyALine),
            Dialect::Json(_) => Some(InputNotice::JsonLines),
            Dialect::KeyCount | Dialect::CountKey => None,
        };
        let header = match (header, dialect) {
            (Header::Likely, _) => Some(InputNotice::HeaderAssumed { names: excerpt(names.join(", ").as_bytes()) }),
            (Header::Absent, Dialect::Separated(_) | Dialect::Lines) => Some(InputNotice::NoHeader),
            _ => None,
        };
        let found = [
            layout.filter(|_| self.chosen.layout.is_none()),
            (dialect.skips_spaces() && self.chosen.skip_spaces.is_none()).then_some(InputNotice::SpacesSkipped),
            header.filter(|_| self.chosen.header.is_none()),
        ];
        let notices: Vec<_> = found.into_iter().flatten().map(|notice| self.at(skip_lines + 1, notice)).collect();
        self.notices.extend(notices);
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
        matches!(self.shape.dialect, Dialect::Json(_))
    }

    pub(super) fn encoding(&self) -> Option<&str> {
        self.lines.encoding.as_deref()
    }

    /// The column of this name: exactly, or else in any case.
    pub(super) fn column(&self, name: &str) -> Result<usize> {
        let names = &self.shape.names;
        let loosely = || names.iter().position(|known| is_same_name(known, name));
        names.iter().position(|known| known == name).or_else(loosely).ok_or_else(|| {
            let (name, columns) = (name.into(), names.join(", "));
            let cause = match self.shape.header != Header::Absent || self.is_json() {
                true => InputError::NoSuchColumn { name, columns },
                false => InputError::NoHeaderToName { name, columns },
            };
            self.at(self.shape.skip_lines + 1, cause)
        })
    }

    /// Moves to the next row that is not blank, or that `is_meant` holds for. Gives false at the end.
    pub(super) fn advance(&mut self, is_meant: impl Fn(&Self) -> bool) -> Result<bool> {
        while self.cutter.next(&mut self.lines, &mut self.row)? {
            // In a file of one column, an empty line can be an empty cell. Flink takes it for one.
            if self.row.width() == 0 && self.columns.len() == 1 && !self.is_json() {
                self.row.push(Some(b""));
            }
            let has_cells = self.row.width() > 0;
            if !self.row.is_blank() || (has_cells && (self.is_json() || is_meant(self))) {
                let first = self.row.get(0).unwrap_or_default();
                let word = TOTAL_WORDS.iter().find(|word| word.as_bytes().eq_ignore_ascii_case(first));
                self.total = word.map(|_| (self.row.line, excerpt(first)));
                return Ok(true);
            }
            if has_cells {
                self.blanks.get_or_insert((self.row.line, 0)).1 += 1;
            }
        }
        Ok(false)
    }

    /// Leaves out the current row, if it calls itself a total. Gives whether it does.
    pub(super) fn skip_total(&mut self) -> bool {
        let notice = self.total.take().map(|(line, text)| self.at(line, InputNotice::TotalSkipped { text }));
        notice.map(|notice| self.notices.push(notice)).is_some()
    }

    /// Whether the current row could be cut into the right number of cells.
    pub(super) fn check_row(&self) -> Result<()> {
        let (found, expected) = (self.row.width(), self.columns.len());
        match &self.row.fault {
            Some(fault) => Err(self.blame(fault.clone(), None)),
            None if self.row.fits(expected) => Ok(()),
            None => Err(self.blame(InputError::CellCount { found, expected }, None)),
        }
    }

    /// A cell of the current row. `None` is JSON's null.
    pub(super) fn cell(&self, place: usize) -> std::result::Result<Option<&str>, InputError> {
        self.row.get(place).map(|bytes| self.lines.check(bytes)).transpose()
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
        cause.at(Place::Line { file: self.lines.name.clone(), line, column: None })
    }

    pub(super) fn fraction_read(&self) -> f32 {
        self.lines.fraction_read()
    }

    /// All that a reader should know about the rows so far.
    pub(super) fn all_notices(&self) -> Vec<Diagnostic> {
        let respelled = self.columns.iter().filter_map(|column| column.respelled.get());
        let blanks = self.blanks.map(|(line, rows)| self.at(line, InputNotice::BlankRows { rows }));
        let total = self.total.clone().map(|(line, text)| self.at(line, InputNotice::TotalRow { text }));
        self.lines.notice.iter().chain(&self.notices).chain(respelled).cloned().chain(blanks).chain(total).collect()
    }
}

/// The value that all which have one share.
pub(super) fn agreed<T: PartialEq>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values = values.flatten();
    values.next().filter(|first| values.all(|value| value == *first))
}
