//! `skewlab lesson`: checks a lesson file.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use skewlab::lesson::{Source, check};

use crate::document::read_text;
use crate::{Failure, print, tell};

#[derive(Debug, Args)]
pub struct LessonArguments {
    /// A lesson in TOML
    file: PathBuf,
    /// Also print this formula's value in each beat; `view` prints all that there is to quote
    #[arg(long, value_name = "FORMULA")]
    fact: Option<String>,
    /// Print what the page would be sent, for the browser tests
    #[arg(long, hide = true)]
    json: bool,
}

impl LessonArguments {
    pub fn check(&self, out: &mut impl Write) -> Result<(), Failure> {
        let (file, text) = (self.file.display().to_string(), read_text(&self.file)?);
        let report = check(&Source { file, text }, self.fact.as_deref())?;
        report.notes.iter().for_each(|note| tell("note", note));
        print(&report, self.json, out)
    }
}
