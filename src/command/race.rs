//! The search for a bad order, run to its end and put into words.

use std::fmt;
use std::task::Poll;

use super::counted;
use crate::diagnostic::Result;
use crate::input::Files;
use crate::race::{Coverage, Cure, Find, Race, RaceReport, RowInChannel, Verdict, VerifiedCure};
use crate::scenario::{Bookmark, Job, Rows, Scenario, SqlJob, Steer};
use crate::sql::Caveat;

/// A find with more rows or choices than this is for a file, and not for reading.
const MOST_LINES: usize = 30;

/// `budget` is in steps.
pub fn race(scenario: &Scenario, files: &dyn Files, budget: u64) -> Result<RaceReport> {
    let mut race = Race::new(scenario, files, budget, |_| Ok(()))?;
    loop {
        if let Poll::Ready(report) = race.work() {
            return report;
        }
    }
}

impl fmt::Display for RaceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = match (self.verdict, self.search.exhaustive) {
            (Verdict::NoneFound, true) => "No order breaks this job on these rows.",
            (Verdict::NoneFound, false) => "No bad order was found, but there are more than the budget could try.",
            (Verdict::Race, _) => "A race: in some orders the sink's table ends wrong.",
            (Verdict::AlwaysWrong, true) => "Not a race: the sink's table ends wrong in every order.",
            (Verdict::AlwaysWrong, false) => "The sink's table ended wrong in every order that was tried.",
            (Verdict::Explained, _) => {
                "Not a race: the sink's table can differ from the batch answer, as the query allows."
            }
        };
        writeln!(f, "{heading}\nTried {}.", self.search)?;
        let Some(find) = &self.find else { return Ok(()) };
        self.caveats.iter().try_for_each(|caveat| writeln!(f, "{}", reason(*caveat)))?;
        write!(f, "\n{find}")?;
        if self.cures.is_empty() && self.verdict != Verdict::Explained {
            writeln!(f, "\nNone of the usual cures mends it.")?;
        }
        self.cures.iter().try_for_each(|cure| write!(f, "\n{cure}"))
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { orders, differing, states, steps, .. } = *self;
        let (states, steps) = (counted(states, "state"), counted(steps, "step"));
        match (self.exhaustive, orders) {
            (true, 1) => {
                let all = if differing == 0 { "give" } else { "differ from" };
                return write!(f, "every order in {steps}: they come to the same, and {all} the batch answer");
            }
            (true, u64::MAX) => write!(f, "every order (more than 10^19, through {states} with a choice)")?,
            (true, _) => write!(f, "all {orders} orderings ({states} with a choice)")?,
            (false, _) => write!(f, "a sample of {orders} orderings")?,
        }
        let differ = match differing {
            0 => "none differs".into(),
            1 => "1 differs".into(),
            u64::MAX => "more than 10^19 differ".into(),
            _ => format!("{differing} differ"),
        };
        write!(f, " in {steps}: {differ} from the batch answer")
    }
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.minimal { "" } else { "; a larger budget may find fewer" };
        let some = if self.rows < self.of_rows { format!("{} of ", self.rows) } else { String::new() };
        writeln!(f, "It takes {some}the {}{more}:", counted(self.of_rows, "input row"))?;
        if let Job::Sql(job) = &self.scenario.job {
            list(f, input_rows(job))?;
            writeln!(f, "{}", if job.order.is_empty() { "No channel has to be held." } else { "The order:" })?;
            list(
                f,
                job.order.iter().map(|choice| format!("{}, {}", place(choice.at), action(choice.action))).collect(),
            )?;
        }
        if let Some(overtaking) = &self.overtaking {
            writeln!(
                f,
                "At step {}:\n  {}\n  overtakes\n  {}",
                overtaking.step, overtaking.passing, overtaking.passed
            )?;
        }
        if let Some(failure) = &self.failure {
            return writeln!(f, "The job then fails: {failure}");
        }
        writeln!(f, "The sink's table ({}) then", self.columns.join(", "))?;
        self.missing.iter().try_for_each(|row| writeln!(f, "  lacks  [{}]", row.join(", ")))?;
        self.extra.iter().try_for_each(|row| writeln!(f, "  holds  [{}], which the batch answer lacks", row.join(", ")))
    }
}

impl fmt::Display for RowInChannel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}] in {}, to {}", self.kind, self.cells.join(", "), self.channel, self.receiver)
    }
}

impl fmt::Display for VerifiedCure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.cure {
            Cure::HashByKey => "hash by the primary key",
            Cure::Materializer => "the upsert materializer",
            Cure::Retractions => "send and heed retractions",
            Cure::ParallelismOne => "parallelism 1",
        };
        writeln!(f, "Cure: {name}. Tried {}.", self.search)?;
        self.sql.iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

fn input_rows(job: &SqlJob) -> Vec<String> {
    let mut lines = Vec::new();
    for table in &job.tables {
        let Rows::Grid(rows) = &table.rows else { continue };
        lines.extend(rows.iter().map(|row| {
            let cells: Vec<_> = row.cells.iter().map(|cell| cell.as_deref().unwrap_or("null")).collect();
            format!("{}: {}[{}]", table.name, row.kind, cells.join(", "))
        }));
    }
    lines
}

fn list(f: &mut fmt::Formatter<'_>, lines: Vec<String>) -> fmt::Result {
    lines.iter().take(MOST_LINES).try_for_each(|line| writeln!(f, "  {line}"))?;
    if lines.len() > MOST_LINES { writeln!(f, "  … and {} more", lines.len() - MOST_LINES) } else { Ok(()) }
}

fn place(Bookmark { row, offset }: Bookmark) -> String {
    match (row, offset) {
        (0, 0) => "from the start".into(),
        (_, 0) => format!("after input row {row}"),
        _ => format!("{} after input row {row}", counted(offset, "step")),
    }
}

fn action(steer: Steer) -> String {
    match steer {
        Steer::Hold(channel) => format!("hold {channel}"),
        Steer::Slow(channel) => format!("slow {channel}"),
        Steer::Release(channel) => format!("release {channel}"),
        Steer::Read(channel) => format!("read a row from {channel}"),
        Steer::ReadWatermark(channel) => format!("read a watermark from {channel}"),
        Steer::ReadInput => "read the next input row".into(),
    }
}

fn reason(caveat: Caveat) -> &'static str {
    match caveat {
        Caveat::ArrivalOrder => "The result goes by the order in which rows arrive: a first or last value, or a tie.",
        Caveat::Volatile => {
            "The query reads the clock or draws random numbers, which give a row another value each time."
        }
        Caveat::Rounding => "Floating-point sums round differently when added in another order.",
        Caveat::StateExpiry => "State can expire, and a batch forgets nothing.",
        Caveat::Watermark => {
            "Rows behind the watermark are dropped, and those ahead of it wait while the input is open."
        }
        Caveat::Buffering => "Rows wait in a mini-batch.",
        Caveat::EmptyAggregate => "An aggregate without GROUP BY streams no row for no input, where a batch gives one.",
        Caveat::UnmatchedRetraction => "The input retracts a row that it never added.",
        Caveat::RepeatedKey => "The input adds a row whose primary key is there already, and Flink counts both.",
        Caveat::RetractsByValue => {
            "A retraction takes back the oldest equal value, so a first or last value can be that of a row that is gone."
        }
        Caveat::FlinkFault => "Flink 2.3 has a fault here, which skewlab mirrors.",
        Caveat::RetractionsOff => "Retractions are left out.",
    }
}
