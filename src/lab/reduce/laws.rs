//! The three laws that together make a parallel reduce give the sequential answer.
//!
//! They are tried on values from the run, so a counter-example proves a law broken, and finding none proves nothing.

use serde::{Deserialize, Serialize};

use super::functions::Functions;
use super::shown;
use crate::data::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Law {
    /// `combine(identity, x) = x`
    Identity,
    /// `combine(combine(x, y), z) = combine(x, combine(y, z))`
    Associative,
    /// `combine(x, accumulate(identity, y)) = accumulate(x, y)`
    Compatible,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LawCheck {
    pub law: Law,
    pub broken_by: Option<CounterExample>,
}

/// The law's values in the order that it names them, and what its two sides come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CounterExample {
    pub values: Vec<String>,
    pub left: String,
    pub right: String,
}

impl Functions {
    /// Tries a law on `results`, which have the result's type, and on the input's `values`.
    pub(super) fn check(&self, law: Law, results: &[Value], values: &[Value]) -> LawCheck {
        let combine = |a: &Value, b: &Value| self.combiner.apply(a, b).ok();
        let accumulate = |a: &Value, b: &Value| self.accumulator.apply(a, b).ok();
        let identity = self.identity.as_ref();
        // The first triple tried is then three neighbours, which is easier to read than one value three times.
        let from = |place| results.iter().cycle().skip(place).take(results.len());
        let broken_by = results.iter().find_map(|x| match law {
            Law::Identity => differ(&[identity?, x], combine(identity?, x)?, x.clone()),
            Law::Associative => from(1)
                .flat_map(|y| from(2).map(move |z| (y, z)))
                .find_map(|(y, z)| differ(&[x, y, z], combine(&combine(x, y)?, z)?, combine(x, &combine(y, z)?)?)),
            Law::Compatible => {
                values.iter().find_map(|y| differ(&[x, y], combine(x, &accumulate(identity?, y)?)?, accumulate(x, y)?))
            }
        });
        LawCheck { law, broken_by }
    }
}

fn differ(values: &[&Value], left: Value, right: Value) -> Option<CounterExample> {
    let values = values.iter().copied().map(shown);
    (left != right).then(|| CounterExample { values: values.collect(), left: shown(&left), right: shown(&right) })
}
