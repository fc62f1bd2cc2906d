//! Aggregates and `LAG` with `OVER`. A SELECT can have several, if they share their window.

use sqlparser::ast::{self, WindowFrameBound, WindowFrameUnits};

use super::grouping::{aggregate_name, arguments, signature};
use super::row_number::ROW_NUMBER;
use super::variance::Variance;
use super::window::time_column;
use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Result, Span};
use crate::expr::Expr;
use crate::operator::aggregate::{AggregateCall, AggregateFunction as Function};
use crate::operator::{Frame, OverCall};
use crate::sql::error::QueryError;
use crate::sql::parse::{span_of, unquoted, unsupported};
use crate::sql::relation::{Column, Node, OverNode, Relation, intern};
use crate::sql::scalar::{Scope, bind, interval_millis};

/// Far more than a SELECT list can have.
pub(super) const MAX_OVER_CALLS: usize = 1 << 20;

/// The calls of one SELECT. Until the rows are known, the result of the nth stands as the column `ROW_NUMBER - 1 - n`.
#[derive(Default)]
pub(super) struct OverCalls {
    /// PARTITION BY, ORDER BY and the frame.
    window: Option<(Vec<Expr>, Expr, Frame)>,
    /// What the calls read. Their arguments are places in this list.
    inputs: Vec<Expr>,
    calls: Vec<AggregateCall>,
    outputs: Vec<(OverCall, Column)>,
    pub spans: Vec<Span>,
}

/// What stands after OVER, with whatever it takes from a WINDOW clause.
pub(super) fn window_spec(over: &ast::WindowType, named: &[ast::NamedWindowDefinition]) -> Result<ast::WindowSpec> {
    let (name, own) = match over {
        ast::WindowType::WindowSpec(own) => (own.window_name.as_ref(), Some(own)),
        ast::WindowType::NamedWindow(name) => (Some(name), None),
    };
    let Some(name) = name else { return own.cloned().ok_or_else(|| unsupported(over, Span::default())) };
    let span = span_of(&ast::Expr::Identifier(name.clone()));
    let mut spec = match named.iter().find(|it| it.0.value == name.value).map(|it| &it.1) {
        Some(ast::NamedWindowExpr::WindowSpec(spec)) if spec.window_name.is_none() => spec.clone(),
        _ => return Err(QueryError::UnknownTable { name: name.value.clone() }.at(span)),
    };
    if let Some(own) = own {
        spec.partition_by.extend_from_slice(&own.partition_by);
        spec.order_by.extend_from_slice(&own.order_by);
        spec.window_frame = own.window_frame.clone().or(spec.window_frame);
    }
    Ok(spec)
}

fn frame_of(spec: &ast::WindowSpec, span: Span) -> Result<Frame> {
    let Some(frame) = &spec.window_frame else { return Ok(Frame::Range(None)) };
    let refuse = || QueryError::OverFrame.at(span);
    let back = match (&frame.start_bound, &frame.end_bound) {
        (WindowFrameBound::Preceding(back), None | Some(WindowFrameBound::CurrentRow)) => back.as_deref(),
        _ => return Err(refuse()),
    };
    let rows = |ast: &ast::Expr| ast.to_string().parse::<u32>().map(|it| it as usize).map_err(|_| refuse());
    let millis = |ast| interval_millis(ast)?.filter(|it| *it >= 0).ok_or_else(refuse);
    match frame.units {
        WindowFrameUnits::Rows => back.map(rows).transpose().map(Frame::Rows),
        WindowFrameUnits::Range => back.map(millis).transpose().map(Frame::Range),
        WindowFrameUnits::Groups => Err(refuse()),
    }
}

impl OverCalls {
    pub(super) fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }

    pub(super) fn add(
        &mut self,
        ast: &ast::Function,
        spec: &ast::WindowSpec,
        scope: &mut dyn Scope,
        span: Span,
    ) -> Result<Expr> {
        let name = unquoted(&ast.name).to_uppercase();
        if name == "LEAD" {
            return Err(QueryError::LeadOnStream.at(span));
        } else if (name != "LAG" && aggregate_name(ast).is_none()) || ast.filter.is_some() {
            return Err(unsupported(format!("{name} OVER"), span));
        }
        let order = match &spec.order_by[..] {
            [term] if term.options.sort != Some(ast::OrderBySort::Desc) => bind(&term.expr, scope)?,
            _ => return Err(QueryError::OverFrame.at(span)),
        };
        let partition = spec.partition_by.iter().map(|part| bind(part, scope)).collect::<Result<_>>()?;
        let window = (partition, order, frame_of(spec, span)?);
        if *self.window.get_or_insert_with(|| window.clone()) != window {
            return Err(QueryError::SeveralOverWindows.at(span));
        }
        let (distinct, written) = arguments(ast, span)?;
        let given = written.iter().map(|argument| bind(argument, scope)).collect::<Result<Vec<_>>>()?;
        let label = format!("{}{}", ast.name, ast.args);
        if name == "LAG" {
            let lag = lag(&given, self.inputs.len(), span).filter(|_| spec.window_frame.is_none());
            self.inputs.extend(given.first().cloned());
            return Ok(self.output(lag.ok_or_else(|| unsupported(ast, span))?, label, given[0].data_type(), span));
        }
        let Some(variance) = Variance::named(&name) else {
            return self.aggregate(&name, &given, distinct, label, span);
        };
        let (_, result) = signature(&name, &given, span)?;
        let (value, text) = (given[0].clone().cast(result, span)?, written[0]);
        let square = Expr::call("*", vec![value.clone(), value.clone()], span)?;
        let mut part = |name, of: &Expr, label| self.aggregate(name, std::slice::from_ref(of), distinct, label, span);
        let parts = [
            part("SUM", &square, format!("SUM({text} * {text})"))?,
            part("SUM", &value, format!("SUM({text})"))?,
            part("COUNT", &value, format!("COUNT({text})"))?,
        ];
        variance.of_sums(parts, result, span)
    }

    fn aggregate(&mut self, name: &str, given: &[Expr], distinct: bool, label: String, span: Span) -> Result<Expr> {
        let (function, data_type) = signature(name, given, span)?;
        self.calls.push(AggregateCall {
            distinct: distinct && !matches!(function, Function::Min | Function::Max),
            function,
            argument: given.first().map(|it| (self.inputs.len(), it.data_type())),
            filter: None,
            data_type,
            retractable: self.window.as_ref().is_some_and(|(.., frame)| frame.is_bounded()),
            label: label.clone(),
        });
        self.inputs.extend(given.first().cloned());
        Ok(self.output(OverCall::Aggregate(self.calls.len() - 1), label, data_type, span))
    }

    fn output(&mut self, call: OverCall, label: String, data_type: DataType, span: Span) -> Expr {
        self.outputs.push((call, Column::new(label, data_type)));
        self.spans.push(span);
        Expr::column(ROW_NUMBER - self.outputs.len(), data_type)
    }

    /// The input's columns, and then the results. `placed` makes an expression one over the input.
    pub(super) fn beside(
        mut self,
        input: Relation,
        placed: &dyn Fn(&Expr) -> Expr,
        is_batch: bool,
    ) -> Result<Relation> {
        let Some((partition, order, frame)) = self.window else { return Ok(input) };
        let time = time_column(&placed(&order), &input, is_batch, self.spans[0])?;
        let (names, own) = (input.names(), input.all_columns());
        let mut columns = own.clone();
        let mut place = |value: &Expr| intern(&mut columns, placed(value), &names);
        let mut key: Vec<_> = partition.iter().map(&mut place).collect();
        key.sort_unstable();
        key.dedup();
        let places: Vec<_> = self.inputs.iter().map(place).collect();
        self.calls.iter_mut().flat_map(|call| &mut call.argument).for_each(|(column, _)| *column = places[*column]);
        let (outputs, added): (Vec<_>, Vec<_>) = self.outputs.into_iter().unzip();
        let outputs = outputs.into_iter().map(|output| output.moved(|column| places[column])).collect();

        let input = input.project(columns);
        let (width, columns) = (input.columns.len(), input.columns.iter().cloned().chain(added).collect());
        let rows =
            input.then(Node::Over(OverNode { key, time, frame, calls: self.calls, outputs }), columns, self.spans);
        let results = rows.all_columns().split_off(width);
        Ok(rows.project([own, results].concat()))
    }
}

/// `LAG(value, offset, default)`, of which the last two have to be constants.
fn lag(arguments: &[Expr], column: usize, span: Span) -> Option<OverCall> {
    let data_type = arguments.first().filter(|_| arguments.len() <= 3)?.data_type();
    let offset = arguments.get(1).map_or(Some(1), |it| u32::try_from(it.as_constant()?.as_i64()?).ok())?;
    let default = |it: &Expr| it.clone().cast(data_type, span).ok()?.as_constant().cloned();
    let default = arguments.get(2).map_or(Some(Value::Null), default)?;
    let if_null = match default {
        Value::Int(_) => Value::Int(-1),
        Value::Float(_) => Value::Float(-1.0),
        Value::Double(_) => Value::Double(-1.0),
        Value::Boolean(_) => Value::Boolean(false),
        Value::Text(_) => Value::text(""),
        _ => Value::Null,
    };
    Some(OverCall::Lag { column, offset: offset as usize, default, if_null })
}
