//! Three small experiments on ideas that Flink builds on.
//!
//! - [`subscribers`]: bounded and unbounded, cold and hot, and what someone who comes late gets.
//! - [`totals`]: why an operation that waits for the end never answers on an endless stream.
//! - [`reduce`]: what must be true of a function before its work can be split.
//!
//! None has channels or a choice of who moves next, so none needs `runtime`. Each gives the view of any step on demand.

pub(crate) mod reduce;
pub(crate) mod subscribers;
pub(crate) mod totals;

use crate::diagnostic::{Cause, Diagnostic, Place, Result, causes};

causes! {
    /// Why an experiment does not run.
    enum LabError {
        #[error("it must be from {least} to {most}, not {value}")]
        LabOutOfRange { value: u64, least: u32, most: u32 },
        #[error("subscriber {number} leaves before it has joined")]
        LeavesBeforeJoining { number: usize },
        #[error("\"{text}\" is not a whole number")]
        NotAWholeNumber { text: String },
        #[error("give from 1 to {most} numbers, not {count}")]
        ValueCount { count: usize, most: usize },
        #[error("it must be a constant, such as 0 or ''")]
        IdentityNotConstant,
        #[error("the only names that it can use are a and b")]
        NeitherOperand,
        #[error("this gives {found} where {wanted} is needed")]
        ResultType { found: String, wanted: String },
        #[error("this scenario is an experiment with no Flink job in it; open it on the page")]
        OnlyOnThePage,
    }
}

fn check_range(value: u64, least: u32, most: u32, setting: &str) -> Result<()> {
    if (least.into()..=most.into()).contains(&value) {
        return Ok(());
    }
    Err(LabError::LabOutOfRange { value, least, most }.at(Place::Setting(setting.into())))
}

/// What the commands say of an experiment.
pub(crate) fn not_a_flink_job() -> Diagnostic {
    LabError::OnlyOnThePage.at(Place::Scenario)
}
