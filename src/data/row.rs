//! The fields of one record.
//!
//! A row never changes. A narrow one lies in the record itself, so that making, sending and dropping it allocates
//! nothing. A wider one is shared among channels, state and snapshots.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use super::Value;

/// It reads, compares and hashes as a slice of its values does.
#[derive(Clone)]
pub(crate) enum Row {
    Empty,
    One([Value; 1]),
    Two([Value; 2]),
    Shared(Rc<[Value]>),
}

impl Row {
    /// A row of `width` fields, made from left to right.
    #[inline(always)]
    pub(crate) fn build(width: usize, mut field: impl FnMut(usize) -> Value) -> Self {
        match width {
            0 => Self::Empty,
            1 => Self::One([field(0)]),
            2 => Self::Two([field(0), field(1)]),
            _ => Self::Shared((0..width).map(field).collect()),
        }
    }

    /// The fields of one row, and then those of another.
    pub(crate) fn joined(left: &[Value], right: &[Value]) -> Self {
        Self::build(left.len() + right.len(), |at| left.get(at).unwrap_or_else(|| &right[at - left.len()]).clone())
    }
}

/// Some of a row's fields. The usual key is one field, and that needs no copy.
#[inline]
pub(crate) fn project<'a>(row: &'a [Value], columns: &[usize]) -> Cow<'a, [Value]> {
    match *columns {
        [only] => Cow::Borrowed(std::slice::from_ref(&row[only])),
        _ => columns.iter().map(|&column| row[column].clone()).collect(),
    }
}

/// A row's key, or the whole row if there is none.
pub(crate) fn identify(row: &Row, key: Option<&[usize]>) -> Row {
    key.map_or_else(|| row.clone(), |key| Row::build(key.len(), |at| row[key[at]].clone()))
}

/// As [`identify`], for a look that keeps nothing.
#[inline]
pub(crate) fn label<'a>(row: &'a [Value], key: Option<&[usize]>) -> Cow<'a, [Value]> {
    key.map_or(Cow::Borrowed(row), |key| project(row, key))
}

/// The values as Flink prints them between a row's brackets.
pub(crate) fn join_values(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

impl Deref for Row {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        match self {
            Self::Two(fields) => fields,
            Self::Shared(fields) => fields,
            Self::One(fields) => fields,
            Self::Empty => &[],
        }
    }
}

impl Borrow<[Value]> for Row {
    fn borrow(&self) -> &[Value] {
        self
    }
}

impl From<&[Value]> for Row {
    fn from(fields: &[Value]) -> Self {
        Self::build(fields.len(), |at| fields[at].clone())
    }
}

impl FromIterator<Value> for Row {
    fn from_iter<I: IntoIterator<Item = Value>>(fields: I) -> Self {
        let fields = Vec::from_iter(fields);
        if fields.len() > 2 { Self::Shared(fields.into()) } else { fields[..].into() }
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Row {}

impl PartialOrd for Row {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Row {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl Hash for Row {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
