//! The four kinds of change that a row can be. Mirrors `org.apache.flink.types.RowKind`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a row does to the table that its stream describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum RowKind {
    /// Adds a row.
    #[default]
    #[serde(rename = "+I")]
    Insert,
    /// Takes back a row that is about to be replaced.
    #[serde(rename = "-U")]
    UpdateBefore,
    /// Adds the row that replaces another.
    #[serde(rename = "+U")]
    UpdateAfter,
    /// Takes back a row for good.
    #[serde(rename = "-D")]
    Delete,
}

impl RowKind {
    /// Every kind, in Flink's order.
    pub const ALL: [Self; 4] = [Self::Insert, Self::UpdateBefore, Self::UpdateAfter, Self::Delete];

    /// Whether the row takes back an earlier one.
    pub fn is_retraction(self) -> bool {
        matches!(self, Self::UpdateBefore | Self::Delete)
    }

    /// The name of Flink's constant.
    pub(crate) fn name(self) -> &'static str {
        ["INSERT", "UPDATE_BEFORE", "UPDATE_AFTER", "DELETE"][self as usize]
    }

    /// The two characters that Flink prints.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Insert => "+I",
            Self::UpdateBefore => "-U",
            Self::UpdateAfter => "+U",
            Self::Delete => "-D",
        }
    }
}

impl fmt::Display for RowKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}
