//! Numbers and dates that are not spelled Flink's way.
//!
//! Most cells can be read in only one way, and those tell how to read the rest: `12,5` shows that `1.234` is above a
//! thousand, and `31/01/2024` that `01/02/2024` is in February. Where no cell tells, nothing is guessed. Text is never
//! respelled.

mod date;
mod number;

use super::{InputError, excerpt};
use crate::data::{DataType, MILLIS_PER_DAY, Value};
use crate::scenario::{DateOrder, DecimalMark};

const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// What is known of how a column is spelled.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spelling {
    pub mark: Option<DecimalMark>,
    pub order: Option<DateOrder>,
    /// Without a mark, `1.234` is still in doubt. That is so between semicolons, which go with decimal commas.
    pub doubts_points: bool,
}

impl Spelling {
    /// What these cells show. Where they disagree the first is followed, and the others are errors when they are read.
    pub(super) fn shown_by<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut marked = cells.clone().filter(|cell| cell.contains(['.', ',']));
        let mut dated = cells.filter(|cell| cell.len() >= 6 && !cell.bytes().take(4).all(|it| it.is_ascii_digit()));
        Self {
            mark: marked.find_map(|cell| only(MARKS, |mark| number::standard(cell, mark).is_some())),
            order: dated.find_map(|cell| only(ORDERS, |order| date::read(cell, order).is_some())),
            doubts_points: false,
        }
    }

    /// Reads a cell as Flink does, unless its column is known to be spelled otherwise.
    #[inline]
    pub(super) fn read_plain(self, text: &str, data_type: DataType) -> Option<Value> {
        let doubts_points = self.mark.map_or(self.doubts_points, |mark| mark == DecimalMark::Comma);
        let is_suspect = doubts_points && data_type.is_numeric() && text.contains('.');
        if is_suspect { None } else { Value::read(text, data_type) }
    }

    /// Reads a cell that [`Self::read_plain`] does not.
    pub(super) fn read(self, text: &str, data_type: DataType) -> Result<Value, InputError> {
        let readings = self.readings(text, data_type);
        let text = excerpt(text.as_bytes());
        match &readings[..] {
            [first, second] if data_type.is_numeric() => {
                Err(InputError::AmbiguousNumber { text, point: first.clone(), comma: second.clone() })
            }
            [first, second] => {
                Err(InputError::AmbiguousDate { text, day_first: first.clone(), month_first: second.clone() })
            }
            [only] if let Some(value) = Value::read(only, data_type) => Ok(value),
            _ => Err(InputError::BadCell { text, data_type: data_type.to_string() }),
        }
    }

    /// Each value of this type that the text can mean, in Flink's spelling.
    pub(super) fn readings(self, text: &str, data_type: DataType) -> Vec<String> {
        let mut readings = match data_type {
            DataType::Date | DataType::Timestamp(_) => self.dates(text, data_type == DataType::Date),
            _ if data_type.is_numeric() => self.numbers(text, data_type.is_integer()),
            _ => vec![text.to_owned()],
        };
        readings.dedup();
        readings.retain(|reading| Value::read(reading, data_type).is_some());
        readings
    }

    fn numbers(self, text: &str, is_integer: bool) -> Vec<String> {
        let is_plain = !self.doubts_points && text.contains('.') && !text.contains(',');
        let known = self.mark.or(is_plain.then_some(DecimalMark::Point));
        let marks = MARKS.into_iter().filter(|mark| known.is_none_or(|known| known == *mark));
        let numbers = marks.filter_map(|mark| number::standard(text, mark));
        numbers.map(|number| if is_integer { number::without_zero_fraction(number) } else { number }).collect()
    }

    fn dates(self, text: &str, is_date: bool) -> Vec<String> {
        // Those who write dates with points put the day first.
        let has_points = text.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with('.');
        let known = self.order.or(has_points.then_some(DateOrder::DayFirst));
        let orders = ORDERS.into_iter().filter(|order| known.is_none_or(|known| known == *order));
        let times = orders.filter_map(|order| date::read(text, order));
        match is_date {
            true => times.filter(|time| time.millis() % MILLIS_PER_DAY == 0).map(|it| it.date().to_string()).collect(),
            false => times.map(|time| time.to_sql(0)).collect(),
        }
    }
}

/// What a cell looks like, in any spelling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Look {
    Missing,
    Number,
    Date,
    Flag,
    Text,
}

/// The usual ways to write that a value is missing.
pub(super) const NULL_SPELLINGS: [&str; 8] = ["NA", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "None"];

impl Look {
    pub(super) fn of(cell: &str) -> Self {
        match cell.trim() {
            cell if cell.is_empty() || NULL_SPELLINGS.contains(&cell) => Self::Missing,
            "NaN" | "nan" | "inf" | "-inf" | "Infinity" | "-Infinity" => Self::Number,
            // A spreadsheet's error, such as `#DIV/0!`.
            cell if cell.starts_with('#') && cell.ends_with(['!', '?']) => Self::Missing,
            cell if Value::read(cell, DataType::Boolean).is_some() => Self::Flag,
            cell if !cell.contains(|it: char| it.is_ascii_digit()) => Self::Text,
            cell if MARKS.iter().any(|mark| number::standard(cell, *mark).is_some()) => Self::Number,
            cell if ORDERS.iter().any(|order| date::read(cell, *order).is_some()) => Self::Date,
            _ => Self::Text,
        }
    }

    /// What most of a column's cells look like, if that is not text.
    pub(super) fn of_most<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let looks: Vec<_> = cells.map(Self::of).filter(|look| *look != Self::Missing).collect();
        let prevails = |look: &Self| looks.iter().filter(|it| *it == look).count() * 2 > looks.len();
        [Self::Number, Self::Date, Self::Flag].into_iter().find(prevails)
    }
}

/// The one of two choices that works, unless both or neither do.
fn only<T: Copy>([first, second]: [T; 2], works: impl Fn(T) -> bool) -> Option<T> {
    match (works(first), works(second)) {
        (true, false) => Some(first),
        (false, true) => Some(second),
        _ => None,
    }
}
