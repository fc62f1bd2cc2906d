//! Why a stream's table may rightly differ from the batch answer, for one plan and one input.

use super::batch::table_of;
use crate::input::Input;
use crate::sql::{Caveat, Plan};

pub(crate) fn caveats(plan: &Plan, input: &Input) -> Vec<Caveat> {
    let mut caveats = plan.caveats();
    // Only an upsert stream may delete a row by its key alone.
    if input.scans.iter().any(|rows| rows.has_retractions() && table_of(&rows.first(usize::MAX)).1)
        && plan.operators.iter().all(|operator| operator.kind != "ChangelogNormalize")
    {
        caveats.push(Caveat::UnmatchedRetraction);
    }
    caveats
}
