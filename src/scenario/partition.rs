//! A DataStream-style job: a source of keys, one exchange, and an operator that counts what it receives.

use serde::{Deserialize, Serialize};

use super::{FileRef, Reading, SetAside};

/// `source.partitioner(..).count()`, with its keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartitionJob {
    pub keys: Keys,
    /// The key's fields. Only a file can have several, and only there does the name choose anything.
    pub key: Vec<KeyColumn>,
    #[serde(default)]
    pub api: Api,
    pub partitioner: Partitioner,
    pub source_parallelism: u32,
    pub parallelism: u32,
    /// The number of key groups; Flink's default when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_parallelism: Option<u32>,
    #[serde(default, skip_serializing_if = "SetAside::is_empty")]
    pub set_aside: SetAside,
}

/// One field of the key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyColumn {
    pub name: String,
    /// A SQL type name, or `UUID`.
    #[serde(rename = "type")]
    pub data_type: String,
}

/// Which of Flink's two ways of hashing a key applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// The key's Java `hashCode()`.
    #[default]
    DataStream,
    /// A hash of the key's bytes as a binary row.
    Sql,
}

impl Api {
    /// As Flink's documentation writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::DataStream => "DataStream",
            Self::Sql => "SQL",
        }
    }
}

/// How a sender chooses a channel for each record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Partitioner {
    KeyBy,
    Forward,
    Shuffle,
    Rebalance,
    Rescale,
    Broadcast,
    Global,
    /// A SQL expression for the subtask. It may use `key`, the key's columns by name, and `n`, the parallelism.
    Custom(String),
}

impl Partitioner {
    /// The method of `DataStream` that asks for it.
    pub fn method(&self) -> &'static str {
        match self {
            Self::KeyBy => "keyBy",
            Self::Forward => "forward",
            Self::Shuffle => "shuffle",
            Self::Rebalance => "rebalance",
            Self::Rescale => "rescale",
            Self::Broadcast => "broadcast",
            Self::Global => "global",
            Self::Custom(_) => "partitionCustom",
        }
    }
}

/// Where the keys come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Keys {
    /// `records` draws from `keys` distinct keys.
    Generated {
        distribution: Distribution,
        keys: u32,
        records: u32,
    },
    Sample(Sample),
    /// One key a line, exactly as typed.
    List(String),
    /// A key and its count on each line.
    Counts(String),
    /// A file in any of the layouts that [`Reading`] knows.
    File {
        file: FileRef,
        /// The column that says how many records each row stands for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count_column: Option<String>,
        /// The text that means NULL, in place of the empty cell.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        null_literal: Option<String>,
        #[serde(default, skip_serializing_if = "Reading::is_automatic")]
        reading: Reading,
    },
}

/// How often a generator draws each key.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Distribution {
    Uniform,
    /// The key of rank r is drawn in proportion to 1 / r^exponent.
    Zipf {
        exponent: f64,
    },
    /// One key takes this share of the records, from 0 to 1, and the others share the rest evenly.
    HotKey {
        share: f64,
    },
    /// The same, but after `every` records the next key becomes the hot one.
    MovingHotKey {
        share: f64,
        every: u32,
    },
}

/// Real key counts that come with skewlab: the flights that left New York in 2013.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sample {
    FlightsPerCarrier,
    FlightsPerAirport,
}
