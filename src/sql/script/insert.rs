//! `INSERT INTO table (columns) query ON CONFLICT DO action`.

use sqlparser::ast;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{IsOptional, Parser};

use super::Statement;
use crate::diagnostic::{Result, Span};
use crate::sql::parse::{Reader, keyword};

/// What an INSERT says besides its query.
#[derive(Clone, Debug)]
pub(crate) struct InsertTarget {
    pub table: String,
    pub span: Span,
    pub columns: Vec<ast::Ident>,
    pub conflict: Option<(Conflict, Span)>,
}

/// What to do when several rows have the same primary key. Mirrors `InsertConflictStrategy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conflict {
    /// Fail the job.
    Error,
    /// Keep the first.
    Nothing,
    /// Keep the newest, and go back to the one before if it is retracted.
    Deduplicate,
}

impl Conflict {
    /// What follows `ON CONFLICT DO`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Error => "ERROR",
            Self::Nothing => "NOTHING",
            Self::Deduplicate => "DEDUPLICATE",
        }
    }
}

impl Reader {
    pub(super) fn insert(&mut self, start: Span) -> Result<Statement> {
        if keyword(self.peek()) == Keyword::OVERWRITE {
            return Err(self.refuse("INSERT "));
        }
        self.expect(&[Keyword::INTO])?;
        let span = self.next_span();
        let table = self.table_name()?;
        if keyword(self.peek()) == Keyword::PARTITION {
            return Err(self.refuse("INSERT INTO ... "));
        }
        let columns = if self.at_query(0) { Vec::new() } else { self.column_list(IsOptional::Optional)? };
        let query = self.read(Parser::parse_query)?;
        let target = InsertTarget { table, span, columns, conflict: self.on_conflict()? };
        Ok(Statement::Insert { target, query, span: self.span_since(start) })
    }

    fn on_conflict(&mut self) -> Result<Option<(Conflict, Span)>> {
        let start = self.next_span();
        if !self.parser.parse_keywords(&[Keyword::ON, Keyword::CONFLICT]) {
            return Ok(None);
        }
        self.expect(&[Keyword::DO])?;
        let actions = [Conflict::Error, Conflict::Nothing, Conflict::Deduplicate];
        let (word, token) = (self.next_word(), self.parser.next_token());
        match actions.into_iter().find(|action| action.word() == word) {
            Some(action) => Ok(Some((action, self.span_since(start)))),
            None => self.read(|parser| parser.expected("ERROR | NOTHING | DEDUPLICATE", token)),
        }
    }
}
