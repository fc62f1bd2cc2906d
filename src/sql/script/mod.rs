//! A script as a list of statements.
//!
//! `sqlparser` reads the queries and expressions. The statements around them are Flink's own, so they are read here,
//! and whatever this module does not know is refused by name.

mod insert;
mod table;
#[cfg(test)]
mod tests;

use sqlparser::ast;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{IsOptional, Parser};
use sqlparser::tokenizer::Token;

use super::parse::{Reader, keyword, span_of, unsupported};
use crate::diagnostic::{Diagnostic, Result, Span};
pub(crate) use insert::{Conflict, InsertTarget};
pub(crate) use table::{ColumnDefinition, ColumnKind, TableDefinition, TableOption, WatermarkDefinition};

/// One statement. Its span runs from its first word up to its semicolon.
#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Set { key: String, value: String, span: Span },
    CreateTable(TableDefinition),
    CreateView { name: String, columns: Vec<String>, query: Box<ast::Query>, span: Span },
    Insert { target: InsertTarget, query: Box<ast::Query>, span: Span },
    Select { query: Box<ast::Query>, span: Span },
}

impl Statement {
    pub fn span(&self) -> Span {
        match self {
            Self::CreateTable(table) => table.span,
            Self::Set { span, .. }
            | Self::CreateView { span, .. }
            | Self::Insert { span, .. }
            | Self::Select { span, .. } => *span,
        }
    }

    /// The name of the table or view that this statement creates.
    pub fn created_name(&self) -> Option<&str> {
        match self {
            Self::CreateTable(table) => Some(&table.name),
            Self::CreateView { name, .. } => Some(name),
            _ => None,
        }
    }
}

/// Reads statements that are separated by semicolons.
pub(crate) fn parse_script(text: &str) -> Result<Vec<Statement>> {
    let mut reader = Reader::new(text)?;
    let mut statements = Vec::new();
    loop {
        while reader.parser.consume_token(&Token::SemiColon) {}
        if reader.peek().token == Token::EOF {
            return Ok(statements);
        }
        let statement = reader.statement(&statements)?;
        statements.extend(statement);
        reader.end_of_statement()?;
    }
}

/// The words that begin Flink's other statements.
const OTHER_STATEMENTS: [&str; 22] = [
    "ADD", "ALTER", "ANALYZE", "BEGIN", "CALL", "COMPILE", "DELETE", "DESC", "DESCRIBE", "DROP", "EXECUTE", "EXPLAIN",
    "LOAD", "REMOVE", "REPLACE", "RESET", "SHOW", "STOP", "TRUNCATE", "UNLOAD", "UPDATE", "USE",
];

impl Reader {
    /// Gives `None` for a statement that does nothing after the `earlier` ones.
    fn statement(&mut self, earlier: &[Statement]) -> Result<Option<Statement>> {
        let start = self.next_span();
        if self.at_query(0) {
            let query = self.read(Parser::parse_query)?;
            Ok(Some(Statement::Select { query, span: self.span_since(start) }))
        } else if self.parser.parse_keyword(Keyword::SET) {
            let TableOption { key, value, .. } = self.option()?;
            Ok(Some(Statement::Set { key, value, span: self.span_since(start) }))
        } else if self.parser.parse_keyword(Keyword::INSERT) {
            self.insert(start).map(Some)
        } else if self.parser.parse_keyword(Keyword::CREATE) {
            self.create(start, earlier)
        } else if OTHER_STATEMENTS.contains(&self.next_word().as_str()) {
            Err(self.refuse(""))
        } else {
            Err(self.unexpected())
        }
    }

    fn create(&mut self, start: Span, earlier: &[Statement]) -> Result<Option<Statement>> {
        if self.parser.parse_keyword(Keyword::OR) {
            return Err(self.refuse("CREATE OR "));
        }
        let _ = self.parser.parse_keyword(Keyword::TEMPORARY);
        let Some(kind) = self.parser.parse_one_of_keywords(&[Keyword::TABLE, Keyword::VIEW]) else {
            return Err(self.refuse("CREATE "));
        };
        let if_not_exists = self.parser.parse_keywords(&[Keyword::IF, Keyword::NOT, Keyword::EXISTS]);
        let name = self.table_name()?;
        let is_idle = if_not_exists && earlier.iter().any(|statement| statement.created_name() == Some(&name));
        let statement = match kind {
            Keyword::TABLE => Statement::CreateTable(self.table(name, start)?),
            _ => self.view(name, start)?,
        };
        Ok((!is_idle).then_some(statement))
    }

    fn view(&mut self, name: String, start: Span) -> Result<Statement> {
        let columns = self.column_list(IsOptional::Optional)?.into_iter().map(|column| column.value).collect();
        self.comment()?;
        self.expect(&[Keyword::AS])?;
        let query = self.read(Parser::parse_query)?;
        Ok(Statement::CreateView { name, columns, query, span: self.span_since(start) })
    }

    fn end_of_statement(&mut self) -> Result<()> {
        if self.peek().token == Token::EOF { Ok(()) } else { self.expect_token(&Token::SemiColon) }
    }

    /// Whether a query begins so many tokens ahead, perhaps inside brackets.
    fn at_query(&self, ahead: usize) -> bool {
        let token = self.parser.peek_nth_token_ref(ahead);
        matches!(keyword(token), Keyword::SELECT | Keyword::WITH | Keyword::VALUES)
            || (token.token == Token::LParen && self.at_query(ahead + 1))
    }

    /// There are no catalogs or databases here, so a name has one part.
    fn table_name(&mut self) -> Result<String> {
        let name = self.read(|parser| parser.parse_object_name(false))?;
        match name.0.as_slice() {
            [ast::ObjectNamePart::Identifier(only)] => Ok(only.value.clone()),
            _ => Err(unsupported(&name, span_of(&name))),
        }
    }

    fn column_list(&mut self, optional: IsOptional) -> Result<Vec<ast::Ident>> {
        self.read(|parser| parser.parse_parenthesized_column_list(optional, false))
    }

    /// Reads `'key' = 'value'`.
    fn option(&mut self) -> Result<TableOption> {
        let start = self.next_span();
        let key = self.quoted_text()?;
        self.expect_token(&Token::Eq)?;
        Ok(TableOption { key, value: self.quoted_text()?, span: self.span_since(start) })
    }

    fn quoted_text(&mut self) -> Result<String> {
        let token = self.parser.next_token();
        match token.token {
            Token::SingleQuotedString(text) | Token::UnicodeStringLiteral(text) => Ok(text),
            _ => self.read(|parser| parser.expected("literal string", token)),
        }
    }

    fn comment(&mut self) -> Result<()> {
        if self.parser.parse_keyword(Keyword::COMMENT) {
            self.quoted_text()?;
        }
        Ok(())
    }

    fn expect(&mut self, keywords: &[Keyword]) -> Result<()> {
        self.read(|parser| parser.expect_keywords(keywords))
    }

    fn expect_token(&mut self, token: &Token) -> Result<()> {
        self.read(|parser| parser.expect_token(token)).map(drop)
    }

    /// The next token in upper case. A quoted name keeps its quotes, and so is never taken for a keyword.
    fn next_word(&self) -> String {
        self.peek().to_string().to_uppercase()
    }

    /// Refuses the feature that the next word names.
    fn refuse(&self, context: &str) -> Diagnostic {
        match self.peek().token {
            Token::Word(_) => unsupported(format!("{context}{}", self.next_word()), self.next_span()),
            _ => self.unexpected(),
        }
    }
}
