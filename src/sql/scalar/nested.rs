//! The notations of nested values: `row.field`, `row['field']`, `array[1]`, and comparing rows that are written out.

use sqlparser::ast::{self, AccessExpr, Expr as Ast};

use super::{BindError, Binder, plain_arguments};
use crate::data::{DataType, Value};
use crate::diagnostic::{Cause, Result, Span, every};
use crate::expr::Expr;
use crate::sql::parse::{unquoted, unsupported};

pub(crate) fn field(row: Expr, name: &str, span: Span) -> Result<Expr> {
    let place =
        if let DataType::Row(fields) = row.data_type() { fields.iter().position(|it| it.name == name) } else { None };
    let missing = || BindError::NoSuchField { data_type: row.data_type().to_string(), name: name.into() }.at(span);
    let place = Expr::literal(Value::Int(place.ok_or_else(missing)? as i64), DataType::Int);
    Expr::call("FIELD", vec![row, place], span)
}

/// The fields of `(a, b)` or `ROW(a, b)`.
pub(super) fn as_row(ast: &Ast) -> Option<Vec<&Ast>> {
    match ast {
        Ast::Tuple(fields) => Some(fields.iter().collect()),
        Ast::Function(call) if unquoted(&call.name).eq_ignore_ascii_case("ROW") => plain_arguments(call),
        _ => None,
    }
}

impl Binder<'_> {
    /// Only the scope knows which of the names before the first bracket are a table's, a column's and a field's.
    pub(super) fn access(&mut self, root: &Ast, chain: &[AccessExpr]) -> Result<Expr> {
        let name = |step: &AccessExpr| {
            if let AccessExpr::Dot(Ast::Identifier(name)) = step { Some(name.clone()) } else { None }
        };
        let names: Vec<_> = chain.iter().map_while(name).collect();
        let (start, rest) = match root {
            Ast::Identifier(first) if !names.is_empty() => {
                let parts = [first.clone()].into_iter().chain(names.iter().cloned()).collect();
                (self.bind(&Ast::CompoundIdentifier(parts))?, &chain[names.len()..])
            }
            _ => (self.bind(root)?, chain),
        };
        rest.iter().try_fold(start, |value, step| match step {
            AccessExpr::Subscript(ast::Subscript::Index { index }) => {
                let index = self.bind(index)?;
                let DataType::Row(fields) = value.data_type() else {
                    return Expr::call("ITEM", vec![value, index], self.span);
                };
                let nth = |place: i64| Some(&*fields.get(usize::try_from(place).ok()?.checked_sub(1)?)?.name);
                let name = index.as_literal().and_then(|it| it.as_text().or_else(|| nth(it.as_i64()?)));
                field(value, &name.map_or_else(|| step.to_string(), Into::into), self.span)
            }
            _ => field(value, &name(step).ok_or_else(|| unsupported(step, self.span))?.value, self.span),
        })
    }

    /// Whether a row is any of some others. Field by field, NULL is unknown, as it is not between two ROW columns.
    pub(super) fn compare_rows(&mut self, row: &Ast, others: &[Ast], negated: bool) -> Result<Expr> {
        let (own, span) = (as_row(row).unwrap_or_default(), self.span);
        let mut matches = Vec::new();
        for other in others {
            let fields =
                as_row(other).filter(|fields| fields.len() == own.len()).ok_or_else(|| unsupported(other, span))?;
            let equalities = every(own.iter().zip(fields).map(|(own, other)| self.call("=", vec![own, other])))?;
            matches.extend(Expr::all(equalities));
        }
        let any = if matches.len() == 1 { matches.remove(0) } else { Expr::call("OR", matches, span)? };
        if negated { Expr::call("NOT", vec![any], span) } else { Ok(any) }
    }
}
