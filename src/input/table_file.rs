//! The rows of a table that is kept in a file.

use super::declared::Declared;
use super::header::{Header, is_same_name};
use super::record::Dialect;
use super::sheet::Sheet;
use super::{File, Format, InputError, InputNotice, PackedRows, Source, Syntax, excerpt, read_cell};
use crate::data::{DataType, RowKind, Value};
use crate::diagnostic::{Cause, Diagnostic, Place, Result};

/// How many rows one call reads.
const SLICE: usize = 4096;

/// Reads the wanted fields of every row. As in Flink, the other cells are not looked at.
pub(super) struct TableFile {
    sheet: Sheet,
    cells: Cells,
    /// Whether the plan expects other kinds than +I.
    is_updating: bool,
    /// Where the first error was ignored, and how many rows had one.
    ignored: Option<(Place, u64)>,
}

/// Which cells are read, and how.
struct Cells {
    format: Format,
    /// Each wanted field's place in the file, and its type.
    wanted: Vec<(usize, DataType)>,
    /// The same for the fields that only tell rows apart. Flink would not read them, so they cannot fail.
    hidden: Vec<Option<(usize, DataType)>>,
}

impl TableFile {
    pub(super) fn open(
        name: &str,
        file: File,
        format: &Format,
        source: &Source,
        (wanted, hidden): (&[usize], &[usize]),
    ) -> Result<Self> {
        let file = file.with_reading(&format.reading);
        let declared = Declared { format, fields: &source.fields, wanted };
        let names: Vec<_> = source.fields.iter().map(|field| field.name.as_str()).collect();
        let mut format = format.clone();
        let mut sheet = Sheet::open(name, file, |head| {
            let shape;
            (shape, format.is_declared) =
                if format.is_declared { declared.shape(head) } else { (head.shape(&names, None), false) };
            shape
        })?;
        if !format.is_declared {
            sheet = sheet.undeclared()?;
            let other = InputNotice::OtherFormat { format: format.syntax.name().into() }.at(Place::File(name.into()));
            sheet.notices.extend(declared.format.is_declared.then_some(other));
        }
        // The page names an undeclared table's columns in their order, but a script means JSON's members by name.
        let has_order = !(sheet.is_json() && source.declared);
        let places = |fields: &[usize]| places(&sheet, &names, fields, has_order);
        let find = |&field: &usize| Some((places(&[field]).ok()?[0], source.fields[field].data_type));
        let hidden: Vec<_> = hidden.iter().map(find).collect();
        let places = places(wanted)?;
        if source.declared && !format.is_declared && (sheet.shape.header != Header::Absent || sheet.is_json()) {
            for (field, place) in wanted.iter().zip(&places) {
                let (name, found) = (names[*field].to_owned(), sheet.shape.names[*place].clone());
                if !is_same_name(&name, &found) {
                    sheet
                        .notices
                        .push(sheet.at(sheet.shape.skip_lines + 1, InputNotice::ColumnByPlace { name, found }));
                }
            }
        }
        let read = places.iter().copied().chain(hidden.iter().flatten().map(|(place, _)| *place));
        sheet.cutter.narrow(&Vec::from_iter(read), false);
        if format.is_declared {
            compare(&mut sheet, &declared, &places);
            // Only the cells that Flink would look at can show that it would fail.
            sheet.learn_spellings(&places, sheet.shape.dialect != Dialect::Separated(declared.separated()));
        }
        let wanted = places.into_iter().zip(wanted.iter().map(|field| source.fields[*field].data_type)).collect();
        Ok(Self { sheet, cells: Cells { format, wanted, hidden }, is_updating: source.updating, ignored: None })
    }

    /// Reads a slice. Gives how much has been read, or `None` once all has.
    pub(super) fn read_some(&mut self, rows: &mut PackedRows) -> Result<Option<f32>> {
        let Self { sheet, cells, is_updating, ignored } = self;
        for _ in 0..SLICE {
            if !sheet.advance(|sheet| cells.keeps_blank_row(sheet))? {
                return Ok(None);
            }
            if sheet.row.kind != RowKind::Insert && !*is_updating {
                return Err(sheet.blame(InputError::UnplannedChange { kind: sheet.row.kind.to_string() }, None));
            }
            let error = sheet.check_row().err().or_else(|| cells.read(sheet, rows));
            match error {
                Some(error) if !cells.format.skip_errors => return Err(error),
                Some(error) => ignored.get_or_insert_with(|| (error.place().clone(), 0)).1 += 1,
                None => {}
            }
        }
        Ok(Some(sheet.lines.fraction_read()))
    }

    /// The format that the file turned out to have.
    pub(super) fn format(&self) -> Format {
        let format = self.cells.format.clone();
        match self.sheet.shape.dialect {
            Dialect::Separated(it) => Format { delimiter: it.separator, quote: it.quote, ..format },
            Dialect::Json(_) if !format.is_declared => Format { syntax: Syntax::Json, ..format },
            _ => format,
        }
    }

    pub(super) fn notices(self) -> Vec<Diagnostic> {
        let ignored = self.ignored.map(|(place, rows)| InputNotice::ErrorsIgnored { rows }.at(place));
        self.sheet.all_notices().into_iter().chain(ignored).collect()
    }
}

impl Cells {
    /// To Flink, a row of bare separators is a row like any other.
    fn keeps_blank_row(&self, sheet: &Sheet) -> bool {
        let reads = || sheet.check_row().is_ok() && self.read(sheet, &mut PackedRows::default()).is_none();
        self.format.is_declared && (self.format.skip_errors || reads())
    }

    /// Adds the current row, with NULL for each cell that cannot be read. Gives the first such cell's error.
    #[inline]
    fn read(&self, sheet: &Sheet, rows: &mut PackedRows) -> Option<Diagnostic> {
        let (row, mut first_error) = (rows.begin_row(sheet.row.kind, self.wanted.len() + self.hidden.len()), None);
        for &(place, data_type) in &self.wanted {
            // Nearly every cell is spelled as Flink spells it, and text is packed as it stands.
            let text = sheet.row.cell(place).filter(|text| Some(*text) != self.format.null_literal.as_deref());
            match text {
                Some(text) if data_type.is_text() => row.push_text(text),
                Some(text)
                    if !text.is_empty()
                        && let Some(value) = &sheet.spelling(place).read_plain(text, data_type) =>
                {
                    row.push(value);
                }
                _ => row.push(&self.value(sheet, place, data_type).unwrap_or_else(|cause| {
                    first_error.get_or_insert_with(|| sheet.blame(cause, Some(place)));
                    Value::Null
                })),
            }
        }
        let hidden = |(place, data_type)| self.value(sheet, place, data_type).unwrap_or(Value::Null);
        self.hidden.iter().for_each(|field| row.push(&field.map_or(Value::Null, hidden)));
        first_error
    }

    #[inline(never)]
    fn value(&self, sheet: &Sheet, place: usize, data_type: DataType) -> std::result::Result<Value, InputError> {
        let format = &self.format;
        let Some(text) = sheet.row.cell(place) else { return Ok(Value::Null) };
        // Under 'ignore-parse-errors' Flink makes NULL of another spelling, and does not fail.
        let read =
            |text| if format.skip_errors { read_cell(text, data_type) } else { sheet.value(place, text, data_type) };
        match text {
            _ if Some(text) == format.null_literal.as_deref() => Ok(Value::Null),
            "" if !data_type.is_text() && !format.is_declared => Ok(Value::Null),
            "" if !data_type.is_text() && !sheet.is_json() => {
                Err(InputError::EmptyCell { data_type: data_type.to_string() })
            }
            _ if format.iso_timestamps && matches!(data_type, DataType::Timestamp(_)) => {
                read(&text.replacen('T', " ", 1))
            }
            _ => read(text),
        }
    }
}

/// Where the wanted fields are in the file: by name where the header has the table's names, and otherwise in order.
fn places(sheet: &Sheet, names: &[&str], wanted: &[usize], has_order: bool) -> Result<Vec<usize>> {
    let is_named = names.iter().all(|name| sheet.column(name).is_ok());
    let is_moved = |(place, name): (usize, &&str)| sheet.column(name).is_ok_and(|found| found != place);
    let fits = [sheet.shape.own_names().len(), sheet.shape.names.len()].contains(&names.len());
    if has_order && !is_named && fits && !names.iter().enumerate().any(is_moved) {
        return Ok(wanted.to_vec());
    }
    wanted.iter().map(|field| sheet.column(names[*field])).collect()
}

/// Says where the file is not what its CREATE TABLE declares.
fn compare(sheet: &mut Sheet, declared: &Declared<'_>, places: &[usize]) {
    let shape = &sheet.shape;
    let has_the_names = shape.names.iter().zip(declared.fields).all(|(name, field)| is_same_name(name, &field.name));
    let header = match shape.header {
        Header::Absent => None,
        _ if places != declared.wanted || shape.names.len() != declared.fields.len() => {
            Some(InputNotice::ColumnsByName)
        }
        _ if has_the_names => Some(InputNotice::HeaderSkipped),
        _ => Some(InputNotice::HeaderAssumed { names: excerpt(shape.names.join(", ").as_bytes()) }),
    };
    let separator = match shape.dialect {
        Dialect::Separated(it) if it.separator != declared.format.delimiter => {
            Some(InputNotice::OtherSeparator { separator: it.separator.escape_ascii().to_string() })
        }
        Dialect::Json(_) if declared.format.syntax == Syntax::Csv => Some(InputNotice::JsonLines),
        _ => None,
    };
    let is_padded = |place: &usize| *place > 0 && sheet.sampled(*place).all(|cell| cell.starts_with(' '));
    let spaces = match shape.dialect.skips_spaces() {
        true => Some(InputNotice::SpacesSkipped),
        false => (!sheet.sample.is_empty() && places.iter().any(is_padded)).then_some(InputNotice::SpacesKept),
    };
    for notice in [separator, header, spaces].into_iter().flatten() {
        sheet.notices.push(sheet.at(sheet.shape.skip_lines + 1, notice));
    }
}
