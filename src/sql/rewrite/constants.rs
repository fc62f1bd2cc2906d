//! Computing what can be computed before any row is read. Mirrors `ReduceExpressionsRule` and `RexSimplify`.
//!
//! This shows in a changelog in two ways: an aggregate that is no longer read is dropped, and a key column that has
//! become a constant is no longer a key.

use super::branches::no_branch_holds;
use super::logic::{Cases, accepted_orders};
use crate::data::{DataType, Value};
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::sql::facts::Known;
use crate::sql::relation::{Node, Relation};

impl Relation {
    /// The rows that meet a condition. A column that it leaves only one value becomes that value.
    pub(in crate::sql) fn filter(self, condition: Expr, spans: Vec<Span>) -> Self {
        let (conditions, known) = (condition.conjuncts(), self.known());
        let cases = Cases::of(&conditions, &known).map(|cases| cases.given(&conditions));
        let mut columns = self.all_columns();
        for (place, (value, _)) in columns.iter_mut().enumerate() {
            let data_type = value.data_type();
            // 0.0 equals -0.0, and a time attribute is more than its value.
            let can_pin =
                !matches!(data_type, DataType::Float | DataType::Double) && self.columns[place].time.is_none();
            if let Some(only) = cases.as_ref().filter(|_| can_pin).and_then(|cases| cases.only_value(place)) {
                *value = Expr::constant(only, data_type, !known[place].never_null);
            }
        }
        let condition = essential(condition, &known);
        self.calc(condition, columns, spans)
    }
}

pub(super) fn reduce_expressions(mut relation: Relation) -> Relation {
    let Node::Calc { filter, projections } = &mut relation.node else { return relation };
    let (rows, known) = (&relation.inputs[0], relation.inputs[0].known());
    *filter = filter.as_ref().map(|filter| reduced(filter, &known));
    // Where the list of a GROUP BY or of a sink changes nothing, Flink has no projection that could take a constant.
    if !rows.is_handed_on_by(&projections.iter().map(without_text_cast).collect::<Vec<_>>()) {
        *projections = projections.iter().map(|value| reduced(value, &known)).collect();
    }
    relation
}

/// Conditions from different clauses are weighed against each other only where they have come to rest.
pub(super) fn reduce_filter(mut relation: Relation) -> Relation {
    if let Node::Calc { filter, .. } = &mut relation.node {
        *filter = filter.take().and_then(|filter| essential(filter, &relation.inputs[0].known()));
    }
    relation
}

/// Flink writes text to a STRING column as it is.
fn without_text_cast(value: &Expr) -> Expr {
    match value.as_call() {
        Some(("CAST", [text])) if text.data_type().is_text() && value.data_type() == DataType::String => text.clone(),
        _ => value.clone(),
    }
}

/// A filter without the parts that follow from the others; `None` if it keeps every row, and FALSE if it keeps none.
pub(super) fn essential(filter: Expr, rows: &Known) -> Option<Expr> {
    if no_branch_holds(&filter, rows) {
        return Some(truth(false));
    }
    let mut kept = filter.conjuncts();
    for place in (0..kept.len()).rev() {
        let Some(cases) = Cases::of(&kept, rows) else { break };
        let condition = kept.remove(place);
        match cases.given(&kept).verdict(&condition) {
            Some(true) => {}
            Some(false) => return Some(truth(false)),
            None => kept.insert(place, condition),
        }
    }
    Expr::all(kept)
}

fn truth(holds: bool) -> Expr {
    Expr::literal(Value::Boolean(holds), DataType::Boolean)
}

/// An expression over these rows, in its simplest form.
pub(super) fn reduced(value: &Expr, rows: &Known) -> Expr {
    reduce(&rows.with_constants(value), rows)
}

fn reduce(value: &Expr, rows: &Known) -> Expr {
    let value = value.map_arguments(&|argument| reduce(argument, rows));
    let simpler = value.as_call().and_then(|(name, arguments)| simpler(&value, name, arguments, rows));
    simpler.and_then(|simpler| simpler.widened_to(value.data_type())).unwrap_or(value)
}

fn simpler(value: &Expr, name: &str, arguments: &[Expr], rows: &Known) -> Option<Expr> {
    let is = |argument: &Expr, constant| argument.as_constant() == Some(&constant);
    match (name, arguments) {
        _ if value.is_null_given(&|_| false) => Some(Expr::literal(Value::Null, value.data_type())),
        ("IS NULL" | "IS NOT NULL", [operand]) if rows.never_gives_null(operand) => Some(truth(name == "IS NOT NULL")),
        ("IS NULL" | "IS NOT NULL", [operand]) => {
            let tested = operand.null_exactly_with()?;
            Some(value.map_arguments(&|_| tested.clone()))
        }
        ("AND" | "OR", _) => connective(name, arguments),
        ("COALESCE", [first, ..]) if rows.never_gives_null(first) => Some(first.clone()),
        ("CASE", _) => case(arguments, rows),
        ("+", [a, b] | [b, a]) if is(b, Value::Int(0)) => Some(a.clone()),
        ("*", [a, b] | [b, a]) if is(b, Value::Int(1)) => Some(a.clone()),
        ("-", [a, b]) if is(b, Value::Int(0)) => Some(a.clone()),
        ("/", [a, b]) if is(b, Value::Int(1)) => Some(a.clone()),
        _ if name == "IN" || accepted_orders(name).is_some() => test_of_case(value, &arguments[0], rows),
        _ => None,
    }
}

fn connective(name: &str, operands: &[Expr]) -> Option<Expr> {
    let decisive = name == "OR";
    let is = |operand: &Expr, holds| operand.as_constant() == Some(&Value::Boolean(holds));
    if operands.iter().any(|operand| is(operand, decisive)) {
        return Some(truth(decisive));
    }
    let undecided = operands.iter().filter(|operand| !is(operand, !decisive)).collect::<Vec<_>>();
    if let [only] = undecided[..] { Some(only.clone()) } else { None }
}

/// Leaves out the branches that are never taken, and needs no CASE if the others agree.
fn case(arguments: &[Expr], rows: &Known) -> Option<Expr> {
    let (branches, [otherwise]) = arguments.as_chunks::<2>() else { return None };
    let (mut kept, mut last) = (Vec::new(), otherwise);
    for [when, then] in branches {
        match Cases::of(std::slice::from_ref(when), rows).and_then(|cases| cases.verdict(when)) {
            Some(true) => {
                last = then;
                break;
            }
            Some(false) => {}
            None => kept.push([when.clone(), then.clone()]),
        }
    }
    if kept.iter().all(|[_, then]| then == last) {
        // The CASE has a type that can be NULL if any of its results can.
        let results = branches.iter().map(|[_, then]| then).chain([otherwise]);
        let nullable = results.into_iter().any(|result| !rows.never_gives_null(result));
        let constant = |value: &Value| Expr::constant(value.clone(), last.data_type(), nullable);
        return Some(last.as_literal().map_or_else(|| last.clone(), constant));
    }
    Expr::call("CASE", kept.into_iter().flatten().chain([last.clone()]).collect(), Span::default()).ok()
}

/// A test of a CASE whose results are constants is a CASE of truths.
fn test_of_case(test: &Expr, tested: &Expr, rows: &Known) -> Option<Expr> {
    let ("CASE", parts) = tested.as_call()? else { return None };
    let on_result = |(place, part): (usize, &Expr)| {
        if place % 2 == 0 && place + 1 < parts.len() {
            return Some(part.clone());
        }
        let result = test.map_arguments(&|argument| if argument == tested { part } else { argument }.clone());
        Some(Expr::literal(result.as_constant()?.clone(), DataType::Boolean))
    };
    let verdict = case(&parts.iter().enumerate().map(on_result).collect::<Option<Vec<_>>>()?, rows)?;
    verdict.as_constant().is_some().then_some(verdict)
}
