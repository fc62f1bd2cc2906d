//! The advice as a report for a pull request.

use std::fmt::{self, Write};

use super::diff::diff;
use super::words::{fence_for, grouped};
use super::{CureKind, CuredScript, DiffLine, Figures, Price, ScriptAdvice, ScriptCause};
use crate::scenario::without_secrets;

impl ScriptAdvice {
    /// Markdown with the diagnosis, one of the cures in full, and a line for each other. `script` is the job as written.
    /// Of its options, the report has only the values that a link would carry.
    pub fn report(&self, script: &str, cure: usize) -> String {
        let mut report = String::new();
        _ = self.write_report(script, cure, &mut report);
        report
    }

    fn write_report(&self, script: &str, chosen: usize, out: &mut String) -> fmt::Result {
        self.stall.iter().try_for_each(|stall| stall.write_report(script, out))?;
        writeln!(out, "## Diagnosis\n\n{}", self.diagnosis)?;
        if !self.generated.is_empty() {
            let tables = self.generated.join(", ");
            writeln!(out, "\nThe rows of {tables} are generated, so this says what would happen on rows like those.")?;
        }
        if let Some(cure) = self.cures.get(chosen) {
            self.write_cure(script, cure, out)?;
        } else if self.is_finished && !self.rejected.is_empty() && self.stall.is_none() {
            writeln!(out, "\nNone of the cures that skewlab knows is both right and of help here.")?;
        }
        let figure = if self.diagnosis.cause == ScriptCause::State {
            "rows in the largest state"
        } else {
            "rows at the busiest subtask"
        };
        let others: Vec<_> = self.cures.iter().enumerate().filter(|(place, _)| *place != chosen).collect();
        if !others.is_empty() {
            writeln!(out, "\n## Other cures\n\n| cure | {figure} |\n| --- | ---: |")?;
        }
        for (_, cure) in others {
            writeln!(out, "| {} | {} |", title(&cure.steps), grouped(self.measure(&cure.figures)))?;
        }
        if !self.rejected.is_empty() {
            writeln!(out, "\n## Not offered\n")?;
        }
        for rejected in &self.rejected {
            let left = rejected.busiest.map(|(rows, operator)| format!(" ({} rows at the {operator})", grouped(rows)));
            writeln!(out, "- {}: {}{}.", title(&rejected.steps), rejected.obstacle, left.unwrap_or_default())?;
        }
        Ok(())
    }

    fn write_cure(&self, script: &str, cure: &CuredScript, out: &mut String) -> fmt::Result {
        let ideas: Vec<_> = cure.steps.iter().map(|step| step.idea()).collect();
        writeln!(out, "\n## Cure: {}\n\n{}\n", title(&cure.steps), ideas.join(" "))?;
        writeln!(out, "{}\n| | before | after |\n| --- | ---: | ---: |", fenced_diff(script, &cure.script))?;

        let both = [&self.uncured, &cure.figures];
        let [before, after] = both.map(|it| format!("{} ({})", grouped(it.busiest_rows), it.busiest_operator));
        writeln!(out, "| rows at the busiest subtask | {before} | {after} |")?;
        let mut row = |name: &str, figure: fn(&Figures) -> u64| {
            let [before, after] = both.map(|figures| grouped(figure(figures)));
            writeln!(out, "| {name} | {before} | {after} |")
        };
        row("rows in the largest subtask's state", |it| it.largest_state)?;
        row("rows in all state", |it| it.rows_in_state)?;
        row("writes to the sink", |it| it.sink_writes)?;

        let rows = cure.figures.table_rows;
        let rows = format!("{} row{}", grouped(rows), if rows == 1 { "" } else { "s" });
        writeln!(
            out,
            "\nskewlab simulated both scripts on the same input, and they leave the same {rows} in the sink.\n"
        )?;
        cure.costs.iter().try_for_each(|cost| writeln!(out, "- {cost}"))?;
        if !cure.costs.contains(&Price::NoRestore) {
            writeln!(out, "- Savepoints still restore.")?;
        }
        Ok(())
    }
}

fn title(steps: &[CureKind]) -> String {
    steps.iter().map(CureKind::to_string).collect::<Vec<_>>().join(" + ")
}

/// The change from one script to another, without the options that may be secret.
pub(super) fn fenced_diff(script: &str, cured: &str) -> String {
    let line = |line: DiffLine| match line {
        DiffLine::Same(text) => format!(" {text}\n"),
        DiffLine::Removed(text) => format!("-{text}\n"),
        DiffLine::Added(text) => format!("+{text}\n"),
        DiffLine::Skipped(lines) => format!("@@ {lines} unchanged @@\n"),
    };
    let lines = diff(&without_secrets(script).0, &without_secrets(cured).0);
    let note =
        if lines == diff(script, cured) { "" } else { "\nOptions that skewlab does not read are shown empty.\n" };
    let lines: String = lines.into_iter().map(line).collect();
    let lines = lines.replace(|it: char| it.is_control() && !"\n\t".contains(it), "\u{fffd}");
    let fence = fence_for(&lines, 3);
    format!("{fence}diff\n{lines}{fence}\n{note}")
}
