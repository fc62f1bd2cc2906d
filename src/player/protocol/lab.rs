//! Views of an experiment.

use serde::{Deserialize, Serialize};

pub use crate::lab::reduce::{Call, Comparison, CounterExample, Law, LawCheck, ReduceFrame};
pub use crate::lab::subscribers::{Ending, Marble, StreamEvent, SubscribersFrame, Track, Welcome};
pub use crate::lab::totals::{Operation, OperationView, TotalsFrame};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabOverview {
    /// The source has no end, and the last step is only where the simulation stops.
    pub endless: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LabFrame {
    Subscribers(SubscribersFrame),
    Totals(TotalsFrame),
    Reduce(Box<ReduceFrame>),
}
