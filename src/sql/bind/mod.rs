//! Turns a syntax tree into a logical plan: names are looked up, types are checked, and clauses are put in the order in
//! which they run (FROM, WHERE, GROUP BY, HAVING, SELECT, DISTINCT, ORDER BY, LIMIT). In Flink, Calcite's
//! `SqlValidator` and `SqlToRelConverter` do this.

mod as_of;
mod from;
mod grouping;
mod grouping_sets;
mod hints;
mod names;
mod order;
mod over;
mod row_number;
mod select;
mod set_operation;
mod subquery;
mod table;
mod unnest;
mod variance;
mod window;

use sqlparser::ast;

use super::catalog::Catalog;
use super::error::QueryError;
use super::options::Options;
use super::parse::{span_of, unsupported};
use super::relation::{Column, Relation};
use super::scalar::{Scope, bind};
use super::script::{Hint, Name, TableDefinition, TableOption};
use crate::data::{DataType, Field, Map, Row, Value};
use crate::diagnostic::{Cause, Diagnostic, Result, Span, both};
use crate::expr::{Expr, Zone};
use crate::scenario::SqlJob;
pub(super) use hints::StateTtls;
pub(crate) use names::Names;
use select::Selected;
pub(super) use table::place_of;
pub(super) use variance::Variance;

/// One SELECT as it was understood, for whoever rewrites its text.
pub(super) struct BoundSelect {
    /// Its first word.
    pub keyword: Span,
    /// What its FROM gives, and the names of those columns.
    pub rows: Relation,
    pub names: Names,
    pub output: Vec<Column>,
    /// Whether it does without subqueries in its expressions, grouping sets and ORDER BY, and reads no outer query.
    pub is_plain: bool,
}

/// A place in the script that names a table or a view.
pub(super) struct Mention {
    pub name: Name,
    pub label: String,
    /// Whether columns can be named after it.
    pub serves_as_alias: bool,
    /// What an `OPTIONS` hint there sets.
    pub options: Vec<TableOption>,
}

/// Binds the queries of one script, with what its statements have declared so far and the scenario's data.
pub(super) struct Binder<'a> {
    pub catalog: Catalog,
    pub options: Options,
    /// The script's own, in upper case.
    pub functions: Vec<String>,
    /// The names of each WITH around the place that is being bound, the innermost last.
    with: Vec<(String, Relation)>,
    job: &'a SqlJob,
    hints: Vec<Hint>,
    /// The weight of the views that have been written out so far.
    copied: usize,
    /// Each way in which a table has been read.
    versions: Vec<table::Version>,
    pub state_ttls: StateTtls,
    pub mentions: Map<Span, Mention>,
    pub notices: Vec<Diagnostic>,
    /// Absent unless someone will ask for them.
    pub selects: Option<Vec<BoundSelect>>,
}

impl<'a> Binder<'a> {
    pub(super) fn new(job: &'a SqlJob, hints: Vec<Hint>, keeps_selects: bool) -> Self {
        let (catalog, options, functions, with, copied, versions, state_ttls, mentions, notices) = Default::default();
        let selects = keeps_selects.then(Vec::new);
        Self { catalog, options, functions, with, job, hints, copied, versions, state_ttls, mentions, notices, selects }
    }

    /// A query that goes to a sink.
    pub(super) fn query(&mut self, query: &ast::Query) -> Result<Relation> {
        Ok(self.ordered(query, true, None)?.rows)
    }

    /// A query that another one reads. Its order counts only for its own LIMIT.
    fn inner_query(&mut self, query: &ast::Query) -> Result<Relation> {
        Ok(self.ordered(query, false, None)?.rows)
    }

    pub(super) fn view(&mut self, query: &ast::Query, columns: &[String], span: Span) -> Result<Relation> {
        rename(self.inner_query(query)?, columns, span)
    }

    /// A declared table, with the options of a hint after its name.
    pub(super) fn table(&mut self, name: &Name) -> Result<TableDefinition> {
        let mut table = self.catalog.table(name)?.clone();
        table.set_options(&self.mention(name).options);
        Ok(table)
    }

    pub(super) fn mention(&mut self, name: &Name) -> &mut Mention {
        let label = self.catalog.find(name).map_or(name.last(), |entry| &entry.label).into();
        let options = self.hints_after(name.span, "OPTIONS").flatten().cloned().collect();
        let mention = Mention { name: name.clone(), label, serves_as_alias: false, options };
        self.mentions.entry(name.span).or_insert(mention)
    }

    /// Says of each refused call that it is of the script's own function, where it is.
    pub(super) fn blaming_own_functions(&self, error: Diagnostic) -> Diagnostic {
        let blame = |error: &Diagnostic| {
            let is_refusal = matches!(error.code(), "unknown-function" | "unsupported");
            let words = error.facts().flat_map(|(_, text)| text.split(|it: char| !it.is_alphanumeric() && it != '_'));
            let own = words.filter(|_| is_refusal).find(|word| self.functions.contains(&word.to_uppercase()));
            own.map_or_else(
                || error.alone(),
                |name| QueryError::OwnFunction { name: name.into() }.at(error.place().clone()),
            )
        };
        Diagnostic::of_all([&error].into_iter().chain(error.others()).map(blame)).err().unwrap_or(error)
    }

    /// `outer` has the columns of the query around a subquery.
    fn ordered(&mut self, query: &ast::Query, is_last: bool, outer: Option<&mut dyn Scope>) -> Result<Selected> {
        refuse_clauses(&[
            ("FOR", (!query.locks.is_empty() || query.for_clause.is_some()).then(|| span_of(query))),
            ("WITH RECURSIVE", query.with.as_ref().filter(|with| with.recursive).map(span_of)),
        ])?;
        let around = self.with.len();
        let selected = self.declare(query.with.as_ref()).and_then(|()| self.sorted_body(query, is_last, outer));
        self.with.truncate(around);
        selected.and_then(|selected| Ok(Selected { rows: selected.rows.check_size(span_of(query))?, ..selected }))
    }

    fn declare(&mut self, with: Option<&ast::With>) -> Result<()> {
        for cte in with.iter().flat_map(|with| &with.cte_tables) {
            let view = self.view(&cte.query, &alias_columns(&cte.alias), span_of(&cte.alias))?;
            self.with.push((cte.alias.name.value.clone(), view));
        }
        Ok(())
    }

    fn body(&mut self, body: &ast::SetExpr) -> Result<Relation> {
        match body {
            ast::SetExpr::Select(select) => Ok(self.select(select, &[], None)?.rows),
            ast::SetExpr::Query(inner) => self.inner_query(inner),
            ast::SetExpr::Values(rows) => values(rows, self.options.zone),
            ast::SetExpr::SetOperation { op, set_quantifier, left, right } => {
                let sides = both(self.body(left), self.body(right))?.into();
                let between = Span { start: span_of(&**left).end, end: span_of(&**right).start };
                set_operation::combine(sides, op, *set_quantifier, between)?.check_size(between)
            }
            other => Err(unsupported(first_word(other), span_of(other))),
        }
    }
}

/// Refuses the first of these clauses that is present.
fn refuse_clauses(clauses: &[(&str, Option<Span>)]) -> Result<()> {
    clauses.iter().find_map(|(name, span)| span.map(|span| unsupported(name, span))).map_or(Ok(()), Err)
}

fn first_word(node: &impl ToString) -> String {
    node.to_string().split([' ', '(']).next().unwrap_or_default().to_owned()
}

fn alias_columns(alias: &ast::TableAlias) -> Vec<String> {
    alias.columns.iter().map(|column| column.name.value.clone()).collect()
}

/// Gives the columns new names, if there are any.
fn rename(mut relation: Relation, names: &[String], span: Span) -> Result<Relation> {
    if !names.is_empty() && names.len() != relation.columns.len() {
        return Err(QueryError::ColumnCount { given: names.len(), expected: relation.columns.len() }.at(span));
    }
    relation.columns.iter_mut().zip(names).for_each(|(column, name)| column.name.clone_from(name));
    Ok(relation)
}

fn is_literal(cell: &ast::Expr) -> bool {
    match cell {
        ast::Expr::UnaryOp { op: ast::UnaryOperator::Minus | ast::UnaryOperator::Plus, expr }
        | ast::Expr::Nested(expr) => is_literal(expr),
        _ => matches!(cell, ast::Expr::Value(_) | ast::Expr::TypedString(_)),
    }
}

/// Each column of VALUES takes the type that fits all of its rows.
fn values(values: &ast::Values, zone: Zone) -> Result<Relation> {
    let mut types: Vec<DataType> = vec![DataType::Null; values.rows.first().map_or(0, |row| row.len())];
    let mut rows = Vec::new();
    for row in &values.rows {
        if row.len() != types.len() {
            return Err(QueryError::ColumnCount { given: row.len(), expected: types.len() }.at(span_of(row)));
        }
        let mut cells = Vec::new();
        for (cell, so_far) in row.iter().zip(&mut types) {
            let (bound, span) = (bind(cell, &mut Names::default())?, span_of(cell));
            let mixed = QueryError::MixedValues { first: so_far.to_string(), second: bound.data_type().to_string() };
            *so_far = DataType::common(*so_far, bound.data_type()).ok_or_else(|| mixed.at(span))?;
            cells.push((bound, span));
        }
        rows.push(cells);
    }
    let is_plain = values.rows.iter().all(|row| row.iter().all(is_literal));
    let evaluate = |cells: Vec<(Expr, Span)>| -> Result<Row> {
        let cell = |((cell, span), to): ((Expr, Span), &DataType)| -> Result<Value> {
            cell.cast(*to, span)?.in_zone(zone).eval(&[])
        };
        cells.into_iter().zip(&types).map(cell).collect()
    };
    let rows = rows.into_iter().map(evaluate).collect::<Result<_>>()?;
    let field = |(index, data_type)| Field { name: format!("EXPR${index}"), data_type };
    Ok(Relation::values(types.into_iter().enumerate().map(field).collect(), rows, is_plain, span_of(values)))
}
