//! The list of the user's own jobs, and what they can do with it.
//!
//! A deleted job is only marked, and can be restored until it is erased.

use serde::{Deserialize, Serialize};
use skewlab::scenario::Scenario;
use skewlab::sort_by_key;

use super::document::{Content, Document, Saved};
use super::store::{JOB, Store};
use super::{Dialog, Effects, Session, State, screen_for};
use crate::gallery;
use crate::shared::Shared;
use crate::wire::Screen;

/// In characters.
pub(crate) const MAX_NAME_LENGTH: usize = 120;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct JobRecord {
    pub(super) name: String,
    /// When the scenario last changed, in milliseconds since 1970.
    pub(super) modified: u64,
    pub(super) deleted: bool,
    /// The example whose explanation still applies.
    pub(super) example: Option<String>,
    /// The text of a scenario file, which has a version of its own.
    pub(super) scenario: String,
}

/// A line of the list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JobEntry {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) modified: u64,
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) is_deleted: bool,
    /// It is on screen.
    pub(crate) is_open: bool,
    /// The browser has refused it, so it lasts only as long as the page.
    pub(crate) is_unsaved: bool,
}

/// What to do with one job.
#[derive(Clone)]
pub(crate) enum JobAction {
    Open,
    Rename(String),
    Copy,
    Delete,
    Restore,
    Erase,
}

impl Store {
    pub(super) fn job(&self, id: &str) -> Option<JobRecord> {
        self.read(&format!("{JOB}{id}"))
    }

    pub(super) fn write_job(&mut self, id: &str, record: &JobRecord) {
        self.write(&format!("{JOB}{id}"), record);
    }

    fn jobs(&self) -> impl Iterator<Item = (String, JobRecord)> {
        self.names_after(JOB).into_iter().filter_map(|id| self.job(&id).map(|record| (id, record)))
    }

    pub(super) fn has_unreadable_job(&self) -> bool {
        self.names_after(JOB).iter().any(|id| self.job(id).is_none_or(|it| Scenario::from_json(&it.scenario).is_err()))
    }

    /// The id of a job that is this very scenario.
    pub(super) fn find_job(&self, scenario: &Scenario) -> Option<String> {
        let is_it = |it: &JobRecord| !it.deleted && Scenario::from_json(&it.scenario).is_ok_and(|it| it == *scenario);
        self.jobs().find(|(_, record)| is_it(record)).map(|(id, _)| id)
    }

    /// The record of a job that is made now. A name that is taken gets a number.
    pub(super) fn new_record(&self, name: &str, scenario: String, example: Option<&str>) -> JobRecord {
        let taken: Vec<_> = self.jobs().map(|(_, record)| record.name).collect();
        let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name} {number}")));
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        JobRecord { name, modified: (self.host.now)(), deleted: false, example: example.map(Into::into), scenario }
    }

    pub(super) fn add_job(&mut self, name: &str, scenario: String, example: Option<&str>) -> Saved {
        let (id, record) = (self.new_id(), self.new_record(name, scenario, example));
        self.write_job(&id, &record);
        Saved { id, name: record.name, text: Shared::new(record.scenario) }
    }

    /// `None` if it is gone, deleted or unreadable.
    pub(super) fn open_job(&self, id: &str) -> Option<Content> {
        let record = self.job(id).filter(|record| !record.deleted)?;
        let draft = Shared::new(Scenario::from_json(&record.scenario).ok()?);
        let mut document = Document::default();
        document.save_as(Saved { id: id.into(), name: record.name, text: Shared::new(record.scenario) });
        Some(Content { draft, example: record.example.as_deref().and_then(gallery::named), document })
    }

    /// Makes a scenario one of the user's jobs, unless it is one already.
    pub(super) fn import(&mut self, name: &str, scenario: Scenario) -> Content {
        let id = self.find_job(&scenario).unwrap_or_else(|| self.add_job(name, scenario.to_json(), None).id);
        self.open_job(&id).unwrap_or_else(|| Content::unsaved(scenario))
    }
}

impl State {
    /// The latest first.
    pub(super) fn job_entries(&self) -> Vec<JobEntry> {
        let open = self.session().document.id().filter(|_| self.shows_run());
        let entry = |(id, record): (String, JobRecord)| {
            Some(JobEntry {
                scenario: Shared::new(Scenario::from_json(&record.scenario).ok()?),
                is_open: open == Some(&id),
                is_unsaved: self.store.is_refused(&format!("{JOB}{id}")),
                is_deleted: record.deleted,
                modified: record.modified,
                name: record.name,
                id,
            })
        };
        let mut entries: Vec<_> = self.store.jobs().filter_map(entry).collect();
        sort_by_key(&mut entries, |entry| std::cmp::Reverse((entry.modified, entry.id.clone())));
        entries
    }

    pub(super) fn show_jobs(&mut self) {
        self.dialog = Some(Dialog::Jobs(Shared::new(self.job_entries())));
    }

    /// Brings the list on screen, and the names of the open jobs, up to date with the storage.
    pub(super) fn refresh_jobs(&mut self) {
        for saved in self.sessions.iter_mut().flat_map(Session::documents_mut).filter_map(|it| it.saved.as_mut()) {
            if let Some(record) = self.store.job(&saved.id) {
                saved.name = record.name;
            }
        }
        if matches!(self.dialog, Some(Dialog::Jobs(_))) {
            self.show_jobs();
        }
    }

    pub(super) fn act_on_job(&mut self, id: &str, action: JobAction, out: &mut Effects) {
        let Some(record) = self.store.job(id) else { return self.refresh_jobs() };
        match action {
            JobAction::Open => self.open_from_list(id, out),
            JobAction::Rename(name) if name.trim().is_empty() => {}
            JobAction::Rename(name) => self.store.write_job(id, &JobRecord { name: name.trim().into(), ..record }),
            JobAction::Copy => {
                let name = t!(self, "job-copy-of", name = record.name);
                self.store.add_job(&name, record.scenario, record.example.as_deref());
            }
            JobAction::Delete => {
                self.store.write_job(id, &JobRecord { deleted: true, ..record });
                self.deleted_on_screen = (self.session().document.id() == Some(id)).then(|| id.to_owned());
                self.close_job(id, out);
            }
            JobAction::Restore => {
                self.store.write_job(id, &JobRecord { deleted: false, ..record });
                let is_vacant = Screen::OWN.contains(&self.screen) && self.session().document.saved.is_none();
                if self.deleted_on_screen.take_if(|it| it == id).is_some()
                    && let Some(content) =
                        self.store.open_job(id).filter(|it| is_vacant && screen_for(&it.draft.job) == self.screen)
                {
                    self.open_on(self.screen, content, out);
                }
            }
            // Another tab may have restored it since the list was drawn.
            JobAction::Erase if !record.deleted => {}
            JobAction::Erase => self.store.remove(&format!("{JOB}{id}")),
        }
        self.refresh_jobs();
    }

    fn open_from_list(&mut self, id: &str, out: &mut Effects) {
        let Some(content) = self.store.open_job(id) else { return };
        let screen = screen_for(&content.draft.job);
        self.dialog = None;
        // A job that its screen has already keeps its step, and its edits can still be undone.
        if self.session_of(screen).document.id() == Some(id) {
            self.switch_to(screen, out);
            self.catch_up();
            self.session_of(screen).load_if_edited(out);
        } else {
            self.open_on(screen, content, out);
        }
    }

    /// Takes a job off every screen that has it.
    fn close_job(&mut self, id: &str, out: &mut Effects) {
        for screen in Screen::ALL {
            let session = &mut self.sessions[screen as usize];
            if session.documents_mut().all(|document| document.id() != Some(id)) {
                continue;
            }
            if Screen::OWN.contains(&screen) {
                session.open(Content::first_on(screen));
                if screen == self.screen {
                    session.load_if_edited(out);
                }
            } else {
                session.leave_find();
                session.document = Document::default();
                self.open_lesson.iter_mut().for_each(|open_lesson| open_lesson.set_scene_again());
            }
        }
    }
}
