//! Why a stream's table may rightly differ from the batch answer, for one plan and one input.

use super::batch::table_of;
use crate::input::{Input, PackedRows};
use crate::slices::at_once;
use crate::sql::{Caveat, Plan};

pub(crate) fn caveats(plan: &Plan, input: &Input) -> Vec<Caveat> {
    let mut caveats = plan.caveats();
    let retracts_no_row = async |rows: &PackedRows| table_of(rows.first(usize::MAX).await).await.1;
    // Only an upsert stream may delete a row by its key alone.
    if input.scans.iter().any(|rows| rows.has_retractions() && at_once(retracts_no_row(rows)))
        && plan.operators.iter().all(|operator| operator.kind != "ChangelogNormalize")
    {
        caveats.push(Caveat::UnmatchedRetraction);
    }
    caveats
}
