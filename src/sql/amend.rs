//! Small changes to a script that leave the rest of its text as the user wrote it.

use super::parse::Offsets;
use super::script::{Statement, parse_script};
use crate::diagnostic::Result;

/// The script with an option set: in place of the `SET` that decides it now, or else on a new first line.
pub(crate) fn with_option(script: &str, key: &str, value: &str) -> Result<String> {
    let statements = parse_script(script)?;
    let in_force = statements.iter().take_while(|statement| !is_query(statement));
    let last = in_force.filter(|it| matches!(it, Statement::Set { key: set, .. } if set == key)).last();
    let mut amended = script.to_owned();
    match last {
        Some(old) => amended.replace_range(Offsets::new(script).range(old.span()), &set_statement(key, value)),
        None => amended.insert_str(0, &(set_statement(key, value) + ";\n")),
    }
    Ok(amended)
}

pub(crate) fn set_statement(key: &str, value: &str) -> String {
    format!("SET '{key}' = '{value}'")
}

/// The script with a clause at the end of its query.
pub(crate) fn with_clause(script: &str, clause: &str) -> Result<String> {
    let mut amended = script.to_owned();
    if let Some(query) = parse_script(script)?.iter().find(|statement| is_query(statement)) {
        amended.insert_str(Offsets::new(script).range(query.span()).end, &format!("\n{clause}"));
    }
    Ok(amended)
}

fn is_query(statement: &Statement) -> bool {
    matches!(statement, Statement::Insert { .. } | Statement::Select { .. })
}
