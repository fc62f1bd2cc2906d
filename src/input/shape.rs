//! Finding how a file is laid out, from its first lines: each separator is tried, and the most regular table wins.

use std::io::Cursor;
use std::rc::Rc;

use super::header::{Candidate, Header, Start, column_names};
use super::json::names_in;
use super::lines::Lines;
use super::record::{Cutter, Dialect, Envelope, Record, Separated};
use super::spelling::Look;
use crate::data::Map;
use crate::scenario::{Layout, Reading};

/// How many rows each separator is tried on.
const TRIED_ROWS: usize = 200;
/// Every row of JSON has a cell for each name in the file, so a few megabytes can have billions of cells.
const SAMPLED_CELLS: usize = 5_000_000;

/// How a file is laid out.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub dialect: Dialect,
    /// The lines above the table.
    pub skip_lines: u64,
    pub header: Header,
    pub names: Vec<String>,
}

/// The first lines of a file, and what the user has said about it.
pub(super) struct Head<'a> {
    pub name: &'a str,
    pub text: Rc<[u8]>,
    pub chosen: &'a Reading,
}

impl Head<'_> {
    /// The shape of a file that should have columns of these names. `usual` is tried first and gives the quote.
    pub(super) fn shape(&self, names: &[&str], usual: Option<Separated>) -> Shape {
        let quote = usual.map_or(Some(b'"'), |usual| usual.quote);
        let quote = self.chosen.quotes.map_or(quote, |quotes| quotes.then_some(quote.unwrap_or(b'"')));
        let (dialect, candidate) = match self.chosen.layout.map(|layout| Dialect::of(layout, quote)) {
            Some(Dialect::Json(envelope)) => return self.json(envelope),
            Some(dialect) => self.attempt(dialect),
            None if self.is_json() => return self.json(Envelope::Row),
            None => self.best(names, usual.map(|usual| usual.separator), quote),
        };
        self.table(dialect, &candidate, self.start(&candidate, names))
    }

    pub(super) fn table(&self, dialect: Dialect, candidate: &Candidate, start: Start) -> Shape {
        let Some(first) = candidate.rows.get(start.row) else {
            return Shape { dialect, skip_lines: self.skipped(), header: Header::Absent, names: Vec::new() };
        };
        let header = (start.header != Header::Absent).then_some(first);
        let mut width = if header.is_some() { first.width() } else { candidate.width };
        while width > 1 && !candidate.rows[start.row..].iter().any(|row| row.has(width - 1)) && header.is_some() {
            width -= 1;
        }
        let names = match (dialect, header) {
            (Dialect::Lines, None) => vec!["key".into()],
            (Dialect::KeyCount | Dialect::CountKey, None) => vec!["key".into(), "count".into()],
            _ => column_names(header, width),
        };
        Shape { dialect, skip_lines: first.line - 1, header: start.header, names }
    }

    pub(super) fn json(&self, envelope: Envelope) -> Shape {
        let text = String::from_utf8_lossy(&self.text);
        let lines = text.split(['\n', '\r']).filter_map(names_in);
        let names: Map<_, _> = lines.flatten().map(|name| (name, ())).collect();
        let skip_lines = self.below_comments().map_or(0, |line| line.line - 1);
        Shape {
            dialect: Dialect::Json(envelope),
            skip_lines,
            header: Header::Absent,
            names: names.into_keys().collect(),
        }
    }

    /// At most so many rows, after skipping lines.
    pub(super) fn rows(&self, dialect: Dialect, names: &[String], skip_lines: u64, most: usize) -> Vec<Record> {
        let mut lines = Lines::over(Box::new(Cursor::new(self.text.clone())));
        while lines.number < skip_lines && lines.advance() == Ok(true) {}
        let (mut cutter, mut record) = (Cutter::new(dialect, names), Record::default());
        let most_of_json = if matches!(dialect, Dialect::Json(_)) { SAMPLED_CELLS / names.len().max(1) } else { most };
        let next = || (cutter.next(&mut lines, &mut record) == Ok(true)).then(|| record.clone());
        std::iter::from_fn(next).take(most.min(most_of_json)).collect()
    }

    pub(super) fn candidate(&self, dialect: Dialect) -> Candidate {
        Candidate::new(self.rows(dialect, &[], self.skipped(), TRIED_ROWS))
    }

    /// The lines that the user skips, or else the `sep=;` that tells Excel the separator.
    pub(super) fn skipped(&self) -> u64 {
        let has_hint = matches!(&self.text[..], [b's', b'e', b'p', b'=', _, b'\r' | b'\n', ..]);
        self.chosen.skip_lines.map_or(has_hint.into(), u64::from)
    }

    fn is_named(&self, endings: &[&str]) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|it| it.eq_ignore_ascii_case(ending)))
    }

    fn is_named_as_table(&self) -> bool {
        self.is_named(&["csv", "tsv"])
    }

    fn is_json(&self) -> bool {
        let is_json = |line: &str| names_in(line).is_some() || ["[", "{"].contains(&line) || line.starts_with("[{\"");
        self.is_named(&["json", "jsonl", "ndjson"])
            || self.below_comments().is_some_and(|it| is_json(it.text(0).trim()))
    }

    fn below_comments(&self) -> Option<Record> {
        let is_comment = |row: &Record| {
            self.chosen.skip_lines.is_none() && ["//", "#", "```"].iter().any(|mark| row.text(0).starts_with(mark))
        };
        self.candidate(Dialect::Lines).rows.into_iter().find(|row| !row.is_blank() && !is_comment(row))
    }

    /// Spaces belong to the separator only if every separator in the table has one.
    fn attempt(&self, dialect: Dialect) -> (Dialect, Candidate) {
        let Dialect::Separated(tight) = dialect else { return (dialect, self.candidate(dialect)) };
        let spaced = Dialect::Separated(Separated { skip_spaces: true, ..tight });
        let candidate = self.candidate(spaced);
        let table = || candidate.rows.iter().filter(|row| row.width() == candidate.width && row.filled() > 1);
        let is_spaced = table().count() > 1 && table().all(|row| !row.is_tight);
        if self.chosen.skip_spaces.unwrap_or(is_spaced) {
            (spaced, candidate)
        } else {
            (dialect, self.candidate(dialect))
        }
    }

    fn best(&self, names: &[&str], usual: Option<u8>, quote: Option<u8>) -> (Dialect, Candidate) {
        let separated = |separator| Dialect::Separated(Separated { separator, quote, skip_spaces: false });
        let mut attempts: Vec<_> =
            usual.into_iter().chain(Dialect::separators()).map(|it| self.attempt(separated(it))).collect();
        let merit = |(dialect, candidate): &(Dialect, Candidate)| {
            let widest_header = candidate.rows_naming(names).map(|row| candidate.rows[row].width()).max();
            let is_table = widest_header.map_or_else(|| self.is_table(*dialect, candidate), |width| width > 1);
            (widest_header.is_some(), is_table, candidate.agreement().0)
        };
        // Of equals, this takes the last.
        let best = (0..attempts.len()).rev().max_by_key(|place| merit(&attempts[*place])).unwrap_or(0);
        let (_, is_table, _) = merit(&attempts[best]);
        if is_table && !self.is_counted() { attempts.swap_remove(best) } else { self.one_column(separated(b',')) }
    }

    fn is_table(&self, dialect: Dialect, candidate: &Candidate) -> bool {
        let (fitting, all) = candidate.agreement();
        let begins_wide = candidate.full_rows().next().is_some_and(|(_, row)| row.width() > 1);
        let has_header = fitting > 1 && candidate.start(false).header == Header::Present;
        // `Smith, Ann` and `eu|shop-7` are single keys, unless something else speaks for a table.
        let is_prose = dialect.skips_spaces() || dialect.layout() == Some(Layout::Pipe);
        let is_regular = match self.is_named_as_table() {
            true => fitting * 2 > all || begins_wide,
            false => fitting * 2 > all && !(is_prose && candidate.is_all_text()),
        };
        let is_titled_list = || candidate.start_below_title(&[], self.is_named_as_table()).is_some();
        candidate.width > 1 && (has_header || is_regular) && !is_titled_list() && (begins_wide || !self.is_numbers())
    }

    /// A lone column of numbers with decimal commas would pass for two.
    fn is_numbers(&self) -> bool {
        self.candidate(Dialect::Lines).full_rows().skip(1).all(|(_, row)| Look::of(row.text(0)) == Look::Number)
    }

    /// `uniq -c` pads its counts with spaces on the left.
    fn is_counted(&self) -> bool {
        let candidate = self.candidate(Dialect::CountKey);
        self.text.starts_with(b" ")
            && candidate.full_rows().all(|(_, row)| row.width() == 2 && row.text(1).parse::<u64>().is_ok())
    }

    /// A CSV file of one column may have quotes around its keys. In a list, a quote is part of its key.
    fn one_column(&self, csv: Dialect) -> (Dialect, Candidate) {
        let candidate = Candidate::of_width(self.candidate(csv).rows, 1);
        let first = candidate.start_below_title(&[], self.is_named_as_table()).map_or(0, |start| start.row);
        let is_cell = |row: &Record| row.fits(1) && (row.is_quoted || self.is_named_as_table());
        let is_csv = candidate.full_rows().all(|(place, row)| place < first || is_cell(row));
        match () {
            _ if self.is_counted() => self.attempt(Dialect::CountKey),
            _ if is_csv => (csv, candidate),
            _ => self.attempt(Dialect::Lines),
        }
    }

    fn start(&self, candidate: &Candidate, names: &[&str]) -> Start {
        let expects_header = self.is_named_as_table();
        let first = candidate.full_rows().next().map_or(0, |(row, _)| row);
        // A title may hold a column's name too, but is less full than the header.
        let named = candidate.rows_naming(names).min_by_key(|row| std::cmp::Reverse(candidate.rows[*row].filled()));
        let found = match named.filter(|row| *row == first || self.chosen.skip_lines.is_none()) {
            Some(row) => Start { row, header: Header::Present },
            None if self.chosen.skip_lines.is_some() => {
                Start { row: first, header: candidate.header_at(first, expects_header) }
            }
            None if candidate.width == 1
                && let Some(start) = candidate.start_below_title(names, expects_header) =>
            {
                start
            }
            None => candidate.start(expects_header),
        };
        match self.chosen.header {
            Some(true) => Start { header: Header::Present, ..found },
            Some(false) if candidate.width == 1 => Start { row: first, header: Header::Absent },
            Some(false) => Start { header: Header::Absent, ..found },
            None => found,
        }
    }
}
