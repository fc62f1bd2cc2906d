//! Writing a SQL run as text.

use std::fmt::Write;

use super::protocol::{Export, spreadsheet};
use super::sql::{Changelog, Entry, SqlRun};
use super::{Player, Shown, limits};
use crate::command::SinkRow;
use crate::diagnostic::Result;
use crate::scenario::Job;
use crate::sim::Timeline;
use crate::sql::{flink_script, row_number_rewrite, with_clause};

impl Player {
    /// `None` when there is no SQL run to write.
    pub(super) fn export(&mut self, what: Export) -> Result<Option<String>> {
        let run = match &mut self.shown {
            Some(Shown::Sql(run, stepped)) => Some((&**run, &mut stepped.timeline)),
            _ => None,
        };
        match (what, self.latest.as_ref().map(|scenario| &scenario.job)) {
            (Export::ChangelogText, _) => run.map(changelog_text).transpose(),
            (Export::ChangelogCsv, _) => run.map(changelog_csv).transpose(),
            (Export::FlinkScript, _) => run.map(|(run, _)| flink_script(&run.job, &self.uploads)).transpose(),
            // These are offered for a script that was refused, and so is not the one on screen.
            (Export::RowNumberRewrite, Some(Job::Sql(job))) => row_number_rewrite(&job.script).map(Some),
            (Export::ConflictClause, Some(Job::Sql(job))) => {
                with_clause(&job.script, "ON CONFLICT DO DEDUPLICATE").map(Some)
            }
            (Export::RowNumberRewrite | Export::ConflictClause, _) => Ok(None),
        }
    }
}

fn changelog_text((run, timeline): (&SqlRun, &mut Timeline<Changelog>)) -> Result<String> {
    let (mut text, is_parallel) = (String::new(), run.plan.sink_is_parallel());
    for Entry { change, subtask, .. } in timeline.replay_entries()? {
        _ = writeln!(
            text,
            "{}",
            SinkRow { kind: change.kind, row: change.row, subtask: is_parallel.then_some(subtask) }
        );
        limits::check_export(text.len())?;
    }
    Ok(text)
}

/// Kinds are spelled out, since a spreadsheet would take `+I` for a formula.
fn changelog_csv((run, timeline): (&SqlRun, &mut Timeline<Changelog>)) -> Result<String> {
    let heading = ["kind", "subtask"].map(String::from).into_iter().chain(run.plan.result.names()).collect();
    let rows = timeline.replay_entries()?.map(|Entry { change, subtask, .. }| {
        let cells = change.row.iter().map(|value| value.to_cell().unwrap_or_default());
        [change.kind.name().into(), subtask.to_string()].into_iter().chain(cells).collect()
    });
    let mut bytes = 0;
    let csv = spreadsheet(std::iter::once(heading).chain(rows).take_while(|row: &Vec<String>| {
        bytes += row.iter().map(|cell| cell.len() + 1).sum::<usize>();
        limits::check_export(bytes).is_ok()
    }));
    limits::check_export(bytes).map(|()| csv)
}
