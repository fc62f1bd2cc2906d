//! Writing a SQL run as text.

use std::fmt::Write;

use super::protocol::{Export, spreadsheet};
use super::sql::SqlRun;
use super::{Player, Shown};
use crate::command::SinkRow;
use crate::diagnostic::Result;
use crate::scenario::Job;
use crate::sql::{flink_script, row_number_rewrite, with_clause};

impl Player {
    /// `None` when there is no SQL run to write.
    pub(super) fn export(&self, what: Export) -> Result<Option<String>> {
        let run = match &self.shown {
            Some(Shown::Sql(run, _)) => Some(&**run),
            _ => None,
        };
        match (what, self.latest.as_ref().map(|scenario| &scenario.job)) {
            (Export::ChangelogText, _) => Ok(run.map(changelog_text)),
            (Export::ChangelogCsv, _) => Ok(run.map(changelog_csv)),
            (Export::FlinkScript, _) => run.map(|run| flink_script(&run.scenario, &self.uploads)).transpose(),
            // These are offered for a script that was refused, and so is not the one on screen.
            (Export::RowNumberRewrite, Some(Job::Sql(job))) => row_number_rewrite(&job.script).map(Some),
            (Export::ConflictClause, Some(Job::Sql(job))) => {
                with_clause(&job.script, "ON CONFLICT DO DEDUPLICATE").map(Some)
            }
            (Export::RowNumberRewrite | Export::ConflictClause, _) => Ok(None),
        }
    }
}

fn changelog_text(run: &SqlRun) -> String {
    let (mut text, is_parallel) = (String::new(), run.plan.sink_is_parallel());
    for entry in run.changelog.entries() {
        let row = SinkRow { kind: entry.kind, row: entry.row.clone(), subtask: is_parallel.then_some(entry.subtask) };
        _ = writeln!(text, "{row}");
    }
    text
}

/// Kinds are spelled out, since a spreadsheet would take `+I` for a formula.
fn changelog_csv(run: &SqlRun) -> String {
    let heading = ["kind", "subtask"].map(String::from).into_iter().chain(run.plan.result.names()).collect();
    let rows = run.changelog.entries().iter().map(|entry| {
        let kind = ["INSERT", "UPDATE_BEFORE", "UPDATE_AFTER", "DELETE"][entry.kind as usize];
        let cells = entry.row.iter().map(|value| value.to_cell().unwrap_or_default());
        [kind.into(), entry.subtask.to_string()].into_iter().chain(cells).collect()
    });
    spreadsheet(std::iter::once(heading).chain(rows))
}
