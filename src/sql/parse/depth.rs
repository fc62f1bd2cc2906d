//! Bounds the depth of a syntax tree before the tree exists.
//!
//! `sqlparser` limits its own recursion, but it builds `a + b + c + ...` in a loop, and each operator adds a level.
//! Everything that later walks the tree recurses, even dropping it, so the chain has to be measured in the tokens.

use sqlparser::keywords::Keyword;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{SyntaxError, keyword, span_from};
use crate::diagnostic::{Cause, Result};

/// The most operators and brackets on any way from the root of a tree to a leaf. A worker in Chromium can walk about
/// twice as many.
pub(super) const MAX_DEPTH: usize = 500;

/// What lies between two brackets, or between CASE and END: a list of items, each a chain of operators.
#[derive(Default)]
struct Group {
    /// UNION and its kin chain whole queries, commas and all.
    set_operators: usize,
    operators_in_item: usize,
    deepest_group_in_item: usize,
    deepest_earlier_item: usize,
}

impl Group {
    fn depth(&self) -> usize {
        self.set_operators + self.deepest_item()
    }

    fn deepest_item(&self) -> usize {
        self.deepest_earlier_item.max(self.operators_in_item + self.deepest_group_in_item)
    }

    fn next_item(&mut self) {
        *self =
            Self { set_operators: self.set_operators, deepest_earlier_item: self.deepest_item(), ..Self::default() };
    }
}

/// Reads the parser's tokens to their end.
pub(super) fn check(mut parser: Parser) -> Result<()> {
    use Keyword::{CASE, ELSE, END, EXCEPT, INTERSECT, MINUS, PIVOT, THEN, UNION, UNPIVOT, WHEN};
    let (mut group, mut outer) = (Group::default(), Vec::new());
    let mut after_period = false;
    loop {
        let is_operator = parser.get_next_precedence().is_ok_and(|precedence| precedence > 0);
        let token = parser.next_token();
        // In `t.end`, the word is a column's name.
        match (&token.token, if after_period { Keyword::NoKeyword } else { keyword(&token) }) {
            (Token::EOF, _) => return Ok(()),
            (Token::Period, _) => {}
            (Token::SemiColon, _) => (group, outer) = Default::default(),
            (Token::LParen | Token::LBracket, _) | (_, CASE) => {
                group.operators_in_item += usize::from(is_operator);
                outer.push(std::mem::take(&mut group));
            }
            (Token::RParen | Token::RBracket, _) | (_, END) => {
                if let Some(enclosing) = outer.pop() {
                    let closed = std::mem::replace(&mut group, enclosing);
                    group.deepest_group_in_item = group.deepest_group_in_item.max(closed.depth() + 1);
                }
            }
            (Token::Comma, _) | (_, WHEN | THEN | ELSE) => group.next_item(),
            (_, UNION | EXCEPT | INTERSECT | MINUS) => {
                group.next_item();
                group.set_operators += 1;
            }
            // Each of these wraps the table before it.
            (_, PIVOT | UNPIVOT) => group.operators_in_item += 1,
            _ => group.operators_in_item += usize::from(is_operator),
        }
        if outer.len() + group.depth() > MAX_DEPTH {
            return Err(SyntaxError::SqlTooDeep { limit: MAX_DEPTH }.at(span_from(token.span)));
        }
        after_period = token.token == Token::Period;
    }
}
