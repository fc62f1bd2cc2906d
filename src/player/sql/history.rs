//! Passing wrong values: what the sink showed at each step, beside the batch answer for the rows read by then.
//!
//! A batch answer for every row of a long run would take quadratic time. So the run is cut into pages of input rows,
//! which get shorter as the answers get dearer, and only the page at the cursor is worked out.

use std::ops::Range;

use super::SqlRun;
use crate::analysis::identify;
use crate::data::{Map, Row, Value, join_values};
use crate::player::cells;
use crate::player::protocol::{History, Point, Series};

const LONGEST_PAGE: usize = 64;
/// The batch answers of one page read about this many rows in all, unless two answers need more.
const ROWS_READ_FOR_A_PAGE: usize = 1 << 17;
const MOST_POINTS: usize = 400;
const MOST_KEYS: usize = 8;
const MOST_COLUMNS: usize = 4;
/// A key with more rows than this has no value worth plotting.
const MOST_ROWS_OF_A_KEY: usize = 4;

/// The two tables at one step, as far as the keys on show go.
struct Moment {
    step: u64,
    shown: Excerpt,
    truth: Excerpt,
}

#[derive(Clone)]
struct Excerpt {
    rows: usize,
    /// For each key on show, its first rows.
    by_key: Vec<Vec<Row>>,
}

/// The values on show: for each of some keys, the columns that are not the key's.
struct Subjects {
    key: Vec<usize>,
    keys: Map<Row, ()>,
}

impl SqlRun {
    pub(super) fn history(&mut self, step: u64) -> History {
        let known = self.history.take().filter(|known| (known.first_step..=known.last_step).contains(&step));
        let history = known.unwrap_or_else(|| self.work_out_history(step));
        self.history.insert(history).clone()
    }

    /// A batch that fails on the rows read so far, as a division by a count of 0 does, has no rows.
    fn truth(&self, step: u64) -> Vec<Row> {
        self.batch_answer(step).unwrap_or_default()
    }

    fn work_out_history(&self, step: u64) -> History {
        let reads = self.tables.reads();
        let rows = page_of(self.tables.rows_read(step).saturating_sub(1), reads.len());
        let start = reads.get(rows.start).filter(|_| rows.start > 0).map_or(0, |(step, _)| *step);
        let end = reads.get(rows.end).map_or(self.steps + 1, |(step, _)| *step);
        let (steps, end) = self.eventful_steps(start..end, &reads[rows.clone()], step);
        let subjects = self.subjects(steps[0]..end, &self.truth(end - 1));
        let moments = self.moments(&steps, &subjects);

        let columns = (0..self.plan.result.columns.len()).filter(|column| !subjects.key.contains(column));
        let mut series = Vec::new();
        for (place, key) in subjects.keys.keys().enumerate() {
            let mut excerpts = moments.iter().flat_map(|moment| [&moment.shown, &moment.truth]);
            if excerpts.all(|excerpt| excerpt.by_key[place].len() <= MOST_ROWS_OF_A_KEY) {
                series.extend(columns.clone().take(MOST_COLUMNS).map(|column| Series {
                    key: cells(key),
                    column: Some(column as u32),
                    points: points(&moments, &|excerpt| cell(&excerpt.by_key[place], column)),
                }));
            }
        }
        let points = points(&moments, &|excerpt| Some(excerpt.rows.to_string()));
        series.push(Series { key: Vec::new(), column: None, points });
        series.sort_by_key(|series| !series.points.iter().any(|point| point.never_true));
        History { rows: (rows.start as u64, rows.end as u64), first_step: steps[0], last_step: end - 1, series }
    }

    /// The steps of a page at which either table changes; of very many, those around `cursor`. With them, the step
    /// before which they end.
    fn eventful_steps(&self, page: Range<u64>, reads: &[(u64, u64)], cursor: u64) -> (Vec<u64>, u64) {
        let written = self.changelog.during(&page).iter().map(|entry| entry.step);
        let mut steps: Vec<_> = written.chain(reads.iter().map(|(step, _)| *step)).chain([page.start]).collect();
        steps.sort_unstable();
        steps.dedup();
        let first = (steps.partition_point(|step| *step <= cursor) - 1) / MOST_POINTS * MOST_POINTS;
        let end = steps.get(first + MOST_POINTS).copied().unwrap_or(page.end);
        (steps.into_iter().skip(first).take(MOST_POINTS).collect(), end)
    }

    /// The keys that the sink hears of in these steps, and then others. A result without a key goes by its first column.
    fn subjects(&self, steps: Range<u64>, answer: &[Row]) -> Subjects {
        let key = self.result_key().unwrap_or_else(|| (0..self.plan.result.columns.len().min(2) - 1).collect());
        let mut keys = Map::default();
        for row in self.changelog.during(&steps).iter().map(|entry| &entry.row).chain(answer) {
            if keys.len() == MOST_KEYS {
                break;
            }
            keys.insert(identify(row, Some(&key)), ());
        }
        Subjects { key, keys }
    }

    fn moments(&self, steps: &[u64], subjects: &Subjects) -> Vec<Moment> {
        let lengths: Vec<_> = steps.iter().map(|&step| self.changelog.length_at(step)).collect();
        let lives = self.changelog.lives(lengths[0]..=lengths[steps.len() - 1]);
        let lives: Vec<_> = lives.map(|(life, row)| (life, subjects.place_of(row), row)).collect();
        let mut moments: Vec<Moment> = Vec::new();
        for (&step, length) in steps.iter().zip(lengths) {
            let truth = match moments.last() {
                Some(last) if self.tables.rows_read(last.step) == self.tables.rows_read(step) => last.truth.clone(),
                _ => subjects.excerpt(&mut self.truth(step).iter().map(|row| (subjects.place_of(row), row))),
            };
            let mut standing =
                lives.iter().filter(|(life, ..)| life.contains(&length)).map(|(_, place, row)| (*place, *row));
            moments.push(Moment { step, shown: subjects.excerpt(&mut standing), truth });
        }
        moments
    }
}

/// The page of input rows that holds a row. Its length is a power of two, so that all its rows give the same page.
fn page_of(row: usize, rows: usize) -> Range<usize> {
    let length = (ROWS_READ_FOR_A_PAGE / (row + 1).next_power_of_two()).clamp(2, LONGEST_PAGE);
    let start = row / length * length;
    start..rows.min(start + length)
}

impl Subjects {
    fn place_of(&self, row: &Row) -> Option<usize> {
        self.keys.get_index_of(&identify(row, Some(&self.key)))
    }

    fn excerpt(&self, table: &mut dyn Iterator<Item = (Option<usize>, &Row)>) -> Excerpt {
        let mut excerpt = Excerpt { rows: 0, by_key: vec![Vec::new(); self.keys.len()] };
        for (place, row) in table {
            excerpt.rows += 1;
            if let Some(rows) = place.map(|it| &mut excerpt.by_key[it]).filter(|it| it.len() <= MOST_ROWS_OF_A_KEY) {
                rows.push(row.clone());
            }
        }
        excerpt
    }
}

fn cell(rows: &[Row], column: usize) -> Option<String> {
    let mut values: Vec<Value> = rows.iter().map(|row| row[column].clone()).collect();
    values.sort();
    (!values.is_empty()).then(|| join_values(&values))
}

fn points(moments: &[Moment], value: &dyn Fn(&Excerpt) -> Option<String>) -> Vec<Point> {
    let truths: Vec<_> = moments.iter().map(|moment| value(&moment.truth)).collect();
    let point = |(moment, truth): (&Moment, &Option<String>)| {
        let shown = value(&moment.shown);
        // What the sink showed as the page began may have been true on the page before.
        let never_true = shown.is_some() && !truths.contains(&shown) && shown != value(&moments[0].shown);
        Point { step: moment.step, shown, truth: truth.clone(), never_true }
    };
    let mut points: Vec<_> = moments.iter().zip(&truths).map(point).collect();
    points.dedup_by(|later, earlier| (&later.shown, &later.truth) == (&earlier.shown, &earlier.truth));
    points
}
