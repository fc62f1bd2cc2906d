//! The parser knows where an expression is, but leaves out its clause's keyword and its closing brackets. A reader wants
//! to see the whole clause lit.

use crate::diagnostic::{Position, Span};

const KEYWORDS: [&str; 7] = ["GROUP BY", "WHERE", "HAVING", "QUALIFY", "FROM", "JOIN", "INSERT INTO"];

pub(super) fn whole_clause(script: &str, span: Span) -> Span {
    Span { start: over_keyword(script, span.start), end: over_brackets(script, span) }
}

/// Moves back over a keyword that stands just before `start` on its line.
fn over_keyword(script: &str, start: Position) -> Position {
    let line = script.lines().nth(start.line.saturating_sub(1) as usize).unwrap_or_default();
    let before: String = line.chars().take(start.column.saturating_sub(1) as usize).collect();
    let before = before.trim_end().to_ascii_uppercase();
    let lead = KEYWORDS.iter().find_map(|keyword| before.strip_suffix(keyword));
    Position { column: lead.map_or(start.column, |lead| lead.chars().count() as u32 + 1), ..start }
}

/// The first place from the span's end on where every bracket that it opens has closed.
fn over_brackets(script: &str, span: Span) -> Position {
    let lines = (1..).zip(script.split_inclusive('\n'));
    let characters =
        lines.flat_map(|(line, text)| (1..).zip(text.chars()).map(move |(column, c)| (Position { line, column }, c)));
    let (mut depth, mut in_text, mut end) = (0_u32, false, span.end);
    for (at, character) in characters.skip_while(|(at, _)| *at < span.start) {
        if at >= span.end && depth == 0 && character != '(' {
            break;
        }
        match character {
            '\'' => in_text = !in_text,
            '(' if !in_text => depth += 1,
            ')' if !in_text => depth = depth.saturating_sub(1),
            _ => {}
        }
        end = Position { column: at.column + 1, ..at };
    }
    end
}
