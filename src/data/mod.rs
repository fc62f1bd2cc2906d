//! Typed values, rows and row kinds.
//!
//! A [`Value`] does not carry its SQL type: as in Flink, the plan knows the [`DataType`] of every field, and rows
//! hold only the data.

mod arrivals;
mod data_type;
mod decimal;
mod float;
pub(crate) mod java_hash;
mod java_map;
pub(crate) mod json;
mod nested;
mod row;
mod row_kind;
mod shared_map;
mod sorted_list;
mod time;
mod type_name;
mod value;

use std::hash::{BuildHasher, Hash, Hasher};

pub(crate) use arrivals::Arrivals;
pub(crate) use data_type::DataType;
pub use decimal::Decimal;
pub(crate) use java_map::JavaMap;
pub use nested::Nesting;
pub(crate) use row::{Row, identify, join_values, label, project};
pub use row_kind::RowKind;
pub(crate) use shared_map::{Lookup, SharedMap};
pub(crate) use sorted_list::{Cursor, SortedList};
pub(crate) use time::{CivilDate, MILLIS_PER_DAY};
pub use time::{Timestamp, duration};
pub use value::Value;

/// A named, typed column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub name: String,
    pub data_type: DataType,
}

/// A map that keeps its keys in order of insertion, so that no result depends on how they hash.
pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::FixedState>;

/// For finding values again. It differs between platforms, so no order may depend on it.
#[inline]
pub(crate) fn hash_of<'a>(values: impl IntoIterator<Item = &'a Value>) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    values.into_iter().for_each(
        #[inline(always)]
        |value| value.hash(&mut hasher),
    );
    hasher.finish()
}
