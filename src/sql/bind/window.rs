//! Windows in both of their forms: the table functions in FROM, and the older calls in GROUP BY.
//!
//! Both become a node that adds the window's three columns. The older form then groups by all three, and its
//! `TUMBLE_START(..)` names one of them.

use sqlparser::ast::{self, FunctionArg, FunctionArgExpr};

use super::Binder;
use super::names::Names;
use crate::data::DataType;
use crate::diagnostic::{Cause, Diagnostic, Result, Span};
use crate::expr::Expr;
use crate::operator::aggregate::AggregateFunction::{Max, Min};
use crate::operator::{Shape, TimeColumn, Window};
use crate::sql::error::QueryError;
use crate::sql::parse::{span_of, unquoted, unsupported};
use crate::sql::relation::{Column, Node, Relation, TimeAttribute, WindowForm, WindowNode};
use crate::sql::rewrite::is_clock;
use crate::sql::scalar::{bind, interval_millis};
use crate::sql::script::Name;

const WINDOW_COLUMNS: [&str; 3] = ["window_start", "window_end", "window_time"];

/// Each function, with the names of its lengths.
const FUNCTIONS: [(&str, &[&str]); 4] =
    [("TUMBLE", &["SIZE"]), ("HOP", &["SLIDE", "SIZE"]), ("CUMULATE", &["STEP", "SIZE"]), ("SESSION", &["GAP"])];

/// A call of one of them.
#[derive(Clone, Copy)]
pub(super) struct WindowCall<'a> {
    name: &'static str,
    lengths: &'static [&'static str],
    arguments: &'a [FunctionArg],
    span: Span,
}

fn arguments_of(call: &ast::Function) -> &[FunctionArg] {
    if let ast::FunctionArguments::List(list) = &call.args { &list.args } else { &[] }
}

/// The arguments of a call of this name.
fn call_of<'a>(name: &str, ast: &'a ast::Expr) -> Option<Vec<&'a ast::Expr>> {
    let ast::Expr::Function(call) = ast else { return None };
    let plain =
        |it: &'a FunctionArg| if let FunctionArg::Unnamed(FunctionArgExpr::Expr(it)) = it { Some(it) } else { None };
    arguments_of(call)
        .iter()
        .map(plain)
        .collect::<Option<_>>()
        .filter(|_| unquoted(&call.name).eq_ignore_ascii_case(name))
}

impl<'a> WindowCall<'a> {
    fn new(name: &str, arguments: &'a [FunctionArg], span: Span) -> Option<Self> {
        let (name, lengths) = FUNCTIONS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self { name, lengths, arguments, span })
    }

    pub(super) fn of(ast: &'a ast::Expr) -> Option<Self> {
        let ast::Expr::Function(call) = ast else { return None };
        Self::new(&unquoted(&call.name), arguments_of(call), span_of(ast))
    }

    /// With or without `TABLE(..)` around it.
    pub(super) fn in_from(table: &'a ast::TableFactor) -> Option<(Self, &'a Option<ast::TableAlias>)> {
        match table {
            ast::TableFactor::TableFunction { expr, alias } => Some((Self::of(expr)?, alias)),
            ast::TableFactor::Table { name, args: Some(list), alias, .. } => {
                Some((Self::new(&unquoted(name), &list.args, span_of(table))?, alias))
            }
            _ => None,
        }
    }

    /// `TUMBLE_END(..)` as the call that GROUP BY has to have, and what follows the underscore.
    pub(super) fn named_by(ast: &'a ast::Expr) -> Option<(Self, String)> {
        let ast::Expr::Function(call) = ast else { return None };
        let name = unquoted(&call.name).to_uppercase();
        let (name, part) =
            name.split_once('_').filter(|(_, it)| ["START", "END", "ROWTIME", "PROCTIME"].contains(it))?;
        Some((Self::new(name, arguments_of(call), span_of(ast))?, part.into()))
    }

    /// The arguments in the order of these names, whether they are named or not.
    fn in_order(&self, names: &[&str], form: &str) -> Result<Vec<Option<&'a ast::Expr>>> {
        let mut given = vec![None; names.len()];
        for (place, argument) in self.arguments.iter().enumerate() {
            let (place, value) = match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => (Some(place), value),
                FunctionArg::Named { name, arg: FunctionArgExpr::Expr(value), .. } => {
                    (names.iter().position(|known| known.eq_ignore_ascii_case(&name.value)), value)
                }
                _ => return Err(self.misspelt(form)),
            };
            *place.and_then(|place| given.get_mut(place)).ok_or_else(|| self.misspelt(form))? = Some(value);
        }
        Ok(given)
    }

    fn misspelt(&self, first: &str) -> Diagnostic {
        let lengths = self.lengths.iter().map(|name| format!(", {}", name.to_lowercase())).collect::<String>();
        QueryError::WindowArguments { form: format!("{}({first}{lengths})", self.name) }.at(self.span)
    }

    fn shape(&self, given: &[Option<&ast::Expr>], form: &str) -> Result<Shape> {
        let length = |place: usize| {
            let ast = given[place].ok_or_else(|| self.misspelt(form))?;
            interval_millis(ast)?.filter(|it| *it > 0).ok_or_else(|| QueryError::WindowLength.at(span_of(ast)))
        };
        Ok(match self.name {
            "TUMBLE" => Shape::Tumble { size: length(0)? },
            "HOP" => Shape::Hop { slide: length(0)?, size: length(1)? },
            "CUMULATE" if length(1)? % length(0)? != 0 => return Err(QueryError::UnevenWindow.at(self.span)),
            "CUMULATE" => Shape::Cumulate { step: length(0)?, size: length(1)? },
            _ => Shape::Session { gap: length(0)? },
        })
    }

    /// The time and the shape of the older form.
    pub(super) fn in_group_by(&self, names: &mut Names) -> Result<(Expr, Shape)> {
        let given = self.in_order(&[&["TIMECOL"], self.lengths].concat(), "time")?;
        let time = given[0].filter(|_| self.name != "CUMULATE").ok_or_else(|| self.misspelt(TABLE_FORM))?;
        Ok((bind(time, names)?, self.shape(&given[1..], "time")?))
    }
}

const TABLE_FORM: &str = "TABLE t, DESCRIPTOR(time)";

/// Where a value is a time attribute, which one. In batch mode any timestamp column will do.
pub(super) fn time_column(value: &Expr, rows: &Relation, is_batch: bool, span: Span) -> Result<TimeColumn> {
    let is_timestamp = matches!(value.data_type(), DataType::Timestamp(_) | DataType::TimestampLtz(_));
    match (value.as_column().filter(|it| *it < rows.columns.len()), value.as_call()) {
        (_, Some(("PROCTIME", _))) => Ok(TimeColumn::Processing),
        (Some(column), _) => match rows.columns[column].time {
            Some(TimeAttribute::Event) => Ok(TimeColumn::Event(column)),
            Some(TimeAttribute::Processing) => Ok(TimeColumn::Processing),
            None if is_timestamp && is_clock(rows, column) => Ok(TimeColumn::Processing),
            None if is_timestamp && is_batch => Ok(TimeColumn::Event(column)),
            None => Err(QueryError::NotATimeAttribute { column: rows.columns[column].name.clone() }.at(span)),
        },
        _ if value.columns().iter().any(|it| *it >= rows.columns.len()) => Err(QueryError::OverFrame.at(span)),
        _ => Err(QueryError::NotATimeAttribute { column: value.describe(&rows.names()) }.at(span)),
    }
}

/// Flink plans the older form before it finds out that a join or a GROUP BY has made a time an ordinary column. Such a
/// window runs, and drops the rows that those have held back for too long.
fn began_as_event_time(rows: &Relation, column: usize) -> bool {
    let width = || rows.input().columns.len();
    let is_handed_on = |value: &Expr| value.as_column().is_some_and(|from| began_as_event_time(rows.input(), from));
    match &rows.node {
        _ if let Some(time) = rows.columns.get(column).and_then(|it| it.time) => time == TimeAttribute::Event,
        Node::Calc { projections, .. } => is_handed_on(&projections[column]),
        Node::Expand { shapes } => shapes.iter().any(|shape| is_handed_on(&shape[column])),
        Node::Aggregate { key, calls, .. } => {
            let extreme = || Some(&calls[column - key.len()]).filter(|it| matches!(it.function, Min | Max))?.argument;
            key.get(column)
                .copied()
                .or_else(|| Some(extreme()?.0))
                .is_some_and(|it| began_as_event_time(rows.input(), it))
        }
        Node::Join(_) if column >= width() => began_as_event_time(&rows.inputs[1], column - width()),
        Node::Union => rows.inputs.iter().all(|input| began_as_event_time(input, column)),
        Node::Scan { .. } => false,
        _ => column < width() && began_as_event_time(rows.input(), column),
    }
}

impl Binder<'_> {
    pub(super) fn window_function(&mut self, call: WindowCall<'_>) -> Result<Relation> {
        let offset = ["OFFSET"].into_iter().filter(|_| call.name != "SESSION");
        let names: Vec<_> = ["DATA", "TIMECOL"].into_iter().chain(call.lengths.iter().copied()).chain(offset).collect();
        let (given, misspelt) = (call.in_order(&names, TABLE_FORM)?, || call.misspelt(TABLE_FORM));
        let (rows, keys) = match given[0].map(|data| (data, call_of("TABLE", data))) {
            Some((ast::Expr::Subquery(query), _)) => (self.inner_query(query)?, Vec::new()),
            Some((_, Some(parts))) if let Some(ast::Expr::CompoundIdentifier(name)) = parts.first() => {
                (self.read(&Name::of(&name.clone().into())?, false, false)?, parts[1..].to_vec())
            }
            _ => return Err(misspelt()),
        };
        let Some([time]) = given[1].and_then(|it| <[_; 1]>::try_from(call_of("DESCRIPTOR", it)?).ok()) else {
            return Err(misspelt());
        };
        let mut scope = Names::of(&rows, None);
        let (shape, time) = (call.shape(&given[2..], TABLE_FORM)?, (bind(time, &mut scope)?, span_of(time)));
        let key = |key: &ast::Expr| {
            bind(key, &mut scope)?.as_column().filter(|_| call.name == "SESSION").ok_or_else(misspelt)
        };
        let partition = keys.into_iter().map(key).collect::<Result<_>>()?;
        let offset = match given.get(2 + call.lengths.len()).copied().flatten() {
            Some(offset) => interval_millis(offset)?.ok_or_else(|| QueryError::WindowLength.at(span_of(offset)))?,
            None => 0,
        };
        let mut windowed = self.with_windows(rows, time, shape, WindowForm::TableFunction, call.span)?;
        if let Node::Window(node) = &mut windowed.node {
            (node.partition, node.window.offset) = (partition, offset);
        }
        Ok(windowed)
    }

    /// The rows with their windows, if one of the keys is a window; the names gain those columns out of sight.
    pub(super) fn group_window(&self, keys: &[ast::Expr], rows: Relation, names: &mut Names) -> Result<Relation> {
        let mut calls = keys.iter().filter_map(WindowCall::of);
        let Some(call) = calls.next() else { return Ok(rows) };
        if let Some(second) = calls.next() {
            return Err(unsupported(format!("GROUP BY {}, {}", call.name, second.name), second.span));
        }
        let ((time, shape), firing) = (call.in_group_by(names)?, self.options.firing()?);
        if matches!(shape, Shape::Session { .. }) && firing.updates() {
            return Err(QueryError::WindowCannotFireEarly.at(call.span));
        }
        let rows = self.with_windows(rows, (time.clone(), call.span), shape, WindowForm::GroupBy(firing), call.span)?;
        names.add_group_window((time, shape), rows.all_columns().split_off(rows.columns.len() - 3));
        Ok(rows)
    }

    fn with_windows(
        &self,
        rows: Relation,
        time: (Expr, Span),
        shape: Shape,
        form: WindowForm,
        span: Span,
    ) -> Result<Relation> {
        let is_instant = matches!(time.0.data_type(), DataType::TimestampLtz(_));
        let time = match time.0.as_column().filter(|_| matches!(form, WindowForm::GroupBy(_))) {
            Some(column) if began_as_event_time(&rows, column) => TimeColumn::Event(column),
            _ => time_column(&time.0, &rows, self.options.batch_mode, time.1)?,
        };
        let window = Window { shape, offset: 0, time, zone: is_instant.then_some(self.options.zone) };
        let mut added = WINDOW_COLUMNS.map(|name| Column::new(name, DataType::Timestamp(3)));
        added[2].time = Some(time.column().map_or(TimeAttribute::Processing, |_| TimeAttribute::Event));
        added[2].data_type = if is_instant { DataType::TimestampLtz(3) } else { DataType::Timestamp(3) };
        let columns = rows.columns.iter().cloned().chain(added).collect();
        let form = if self.options.batch_mode && form == WindowForm::TableFunction { WindowForm::Batch } else { form };
        Ok(rows.then(Node::Window(WindowNode { window, partition: Vec::new(), form }), columns, vec![span]))
    }
}
