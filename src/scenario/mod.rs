//! The saved format: everything that fixes a run, as plain data.
//!
//! A scenario and its seed decide every step. It holds small data inline and names a large file by its hash.
//! Released scenarios must open for ever, so a field is only ever added, with a default; any other change raises
//! [`VERSION`] and brings a migration.

mod lab;
mod link;
mod order;
mod partition;
mod reading;
mod secrets;
mod set_aside;
mod skew;
mod sql;

use serde::{Deserialize, Serialize};

pub use lab::{LabJob, ReduceForm, ReduceJob, Sharing, Subscriber, SubscribersJob, TotalsJob};
pub use link::{Bookmark, Link};
pub(crate) use order::SLOW_STEPS;
pub use order::{Channel, Choice, Steer};
pub use partition::{Api, Distribution, KeyColumn, Keys, PartitionJob, Partitioner, Sample};
pub use reading::{DateOrder, DecimalMark, Layout, Reading};
pub(crate) use secrets::is_simulated_option;
pub use set_aside::SetAside;
pub use skew::{Costs, Cure, SkewJob, SourceModel, Topic, Tuning, Work};
pub use sql::{Column, GridRow, Rows, Schedule, SinkMode, SqlJob, Table, Writers};

use crate::diagnostic::{Cause, Diagnostic, Place, causes};

/// The version of the format that this build writes.
pub const VERSION: u32 = 1;

/// The largest scenario file. Its rows take several times as much memory.
pub const MAX_FILE_BYTES: usize = 256 << 20;

causes! {
    /// Why a link or a scenario file does not open.
    enum ScenarioError {
        #[error("this is not a skewlab scenario: {detail}")]
        DamagedScenario { detail: String },
        #[error("this link is damaged or cut short; ask for it again")]
        DamagedLink,
        #[error("this link unpacks to more than {limit} bytes; ask for a scenario file instead")]
        LinkTooLarge { limit: usize },
        #[error("it is larger than {limit} bytes; put the rows in a file of their own")]
        ScenarioTooLarge { limit: usize },
        #[error("it has format version {version}, and this skewlab reads up to {known}; use a newer skewlab")]
        NewerScenario { version: u64, known: u32 },
    }
}

/// A job with its data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    #[doc(hidden)]
    pub version: u32,
    /// Fixes every random choice.
    #[serde(default)]
    #[doc(hidden)]
    pub seed: u32,
    #[doc(hidden)]
    pub job: Job,
}

/// The ways to describe a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Job {
    Partition(PartitionJob),
    Sql(SqlJob),
    Skew(SkewJob),
    Lab(LabJob),
}

impl Job {
    /// The keys and their exchange, which the two DataStream-style jobs share.
    pub fn flow(&self) -> Option<&PartitionJob> {
        if let Self::Partition(flow) | Self::Skew(SkewJob { flow, .. }) = self { Some(flow) } else { None }
    }
}

/// A file that is too large to hold inline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FileRef {
    pub name: String,
    /// The 128-bit murmur3 hash of the bytes, in hexadecimal.
    pub hash: String,
}

impl FileRef {
    pub fn read(name: &str, bytes: &mut impl std::io::BufRead) -> std::io::Result<Self> {
        Ok(Self { name: name.into(), hash: format!("{:032x}", murmur3::murmur3_x64_128(bytes, 0)?) })
    }
}

impl Scenario {
    /// A Flink SQL script that says itself where its rows come from.
    pub fn from_sql(script: &str) -> Self {
        Self::new(Job::Sql(SqlJob { script: script.into(), ..SqlJob::default() }))
    }

    /// A scenario in the current format.
    #[doc(hidden)]
    pub fn new(job: Job) -> Self {
        Self { version: VERSION, seed: 0, job }
    }

    /// Reads a scenario file.
    pub fn from_json(text: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        if text.len() > MAX_FILE_BYTES {
            return Err(ScenarioError::ScenarioTooLarge { limit: MAX_FILE_BYTES }.at(Place::Scenario));
        }
        let damaged = |error: serde_json::Error| ScenarioError::DamagedScenario { detail: error.to_string() };
        // The version is read alone first, because a newer file may not fit today's fields.
        let read = || match serde_json::from_str(text).map_err(damaged)? {
            Header { version } if version > VERSION.into() => {
                Err(ScenarioError::NewerScenario { version, known: VERSION })
            }
            Header { .. } => serde_json::from_str(text).map_err(damaged),
        };
        read().map_err(|cause| cause.at(Place::Scenario))
    }

    /// The text of a scenario file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a scenario has only string keys")
    }
}
