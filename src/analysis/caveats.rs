//! Why a stream's table may rightly differ from the batch answer, for one plan and one input.

use super::batch::{key_among_kept, table_of};
use crate::input::Input;
use crate::slices::at_once;
use crate::sql::{Caveat, Node, Plan};

pub(crate) fn caveats(plan: &Plan, input: &Input) -> Vec<Caveat> {
    let mut caveats = plan.caveats();
    let relations = plan.result.descendants();
    // A `Normalize` comes right before its scan. Its upserts may repeat a key, and delete by the key alone.
    let scans = relations.iter().enumerate().filter(|(_, relation)| matches!(relation.node, Node::Scan { .. }));
    let are_upserts = scans.map(|(place, _)| place > 0 && matches!(relations[place - 1].node, Node::Normalize { .. }));
    for ((scan, rows), are_upserts) in plan.scans.iter().zip(&input.scans).zip(are_upserts) {
        if scan.source.updating && !are_upserts {
            let key = key_among_kept(&scan.source, &scan.fields);
            let (_, fault) = at_once(async { table_of(rows.first(usize::MAX).await, &key).await });
            caveats.extend(fault.filter(|fault| !caveats.contains(fault)));
        }
    }
    caveats
}
