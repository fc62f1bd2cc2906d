//! The expression that stands for a custom partitioner.

use super::bind;
use crate::data::{DataType, Value};
use crate::diagnostic::Result;
use crate::expr::Expr;
use crate::sql::Names;
use crate::sql::parse::parse_expression;

/// It may use the columns by name, `key`, and `n` for the number of receivers.
pub(crate) fn custom_partitioner(
    text: &str,
    key: Expr,
    columns: impl Iterator<Item = (Expr, String)>,
    receivers: u32,
) -> Result<Expr> {
    let receivers = Expr::literal(Value::Int(receivers.into()), DataType::Int);
    let mut names = vec![(key, "key".to_owned()), (receivers, "n".to_owned())];
    for (column, name) in columns {
        if names.iter().all(|(_, taken)| *taken != name) {
            names.push((column, name));
        }
    }
    bind(&parse_expression(text)?, &mut Names::new(names))
}
