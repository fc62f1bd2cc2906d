//! The stream's table beside the batch answer.

use std::borrow::Cow;

use super::{Changelog, SqlRun};
use crate::analysis::{batch, identify, label};
use crate::data::{Map, Row, Value};
use crate::player::cells;
use crate::player::protocol::{LeftOut, MAX_BATCH_ROWS, ResultRow, ResultView};

const SHOWN_ROWS: usize = 200;
/// In a hurry, the batch answer is computed for up to this many input rows.
const QUICK_BATCH_ROWS: usize = 5000;

/// A stream row with the place of its changelog entry, and the batch row that goes with it.
type Pair<'a> = (Option<&'a (u64, Row)>, Option<&'a Row>);

impl SqlRun {
    pub(super) fn result(&mut self, changelog: &Changelog, step: u64, hurried: bool) -> ResultView {
        let Some(table) = &changelog.table else {
            return ResultView { rows: Vec::new(), total: 0, agrees: None, left_out: Some(LeftOut::LargeResult) };
        };
        let (left_out, key) = (self.update_batch(step, hurried), self.result_key());
        let mut pairs: Vec<Pair<'_>> = match &self.batch {
            Some((_, answer)) => pair_up(table.numbered_rows().collect(), answer, key.as_deref()),
            None => table.numbered_rows().map(|row| (Some(row), None)).collect(),
        };
        let agrees =
            self.batch.is_some().then(|| pairs.iter().all(|(stream, batch)| stream.map(|(_, row)| row) == *batch));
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
        self.batch.take_if(|(rows, _)| *rows != rows_read);
        match self.batch {
            Some(_) => None,
            None if rows_read as u64 > MAX_BATCH_ROWS => Some(LeftOut::LargeInput),
            None if hurried && rows_read > QUICK_BATCH_ROWS => Some(LeftOut::ForNow),
            None => {
                self.batch = self.batch_answer(step).map(|answer| (rows_read, answer));
                self.batch.is_none().then_some(LeftOut::BatchFails)
            }
        }
    }

    /// For the rows read by a step. `None` if the query fails on them, as a division by a sum of 0 can.
    pub(super) fn batch_answer(&self, step: u64) -> Option<Vec<Row>> {
        let rows = batch::answer(&self.plan.result, self.tables.by_scan(step)).ok()?;
        Some(self.empty_table.after_batch(rows))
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
