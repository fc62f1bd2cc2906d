//! What conditions rule out, whatever the rows. Stands in for the range reasoning of Calcite's `RexSimplify`.
//!
//! A value that is only compared with constants matters only by where it lies among them: on one, in a gap between two,
//! or NULL. There are few such positions, so all of them are tried. As in Calcite, every gap counts as inhabited, even
//! that between 1 and 2.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::data::{DataType, Value};
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::sql::facts::Known;

/// Beyond this much work, nothing is concluded.
const MAX_TRIED_NODES: usize = 50_000;

/// Something that conditions test, and the constants that they compare it with, in order.
struct Subject {
    value: Expr,
    constants: Vec<Value>,
}

/// Position 2n + 1 is on constant n, position 2n is in the gap below it, and `None` is NULL.
type Position = Option<usize>;

/// Three-valued truth.
type Truth = Option<bool>;

/// Every way in which a row of one relation can stand to some conditions.
pub(super) struct Cases {
    subjects: Vec<Subject>,
    cases: Vec<Vec<Position>>,
}

impl Cases {
    /// `None` if there are too many.
    pub(super) fn of(conditions: &[Expr], rows: &Known) -> Option<Self> {
        let mut all = Self { subjects: Vec::new(), cases: vec![Vec::new()] };
        let budget = MAX_TRIED_NODES / conditions.iter().map(|it| it.nodes() as usize).sum::<usize>().max(1);
        conditions.iter().for_each(|condition| all.collect(condition));
        for subject in &all.subjects {
            let positions = subject.positions(rows);
            if all.cases.len() * positions.len() > budget {
                return None;
            }
            let extend = |case: &Vec<Position>| positions.iter().map(|it| [&case[..], &[*it]].concat()).collect();
            all.cases = all.cases.iter().flat_map::<Vec<_>, _>(extend).collect();
        }
        let cases = std::mem::take(&mut all.cases);
        all.cases = cases.into_iter().filter(|case| all.agrees_on_nulls(case)).collect();
        Some(all)
    }

    /// Keeps the cases in which a condition is true.
    pub(super) fn given(mut self, conditions: &[Expr]) -> Self {
        let cases = std::mem::take(&mut self.cases);
        self.cases = cases.into_iter().filter(|case| conditions.iter().all(|it| self.holds(it, case))).collect();
        self
    }

    /// Whether a condition holds, if that is the same in every case. With no cases left, it does not.
    pub(super) fn verdict(&self, condition: &Expr) -> Option<bool> {
        let holding = self.cases.iter().filter(|case| self.holds(condition, case)).count();
        (holding == 0 || holding == self.cases.len()).then_some(holding > 0)
    }

    /// The one value that a column has in every case.
    pub(super) fn only_value(&self, column: usize) -> Option<Value> {
        let place = self.subjects.iter().position(|subject| subject.value.as_column() == Some(column))?;
        let position = self.cases.first()?[place];
        let value = match position {
            None => Value::Null,
            Some(position) => self.subjects[place].constants.get(position / 2).filter(|_| position % 2 == 1)?.clone(),
        };
        self.cases.iter().all(|case| case[place] == position).then_some(value)
    }

    fn collect(&mut self, condition: &Expr) {
        let (value, constants) = match Test::of(condition) {
            Test::Known(_) => return,
            Test::Logic(_, operands) => return operands.iter().for_each(|operand| self.collect(operand)),
            Test::Null(value, _) => (value.clone(), Vec::new()),
            Test::Among(value, constants, _) => (value, constants),
        };
        let place = self.place_of(&value).unwrap_or_else(|| {
            let truths =
                [false, true].map(Value::Boolean).into_iter().filter(|_| value.data_type() == DataType::Boolean);
            self.subjects.push(Subject { value: value.clone(), constants: truths.collect() });
            self.subjects.len() - 1
        });
        let known = &mut self.subjects[place].constants;
        known.extend(constants);
        known.sort();
        known.dedup();
    }

    fn place_of(&self, value: &Expr) -> Option<usize> {
        self.subjects.iter().position(|subject| subject.value == *value)
    }

    /// `x + 1` is NULL if `x` is.
    fn agrees_on_nulls(&self, case: &[Position]) -> bool {
        let nulls = self.subjects.iter().zip(case).filter(|(_, position)| position.is_none());
        let nulls: Vec<_> = nulls.filter_map(|(subject, _)| subject.value.as_column()).collect();
        let must_be_null = |subject: &Subject| subject.value.is_null_given(&|column| nulls.contains(&column));
        self.subjects.iter().zip(case).all(|(subject, position)| position.is_none() || !must_be_null(subject))
    }

    fn holds(&self, condition: &Expr, case: &[Position]) -> bool {
        self.truth(condition, case) == Some(true)
    }

    fn truth(&self, condition: &Expr, case: &[Position]) -> Truth {
        match Test::of(condition) {
            Test::Known(truth) => truth,
            Test::Logic(name, operands) => connect(name, operands.iter().map(|it| self.truth(it, case)).collect()),
            Test::Null(value, wanted) => Some(case[self.place_of(value)?].is_none() == wanted),
            Test::Among(value, constants, accepted) => {
                let place = self.place_of(&value)?;
                let (position, known) = (case[place]?, &self.subjects[place].constants);
                let order = |constant: &Value| position.cmp(&(2 * known.partition_point(|it| it < constant) + 1));
                // Without constants, the value is compared with itself.
                let with_itself = constants.is_empty().then_some(Equal);
                Some(constants.iter().map(order).chain(with_itself).any(|order| accepted.contains(&order)))
            }
        }
    }
}

impl Subject {
    fn positions(&self, rows: &Known) -> Vec<Position> {
        let has_gaps = self.value.data_type() != DataType::Boolean;
        let values = (0..=2 * self.constants.len()).filter(|position| has_gaps || position % 2 == 1).map(Some);
        values.chain((!rows.never_gives_null(&self.value)).then_some(None)).collect()
    }
}

/// A condition, as far as it can be reasoned about.
enum Test<'a> {
    Known(Truth),
    Logic(&'static str, &'a [Expr]),
    /// Whether a column is NULL, or whether it is not.
    Null(&'a Expr, bool),
    /// Whether the value stands in one of these orders to one of the constants.
    Among(Expr, Vec<Value>, Vec<Ordering>),
}

impl<'a> Test<'a> {
    fn of(condition: &'a Expr) -> Self {
        if let Some(value) = condition.as_constant() {
            return Self::Known((!value.is_null()).then(|| value.is_true()));
        }
        let understood = condition.as_call().and_then(|(name, operands)| match (name, operands) {
            ("AND" | "OR" | "NOT" | "IS TRUE" | "IS NOT TRUE" | "IS FALSE" | "IS NOT FALSE", _) => {
                Some(Self::Logic(name, operands))
            }
            ("IS NULL" | "IS NOT NULL", [value]) => value.as_column().map(|_| Self::Null(value, name == "IS NULL")),
            ("IN", [value, list @ ..]) => Self::among(value, list, vec![Equal]),
            (_, [a, b]) if a == b => Self::among(a, &[], accepted_orders(name)?),
            (_, [a, b]) => {
                let orders = accepted_orders(name)?;
                let mirrored = orders.iter().map(|order| order.reverse()).collect();
                Self::among(a, &operands[1..], orders).or_else(|| Self::among(b, &operands[..1], mirrored))
            }
            _ => None,
        });
        understood.unwrap_or_else(|| Self::opaque(condition))
    }

    /// Of any other condition, only this is known: `a <> b` denies `a = b`, and so on.
    fn opaque(condition: &Expr) -> Self {
        let denied = condition.as_call().and_then(|(name, operands)| {
            let (_, opposite) = [("<>", "="), ("<=", ">"), (">=", "<")].into_iter().find(|(it, _)| *it == name)?;
            Expr::call(opposite, operands.to_vec(), Span::default()).ok()
        });
        let wanted = Value::Boolean(denied.is_none());
        Self::Among(denied.unwrap_or_else(|| condition.clone()), vec![wanted], vec![Equal])
    }

    fn among(value: &Expr, constants: &[Expr], accepted: Vec<Ordering>) -> Option<Self> {
        let constants = constants.iter().map(|constant| constant.as_value_of(value.data_type()));
        Some(Self::Among(value.clone(), constants.collect::<Option<_>>()?, accepted))
    }
}

/// The orders of its operands for which a comparison is true.
pub(super) fn accepted_orders(comparison: &str) -> Option<Vec<Ordering>> {
    let orders = [('<', Less), ('=', Equal), ('>', Greater)].into_iter().filter(|(sign, _)| comparison.contains(*sign));
    matches!(comparison, "=" | "<>" | "<" | "<=" | ">" | ">=").then(|| orders.map(|(_, order)| order).collect())
}

fn connect(name: &str, operands: Vec<Truth>) -> Truth {
    let decided_by = |decisive| match operands.contains(&Some(decisive)) {
        true => Some(decisive),
        false => (!operands.contains(&None)).then_some(!decisive),
    };
    match name {
        "AND" => decided_by(false),
        "OR" => decided_by(true),
        "NOT" => operands[0].map(|truth| !truth),
        _ => Some((operands[0] == Some(name.ends_with("TRUE"))) != name.contains("NOT")),
    }
}
