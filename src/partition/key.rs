//! Picking a key out of a row, and hashing it. Mirrors `KeySelector` and `BinaryRowDataKeySelector`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{KeyGroup, KeyGroups, binary_row};
use crate::data::{DataType, Value, java_hash, project};
use crate::scenario::Api;

/// How a key became a hash code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hashing {
    /// Each field's Java class and `hashCode()`. Several fields fold into a tuple's: `31 * hash + field`.
    Java(Vec<(String, i32)>),
    /// The bytes of the `BinaryRowData`, which are hashed with murmur3.
    BinaryRow(Vec<u8>),
}

/// The columns that make up a key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeySelector {
    pub api: Api,
    pub columns: Vec<usize>,
    pub types: Vec<DataType>,
}

impl KeySelector {
    /// The key of rows that hold nothing else.
    pub(crate) fn whole_row(api: Api, types: Vec<DataType>) -> Self {
        Self { api, columns: (0..types.len()).collect(), types }
    }

    #[inline]
    pub(crate) fn key_of<'a>(&self, row: &'a [Value]) -> Cow<'a, [Value]> {
        project(row, &self.columns)
    }

    pub(crate) fn hash_code(&self, key: &[Value]) -> i32 {
        match self.api {
            Api::DataStream => java_hash::combine(self.field_hashes(key)),
            Api::Sql => binary_row::hash_code(&binary_row::encode(key, &self.types)),
        }
    }

    /// The key group of a key, or of an address in state, whose namespace has no say in it.
    pub(crate) fn group_of(&self, address: &[Value], groups: KeyGroups) -> KeyGroup {
        groups.group_of(self.hash_code(&address[..self.types.len()]))
    }

    /// RocksDB sorts keys by their stored bytes, which begin with their length.
    pub(crate) fn stored_order(&self, key: &[Value]) -> (usize, Vec<u8>) {
        let bytes = binary_row::encode(key, &self.types).to_vec();
        (bytes.len(), bytes)
    }

    /// The stage before [`Self::hash_code`], for a reader to follow.
    pub(crate) fn hashing(&self, key: &[Value]) -> Hashing {
        let classes = self.types.iter().map(|data_type| java_hash::class_name(*data_type).to_owned());
        match self.api {
            Api::DataStream => Hashing::Java(classes.zip(self.field_hashes(key)).collect()),
            Api::Sql => Hashing::BinaryRow(binary_row::encode(key, &self.types).to_vec()),
        }
    }

    fn field_hashes(&self, key: &[Value]) -> impl Iterator<Item = i32> {
        key.iter().zip(&self.types).map(|(field, data_type)| java_hash::hash_code(field, *data_type))
    }
}
