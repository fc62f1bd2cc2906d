//! The flags that say how a file is read.

use clap::Args;
use skewlab::scenario::{DateOrder, DecimalMark, Layout, Reading};

const HEADING: &str = "Reading (each is found out from the file unless given)";

#[derive(Debug, Args)]
pub struct ReadingArguments {
    /// UTF-8, UTF-16LE, GBK, windows-1252, or any other encoding that a browser knows
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    encoding: Option<String>,
    /// How a line is cut into cells
    #[arg(long, ignore_case = true, help_heading = HEADING)]
    layout: Option<Layout>,
    /// How many lines stand above the table
    #[arg(long, value_name = "N", help_heading = HEADING)]
    skip_lines: Option<u32>,
    /// Whether the table's first row names its columns
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = HEADING)]
    header: Option<bool>,
    /// Whether the table's last row sums up the others, and is left out
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = HEADING)]
    total_row: Option<bool>,
    /// Whether a double quote encloses a cell; if not, it is part of the text
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = HEADING)]
    quotes: Option<bool>,
    /// Whether spaces after a separator are left out of the cell
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", help_heading = HEADING)]
    skip_spaces: Option<bool>,
    /// What stands before a number's fraction
    #[arg(long, value_name = "MARK", ignore_case = true, help_heading = HEADING)]
    decimal_mark: Option<DecimalMark>,
    /// How to read a date such as 01/02/2024
    #[arg(long, value_name = "ORDER", ignore_case = true, help_heading = HEADING)]
    date_order: Option<DateOrder>,
}

impl ReadingArguments {
    pub fn settings(&self) -> Reading {
        let Self { ref encoding, layout, skip_lines, header, total_row, quotes, skip_spaces, decimal_mark, date_order } =
            *self;
        Reading {
            encoding: encoding.clone(),
            layout,
            skip_lines,
            header,
            total_row,
            quotes,
            skip_spaces,
            decimal_mark,
            date_order,
        }
    }
}
