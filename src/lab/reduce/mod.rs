//! Parallel reduce, in the three forms of `java.util.stream.Stream.reduce`.
//!
//! The values are cut into neighbouring parts. Each subtask reduces one part, and the parts' results are combined in
//! pairs, keeping their order. Java picks its own number of parts; here the reader does. Flink's `ReduceFunction` is
//! the first form, and its `AggregateFunction` the third: `createAccumulator`, `add` and `merge`.

mod functions;
mod laws;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use functions::Functions;
pub use laws::{CounterExample, Law, LawCheck};

use super::LabError;
use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Place, Result};
use crate::partition::check_parallelism;
use crate::scenario::{ReduceForm, ReduceJob};

const MOST_VALUES: usize = 12;
const MOST_SUBTASKS: u32 = 8;
/// Associativity is tried on every triple of so many results.
const RESULTS_TRIED: usize = 12;
const LONGEST_SHOWN: usize = 60;

/// Both reductions just after a step. A step is one call in parallel, and one in order for as long as any are left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReduceFrame {
    pub values: Vec<String>,
    pub identity: Option<String>,
    /// The values of each subtask, by place.
    pub parts: Vec<Range<u32>>,
    /// Every call that the parallel reduction makes, in order. Call n is made in step n + 1.
    pub calls: Vec<Call>,
    /// The sequential result after each value so far.
    pub sequential: Vec<String>,
    /// Present at the last step.
    pub comparison: Option<Comparison>,
}

/// One use of the accumulator or the combiner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The values that its result stands for, by place.
    pub covers: Range<u32>,
    /// 0 for the accumulator. A combiner is one level above the higher of its inputs.
    pub level: u32,
    /// Absent when a part begins with its first value, for want of an identity.
    pub a: Option<String>,
    pub b: String,
    pub result: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub sequential: String,
    pub parallel: String,
    pub agrees: bool,
    /// The answer at each parallelism from 1, unless it fails there, and whether it is the sequential one.
    pub by_parallelism: Vec<(Option<String>, bool)>,
    pub laws: Vec<LawCheck>,
}

/// The whole of a run, which is a few dozen calls at most.
pub(crate) struct Reduce(ReduceFrame);

impl Reduce {
    pub(crate) fn new(job: &ReduceJob) -> Result<Self> {
        let values = read_values(&job.values)?;
        let most = MOST_SUBTASKS.min(values.len() as u32);
        let parallelism = check_parallelism(job.parallelism, most, "parallelism")?;
        let functions = Functions::new(job)?;
        let reduce = |parallelism| Reduction::run(&functions, &values, parallelism);
        let (sequential, parallel) = (reduce(1)?, reduce(parallelism)?);
        let answer_at = |parallelism| match reduce(parallelism) {
            Ok(it) => (Some(shown(it.answer())), it.answer() == sequential.answer()),
            Err(_) => (None, false),
        };
        let comparison = Comparison {
            sequential: shown(sequential.answer()),
            parallel: shown(parallel.answer()),
            agrees: sequential.answer() == parallel.answer(),
            by_parallelism: (1..=most).map(answer_at).collect(),
            laws: check_laws(job.form, &parallel),
        };
        Ok(Self(ReduceFrame {
            values: values.iter().map(shown).collect(),
            identity: functions.identity.as_ref().map(shown),
            parts: parts(values.len() as u32, parallelism),
            calls: parallel.calls,
            sequential: sequential.results.iter().map(shown).collect(),
            comparison: Some(comparison),
        }))
    }

    pub(crate) fn steps(&self) -> u32 {
        self.0.calls.len() as u32
    }

    pub(crate) fn frame(&self, step: u32) -> ReduceFrame {
        let mut frame = self.0.clone();
        frame.sequential.truncate(step as usize);
        frame.comparison.take_if(|_| step < self.steps());
        frame
    }
}

struct Reduction<'a> {
    functions: &'a Functions,
    values: &'a [Value],
    calls: Vec<Call>,
    /// What each call gave.
    results: Vec<Value>,
}

impl<'a> Reduction<'a> {
    fn run(functions: &'a Functions, values: &'a [Value], parallelism: u32) -> Result<Self> {
        let mut reduction = Self { functions, values, calls: Vec::new(), results: Vec::new() };
        let mut open = reduction.accumulate(&parts(values.len() as u32, parallelism))?;
        while open.len() > 1 {
            let merge = |pair: &[usize]| if let [a, b] = *pair { reduction.combine(a, b) } else { Ok(pair[0]) };
            open = open.chunks(2).map(merge).collect::<Result<_>>()?;
        }
        Ok(reduction)
    }

    /// The subtasks take turns, a value each. Gives the last call of each.
    fn accumulate(&mut self, parts: &[Range<u32>]) -> Result<Vec<usize>> {
        let mut last = vec![None; parts.len()];
        for turn in 0..self.values.len() as u32 {
            for (part, last) in parts.iter().zip(&mut last).filter(|(part, _)| part.start + turn < part.end) {
                let a = last.map(|call: usize| &self.results[call]).or(self.functions.identity.as_ref());
                let b = &self.values[(part.start + turn) as usize];
                let result = a.map_or_else(|| Ok(b.clone()), |a| self.functions.accumulator.apply(a, b))?;
                let covers = part.start..part.start + turn + 1;
                let call = Call { covers, level: 0, a: a.map(shown), b: shown(b), result: shown(&result) };
                *last = Some(self.record(call, result));
            }
        }
        Ok(last.into_iter().flatten().collect())
    }

    fn combine(&mut self, a: usize, b: usize) -> Result<usize> {
        let result = self.functions.combiner.apply(&self.results[a], &self.results[b])?;
        let (a, b) = (&self.calls[a], &self.calls[b]);
        let (covers, level) = (a.covers.start..b.covers.end, a.level.max(b.level) + 1);
        let call = Call { covers, level, a: Some(a.result.clone()), b: b.result.clone(), result: shown(&result) };
        Ok(self.record(call, result))
    }

    fn record(&mut self, call: Call, result: Value) -> usize {
        self.calls.push(call);
        self.results.push(result);
        self.calls.len() - 1
    }

    fn answer(&self) -> &Value {
        self.results.last().expect("there is at least one value")
    }
}

fn check_laws(form: ReduceForm, run: &Reduction) -> Vec<LawCheck> {
    // In the first two forms a value is a result too, and the plainest to read in a counter-example.
    let (laws, plain): (&[Law], _) = match form {
        ReduceForm::Accumulator => (&[Law::Associative], run.values),
        ReduceForm::Identity => (&[Law::Identity, Law::Associative], run.values),
        ReduceForm::Combiner => (&[Law::Identity, Law::Associative, Law::Compatible], &[][..]),
    };
    let results: Vec<_> = plain.iter().chain(&run.results).take(RESULTS_TRIED).cloned().collect();
    laws.iter().map(|law| run.functions.check(*law, &results, run.values)).collect()
}

fn parts(values: u32, parallelism: u32) -> Vec<Range<u32>> {
    let start = |subtask: u32| (subtask * values).div_ceil(parallelism);
    (0..parallelism).map(|subtask| start(subtask)..start(subtask + 1)).collect()
}

fn read_values(text: &str) -> Result<Vec<Value>> {
    let place = || Place::Setting("values".into());
    let words: Vec<_> =
        text.split(|it: char| it.is_whitespace() || ",，、".contains(it)).filter(|word| !word.is_empty()).collect();
    if !(1..=MOST_VALUES).contains(&words.len()) {
        return Err(LabError::ValueCount { count: words.len(), most: MOST_VALUES }.at(place()));
    }
    let read = |word: &str| {
        Value::read(word, DataType::BigInt).ok_or_else(|| LabError::NotAWholeNumber { text: word.into() }.at(place()))
    };
    words.into_iter().map(read).collect()
}

/// Text is quoted, so that an empty one can be seen.
fn shown(value: &Value) -> String {
    match value.as_text() {
        Some(text) if text.chars().nth(LONGEST_SHOWN).is_some() => {
            format!("'{}…'", text.chars().take(LONGEST_SHOWN).collect::<String>())
        }
        Some(text) => format!("'{text}'"),
        None => value.to_string(),
    }
}
