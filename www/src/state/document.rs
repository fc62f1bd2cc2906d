//! What a session's draft is: one of the user's saved jobs, or something that becomes one with its first edit.

use serde::{Deserialize, Serialize};
use skewlab::scenario::Scenario;

use super::undo::History;
use crate::gallery::{self, Example};
use crate::shared::Shared;

/// Something that a screen can open again later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Source {
    /// What the screen, or the lesson's beat, begins with.
    #[default]
    Start,
    /// By name.
    Example(String),
    /// By id.
    Job(String),
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Document {
    /// Under a link or a find, this is what the screen had before.
    pub(super) source: Source,
    /// The fragment of the link that the draft is, until it is edited.
    pub(super) link: Option<String>,
    pub(super) saved: Option<Saved>,
    /// The draft has changed since it was opened or saved.
    pub(super) is_edited: bool,
    pub(super) history: History,
}

/// The entry in the list of jobs, as this session last read or wrote it.
#[derive(Clone, PartialEq)]
pub(super) struct Saved {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) text: Shared<String>,
}

/// All that a session needs to open something.
#[derive(Clone, PartialEq)]
pub(super) struct Content {
    pub(super) draft: Shared<Scenario>,
    pub(super) example: Option<&'static Example>,
    pub(super) document: Document,
}

impl Document {
    pub(super) fn id(&self) -> Option<&str> {
        self.saved.as_ref().map(|saved| saved.id.as_str())
    }

    pub(super) fn save_as(&mut self, saved: Saved) {
        (self.source, self.link, self.saved) = (Source::Job(saved.id.clone()), None, Some(saved));
    }
}

impl Content {
    pub(super) fn unsaved(scenario: Scenario) -> Self {
        Self { draft: Shared::new(scenario), example: None, document: Document::default() }
    }

    pub(super) fn of_example(example: &'static Example) -> Self {
        let document = Document { source: Source::Example(example.name.into()), ..Document::default() };
        Self { draft: Shared::new(example.scenario()), example: Some(example), document }
    }

    pub(super) fn of_link(scenario: Scenario, fragment: &str, before: Source) -> Self {
        let example = gallery::all().find(|example| example.scenario() == scenario);
        let document = Document { source: before, link: Some(fragment.into()), ..Document::default() };
        Self { draft: Shared::new(scenario), example, document }
    }
}
