//! The stream's table beside the batch answer.

use std::borrow::Cow;
use std::task::Poll;

use super::{Changelog, SqlRun};
use crate::analysis::batch;
use crate::data::{Map, Row, Value, identify, label};
use crate::diagnostic::Diagnostic;
use crate::memory;
use crate::player::cells;
use crate::player::protocol::{LeftOut, MAX_BATCH_ROWS, ResultRow, ResultView};
use crate::slices::Sliced;

const SHOWN_ROWS: usize = 200;
/// In a hurry, the batch answer is computed for up to this many input rows.
const QUICK_BATCH_ROWS: usize = 5000;

/// The batch answer, or why there is none.
type Answer = Result<Vec<Row>, LeftOut>;

pub(super) enum Batch {
    UnderWay(Sliced<Answer>),
    Done(Answer),
}

/// A stream row with the place of its changelog entry, and the batch row that goes with it.
type Pair<'a> = (Option<&'a (u64, Row)>, Option<&'a Row>);

impl SqlRun {
    pub(super) fn result(&mut self, changelog: &Changelog, step: u64, hurried: bool) -> ResultView {
        let Some(table) = &changelog.table else {
            return ResultView { rows: Vec::new(), total: 0, agrees: None, left_out: Some(LeftOut::LargeResult) };
        };
        let (left_out, key) = (self.update_batch(step, hurried), self.result_key());
        let answer = match &self.batch {
            Some((_, Batch::Done(answer))) if left_out.is_none() => answer.as_ref().ok(),
            _ => None,
        };
        let mut pairs: Vec<Pair<'_>> = match answer {
            Some(answer) => pair_up(table.numbered_rows().collect(), answer, key.as_deref()),
            None => table.numbered_rows().map(|row| (Some(row), None)).collect(),
        };
        let agrees = answer.is_some().then(|| pairs.iter().all(|(stream, batch)| stream.map(|(_, row)| row) == *batch));
        let total = pairs.len() as u64;

        let order = |one: &Pair<'_>, other: &Pair<'_>| rank(one, key.as_deref()).cmp(&rank(other, key.as_deref()));
        if pairs.len() > SHOWN_ROWS {
            pairs.select_nth_unstable_by(SHOWN_ROWS, order);
            pairs.truncate(SHOWN_ROWS);
        }
        pairs.sort_by(order);
        let view = |(stream, batch): Pair<'_>| ResultRow {
            stream: stream.map(|(_, row)| cells(row)),
            batch: batch.map(|row| cells(row)),
            change: stream.map(|(place, _)| *place),
        };
        ResultView { rows: pairs.into_iter().map(view).collect(), total, agrees, left_out }
    }

    /// Brings the batch answer up to a step, or says why there is none.
    fn update_batch(&mut self, step: u64, hurried: bool) -> Option<LeftOut> {
        let rows_read = self.tables.rows_read(step);
        if rows_read as u64 > MAX_BATCH_ROWS {
            return Some(LeftOut::LargeInput);
        }
        if !hurried || rows_read <= QUICK_BATCH_ROWS {
            while !self.work_on_batch(step) {}
        }
        match &self.batch {
            Some((rows, Batch::Done(answer))) if *rows == rows_read => answer.as_ref().err().copied(),
            _ => Some(LeftOut::ForNow),
        }
    }

    /// Works on the batch answer at a step for one slice, and says whether it is done.
    pub(in crate::player) fn work_on_batch(&mut self, step: u64) -> bool {
        let rows_read = self.tables.rows_read(step);
        let begun = self.batch.take().filter(|(rows, _)| *rows == rows_read).map(|(_, batch)| batch);
        let mut batch = begun.unwrap_or_else(|| Batch::UnderWay(Sliced::new(self.batch_answer(step))));
        if let Batch::UnderWay(work) = &mut batch
            && let Poll::Ready(answer) = work.work()
        {
            batch = Batch::Done(answer);
        }
        matches!(self.batch.insert((rows_read, batch)), (_, Batch::Done(_)))
    }

    /// For the rows read by a step. The query can fail on them, as a division by a sum of 0 does.
    pub(super) fn batch_answer(&self, step: u64) -> impl Future<Output = Answer> + use<> {
        let (plan, input, counts) = (self.plan.clone(), self.tables.input.clone(), self.tables.by_scan(step));
        let table = self.empty_table.clone();
        async move {
            let rows = async { batch::answer(&plan, input.first(counts).await?).await }.await;
            let why =
                |failure: Diagnostic| if memory::refused(&failure) { LeftOut::LargeInput } else { LeftOut::BatchFails };
            rows.map(|rows| table.after_batch(rows)).map_err(why)
        }
    }
}

/// Rows are shown in the order of their keys, and then in that of their writing.
fn rank<'a>((stream, batch): &Pair<'a>, key: Option<&[usize]>) -> (Option<Cow<'a, [Value]>>, Option<u64>) {
    (stream.map(|(_, row)| row).or(*batch).map(|row| label(row, key)), stream.map(|(place, _)| *place))
}

/// Of several stream rows with one key, the oldest gets the batch row.
fn pair_up<'a>(mut stream: Vec<&'a (u64, Row)>, batch: &'a [Row], key: Option<&[usize]>) -> Vec<Pair<'a>> {
    let mut unpaired: Map<Row, Vec<&Row>> = Map::default();
    for row in batch {
        unpaired.entry(identify(row, key)).or_default().push(row);
    }
    stream.sort_unstable_by_key(|(place, _)| *place);
    let pair = |own: &'a (u64, Row)| (Some(own), unpaired.get_mut(&*label(&own.1, key)).and_then(Vec::pop));
    let mut pairs: Vec<_> = stream.into_iter().map(pair).collect();
    pairs.extend(unpaired.into_values().flatten().map(|row| (None, Some(row))));
    pairs
}
