//! CSV that is meant to be opened by a spreadsheet.
//!
//! Two different values never give the same cell. NULL is written `NULL`, as in the page's grid, and an empty cell is the
//! empty text. Text that would pass for NULL, or be run as a formula, gets an apostrophe in front.

const NULL: &str = "NULL";
/// A spreadsheet runs a cell that begins with one of these. With an East Asian keyboard it takes the wide ones too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Rows as a file, with `None` for NULL. The byte order mark tells Excel that it is UTF-8.
pub fn spreadsheet(rows: impl Iterator<Item = Vec<Option<String>>>) -> String {
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{feff}"));
    for row in rows {
        _ = csv.write_record(row.iter().map(|cell| cell.as_deref().map_or(NULL.into(), harmless)));
    }
    String::from_utf8(csv.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// The name for a column of ours beside the user's: with underscores after it, if one of theirs has it.
pub(super) fn free_name(name: &str, taken: &[String]) -> String {
    let is_taken = taken.iter().any(|it| it.eq_ignore_ascii_case(name));
    if is_taken { free_name(&format!("{name}_"), taken) } else { name.into() }
}

/// Puts an apostrophe before what would be misread. A negative number is no formula, and stays a number. Text that
/// only looks as if it had been given an apostrophe gets one too, so that `=1` and `'=1` stay apart.
fn harmless(cell: &str) -> String {
    let bare = cell.trim_start_matches('\'');
    let is_number = |digits: &str| digits.starts_with(|it: char| it.is_ascii_digit()) && digits.parse::<f64>().is_ok();
    let would_run = bare.starts_with(['\t', '\r']) || bare.trim_start().starts_with(FORMULA_SIGNS);
    let is_misread = bare == NULL || (would_run && !bare.strip_prefix('-').is_some_and(is_number));
    if is_misread { format!("'{cell}") } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\n=1", "\t1", "＝1", "-Infinity", "-A1", "'=1"] {
            assert_eq!(harmless(formula), format!("'{formula}"));
        }
        for plain in ["-5", "-0.25", "-1.0E-7", "a=b", "北京", "", "'t Hooft"] {
            assert_eq!(harmless(plain), plain);
        }
    }

    #[test]
    fn a_cell_cannot_leave_its_quotes() {
        let rows = [vec![Some("=1+1".into()), Some("a,\"=b".into())], vec![Some("c\n=d".into())]];
        assert_eq!(spreadsheet(rows.into_iter()), "\u{feff}'=1+1,\"a,\"\"=b\"\n\"c\n=d\"\n");
    }
}
