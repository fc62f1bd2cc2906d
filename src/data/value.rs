//! One field of a row, and how it is read from a cell and printed.
//!
//! Reading mirrors `CsvToRowDataConverters`. It is stricter in two places where Flink would change the data without a
//! word: a BOOLEAN must be `true` or `false`, and a date must exist.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD as BASE64, STANDARD_NO_PAD};
use smol_str::SmolStr;

use super::float::{parse_float, write_float};
use super::nested::write_nested;
use super::{CivilDate, DataType, Decimal, Nesting, Timestamp};

/// A SQL value. Equality and order here are those of keys and state, where NULL equals NULL and sorts first; SQL's
/// own `=` and `<` are not these. It displays as Flink prints it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Value {
    Null,
    Boolean(bool),
    /// Any of the four integer types.
    Int(i64),
    Float(f32),
    Double(f64),
    Decimal(Decimal),
    /// Up to 23 bytes lie in the value itself, and longer text is shared.
    Text(SmolStr),
    /// Days since 1970.
    Date(i32),
    Timestamp(Timestamp),
    /// The high and the low 64 bits.
    Uuid(u64, u64),
    /// Milliseconds since midnight.
    Time(i32),
    /// A TIMESTAMP_LTZ, as the date and the time in UTC.
    Instant(Timestamp),
    Bytes(Arc<[u8]>),
    /// An ARRAY, a MAP, a MULTISET or a ROW. They share a variant so that dropping any value takes few tests.
    Nested(Nesting, Arc<Vec<Value>>),
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether this is TRUE, and so neither FALSE nor NULL.
    pub(crate) fn is_true(&self) -> bool {
        matches!(self, Self::Boolean(true))
    }

    /// Compares as the code that Flink generates does, with Java's `<` and `==` on floating-point numbers. There 0.0
    /// equals -0.0, and NaN is in no order with anything.
    #[inline]
    pub(crate) fn compare_primitives(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(this), Self::Int(that)) => Some(this.cmp(that)),
            (Self::Text(this), Self::Text(that)) => Some(this.cmp(that)),
            (Self::Float(this), Self::Float(that)) => this.partial_cmp(that),
            (Self::Double(this), Self::Double(that)) => this.partial_cmp(that),
            _ => Some(self.cmp(other)),
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Int(integer) = self { Some(*integer) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Reads a cell, or gives `None` if it is not of that type. A decimal with too many digits is NULL, as in Flink.
    /// BYTES are in Base64. A nested value is [JSON](Self::from_json), or its parts between semicolons as in Flink's CSV.
    pub(crate) fn read(text: &str, data_type: DataType) -> Option<Self> {
        let trimmed = || trim(text);
        match data_type {
            DataType::Null => None,
            DataType::Char(_) | DataType::String | DataType::Unknown(_) => Some(Self::text(text)),
            DataType::Boolean => trimmed().to_ascii_lowercase().parse().ok().map(Self::Boolean),
            DataType::TinyInt | DataType::SmallInt | DataType::Int | DataType::BigInt => {
                trimmed().parse().ok().filter(|&integer| data_type.wrap(integer) == integer).map(Self::Int)
            }
            DataType::Float => parse_float(trimmed()).map(Self::Float),
            DataType::Double => parse_float(trimmed()).map(Self::Double),
            DataType::Decimal { precision, scale } => Decimal::parse(trimmed(), precision, scale).map(Self::from),
            DataType::Date => CivilDate::parse(trimmed()).map(Self::from),
            // Flink keeps the milliseconds of even a TIMESTAMP(0), and every digit of a type finer than those.
            DataType::Timestamp(precision) => {
                Some(Self::Timestamp(Timestamp::parse(trimmed())?.truncate(if precision <= 3 { 3 } else { 9 })))
            }
            DataType::TimestampLtz(precision) => {
                let in_utc = trimmed().strip_suffix('Z').unwrap_or(trimmed()).replacen('T', " ", 1);
                Some(Self::Instant(Timestamp::parse(&in_utc)?.truncate(if precision <= 3 { 3 } else { 9 })))
            }
            DataType::Time(_) => Some(Self::Time(Timestamp::parse_time(trimmed())?.millis() as i32)),
            DataType::Bytes => Some(Self::Bytes(STANDARD_NO_PAD.decode(trimmed().trim_end_matches('=')).ok()?.into())),
            DataType::Uuid => read_uuid(trimmed()),
            _ if trimmed().starts_with(['[', '{']) => Self::from_json(text, data_type),
            _ if data_type.entry_types().is_some() || data_type.parts().any(DataType::is_nested) => None,
            DataType::Row(fields) if text.split(';').count() != fields.len() => None,
            _ => {
                let cells = text.split(';').filter(|_| !text.is_empty() || matches!(data_type, DataType::Row(_)));
                let parts = cells.enumerate().map(|(place, cell)| Self::read(cell, data_type.part(place)));
                let parts = parts.collect::<Option<Vec<_>>>()?;
                Some(if matches!(data_type, DataType::Row(_)) { Self::row(parts) } else { Self::array(parts) })
            }
        }
    }

    /// The cell of a file that is read as this value. NULL has none.
    pub fn to_cell(&self) -> Option<String> {
        match self {
            Self::Null => None,
            Self::Decimal(decimal) => Some(decimal.to_plain_string()),
            Self::Timestamp(timestamp) => Some(timestamp.to_sql(0)),
            Self::Instant(instant) => Some(instant.to_sql(0) + "Z"),
            Self::Time(millis) => Some(Timestamp::from_millis((*millis).into()).time_to_sql(0)),
            Self::Bytes(bytes) => Some(BASE64.encode(bytes)),
            Self::Nested(..) => Some(self.to_json(DataType::Null)),
            other => Some(other.to_string()),
        }
    }

    fn key(&self) -> Key<'_> {
        match self {
            Self::Null => Key::Null,
            Self::Boolean(boolean) => Key::Boolean(*boolean),
            Self::Int(integer) => Key::Int(*integer),
            Self::Float(float) => Key::Float(ordered_bits((*float).into())),
            Self::Double(double) => Key::Double(ordered_bits(*double)),
            Self::Decimal(decimal) => Key::Decimal(decimal),
            Self::Text(text) => Key::Text(text),
            Self::Date(days) => Key::Date(*days),
            Self::Timestamp(timestamp) => Key::Timestamp(timestamp),
            Self::Uuid(high, low) => Key::Uuid(*high, *low),
            Self::Time(millis) => Key::Time(*millis),
            Self::Instant(instant) => Key::Instant(instant),
            Self::Bytes(bytes) => Key::Bytes(bytes),
            Self::Nested(nesting, parts) => Key::Nested(*nesting, parts),
        }
    }
}

/// As Java's `trim`, which takes control characters for spaces.
#[inline]
fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if *first > b' ' && *last > b' ' => text,
        _ => text.trim_matches(|character| character <= ' '),
    }
}

fn read_uuid(text: &str) -> Option<Value> {
    let well_formed = text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && !text.contains('+');
    let bits = u128::from_str_radix(&text.replace('-', ""), 16).ok().filter(|_| well_formed)?;
    Some(Value::Uuid((bits >> 64) as u64, bits as u64))
}

/// A value in a form whose derived equality, order and hash are the right ones. Text sorts by its UTF-8 bytes.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Key<'a> {
    Null,
    Boolean(bool),
    Int(i64),
    Float(i64),
    Double(i64),
    Decimal(&'a Decimal),
    Text(&'a str),
    Date(i32),
    Timestamp(&'a Timestamp),
    Uuid(u64, u64),
    Time(i32),
    Instant(&'a Timestamp),
    Bytes(&'a [u8]),
    Nested(Nesting, &'a [Value]),
}

/// An integer that sorts as Java's `Double.compare` does: -0.0 before 0.0, and every NaN alike and last.
fn ordered_bits(double: f64) -> i64 {
    let magnitude = double.abs().to_bits() as i64;
    match double {
        _ if double.is_nan() => i64::MAX,
        _ if double.is_sign_negative() => -magnitude - 1,
        _ => magnitude,
    }
}

/// Rows are made by copying values, so the usual types are copied in line.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        fn copy(value: &Value) -> Value {
            match *value {
                Value::Null => Value::Null,
                Value::Boolean(it) => Value::Boolean(it),
                Value::Int(it) => Value::Int(it),
                Value::Float(it) => Value::Float(it),
                Value::Double(it) => Value::Double(it),
                Value::Decimal(it) => Value::Decimal(it),
                Value::Text(ref it) => Value::Text(it.clone()),
                Value::Date(it) => Value::Date(it),
                Value::Timestamp(it) => Value::Timestamp(it),
                Value::Uuid(high, low) => Value::Uuid(high, low),
                Value::Time(it) => Value::Time(it),
                Value::Instant(it) => Value::Instant(it),
                Value::Bytes(ref it) => Value::Bytes(it.clone()),
                Value::Nested(nesting, ref parts) => Value::Nested(nesting, parts.clone()),
            }
        }
        match self {
            Self::Text(text) => Self::Text(text.clone()),
            Self::Int(integer) => Self::Int(*integer),
            Self::Timestamp(time) => Self::Timestamp(*time),
            other => copy(other),
        }
    }
}

impl PartialEq for Value {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // The usual keys need no detour.
            (Self::Text(this), Self::Text(that)) => this == that,
            (Self::Int(this), Self::Int(that)) => this == that,
            (Self::Timestamp(this), Self::Timestamp(that)) => this == that,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value {}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(this), Self::Int(that)) => this.cmp(that),
            _ => self.key().cmp(&other.key()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Value {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Text(text) => state.write(text.as_bytes()),
            Self::Int(integer) => state.write_i64(*integer),
            Self::Timestamp(time) => state.write_i64(time.millis()),
            _ => self.key().hash(state),
        }
    }
}

/// A decimal that overflowed is NULL.
impl From<Option<Decimal>> for Value {
    fn from(decimal: Option<Decimal>) -> Self {
        decimal.map_or(Self::Null, Self::Decimal)
    }
}

#[doc(hidden)]
impl From<CivilDate> for Value {
    fn from(date: CivilDate) -> Self {
        Self::Date(date.epoch_days() as i32)
    }
}

/// As Flink's `print` connector shows a field.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Int(integer) => integer.fmt(f),
            Self::Float(float) => write_float(f, *float, f32::MANTISSA_DIGITS),
            Self::Double(double) => write_float(f, *double, f64::MANTISSA_DIGITS),
            Self::Decimal(decimal) => decimal.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Date(days) => CivilDate::from_epoch_days((*days).into()).fmt(f),
            Self::Timestamp(timestamp) => timestamp.fmt(f),
            Self::Uuid(high, low) => {
                let hex = format!("{high:016x}{low:016x}");
                write!(f, "{}-{}-{}-{}-{}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
            }
            Self::Time(millis) => Timestamp::from_millis((*millis).into()).write_time(f, false),
            Self::Instant(instant) => {
                write!(f, "{}T", instant.date())?;
                instant.write_time(f, true)?;
                f.write_str("Z")
            }
            Self::Bytes(bytes) => {
                let numbers: Vec<_> = bytes.iter().map(|byte| Self::Int(byte.cast_signed().into())).collect();
                write_nested(f, Nesting::Array, &numbers)
            }
            Self::Nested(nesting, parts) => write_nested(f, *nesting, parts),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_three_words() {
        assert!(size_of::<Value>() <= 24);
    }

    #[test]
    fn cells_survive_reading_and_writing() {
        for (data_type, cell) in [
            ("BIGINT", "-9223372036854775808"),
            ("DOUBLE", "1.0E10"),
            ("FLOAT", "-Infinity"),
            ("DECIMAL(20, 10)", "-0.0000000001"),
            ("STRING", " 上海 "),
            ("DATE", "1969-12-31"),
            ("TIMESTAMP(9)", "1969-12-31 23:59:59.000000001"),
            ("TIMESTAMP_LTZ(3)", "2024-03-01 09:00:00.5Z"),
            ("TIME(3)", "09:00:00.25"),
            ("BYTES", "AQI="),
            ("ROW<a INT, b MAP<STRING, INT ARRAY>>", r#"[1,{"k":[2,null]}]"#),
            ("UUID", "08736a21-f985-732a-7b99-a1261183c186"),
        ] {
            let value = Value::read(cell, DataType::parse(data_type).unwrap()).unwrap();
            assert_eq!(value.to_cell().as_deref(), Some(cell));
        }
    }

    #[test]
    fn cells_of_another_type_are_refused() {
        for (data_type, cell) in [
            ("TINYINT", "128"),
            ("INT", "1.0"),
            ("INT", ""),
            ("DOUBLE", "inf"),
            ("BOOLEAN", "yes"),
            ("DATE", "2023-02-29"),
            ("TIMESTAMP", "2024-03-01T09:00:00"),
            ("TIMESTAMP", "2024-03-01 09:00:00.0123456789"),
            ("UUID", "8736a21-f985-732a-7b99-a1261183c186"),
        ] {
            assert_eq!(Value::read(cell, DataType::parse(data_type).unwrap()), None, "{cell}");
        }
    }

    #[test]
    fn floating_point_prints_as_in_java() {
        // Each is what Java 17 prints for the number that it spells.
        for text in ["0.001", "9.99E-4", "100.0", "9999999.0", "1.0E7", "-0.0", "4.9E-324", "1.7029025224217162E14"] {
            assert_eq!(Value::Double(text.parse().unwrap()).to_string(), text);
        }
        for text in ["21.414062", "2.14748365E9", "1.4E-45"] {
            assert_eq!(Value::Float(text.parse().unwrap()).to_string(), text);
        }
    }

    #[test]
    fn doubles_sort_as_in_java() {
        let ascending = [f64::NEG_INFINITY, -1.0, -0.0, 0.0, 1.0, f64::INFINITY, f64::NAN].map(Value::Double);
        assert!(ascending.is_sorted_by(|a, b| a < b));
        assert_eq!(Value::Double(f64::NAN), Value::Double(-f64::NAN));
    }
}
