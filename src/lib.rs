//! A step-by-step simulator of how Apache Flink partitions and aggregates data.
//!
//! Make a [`Scenario`] from a Flink SQL script or a scenario file. Then:
//!
//! | to | use |
//! | --- | --- |
//! | find a key's subtask | [`KeyBy`] |
//! | see a script's operators and exchanges | [`Plan`] |
//! | get the rows that Flink's sink would receive | [`Run`], [`SinkRow`] |
//! | go step by step | [`Run::step`] |
//! | see what each subtask receives and holds | [`Run::loads`] |
//!
//! Those, with the types that they mention, are the stable interface. The hidden modules serve skewlab's own page and
//! command line, and change with them.
//!
//! To learn how Flink works, read the modules in this order; each uses only those before it: `sort`, `diagnostic`,
//! `memory`, `slices`, `data`, `scenario`, `expr`, `partition`, `operator`, `graph`, `runtime`, `input`, `sql`,
//! `made_up`, `datastream`, `analysis`, `advisor`, `race`, `lab`, `command`, `player`, `lesson`.

mod advisor;
mod analysis;
#[doc(hidden)]
pub mod command;
mod data;
mod datastream;
mod diagnostic;
mod expr;
mod graph;
mod input;
mod lab;
#[doc(hidden)]
pub mod lesson;
mod made_up;
#[doc(hidden)]
pub mod memory;
mod operator;
mod partition;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod race;
mod runtime;
#[doc(hidden)]
pub mod scenario;
mod slices;
mod sort;
mod sql;

pub use analysis::{KeyGroupLoad, KeyLoad, Loads, TaskLoad};
pub use command::{KeyBy, Plan, PlannedInput, PlannedOperator, Route, Run, SinkRow, Step};
pub use data::{Decimal, Nesting, RowKind, Timestamp, Value};
pub use diagnostic::{Diagnostic, Place, Position, Span};
pub use input::{File, Files, NoFiles};
pub use operator::OperatorKind;
#[doc(inline)]
pub use scenario::{Api, Scenario};
#[doc(hidden)]
pub use sort::sort_by_key;
