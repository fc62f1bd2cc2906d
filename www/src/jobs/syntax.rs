//! Enough of SQL's lexical rules to colour a script. The parser stays in the worker, and this never fails.

use std::ops::Range;

use skewlab::{Position, Span};

const KEYWORDS: &str = "ALL AND AS ASC BETWEEN BY CASE CAST CONFLICT CREATE CROSS DEDUPLICATE DESC DISTINCT DO ELSE END \
    ENFORCED EXISTS FALSE FILTER FOR FROM FULL GROUP HAVING IF IN INNER INSERT INTERVAL INTO IS JOIN KEY LEFT LIKE LIMIT \
    NATURAL NOT NOTHING NULL ON OR ORDER OUTER OVER PARTITION PRIMARY QUALIFY RIGHT SELECT SET TABLE TEMPORARY THEN TRUE \
    UNION USING VALUES VIEW WATERMARK WHEN WHERE WITH";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    Keyword,
    Function,
    Name,
    Number,
    Text,
    Comment,
    Other,
}

pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Cuts all of a script into tokens, each with its bytes.
pub(crate) fn tokens(script: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (token, length) = first_token(&script[start..])?;
        start += length;
        Some((token, start - length..start))
    })
}

fn first_token(text: &str) -> Option<(Token, usize)> {
    let through = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    let run = |belongs: fn(char) -> bool| text.find(|it| !belongs(it)).unwrap_or(text.len());
    Some(match text.chars().next()? {
        _ if text.starts_with("--") => (Token::Comment, through(2, "\n")),
        _ if text.starts_with("/*") => (Token::Comment, through(2, "*/")),
        '\'' => (Token::Text, through(1, "'")),
        '`' => (Token::Name, through(1, "`")),
        '0'..='9' => (Token::Number, run(|it| it.is_ascii_digit() || it == '.')),
        first if first.is_alphabetic() || first == '_' => {
            let length = run(|it| it.is_alphanumeric() || it == '_');
            match text.split_at(length) {
                (word, _) if is_keyword(word) => (Token::Keyword, length),
                (_, rest) if rest.starts_with('(') => (Token::Function, length),
                _ => (Token::Name, length),
            }
        }
        first if first.is_whitespace() => (Token::Other, run(char::is_whitespace)),
        other => (Token::Other, other.len_utf8()),
    })
}

/// The bytes of a span, cut down to the script where it reaches beyond.
pub(crate) fn bytes_of(script: &str, span: Span) -> Range<usize> {
    let offset = |position: Position| {
        let lines_before = script.split_inclusive('\n').take(position.line.saturating_sub(1) as usize);
        let line: usize = lines_before.map(str::len).sum();
        let before =
            script[line..].chars().take_while(|it| *it != '\n').take(position.column.saturating_sub(1) as usize);
        line + before.map(char::len_utf8).sum::<usize>()
    };
    offset(span.start)..offset(span.end).max(offset(span.start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_in_a_string_or_a_comment_is_none() {
        let script = "select max(`from`), '上海 FROM' -- FROM\n1.5 /* open";
        let found = tokens(script).filter(|(token, _)| *token != Token::Other);
        let expected = [
            (Token::Keyword, "select"),
            (Token::Function, "max"),
            (Token::Name, "`from`"),
            (Token::Text, "'上海 FROM'"),
            (Token::Comment, "-- FROM\n"),
            (Token::Number, "1.5"),
            (Token::Comment, "/* open"),
        ];
        assert_eq!(found.map(|(token, bytes)| (token, &script[bytes])).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn columns_count_characters_and_stop_at_the_end_of_the_script() {
        let script = "SELECT\n'上海' x";
        let at = |line, column| Position { line, column };
        assert_eq!(&script[bytes_of(script, Span { start: at(2, 2), end: at(2, 4) })], "上海");
        assert_eq!(&script[bytes_of(script, Span { start: at(2, 6), end: at(9, 9) })], "x");
    }
}
