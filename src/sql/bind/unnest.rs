//! `UNNEST` after a comma, a `CROSS JOIN` or a `LEFT JOIN … ON TRUE`.

use sqlparser::ast;

use super::from::{Named, join};
use super::names::Names;
use super::{alias_columns, rename};
use crate::data::{DataType, Row, Value};
use crate::diagnostic::{Result, Span};
use crate::expr::Expr;
use crate::operator::Unnest;
use crate::sql::parse::{span_of, unquoted, unsupported};
use crate::sql::relation::{Column, Node, Relation};
use crate::sql::scalar::bind;

/// `UNNEST(collection) WITH ORDINALITY AS alias`.
pub(super) struct UnnestClause<'a> {
    collection: &'a ast::Expr,
    is_numbered: bool,
    alias: Option<&'a ast::TableAlias>,
}

impl<'a> UnnestClause<'a> {
    pub(super) fn of(table: &'a ast::TableFactor) -> Option<Self> {
        let (name, arguments, alias, is_numbered) = match table {
            ast::TableFactor::Table { name, args: Some(list), alias, with_ordinality, .. } => {
                (name, &list.args, alias, with_ordinality)
            }
            ast::TableFactor::Function { name, args, alias, with_ordinality, .. } => {
                (name, args, alias, with_ordinality)
            }
            _ => return None,
        };
        let [ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(collection))] = &arguments[..] else { return None };
        unquoted(name).eq_ignore_ascii_case("UNNEST").then_some(Self {
            collection,
            is_numbered: *is_numbered,
            alias: alias.as_ref(),
        })
    }

    /// Its rows alone, and the function that makes them.
    pub(super) fn bind(&self, names: &mut Names, is_outer: bool, span: Span) -> Result<(Named, Unnest)> {
        let collection = bind(self.collection, names)?;
        let is_collection =
            matches!(collection.data_type(), DataType::Array(_) | DataType::Multiset(_) | DataType::Map(_));
        if !is_collection || collection.is_volatile() || can_lose_null(&collection) {
            return Err(unsupported(format!("UNNEST({})", self.collection), span_of(self.collection)));
        }
        let function = Unnest { collection, is_numbered: self.is_numbered, is_outer };
        let elements = Relation::values(Vec::new(), vec![Row::Empty], true, span).correlate(function.clone(), span);
        let mut columns = self.alias.map(alias_columns).unwrap_or_default();
        // `AS tag` alone names the one column too.
        columns.extend(
            self.alias.filter(|_| columns.is_empty() && elements.columns.len() == 1).map(|it| it.name.value.clone()),
        );
        let elements = rename(elements, &columns, span)?;
        let names = Names::of(&elements, self.alias.map(|alias| alias.name.value.clone()));
        Ok(((elements, names), function))
    }

    /// A collection that reads no column is a table of its own to Flink, so it is joined in a single subtask.
    pub(super) fn beside(&self, (rows, mut names): Named, is_outer: bool, span: Span) -> Result<Named> {
        let ((elements, own_names), function) = self.bind(&mut names, is_outer, span)?;
        if function.collection.columns().is_empty() {
            return join((rows, names), (elements, own_names), [false; 2], &ast::JoinConstraint::None, span);
        }
        let width = rows.columns.len();
        let mut correlated = rows.correlate(function, span).check_size(span)?;
        correlated.columns.splice(width.., elements.columns);
        Ok((correlated, names.beside(own_names, &[], [false; 2], span)?.0))
    }
}

/// Where a CASE chooses among arrays that are written out, Flink 2.3 can turn a NULL in one into -1.
fn can_lose_null(collection: &Expr) -> bool {
    let may_have_null = |array: &Expr| match array.as_constant() {
        Some(array) => array.parts().contains(&Value::Null),
        None => matches!(array.as_call(), Some(("ARRAY", _))),
    };
    matches!(collection.as_call(), Some(("CASE", parts)) if parts.iter().any(may_have_null))
}

impl Relation {
    /// Each row beside each element of its collection.
    fn correlate(self, unnest: Unnest, span: Span) -> Self {
        let added = unnest.fields().into_iter().map(|field| Column::new(&field.name, field.data_type));
        let columns = self.columns.iter().cloned().chain(added).collect();
        self.then(Node::Unnest(unnest), columns, vec![span])
    }

    /// Each row as often as one of its columns says.
    pub(in crate::sql) fn replicate(self, copies: usize, span: Span) -> Result<Self> {
        let collection = Expr::call("COPIES OF", vec![self.column(copies)], span)?;
        Ok(self.correlate(Unnest { collection, is_numbered: false, is_outer: false }, span))
    }
}
