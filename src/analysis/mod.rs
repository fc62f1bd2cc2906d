//! Questions about a whole run: where the records end up, how skewed that is, and what a batch job would answer.

pub(crate) mod batch;
mod caveats;
mod loads;
mod placement;
mod sink_table;
mod skew;

pub(crate) use caveats::caveats;
pub use loads::{KeyGroupLoad, KeyLoad, Loads, TaskLoad};
pub(crate) use placement::Placement;
pub(crate) use sink_table::SinkTable;
pub(crate) use skew::{EVEN, busiest_over_mean, skew_percent};
pub use skew::{Skew, SkewCause};
