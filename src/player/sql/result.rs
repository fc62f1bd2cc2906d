//! The stream's table beside the batch answer.

use super::SqlRun;
use crate::analysis::{batch, identify};
use crate::data::{Map, Row};
use crate::player::cells;
use crate::player::protocol::{ResultRow, ResultView};

const SHOWN_ROWS: usize = 200;
/// While playing, the batch answer is computed for up to this many input rows.
const QUICK_BATCH_ROWS: usize = 5000;

/// A stream row with the place of its changelog entry, and the batch row that goes with it.
type Pair<'a> = (Option<(usize, &'a Row)>, Option<&'a Row>);

impl SqlRun {
    pub(super) fn result(&mut self, step: u64, playing: bool) -> ResultView {
        let (length, rows_read) = (self.changelog.length_at(step), self.tables.rows_read(step));
        if self.batch.as_ref().is_none_or(|(rows, _)| *rows != rows_read) {
            let is_wanted = !playing || rows_read <= QUICK_BATCH_ROWS;
            self.batch = is_wanted.then(|| self.batch_answer(step)).flatten().map(|answer| (rows_read, answer));
        }
        let (stream, key) = (self.changelog.table(length), self.result_key());
        let mut pairs: Vec<Pair<'_>> = match &self.batch {
            Some((_, answer)) => pair_up(stream, answer, key.as_deref()),
            None => stream.map(|row| (Some(row), None)).collect(),
        };
        let agrees =
            self.batch.is_some().then(|| pairs.iter().all(|(stream, batch)| stream.map(|(_, row)| row) == *batch));
        let total = pairs.len() as u64;

        let order = |(stream, batch): &Pair<'_>| {
            (
                stream.map(|(_, row)| row).or(*batch).map(|row| identify(row, key.as_deref())),
                stream.map(|(place, _)| place),
            )
        };
        if pairs.len() > SHOWN_ROWS {
            pairs.select_nth_unstable_by_key(SHOWN_ROWS, order);
            pairs.truncate(SHOWN_ROWS);
        }
        pairs.sort_by_cached_key(order);
        let view = |(stream, batch): Pair<'_>| ResultRow {
            stream: stream.map(|(_, row)| cells(row)),
            batch: batch.map(|row| cells(row)),
            change: stream.map(|(place, _)| place as u64),
        };
        ResultView { rows: pairs.into_iter().map(view).collect(), total, agrees }
    }

    /// For the rows read by a step. `None` if the query fails on them, as a division by a sum of 0 can.
    pub(super) fn batch_answer(&self, step: u64) -> Option<Vec<Row>> {
        let rows = batch::answer(&self.plan.result, self.tables.by_scan(step)).ok()?;
        Some(self.changelog.open.after_batch(rows))
    }
}

fn pair_up<'a>(
    stream: impl Iterator<Item = (usize, &'a Row)>,
    batch: &'a [Row],
    key: Option<&[usize]>,
) -> Vec<Pair<'a>> {
    let mut unpaired: Map<Row, Vec<&Row>> = Map::default();
    for row in batch {
        unpaired.entry(identify(row, key)).or_default().push(row);
    }
    let pair =
        |(place, row): (usize, &'a Row)| (Some((place, row)), unpaired.get_mut(&identify(row, key)).and_then(Vec::pop));
    let mut pairs: Vec<_> = stream.map(pair).collect();
    pairs.extend(unpaired.into_values().flatten().map(|row| (None, Some(row))));
    pairs
}
