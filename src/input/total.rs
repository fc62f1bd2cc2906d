//! Telling a row of totals from a row of data.
//!
//! A spreadsheet or a report often ends in a row such as `Total,,1520`. But `Total` is also an oil company, so the word
//! alone does not decide: the row must be the last, no other may begin with the word, and the rest of it must be blank or
//! add up. Either way a notice says what was made of it.

use super::record::Record;
use super::spelling::{Look, Spelling};
use crate::data::DataType;

/// In lower case and without spaces. Among them is what Excel writes under a pivot table in each of its larger languages.
const WORDS: [&str; 29] = [
    "total",
    "totals",
    "grandtotal",
    "sum",
    "summe",
    "gesamt",
    "gesamtsumme",
    "gesamtergebnis",
    "insgesamt",
    "totalgénéral",
    "totalgeneral",
    "totalgeral",
    "totale",
    "totalecomplessivo",
    "totaal",
    "итого",
    "всего",
    "общийитог",
    "合计",
    "总计",
    "共计",
    "总和",
    "总数",
    "汇总",
    "合計",
    "總計",
    "総計",
    "합계",
    "총합계",
];
const LONGEST_LABEL: usize = 48;

/// Whether a cell says "total": `TOTAL`, `Grand Total:`, `合 计`, or with its figure, as in `Total: 42`.
pub(super) fn is_total_label(cell: &str) -> bool {
    let is_figure = |it: char| it.is_numeric() || it.is_whitespace() || ".,'".contains(it);
    let word = match cell.split_once([':', '：']) {
        Some((word, figure)) if figure.chars().all(is_figure) => word,
        _ => cell,
    };
    let letters = word.chars().filter(|it| !it.is_whitespace()).flat_map(char::to_lowercase);
    let Some(first) = letters.clone().next() else { return false };
    WORDS.iter().any(|known| known.starts_with(first) && letters.clone().eq(known.chars()))
}

/// The place of a row's first filled cell, if that says "total". Every row of a file comes here, so most leave early.
#[inline]
pub(super) fn label_of(row: &Record) -> Option<usize> {
    let filled = |place| Some((place, row.get(place)?.trim_ascii_start())).filter(|(_, cell)| !cell.is_empty());
    let (place, cell) = (0..row.width()).find_map(filled)?;
    let could_begin = matches!(cell.first()?.to_ascii_lowercase(), b't' | b'g' | b's' | b'i' | 0x80..);
    (could_begin && cell.len() <= LONGEST_LABEL && is_total_label(row.text(place))).then_some(place)
}

/// Whether a labelled row holds nothing else, or only figures, of which one is its column's sum or the number of rows.
/// `above` are the first rows above it. Unless they are `all`, a sum need only be as large as theirs.
pub(super) fn sums_up(row: &Record, label: usize, above: &[Record], all: bool) -> bool {
    let is_filled = |place: &usize| !matches!(row.text(*place).trim(), "" | "-");
    let figures: Vec<_> = (label + 1..row.width()).filter(is_filled).collect();
    let adds_up = |&place: &usize| {
        let column = above.iter().map(|row| row.text(place));
        let spelling = Spelling::shown_by(column.clone().chain([row.text(place)]));
        let number = |text| spelling.readings(text, DataType::Double).first()?.parse::<f64>().ok();
        let (sum, rows) = (column.filter_map(number).sum::<f64>(), above.len() as f64);
        // Each cell may have been rounded to cents.
        let is_sum = |figure: f64| (figure - sum).abs() <= (0.005 * rows).min(0.5);
        number(row.text(place)).is_some_and(|it| if all { is_sum(it) || it == rows } else { it >= sum.min(rows) })
    };
    let is_figure = |place: &usize| row.text(*place).ends_with('%') || Look::of(row.text(*place)) == Look::Number;
    !above.is_empty() && figures.iter().all(is_figure) && (figures.is_empty() || figures.iter().any(adds_up))
}
