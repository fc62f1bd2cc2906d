//! Typed values, rows and row kinds.
//!
//! A [`Value`] does not carry its SQL type: as in Flink, the plan knows the [`DataType`] of every field, and rows
//! hold only the data.

mod data_type;
mod decimal;
mod float;
pub(crate) mod java_hash;
mod java_map;
mod row_kind;
mod shared_map;
mod time;
mod value;

use std::borrow::Cow;
use std::rc::Rc;

pub(crate) use data_type::DataType;
pub(crate) use decimal::Decimal;
pub(crate) use java_map::JavaMap;
pub use row_kind::RowKind;
pub(crate) use shared_map::{ENTRY_BYTES, Footprint, SharedMap, wide_row_bytes};
pub(crate) use time::{CivilDate, MILLIS_PER_DAY, Timestamp};
pub(crate) use value::Value;

/// The fields of one record. Rows never change, so channels, state and snapshots share them.
pub(crate) type Row = Rc<[Value]>;

/// A named, typed column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub name: String,
    pub data_type: DataType,
}

/// A map that keeps its keys in order of insertion, so that no result depends on how they hash.
pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;

/// A row of `width` fields, made from left to right. For a narrow one, an array takes half the time of `collect`.
pub(crate) fn build_row(width: usize, mut field: impl FnMut(usize) -> Value) -> Row {
    match width {
        1 => Rc::new([field(0)]),
        2 => Rc::new([field(0), field(1)]),
        3 => Rc::new([field(0), field(1), field(2)]),
        _ => (0..width).map(field).collect(),
    }
}

/// Some of a row's fields. The usual key is one field, and that needs no copy.
pub(crate) fn project<'a>(row: &'a [Value], columns: &[usize]) -> Cow<'a, [Value]> {
    match *columns {
        [only] => Cow::Borrowed(std::slice::from_ref(&row[only])),
        _ => columns.iter().map(|&column| row[column].clone()).collect(),
    }
}

/// A row's key, or the whole row if there is none.
pub(crate) fn identify(row: &Row, key: Option<&[usize]>) -> Row {
    key.map_or_else(|| row.clone(), |key| project(row, key).into())
}

/// As [`identify`], for a look that keeps nothing.
pub(crate) fn label<'a>(row: &'a [Value], key: Option<&[usize]>) -> Cow<'a, [Value]> {
    key.map_or(Cow::Borrowed(row), |key| project(row, key))
}

/// The values as Flink prints them between a row's brackets.
pub(crate) fn join_values(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}
