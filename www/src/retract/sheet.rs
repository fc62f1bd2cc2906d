//! Text from a spreadsheet, a CSV file or Flink's `print` connector, as rows of the grid.
//!
//! A spreadsheet puts tabs between cells, so its single column has no separator at all: there a comma is part of a cell,
//! and an empty line is a blank cell that holds the later ones in their rows. Text without tabs is CSV only if it shows so.

use skewlab::RowKind;
use skewlab::scenario::GridRow;

/// How the grid shows an absent cell, and how one is typed.
pub(super) const NULL: &str = "NULL";

pub(super) fn cell_from(text: &str) -> Option<String> {
    (text != NULL).then(|| text.to_owned())
}

/// A pasted line, with its kind if it began with one.
pub(super) type Line = (Option<RowKind>, Vec<Option<String>>);

/// What was made of pasted text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pasted {
    pub(super) lines: Vec<Line>,
    /// The first line named the columns, and was left out.
    pub(super) had_header: bool,
    /// Whether commas were taken to part cells, if the text can be read either way.
    pub(super) at_commas: Option<bool>,
}

/// Reads text that is to fill `columns`. `at_commas` is the user's word on whether it is CSV.
pub(super) fn read(text: &str, columns: &[String], at_commas: Option<bool>) -> Pasted {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let printed: Option<Vec<_>> = text.lines().filter(|line| !line.trim().is_empty()).map(read_printed).collect();
    if let Some(lines) = printed.filter(|lines| !lines.is_empty()) {
        return Pasted { lines, ..Pasted::default() };
    }
    let (mut records, mut csv) = (split(&text, '\t'), split(&text, ','));
    csv.retain(|record| record != &[""]);
    let is_open = !text.contains('\t') && csv.iter().any(|record| record.len() > 1);
    let at_commas = is_open.then(|| at_commas.unwrap_or_else(|| is_csv(&csv, columns)));
    if at_commas == Some(true) {
        records = csv;
    }
    let had_header = records.first().is_some_and(|first| is_header(first, columns));
    let line = |record: &Vec<String>| {
        let kind = kind_of(record);
        (kind, record.iter().skip(kind.iter().len()).map(|cell| cell_from(cell)).collect())
    };
    Pasted { lines: records.iter().skip(had_header.into()).map(line).collect(), had_header, at_commas }
}

/// A header or row kinds are sure signs. Failing those, the rows must be regular, fit the table, and not read like
/// `Lee, Ann`. A CSV file quotes such a cell.
fn is_csv(records: &[Vec<String>], columns: &[String]) -> bool {
    let width = records[0].len();
    let is_prose = |record: &Vec<String>| record[1..].iter().all(|cell| cell.starts_with(' '));
    (width > 1 && is_header(&records[0], columns))
        || records.iter().any(|record| kind_of(record).is_some())
        || (width <= columns.len() && records.iter().all(|it| it.len() == width) && !records.iter().all(is_prose))
}

/// It names the first of the columns, or all of them after a name for the row kinds.
fn is_header(record: &[String], columns: &[String]) -> bool {
    let names = &record[usize::from(record.len() == columns.len() + 1)..];
    let is_same = |(name, column): (&String, &String)| name.trim().eq_ignore_ascii_case(column);
    (1..=columns.len()).contains(&names.len()) && names.iter().zip(columns).all(is_same)
}

fn kind_of(record: &[String]) -> Option<RowKind> {
    kind_from(record.first()?).filter(|_| record.len() > 1)
}

/// Cuts text into rows of cells. A CSV reader would not do: it skips empty lines, and it runs rows together after a cell
/// that merely begins with a quote, which a spreadsheet copies as it is.
fn split(mut text: &str, separator: char) -> Vec<Vec<String>> {
    let (mut records, mut record) = (Vec::new(), Vec::new());
    while !text.is_empty() || !record.is_empty() {
        let (cell, length) = quoted(text, separator).unwrap_or_else(|| {
            let length = text.find([separator, '\n']).unwrap_or(text.len());
            (text[..length].to_owned(), length)
        });
        record.push(cell);
        if !text[length..].starts_with(separator) {
            records.push(std::mem::take(&mut record));
        }
        text = text.get(length + 1..).unwrap_or_default();
    }
    records
}

/// The cell that the text begins with and its length there, if quotes enclose all of it.
fn quoted(text: &str, separator: char) -> Option<(String, usize)> {
    let (inside, mut end) = (text.strip_prefix('"')?, 0);
    loop {
        end += inside[end..].find('"')?;
        match inside[end + 1..].chars().next() {
            Some('"') => end += 2,
            Some(next) if next != separator && next != '\n' => return None,
            _ => return Some((inside[..end].replace("\"\"", "\""), end + 2)),
        }
    }
}

pub(super) fn kind_from(symbol: &str) -> Option<RowKind> {
    RowKind::ALL.into_iter().find(|kind| kind.symbol() == symbol.trim())
}

/// `2> +U[ann, null]`
fn read_printed(line: &str) -> Option<Line> {
    let (start, cells) = line.trim().strip_suffix(']')?.split_once('[')?;
    let kind = kind_from(start.rsplit("> ").next()?)?;
    Some((Some(kind), cells.split(", ").map(|cell| (cell != "null").then(|| cell.to_owned())).collect()))
}

/// Writes lines over the grid from one cell on, as a spreadsheet does, and grows the grid to fit them.
pub(super) fn paste(grid: &mut Vec<GridRow>, (top, left): (usize, usize), lines: Vec<Line>) {
    grid.resize_with(grid.len().max(top + lines.len()), GridRow::default);
    for (row, (kind, cells)) in grid[top..].iter_mut().zip(lines) {
        row.kind = kind.unwrap_or(row.kind);
        row.cells.resize(row.cells.len().max(left + cells.len()), None);
        row.cells.splice(left..left + cells.len(), cells);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pasted(text: &str, at: (usize, usize)) -> Vec<String> {
        let mut grid = vec![GridRow { kind: RowKind::Delete, cells: vec![cell_from("old"), cell_from("row")] }];
        paste(&mut grid, at, read(text, &["name".to_owned(), "city".to_owned()][at.1..], None).lines);
        let cells =
            |row: &GridRow| row.cells.iter().map(|it| it.as_deref().unwrap_or("∅")).collect::<Vec<_>>().join("|");
        grid.iter().map(|row| format!("{} {}", row.kind, cells(row))).collect()
    }

    #[test]
    fn a_spreadsheets_block_loses_its_header_and_keeps_its_quoted_cells() {
        let text = "Name\tCity\r\nann\t\"Köln, \"\"Dom\"\"\"\r\nbo\tNULL\r\n";
        assert_eq!(pasted(text, (0, 0)), ["-D ann|Köln, \"Dom\"", "+I bo|∅"]);
    }

    #[test]
    fn a_leading_kind_is_the_rows_kind() {
        assert_eq!(pasted("op,name,city\n-U,ann,A\n+U,ann,B", (1, 0)), ["-D old|row", "-U ann|A", "+U ann|B"]);
        assert_eq!(pasted("2> +I[ann, null]\n-U[bo, B]\n", (0, 0)), ["+I ann|∅", "-U bo|B"]);
    }

    #[test]
    fn a_column_keeps_its_blank_cells_its_commas_and_its_quotes() {
        assert_eq!(pasted("Lee, Ann\r\n\r\nKim, Bo\r\n", (0, 0)), ["-D Lee, Ann|row", "+I ", "+I Kim, Bo"]);
        assert_eq!(pasted("City\n\n1,5\n\n", (0, 1)), ["-D old|", "+I ∅|1,5", "+I ∅|"]);
        assert_eq!(pasted("\"a\n\"b\" c\n\"d\ne\"", (0, 1)), ["-D old|\"a", "+I ∅|\"b\" c", "+I ∅|d\ne"]);
    }

    #[test]
    fn regular_lines_that_fit_the_table_are_csv() {
        assert_eq!(pasted("\"Lee, Ann\",Oslo\n\nbo,\n", (0, 0)), ["-D Lee, Ann|Oslo", "+I bo|"]);
        assert_eq!(pasted("a,b\nc\n", (0, 0)), ["-D a,b|row", "+I c"]);
    }

    #[test]
    fn a_paste_leaves_the_cells_beside_it() {
        assert_eq!(pasted("A\nB", (0, 1)), ["-D old|A", "+I ∅|B"]);
    }
}
