//! Seven operations that answer at the end of their input, or after every record.
//!
//! Both ways keep the same state and do the same work. They differ only in when they speak, so on a bounded stream the
//! last running result is the batch answer, and on an endless one only running results ever appear. What an endless
//! stream does cost is state, for the operations that must remember values and not just a total.

use indexmap::IndexSet;
use rand::Rng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::check_range;
use crate::diagnostic::Result;
use crate::scenario::TotalsJob;

/// Where an endless run stops being shown: more than a day of playing at the normal speed.
const LAST_STEP: u32 = 100_000;
const LARGEST: u32 = 1_000_000;
/// The fold pays each number out of this balance.
const OPENING_BALANCE: i64 = 100;
/// How many of the latest values a view lists.
const SHOWN: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Count,
    Sum,
    Average,
    /// Keeps the larger of two.
    Reduce,
    Fold,
    Distinct,
    Collect,
}

/// The operations just after a step. Step n reads record n, and the step after a bounded source's last is its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TotalsFrame {
    pub read: u32,
    /// The latest records, oldest first.
    pub latest: Vec<i64>,
    pub ended: bool,
    /// How many answers each operation has given.
    pub answers: u32,
    pub operations: Vec<OperationView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperationView {
    pub operation: Operation,
    /// How many values its state holds, and the latest of them.
    pub size: u32,
    pub state: Vec<i64>,
    /// Whether the step's record made the state larger.
    pub grew: bool,
    /// The last answer that it gave. A long list is cut short at the front.
    pub answer: Option<String>,
}

pub(crate) struct Totals {
    job: TotalsJob,
    seed: u32,
    state: State,
}

/// What the seven keep between them. The count is the length of `all`, and the average needs only that and the sum.
struct State {
    source: Pcg32,
    sum: i64,
    largest: Option<i64>,
    balance: i64,
    distinct: IndexSet<i64, foldhash::fast::FixedState>,
    last_was_new: bool,
    all: Vec<i64>,
}

impl State {
    fn new(seed: u32) -> Self {
        Self {
            source: Pcg32::new(seed.into(), 0x746f_7461),
            sum: 0,
            largest: None,
            balance: OPENING_BALANCE,
            distinct: IndexSet::default(),
            last_was_new: false,
            all: Vec::new(),
        }
    }

    fn read(&mut self, largest: u32) {
        let value = self.source.random_range(1..=largest).into();
        self.sum += value;
        self.largest = self.largest.max(Some(value));
        self.balance -= value;
        self.last_was_new = self.distinct.insert(value);
        self.all.push(value);
    }

    /// The size of an operation's state, and its latest values.
    fn held_by(&self, operation: Operation) -> (usize, Vec<i64>) {
        let count = self.all.len() as i64;
        let few = match operation {
            Operation::Count => vec![count],
            Operation::Sum => vec![self.sum],
            Operation::Average => vec![self.sum, count],
            Operation::Reduce => self.largest.into_iter().collect(),
            Operation::Fold => vec![self.balance],
            Operation::Distinct => return (self.distinct.len(), latest(self.distinct.iter())),
            Operation::Collect => return (self.all.len(), latest(self.all.iter())),
        };
        (few.len(), few)
    }

    fn view(&self, operation: Operation, has_read: bool, has_answered: bool) -> OperationView {
        let (size, state) = self.held_by(operation);
        let grew =
            has_read && (operation == Operation::Collect || operation == Operation::Distinct && self.last_was_new);
        let answer = has_answered.then(|| match operation {
            Operation::Average => format!("{:.2}", self.sum as f64 / self.all.len() as f64),
            Operation::Distinct => format!("{{{}}}", listed(&state, size)),
            Operation::Collect => format!("[{}]", listed(&state, size)),
            _ => listed(&state, size),
        });
        OperationView { operation, size: size as u32, state, grew, answer }
    }
}

fn latest<'a>(values: impl ExactSizeIterator<Item = &'a i64>) -> Vec<i64> {
    let earlier = values.len().saturating_sub(SHOWN);
    values.skip(earlier).copied().collect()
}

fn listed(latest: &[i64], size: usize) -> String {
    const MOST: usize = 6;
    let values = latest[latest.len().saturating_sub(MOST)..].iter().map(i64::to_string);
    (size > MOST).then(|| "…".to_owned()).into_iter().chain(values).collect::<Vec<_>>().join(", ")
}

impl Totals {
    pub(crate) fn new(job: &TotalsJob, seed: u32) -> Result<Self> {
        check_range(job.records.unwrap_or(1).into(), 1, LAST_STEP, "records")?;
        check_range(job.largest.into(), 1, LARGEST, "largest")?;
        Ok(Self { job: job.clone(), seed, state: State::new(seed) })
    }

    pub(crate) fn steps(&self) -> u32 {
        self.job.records.map_or(LAST_STEP, |records| records + 1)
    }

    pub(crate) fn frame(&mut self, step: u32) -> TotalsFrame {
        use Operation::*;
        let read = step.min(self.job.records.unwrap_or(step));
        if self.state.all.len() > read as usize {
            self.state = State::new(self.seed);
        }
        (self.state.all.len()..read as usize).for_each(|_| self.state.read(self.job.largest));
        let ended = step > read;
        let answers = if self.job.running { read } else { ended.into() };
        let view = |operation| self.state.view(operation, read > 0 && !ended, answers > 0);
        let operations = [Count, Sum, Average, Reduce, Fold, Distinct, Collect].map(view).into();
        TotalsFrame { read, latest: latest(self.state.all.iter()), ended, answers, operations }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn totals(records: Option<u32>, largest: u32, running: bool) -> Totals {
        Totals::new(&TotalsJob { records, largest, running }, 7).unwrap()
    }

    fn answers(frame: &TotalsFrame) -> Vec<&str> {
        frame.operations.iter().filter_map(|it| it.answer.as_deref()).collect()
    }

    #[test]
    fn a_batch_answers_once_and_only_at_the_end() {
        let mut ones = totals(Some(3), 1, false);
        assert_eq!(answers(&ones.frame(3)), [""; 0]);
        assert_eq!(answers(&ones.frame(4)), ["3", "3", "1.00", "1", "97", "{1}", "[1, 1, 1]"]);
    }

    #[test]
    fn each_running_result_is_that_of_the_records_so_far() {
        let mut endless = totals(None, 9, true);
        // Downwards, so that each frame is reached by going back.
        for step in (1..=20).rev() {
            let frame = endless.frame(step);
            let (sum, largest): (i64, _) = (frame.latest.iter().sum(), *frame.latest.iter().max().unwrap());
            let mean = format!("{:.2}", sum as f64 / f64::from(step));
            let expected = [step.to_string(), sum.to_string(), mean, largest.to_string(), (100 - sum).to_string()];
            assert_eq!(answers(&frame)[..5], expected);
            assert_eq!(answers(&frame), answers(&totals(Some(step), 9, false).frame(step + 1)));
        }
    }

    #[test]
    fn on_an_endless_stream_a_batch_never_answers_and_only_collect_grows_for_ever() {
        let mut endless = totals(None, 9, false);
        let last = endless.frame(endless.steps());
        assert_eq!((last.ended, last.answers, answers(&last).len()), (false, 0, 0));
        assert_eq!(last.operations.iter().map(|it| it.size).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 9, LAST_STEP]);
    }
}
