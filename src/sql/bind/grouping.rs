//! Expressions after GROUP BY. They can use a key or an aggregate, and no other column.

use sqlparser::ast;

use super::grouping_sets::{self, GroupingSets};
use super::names::{Names, condition};
use super::row_number::{OrderTerm, Window};
use super::select::SelectScope;
use super::variance::Variance;
use super::window::WindowCall;
use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function, type_of_sum};
use crate::sql::calls::AGGREGATES;
use crate::sql::error::{QueryError, QueryNotice};
use crate::sql::parse::{span_of, unquoted, unsupported};
use crate::sql::relation::{Relation, Split, intern};
use crate::sql::scalar::{Scope, bind};

/// The function's name in capitals, if it is an aggregate.
pub(super) fn aggregate_name(call: &ast::Function) -> Option<String> {
    Some(unquoted(&call.name).to_uppercase()).filter(|name| AGGREGATES.contains(&name.as_str()))
}

/// Collects an aggregation while the expressions that use it are bound.
pub(super) struct Grouping<'a> {
    names: &'a mut Names,
    /// The keys, and then whatever the calls read.
    inputs: Vec<(Expr, String)>,
    keys: usize,
    /// Where there are any, the last key is the number of the set.
    sets: GroupingSets,
    calls: Vec<AggregateCall>,
    /// For each call, the time that it goes by if it is a `lastValue`, and where it stands.
    newest_by: Vec<(Option<Expr>, Span)>,
    spans: Vec<Span>,
}

impl<'a> Grouping<'a> {
    /// The first of each pair in `correlated` is a further key.
    pub(super) fn new(keys: &[ast::Expr], correlated: &[(Expr, Expr)], names: &'a mut Names) -> Result<Self> {
        let whole_list =
            keys.first().zip(keys.last()).map(|(a, z)| Span { start: span_of(a).start, end: span_of(z).end });
        let keys: Vec<_> = keys.iter().filter(|key| WindowCall::of(key).is_none()).cloned().collect();
        let (mut inputs, labels) = (Vec::new(), names.labels());
        let mut place = |key: &ast::Expr| Ok(intern(&mut inputs, bind(key, names)?, &labels));
        let sets = GroupingSets::new(&keys, &mut place, whole_list.unwrap_or_default())?;
        if let Some((_, columns)) = &names.group_window {
            if !sets.is_empty() {
                return Err(unsupported("GROUP BY TUMBLE(..), GROUPING SETS", whole_list.unwrap_or_default()));
            }
            inputs.extend_from_slice(columns);
        }
        correlated.iter().for_each(|(key, _)| _ = intern(&mut inputs, key.clone(), &labels));
        inputs.extend((!sets.is_empty()).then(|| (grouping_sets::literal(0), "$e".into())));
        let spans = whole_list.into_iter().collect();
        Ok(Self { names, keys: inputs.len(), inputs, sets, calls: Vec::new(), newest_by: Vec::new(), spans })
    }

    pub(super) fn has_sets(&self) -> bool {
        !self.sets.is_empty()
    }

    /// What an expression gives for a group without rows, unless that is NULL.
    pub(super) fn of_no_rows(&self, value: &Expr) -> Option<Expr> {
        let result = |column: usize, data_type| {
            let call = column.checked_sub(self.keys).and_then(|call| self.calls.get(call));
            let is_count = call.is_some_and(|call| call.function == Function::Count);
            Expr::literal(if is_count { Value::Int(0) } else { Value::Null }, data_type)
        };
        Some(value.substitute(&result)).filter(|it| it.as_constant().is_some_and(|value| !value.is_null()))
    }

    /// The groups: a row for each, of the keys and then the calls.
    pub(super) fn finish(mut self, input: Relation, notices: &mut Vec<Diagnostic>) -> Result<Relation> {
        match self.newest_by.iter().find(|(time, _)| time.is_some()) {
            Some((Some(time), span)) => {
                notices.push(QueryNotice::LastValueExtension.at(*span));
                self.newest_rows(input, time, *span)
            }
            _ => {
                let mut rows = input.project(self.inputs);
                if !self.sets.is_empty() {
                    rows = self.sets.expand(rows, self.keys - 1, &mut self.calls, self.spans[0]);
                }
                Ok(rows.aggregate((0..self.keys).collect(), self.calls, Split::Whole, self.spans))
            }
        }
    }

    /// `lastValue(value, time)` means the value in the key's newest row, which Flink spells with ROW_NUMBER.
    fn newest_rows(&self, input: Relation, time: &Expr, span: Span) -> Result<Relation> {
        if self.keys == 0 || self.has_sets() || self.newest_by.iter().any(|(other, _)| other.as_ref() != Some(time)) {
            return Err(QueryError::MixedLastValue.at(span));
        }
        let keys = &self.inputs[..self.keys];
        let order = vec![OrderTerm { expression: time.clone(), descending: true, nulls_first: None }];
        let window =
            Window { partition: keys.iter().map(|(key, _)| key.clone()).collect(), order, spans: self.spans.clone() };
        let numbered = window.number(input)?;
        let one = Expr::literal(Value::Int(1), DataType::Int);
        let is_first = Expr::call("=", vec![numbered.column(numbered.columns.len() - 1), one], span)?;
        let values = self.calls.iter().filter_map(|call| call.argument).map(|(column, _)| &self.inputs[column]);
        Ok(numbered.filter(is_first, vec![span]).project(keys.iter().chain(values).cloned().collect()))
    }

    fn key(&self, expression: &Expr) -> Option<Expr> {
        let place = self.inputs[..self.keys].iter().position(|(key, _)| key == expression)?;
        Some(Expr::column(place, expression.data_type()))
    }

    fn grouping(&mut self, call: &ast::Function, span: Span) -> Result<Expr> {
        let mut keys = Vec::new();
        for argument in arguments(call, span)?.1 {
            let key = bind(argument, self.names).map(|value| self.key(&value).and_then(|key| key.as_column()))?;
            keys.push(key.ok_or_else(|| QueryError::NotAGroupingKey.at(span_of(argument)))?);
        }
        self.sets.grouping(&keys, Expr::column(self.keys.saturating_sub(1), DataType::BigInt), span)
    }

    fn window_part(&mut self, call: WindowCall<'_>, part: &str, ast: &ast::Expr) -> Result<Expr> {
        let (named, span) = (call.in_group_by(self.names)?, span_of(ast));
        let column = ["START", "END"].iter().position(|it| *it == part).unwrap_or(2);
        match self.names.group_window.as_ref().filter(|(window, _)| *window == named) {
            Some(_) if part == "PROCTIME" => Expr::call("PROCTIME", Vec::new(), span),
            Some((_, columns)) => self.expand(&columns[column], span),
            None => Err(QueryError::NoSuchGroupWindow { call: ast.to_string() }.at(span)),
        }
    }

    fn input_column(&mut self, expression: Expr) -> usize {
        intern(&mut self.inputs, expression, &self.names.labels())
    }

    fn call(&mut self, name: &str, ast: &ast::Function, span: Span) -> Result<Expr> {
        let (distinct, arguments) = arguments(ast, span)?;
        let mut arguments =
            arguments.into_iter().map(|argument| bind(argument, self.names)).collect::<Result<Vec<_>>>()?;
        let is_plain_pair = arguments.len() == 2 && !distinct && ast.filter.is_none();
        let newest_by = if name == "LASTVALUE" && is_plain_pair { arguments.pop() } else { None };
        let (function, data_type) = signature(if newest_by.is_some() { "LAST_VALUE" } else { name }, &arguments, span)?;
        let filter = ast.filter.as_ref().map(|filter| condition(filter, self.names)).transpose()?;
        let call = AggregateCall {
            // Repeats cannot change the smallest or the largest value.
            distinct: distinct && !matches!(function, Function::Min | Function::Max),
            function,
            argument: arguments.first().map(|value| (self.input_column(value.clone()), value.data_type())),
            filter: filter.map(|filter| self.input_column(filter)),
            data_type,
            retractable: false,
            label: ast.to_string(),
        };
        self.spans.push(span);
        let Some(variance) = Variance::named(name) else { return Ok(self.column_of(call, newest_by, span)) };
        let [deviations, count] =
            [(Function::WelfordM2, "WELFORD_M2", DataType::Double), (Function::Count, "COUNT", DataType::BigInt)].map(
                |(function, name, data_type)| {
                    self.column_of(AggregateCall { data_type, ..call.of_same_rows(function, name) }, None, span)
                },
            );
        variance.of_deviations(deviations, count, data_type, span)
    }

    fn column_of(&mut self, call: AggregateCall, newest_by: Option<Expr>, span: Span) -> Expr {
        let data_type = call.data_type;
        let mut known = self.calls.iter().zip(&self.newest_by);
        let place = known.position(|(known, (by, _))| known.computes_the_same_as(&call) && *by == newest_by);
        let place = place.unwrap_or_else(|| {
            self.calls.push(call);
            self.newest_by.push((newest_by, span));
            self.calls.len() - 1
        });
        Expr::column(self.keys + place, data_type)
    }
}

impl Scope for Grouping<'_> {
    fn resolve(&mut self, ast: &ast::Expr) -> Result<Option<Expr>> {
        match ast {
            ast::Expr::Function(call) if call.over.is_some() => return self.names.resolve(ast),
            ast::Expr::Function(call)
                if matches!(&*unquoted(&call.name).to_uppercase(), "GROUPING" | "GROUPING_ID") =>
            {
                return self.grouping(call, span_of(ast)).map(Some);
            }
            ast::Expr::Function(call) if let Some(name) = aggregate_name(call) => {
                return self.call(&name, call, span_of(ast)).map(Some);
            }
            _ if let Some((call, part)) = WindowCall::named_by(ast) => {
                return self.window_part(call, &part, ast).map(Some);
            }
            ast::Expr::Identifier(_) | ast::Expr::CompoundIdentifier(_) => {
                let column = (bind(ast, self.names)?, ast.to_string());
                return self.expand(&column, span_of(ast)).map(Some);
            }
            _ if self.inputs[..self.keys].iter().all(|(key, _)| key.as_column().is_some()) => return Ok(None),
            _ => {}
        }
        // A larger expression is a key as a whole, or else is taken apart.
        // A literal stays one, for functions that need to see it, unless it is the only key, as in GROUP BY 'all'.
        let may_be_key = |whole: &Expr| whole.as_literal().is_none() || (self.keys == 1 && whole.data_type().is_text());
        Ok(bind(ast, self.names).ok().filter(may_be_key).and_then(|whole| self.key(&whole)))
    }
}

impl SelectScope for Grouping<'_> {
    fn input(&self) -> &Names {
        self.names
    }

    fn expand(&self, (column, name): &(Expr, String), span: Span) -> Result<Expr> {
        self.key(column).ok_or_else(|| QueryError::NotGrouped { name: name.clone() }.at(span))
    }
}

/// Whether the call says DISTINCT, and its arguments; `*` is none.
pub(super) fn arguments(call: &ast::Function, span: Span) -> Result<(bool, Vec<&ast::Expr>)> {
    let refuse = || unsupported(call, span);
    let ast::FunctionArguments::List(list) = &call.args else { return Err(refuse()) };
    if !list.clauses.is_empty() || !call.within_group.is_empty() || call.null_treatment.is_some() {
        return Err(refuse());
    }
    let distinct = list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct);
    let mut arguments = Vec::new();
    for argument in &list.args {
        match argument {
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(argument)) => arguments.push(argument),
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard) if list.args.len() == 1 && !distinct => {}
            _ => return Err(refuse()),
        }
    }
    Ok((distinct, arguments))
}

/// The function that a call means, and the type of its result.
pub(super) fn signature(name: &str, arguments: &[Expr], span: Span) -> Result<(Function, DataType)> {
    let types: Vec<_> = arguments.iter().map(Expr::data_type).collect();
    let list_agg = |separator| (Function::ListAgg { separator }, DataType::String);
    // A variance has the type of an average.
    Ok(match (Variance::named(name).map_or(name, |_| "AVG"), &types[..]) {
        ("COUNT", [] | [_]) => (Function::Count, DataType::BigInt),
        ("COUNT", _) => return Err(unsupported("COUNT(a, b)", span)),

        ("AVG", &[DataType::Decimal { scale, .. }]) => {
            (Function::Avg, DataType::Decimal { precision: 38, scale: scale.max(6) })
        }
        ("SUM", &[number]) if number.is_numeric() => (Function::Sum, type_of_sum(number)),
        ("AVG", &[number]) if number.is_numeric() => (Function::Avg, number),
        ("COLLECT", &[any]) if DataType::multiset(any).is_within_limits() => {
            (Function::Collect, DataType::multiset(any))
        }
        ("MIN", &[any]) if !any.is_nested() => (Function::Min, any),
        ("MAX", &[any]) if !any.is_nested() => (Function::Max, any),
        ("FIRST_VALUE", &[any]) => (Function::FirstValue, any),
        ("LAST_VALUE", &[any]) => (Function::LastValue, any),
        ("LAST_VALUE", [_, _]) => return Err(QueryError::TwoArgumentLastValue.at(span)),
        ("LISTAGG", [text]) if text.is_text() => list_agg(None),
        ("LISTAGG", [text, _])
            if let (true, Some(Value::Text(separator))) = (text.is_text(), arguments[1].as_literal()) =>
        {
            list_agg(Some(separator.to_string()))
        }
        _ => {
            let arguments = types.iter().map(DataType::to_string).collect::<Vec<_>>().join(", ");
            return Err(QueryError::AggregateArguments { function: name.into(), arguments }.at(span));
        }
    })
}
