//! `UNION ALL`, and `UNION`, which is the same with `DISTINCT` on top.

use sqlparser::ast;

use crate::data::DataType;
use crate::diagnostic::{Cause, Result, Span};
use crate::sql::error::QueryError;
use crate::sql::parse::unsupported;
use crate::sql::relation::{Column, Node, Relation};

/// The columns take their names from the first query, and the type that fits both.
pub(super) fn union(sides: [Relation; 2], quantifier: ast::SetQuantifier, span: Span) -> Result<Relation> {
    let [left, right] = &sides;
    if left.columns.len() != right.columns.len() {
        return Err(QueryError::ColumnCount { given: right.columns.len(), expected: left.columns.len() }.at(span));
    }
    let column = |(a, b): (&Column, &Column)| {
        let (column, first, second) = (a.name.clone(), a.data_type.to_string(), b.data_type.to_string());
        let common = DataType::common(a.data_type, b.data_type);
        let data_type = common.ok_or_else(|| QueryError::MixedUnion { column, first, second }.at(span))?;
        let time = a.time.filter(|_| a.time == b.time && a.data_type == b.data_type);
        Ok(Column { time, ..Column::new(&a.name, data_type) })
    };
    let columns = left.columns.iter().zip(&right.columns).map(column).collect::<Result<Vec<_>>>()?;
    let mut inputs = Vec::new();
    for side in sides {
        let fit = |(place, to): (usize, &Column)| Ok((side.column(place).cast(to.data_type, span)?, to.name.clone()));
        let fitted = columns.iter().enumerate().map(fit).collect::<Result<_>>()?;
        let fits = side.columns.iter().zip(&columns).all(|(own, common)| own.data_type == common.data_type);
        inputs.push(if fits { side } else { side.project(fitted) });
    }
    let all = Relation { node: Node::Union, inputs, columns, spans: vec![span] };
    match quantifier {
        ast::SetQuantifier::All => Ok(all),
        ast::SetQuantifier::Distinct | ast::SetQuantifier::None => Ok(all.distinct(vec![span])),
        other => Err(unsupported(format!("UNION {other}"), span)),
    }
}
