//! How much the page takes on, besides the limit on [memory](crate::memory) that the command line has too.

use super::protocol::MAX_BATCH_ROWS;
use crate::diagnostic::{Cause, Place, Result, causes};

const MEGABYTE: u64 = 1_000_000;
const MAX_FILE_MB: u64 = 2000;
const MAX_EXPORT_MB: u64 = 250;

causes! {
    /// What is too much for a browser, though not for the command line.
    #[expect(clippy::enum_variant_names, reason = "a name is the code of its cause, which stands alone")]
    enum TooLarge {
        #[error("the page opens files of up to {limit} MB; skewlab's command line reads larger ones")]
        FileTooLargeForPage { limit: u64 },
        #[error("the changelog is longer than the {limit} MB that the page can save; skewlab's command line prints all of it")]
        ChangelogTooLargeForPage { limit: u64 },
        #[error("the list of keys is longer than the {limit} MB that the page can save; skewlab keys --json prints all of it")]
        KeysTooLargeForPage { limit: u64 },
        #[error("the page searches the orders of up to {limit} input rows; use fewer, since a few are enough for a race, or skewlab's command line")]
        RaceTooLargeForPage { limit: u64 },
    }
}

pub(super) fn check_file(name: &str, bytes: u64) -> Result<()> {
    let refusal = TooLarge::FileTooLargeForPage { limit: MAX_FILE_MB };
    refusal.unless(bytes <= MAX_FILE_MB * MEGABYTE, Place::File(name.into()))
}

pub(super) fn check_export(bytes: usize) -> Result<()> {
    let refusal = TooLarge::ChangelogTooLargeForPage { limit: MAX_EXPORT_MB };
    refusal.unless(bytes as u64 <= MAX_EXPORT_MB * MEGABYTE, Place::Scenario)
}

pub(super) fn check_keys_export(bytes: usize) -> Result<()> {
    let refusal = TooLarge::KeysTooLargeForPage { limit: MAX_EXPORT_MB };
    refusal.unless(bytes as u64 <= MAX_EXPORT_MB * MEGABYTE, Place::Scenario)
}

/// A search holds each order to the batch answer, so it goes no further than that does.
pub(super) fn check_race(rows: u64) -> Result<()> {
    TooLarge::RaceTooLargeForPage { limit: MAX_BATCH_ROWS }.unless(rows <= MAX_BATCH_ROWS, Place::Scenario)
}

impl TooLarge {
    fn unless(self, fits: bool, place: Place) -> Result<()> {
        if fits { Ok(()) } else { Err(self.at(place)) }
    }
}
