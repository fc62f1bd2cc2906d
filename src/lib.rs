//! A step-by-step simulator of how Apache Flink partitions and aggregates data.
//!
//! Make a [`Scenario`] from a Flink SQL script or a scenario file, and a [`Run`] gives the rows that Flink's sink would
//! receive. Those, with the types that they mention, are the stable interface. The hidden modules serve skewlab's own
//! page and command line, and change with them.
//!
//! To learn how Flink works, read the modules in this order; each uses only those before it: `diagnostic`, `slices`,
//! `data`, `scenario`, `expr`, `partition`, `operator`, `sim`, `input`, `sql`, `datastream`, `analysis`, `advisor`,
//! `race`, `lab`, `command`, `player`, `lesson`.

mod advisor;
mod analysis;
#[doc(hidden)]
pub mod command;
mod data;
mod datastream;
mod diagnostic;
mod expr;
mod input;
mod lab;
#[doc(hidden)]
pub mod lesson;
mod operator;
mod partition;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod race;
#[doc(hidden)]
pub mod scenario;
mod sim;
mod slices;
mod sql;

pub use command::{Run, SinkRow};
pub use data::RowKind;
pub use diagnostic::{Diagnostic, Place, Position, Span};
pub use input::{File, Files};
pub use scenario::Scenario;
