//! CSV that is meant to be opened by a spreadsheet.

/// A spreadsheet runs a cell that begins with one of these. With an East Asian keyboard it takes the wide ones too.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Rows as a file. The byte order mark tells Excel that it is UTF-8.
pub fn spreadsheet(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut csv = csv::WriterBuilder::new().flexible(true).from_writer(Vec::from("\u{feff}"));
    for row in rows {
        _ = csv.write_record(row.iter().map(|cell| harmless(cell)));
    }
    String::from_utf8(csv.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// Puts an apostrophe before what would be run as a formula. A negative number is none, and stays a number.
fn harmless(cell: &str) -> String {
    let is_number = |digits: &str| digits.starts_with(|it: char| it.is_ascii_digit()) && digits.parse::<f64>().is_ok();
    let would_run = cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(FORMULA_SIGNS);
    if would_run && !cell.strip_prefix('-').is_some_and(is_number) { format!("'{cell}") } else { cell.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        for formula in ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\n=1", "\t1", "＝1", "-Infinity", "-A1"] {
            assert_eq!(harmless(formula), format!("'{formula}"));
        }
        for plain in ["-5", "-0.25", "-1.0E-7", "a=b", "北京", ""] {
            assert_eq!(harmless(plain), plain);
        }
    }

    #[test]
    fn a_cell_cannot_leave_its_quotes() {
        let rows = [vec!["=1+1".into(), "a,\"=b".into()], vec!["c\n=d".into()]];
        assert_eq!(spreadsheet(rows.into_iter()), "\u{feff}'=1+1,\"a,\"\"=b\"\n\"c\n=d\"\n");
    }
}
