//! What skewlab says about bad or surprising input: a place and a cause.
//!
//! Each module lists its own causes in an enum. [`Cause::at`] pins one to a [`Place`] and flattens it into a
//! [`Diagnostic`], which holds the English sentence together with a code and named facts, so that the page can word
//! the same cause in another language.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of anything that reads users' input.
pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// A longer list would help nobody.
const MAX_ERRORS: usize = 50;

/// All the values, or else all the errors.
pub(crate) fn every<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
        if errors.len() == MAX_ERRORS {
            break;
        }
    }
    Diagnostic::of_all(errors).map(|()| values)
}

/// Both values, or else the errors of both.
pub(crate) fn both<A, B>(a: Result<A>, b: Result<B>) -> Result<(A, B)> {
    Diagnostic::of_all([a.as_ref().err(), b.as_ref().err()].into_iter().flatten().cloned())?;
    Ok((a?, b?))
}

/// A point in a text. Lines and columns count from 1, and a column is one Unicode scalar value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A stretch of text, up to but not including `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

/// Where a diagnostic points.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Place {
    /// A part of the SQL script, or of a custom partitioner's expression.
    Text(Span),
    /// A line of a file or of a pasted list, counted from 1.
    Line { file: String, line: u64, column: Option<String> },
    /// A row of an input grid, counted from 1.
    Cell { table: String, row: u64, column: Option<String> },
    /// A file as a whole.
    File(String),
    /// A field of the scenario, by its name in the scenario format.
    Setting(String),
    /// A shared link or a scenario file as a whole.
    Scenario,
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self::Text(span)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_column = |column: &Option<String>| column.as_ref().map(|name| format!(", column {name}"));
        match self {
            Self::Text(span) => write!(f, "line {}, column {}", span.start.line, span.start.column),
            Self::Line { file, line, column } => {
                write!(f, "{file}, line {line}{}", in_column(column).unwrap_or_default())
            }
            Self::Cell { table, row, column } => {
                write!(f, "{table}, row {row}{}", in_column(column).unwrap_or_default())
            }
            Self::File(name) | Self::Setting(name) => f.write_str(name),
            Self::Scenario => f.write_str("scenario"),
        }
    }
}

/// An error or a notice about users' input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic(Box<Contents>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Contents {
    place: Place,
    code: String,
    facts: BTreeMap<String, String>,
    message: String,
    #[serde(default)]
    others: Vec<Diagnostic>,
}

impl Diagnostic {
    /// The part of [`Cause::at`] that is the same for every cause and place, and so is compiled once.
    fn of(place: Place, fields: serde_json::Value, message: &dyn fmt::Display) -> Self {
        let mut facts = BTreeMap::new();
        for (name, value) in fields.as_object().into_iter().flatten() {
            facts.insert(name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        let code = facts.remove("code").unwrap_or_default();
        Self(Box::new(Contents { place, code, facts, message: message.to_string(), others: Vec::new() }))
    }

    /// Several errors as one: the first by place, which carries the others. A repeat counts once.
    pub(crate) fn of_all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut all: Vec<Self> = Vec::new();
        for mut error in errors {
            let others = std::mem::take(&mut error.0.others);
            for one in [error].into_iter().chain(others) {
                all.extend((all.len() < MAX_ERRORS && !all.contains(&one)).then_some(one));
            }
        }
        crate::sort::sort_by_key(
            &mut all,
            |error| if let Place::Text(span) = error.place() { Some(span.start) } else { None },
        );
        let mut all = all.into_iter();
        let Some(mut first) = all.next() else { return Ok(()) };
        first.0.others.extend(all);
        Err(first)
    }

    /// This error without the others.
    pub(crate) fn alone(&self) -> Self {
        let Contents { place, code, facts, message, .. } = &*self.0;
        let (place, code, facts, message) = (place.clone(), code.clone(), facts.clone(), message.clone());
        Self(Box::new(Contents { place, code, facts, message, others: Vec::new() }))
    }

    /// The further errors of the same script, in the order of their places.
    pub fn others(&self) -> &[Self] {
        &self.0.others
    }

    /// Where the cause lies.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The kind of cause, in kebab case, such as `unknown-column`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// The names and values that the message mentions.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.facts.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The cause as an English sentence, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The same cause at another place.
    pub(crate) fn moved_to(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.0.place, self.0.message)
    }
}

impl std::error::Error for Diagnostic {}

/// An enum of causes, declared with [`causes!`].
pub(crate) trait Cause: Serialize + fmt::Display + Sized {
    /// Pins this cause to a place.
    fn at(self, place: impl Into<Place>) -> Diagnostic {
        Diagnostic::of(place.into(), serde_json::to_value(&self).unwrap_or_default(), &self)
    }
}

/// Declares an enum of causes. Each variant has named fields or none, and an `#[error]` sentence in English.
macro_rules! causes {
    ($(#[$meta:meta])* enum $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, thiserror::Error, serde::Serialize)]
        #[serde(tag = "code", rename_all = "kebab-case")]
        pub(crate) enum $name { $($variants)* }

        impl $crate::diagnostic::Cause for $name {}
    };
}
pub(crate) use causes;
