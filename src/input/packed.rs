//! Stores input rows compactly, in about as many bytes as their file has.
//!
//! A run can go back to any row, so all are kept, and a [`Value`] takes several times the room of a short cell. Rows are
//! therefore held as bytes and turned into values as they are read, much as Flink keeps rows in binary form.
//!
//! A row is its kind and then its fields, each a tag and its content. Numbers are written seven bits to a byte,
//! but for a time's milliseconds, which are never few.

use crate::data::{Decimal, Nesting, Row, RowKind, Timestamp, Value};
use crate::diagnostic::Result;
use crate::operator::Change;
use crate::slices::Pace;

/// One large buffer would need room for two of itself whenever it grew.
const BLOCK_ROWS: usize = 1024;

const NULL: u8 = 0;
const BOOLEAN: u8 = 1;
const INT: u8 = 2;
const FLOAT: u8 = 3;
const DOUBLE: u8 = 4;
const DECIMAL: u8 = 5;
const TEXT: u8 = 6;
const DATE: u8 = 7;
const TIMESTAMP: u8 = 8;
const UUID: u8 = 9;
const TIME: u8 = 10;
const INSTANT: u8 = 11;
const BYTES: u8 = 12;
const NESTED: u8 = 13;

/// Rows that all have the same number of fields.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackedRows {
    blocks: Vec<Block>,
    width: usize,
    /// How many of the last fields only tell rows apart, and are not the query's.
    hidden: usize,
    rows: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    bytes: Vec<u8>,
    /// Text is kept apart, so that it need not be checked for being UTF-8 again.
    text: String,
    /// Where each row begins in the two.
    starts: Vec<[usize; 2]>,
}

impl PackedRows {
    pub(super) fn hiding(hidden: usize) -> Self {
        Self { hidden, ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows
    }

    pub(super) fn push(&mut self, kind: RowKind, row: &[Value]) {
        let block = self.begin_row(kind, row.len());
        row.iter().for_each(|value| block.push(value));
    }

    /// Gives the block to which so many fields then have to be added.
    #[inline]
    pub(super) fn begin_row(&mut self, kind: RowKind, width: usize) -> &mut Block {
        if self.rows.is_multiple_of(BLOCK_ROWS) {
            self.add_block();
        }
        let block = &mut self.blocks[self.rows / BLOCK_ROWS];
        block.starts.push([block.bytes.len(), block.text.len()]);
        block.bytes.push(kind as u8);
        (self.rows, self.width) = (self.rows + 1, width);
        block
    }

    /// It will be about as large as the one before.
    #[cold]
    fn add_block(&mut self) {
        let next = self.blocks.last_mut().map(|Block { bytes, text, .. }| {
            bytes.shrink_to_fit();
            text.shrink_to_fit();
            let room = |length: usize| (length + length / 8).min(1 << 20);
            let (bytes, text) = (Vec::with_capacity(room(bytes.len())), String::with_capacity(room(text.len())));
            Block { bytes, text, starts: Vec::with_capacity(BLOCK_ROWS) }
        });
        self.blocks.push(next.unwrap_or_default());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Change {
        self.unpack(index, self.width - self.hidden)
    }

    /// A row with its hidden fields.
    pub(crate) fn whole(&self, index: usize) -> Change {
        self.unpack(index, self.width)
    }

    /// These of its rows, in this order.
    pub(super) fn picked(&self, indexes: impl Iterator<Item = usize>) -> Self {
        let mut picked = Self::hiding(self.hidden);
        indexes.map(|index| self.whole(index)).for_each(|change| picked.push(change.kind, &change.row));
        picked
    }

    #[inline(always)]
    fn unpack(&self, index: usize, width: usize) -> Change {
        let Block { bytes, text, starts } = &self.blocks[index / BLOCK_ROWS];
        let start = starts[index % BLOCK_ROWS];
        let mut rest = Unpacker { bytes: &bytes[start[0]..], text: &text[start[1]..] };
        Change::new(
            RowKind::ALL[usize::from(rest.byte())],
            Row::build(
                width,
                #[inline(always)]
                |_| rest.value(),
            ),
        )
    }

    /// The first rows, whole.
    pub(crate) async fn first(&self, rows: usize) -> Result<Vec<Change>> {
        let (mut changes, mut pace) = (Vec::new(), Pace::default());
        for index in 0..rows.min(self.rows) {
            changes.push(self.whole(index));
            pace.after(1).await?;
        }
        Ok(changes)
    }
}

impl Block {
    #[inline]
    pub(super) fn push(&mut self, value: &Value) {
        match value {
            Value::Null => self.write(NULL, &[]),
            Value::Boolean(boolean) => self.write(BOOLEAN, &[(*boolean).into()]),
            Value::Int(integer) => self.write(INT, &[*integer]),
            Value::Float(float) => self.write(FLOAT, &[float.to_bits().into()]),
            // A round number's zeros are at its low end, where they would not be left out.
            Value::Double(double) => self.write(DOUBLE, &[double.to_bits().swap_bytes().cast_signed()]),
            Value::Decimal(it) => {
                self.write(DECIMAL, &[(it.unscaled() >> 64) as i64, it.unscaled() as i64, it.scale().into()])
            }
            Value::Date(days) => self.write(DATE, &[(*days).into()]),
            Value::Timestamp(time) => self.write_time(TIMESTAMP, *time),
            Value::Uuid(high, low) => self.write(UUID, &[high.cast_signed(), low.cast_signed()]),
            Value::Text(text) => self.push_text(text),
            Value::Time(millis) => self.write(TIME, &[(*millis).into()]),
            Value::Instant(time) => self.write_time(INSTANT, *time),
            Value::Bytes(bytes) => {
                self.write(BYTES, &[bytes.len() as i64]);
                self.bytes.extend_from_slice(bytes);
            }
            Value::Nested(nesting, parts) => {
                self.write(NESTED, &[*nesting as i64, parts.len() as i64]);
                parts.iter().for_each(|part| self.push(part));
            }
        }
    }

    #[inline]
    pub(super) fn push_text(&mut self, text: &str) {
        self.write(TEXT, &[text.len() as i64]);
        self.text.push_str(text);
    }

    #[inline]
    fn write_time(&mut self, tag: u8, time: Timestamp) {
        self.write(tag, &[time.nano_of_milli().into()]);
        self.bytes.extend_from_slice(&time.millis().to_le_bytes());
    }

    #[inline(always)]
    fn write(&mut self, tag: u8, numbers: &[i64]) {
        self.bytes.push(tag);
        numbers.iter().for_each(|number| pack_number(*number, &mut self.bytes));
    }
}

/// The sign moves to the lowest bit, so that small negative numbers are short too.
#[inline]
fn pack_number(number: i64, bytes: &mut Vec<u8>) {
    let mut rest = ((number << 1) ^ (number >> 63)).cast_unsigned();
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
}

/// What has not been read yet.
struct Unpacker<'a> {
    bytes: &'a [u8],
    text: &'a str,
}

impl Unpacker<'_> {
    #[inline(always)]
    fn value(&mut self) -> Value {
        match self.byte() {
            INT => Value::Int(self.number()),
            TEXT => {
                let length = self.number() as usize;
                let (text, rest) = self.text.split_at(length);
                self.text = rest;
                Value::text(text)
            }
            TIMESTAMP => Value::Timestamp(self.time()),
            tag => self.rarer_value(tag),
        }
    }

    fn rarer_value(&mut self, tag: u8) -> Value {
        match tag {
            BOOLEAN => Value::Boolean(self.number() != 0),
            FLOAT => Value::Float(f32::from_bits(self.number() as u32)),
            DOUBLE => Value::Double(f64::from_bits(self.number().cast_unsigned().swap_bytes())),
            DECIMAL => {
                let unscaled = i128::from(self.number()) << 64 | i128::from(self.number().cast_unsigned());
                Value::Decimal(Decimal::new(unscaled, self.number() as u8))
            }
            DATE => Value::Date(self.number() as i32),
            UUID => Value::Uuid(self.number().cast_unsigned(), self.number().cast_unsigned()),
            TIME => Value::Time(self.number() as i32),
            INSTANT => Value::Instant(self.time()),
            BYTES => Value::Bytes((0..self.number()).map(|_| self.byte()).collect()),
            NESTED => {
                let nesting = [Nesting::Array, Nesting::Map, Nesting::Row][self.number() as usize];
                Value::Nested(nesting, (0..self.number()).map(|_| self.value()).collect::<Vec<_>>().into())
            }
            _ => Value::Null,
        }
    }

    #[inline(always)]
    fn time(&mut self) -> Timestamp {
        let nanos = self.number() as u32;
        let (millis, rest) = self.bytes.split_first_chunk().expect("a time is written whole");
        self.bytes = rest;
        Timestamp::from_parts(i64::from_le_bytes(*millis), nanos)
    }

    #[inline(always)]
    fn number(&mut self) -> i64 {
        let (mut bits, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            bits |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return (bits >> 1).cast_signed() ^ -(bits & 1).cast_signed();
            }
            shift += 7;
        }
    }

    fn byte(&mut self) -> u8 {
        let byte = self.bytes[0];
        self.bytes = &self.bytes[1..];
        byte
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::DataType;

    #[test]
    fn rows_come_back_as_they_were_across_blocks() {
        let cells = [
            ("BOOLEAN", "true"),
            ("BIGINT", "-9223372036854775808"),
            ("BIGINT", "9223372036854775807"),
            ("FLOAT", "-Infinity"),
            ("DOUBLE", "-0.0"),
            ("DOUBLE", "0.1"),
            ("DECIMAL(38, 2)", "-999999999999999999999999999999999999.99"),
            ("DECIMAL(5, 2)", "-0.01"),
            ("STRING", ""),
            ("STRING", &"上海".repeat(40)),
            ("DATE", "1969-12-31"),
            ("TIMESTAMP(9)", "1969-12-31 23:59:59.000999999"),
            ("TIMESTAMP_LTZ(6)", "2024-03-01 09:00:00.000001Z"),
            ("ROW<a TIME, b MAP<STRING, BYTES ARRAY>>", r#"["09:00:01", {"k": ["AQI=", null]}]"#),
            ("UUID", "f8736a21-f985-732a-7b99-a1261183c186"),
        ];
        let values = cells.map(|(data_type, cell)| Value::read(cell, DataType::parse(data_type).unwrap()).unwrap());
        let row = |index: usize| [values[index % values.len()].clone(), Value::Null, Value::Int(index as i64)];
        let mut packed = PackedRows::default();
        (0..2 * BLOCK_ROWS + 1).for_each(|index| packed.push(RowKind::ALL[index % 4], &row(index)));
        for (index, change) in crate::slices::at_once(packed.first(usize::MAX)).unwrap().iter().enumerate() {
            assert_eq!((change.kind, &change.row[..]), (RowKind::ALL[index % 4], &row(index)[..]));
        }
        assert_eq!(packed.len(), 2 * BLOCK_ROWS + 1);
    }
}
