//! Operators that remember nothing, and so treat a retraction like any other row.
//!
//! That is safe because their expressions are deterministic: a -U is filtered or reshaped exactly as the row that it
//! takes back was.

use std::rc::Rc;

use super::{Change, Context, Operator, Reason};
use crate::data::{Row, Value, build_row};
use crate::diagnostic::Result;
use crate::expr::Expr;

/// The head of a source's chain.
#[derive(Clone, Debug)]
pub(crate) struct Scan;

impl Operator for Scan {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        context.emit(change.clone());
        context.report(Reason::Read, Some(change), None);
        Ok(())
    }
}

/// Filters rows and computes columns. With one shape it is Flink's `Calc`; with several, its `Expand`.
#[derive(Clone, Debug)]
pub(crate) struct Calc {
    pub filter: Option<Rc<Expr>>,
    /// One output row for each.
    pub shapes: Rc<[Vec<Expr>]>,
}

impl Operator for Calc {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        if let Some(filter) = &self.filter
            && filter.eval(&change.row)? != Value::Boolean(true)
        {
            context.report(Reason::Filtered, Some(change), None);
            return Ok(());
        }
        for shape in self.shapes.iter() {
            context.emit(Change::new(change.kind, compute(shape, &change.row)?));
        }
        context.report(Reason::Computed, Some(change), None);
        Ok(())
    }
}

/// A failure is set aside, because only a list of known length is built in place.
fn compute(shape: &[Expr], row: &[Value]) -> Result<Row> {
    let mut failure = None;
    let value = |place: usize| match shape[place].as_column() {
        Some(column) => row[column].clone(),
        None => shape[place].eval(row).unwrap_or_else(|error| {
            failure.get_or_insert(error);
            Value::Null
        }),
    };
    let computed = build_row(shape.len(), value);
    failure.map_or(Ok(computed), Err)
}

/// Drops rows by their kind.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DropRows {
    /// Flink's `DropUpdateBefore`, for a source whose -U nobody needs.
    UpdateBefore,
    /// Every -U and -D. Flink never does this; it shows what goes wrong without them.
    Retractions,
}

impl Operator for DropRows {
    fn on_row(&mut self, change: &Change, context: &mut Context) -> Result<()> {
        match self {
            Self::UpdateBefore if change.kind == crate::RowKind::UpdateBefore => {
                context.report(Reason::OldRowDropped, Some(change), None);
            }
            Self::Retractions if change.kind.is_retraction() => {
                context.report(Reason::RetractionSuppressed, Some(change), None);
            }
            _ => context.pass(change.clone()),
        }
        Ok(())
    }
}
