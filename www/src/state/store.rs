//! What outlives the page, in the browser's storage: each screen's work, progress and free play in each lesson,
//! and a lesson file.
//!
//! Each is a JSON object with a `version`. One that cannot be read may be another release's, so it is never written
//! over: this release moves on to the same name with `+` after it.

use serde_json::{Value, json};
use skewlab::scenario::Scenario;

use super::{Banner, Effect, Effects, Session, State, address_of, screen_for};
use crate::gallery;
use crate::shared::Shared;
use crate::wire::Screen;

const VERSION: u64 = 1;

/// A copy of the storage, made when the page opens.
#[derive(Default)]
pub(super) struct Store {
    entries: Vec<(String, String)>,
    /// Each screen's work as it was last stored.
    work: [Option<Work>; Screen::OWN.len()],
    had_work: bool,
    warning: Warning,
}

/// That the browser does not keep the reader's work is said once.
#[derive(Default, PartialEq)]
enum Warning {
    #[default]
    Needless,
    Showing,
    Dismissed,
}

/// A screen's draft, and what was put aside.
#[derive(Clone, PartialEq)]
struct Work(Shared<Scenario>, Option<Shared<Scenario>>);

/// How far the reader has come in a lesson.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Place {
    pub(crate) beat: Option<String>,
    pub(crate) finished: bool,
}

/// The name under which something is stored, and what is there.
struct Slot<T>(String, Option<T>);

impl Store {
    pub(super) fn of(entries: Vec<(String, String)>) -> Self {
        Self { had_work: entries.iter().any(|(name, _)| name.starts_with("work.")), entries, ..Self::default() }
    }

    fn slot<T>(&self, mut name: String, read: fn(&Value) -> Option<T>) -> Slot<T> {
        while let Some((_, text)) = self.entries.iter().find(|(known, _)| *known == name) {
            let value = serde_json::from_str::<Value>(text).ok().filter(|value| value["version"] == VERSION);
            match value.as_ref().and_then(read) {
                None => name.push('+'),
                content => return Slot(name, content),
            }
        }
        Slot(name, None)
    }

    fn write(&mut self, name: String, mut value: Value, out: &mut Effects) {
        value["version"] = VERSION.into();
        let text = value.to_string();
        self.entries.retain(|(known, _)| *known != name);
        self.entries.push((name.clone(), text.clone()));
        out.push(Effect::Remember(name, text));
    }

    pub(super) fn warn(&mut self) {
        if self.warning == Warning::Needless {
            self.warning = Warning::Showing;
        }
    }

    pub(super) fn warning(&self) -> Option<Banner> {
        (self.warning == Warning::Showing).then_some(Banner::NotStored)
    }

    pub(super) fn dismiss_warning(&mut self) {
        self.warning = Warning::Dismissed;
    }

    /// Whether the reader had done no work here before this visit, and has yet to open a lesson.
    pub(super) fn is_first_visit(&self) -> bool {
        !self.had_work && !self.entries.iter().any(|(name, _)| name.starts_with("lesson."))
    }

    fn work_slot(&self, screen: Screen) -> Slot<(Work, Option<String>)> {
        self.slot(format!("work.{}", address_of(screen)), |value| {
            let scenario = |value: &Value| Scenario::from_json(value.as_str()?).ok().map(Shared::new);
            let own = if value["own"].is_null() { None } else { Some(scenario(&value["own"])?) };
            Some((Work(scenario(&value["draft"])?, own), value["example"].as_str().map(str::to_owned)))
        })
    }

    fn place_slot(&self, lesson: &str) -> Slot<Place> {
        self.slot(format!("lesson.{lesson}"), |value| {
            Some(Place { beat: Some(value["beat"].as_str()?.into()), finished: value["finished"].as_bool()? })
        })
    }

    pub(super) fn place_in(&self, lesson: &str) -> Place {
        self.place_slot(lesson).1.unwrap_or_default()
    }

    pub(super) fn reach(&mut self, lesson: &str, beat: &str, is_last: bool, out: &mut Effects) {
        let Slot(name, before) = self.place_slot(lesson);
        self.write(name, json!({ "beat": beat, "finished": is_last || before.is_some_and(|it| it.finished) }), out);
    }

    fn play_slot(&self, lesson: &str) -> Slot<Option<String>> {
        self.slot(format!("play.{lesson}"), |value| match value["draft"].as_str() {
            Some(draft) => Scenario::from_json(draft).ok().map(|_| Some(draft.to_owned())),
            None => Some(None),
        })
    }

    /// The scenario that the reader has made in a lesson's free play.
    pub(super) fn free_play(&self, lesson: &str) -> Option<String> {
        self.play_slot(lesson).1.flatten()
    }

    pub(super) fn keep_free_play(&mut self, lesson: &str, draft: Option<&Scenario>, out: &mut Effects) {
        self.write(self.play_slot(lesson).0, json!({ "draft": draft.map(Scenario::to_json) }), out);
    }

    fn file_slot(&self) -> Slot<(String, String)> {
        self.slot("lesson-file".into(), |value| Some((value["file"].as_str()?.into(), value["text"].as_str()?.into())))
    }

    /// The name and the text of the lesson file that was last opened.
    pub(super) fn lesson_file(&self) -> Option<(String, String)> {
        self.file_slot().1
    }

    pub(super) fn keep_lesson_file(&mut self, file: &str, text: &str, out: &mut Effects) {
        self.write(self.file_slot().0, json!({ "file": file, "text": text }), out);
    }
}

impl State {
    pub(super) fn restore_work(&mut self) {
        for screen in Screen::OWN {
            let session = &mut self.sessions[screen as usize];
            match self.store.work_slot(screen) {
                Slot(_, Some((Work(draft, own), example))) if screen_for(&draft.job) == screen => {
                    session.example = gallery::all().find(|it| Some(it.name) == example.as_deref());
                    (session.draft, session.own, session.is_borrowed) = (draft, own, false);
                }
                Slot(name, None) if name.ends_with('+') => self.banner = Some(Banner::StoredElsewhere),
                _ => {}
            }
            self.store.work[screen as usize] = Some(session.work());
        }
    }

    pub(super) fn store_work(&mut self, out: &mut Effects) {
        for screen in Screen::OWN {
            let session = &self.sessions[screen as usize];
            let (work, stored) = (session.work(), &mut self.store.work[screen as usize]);
            let is_own = !session.is_borrowed && !session.race.is_replaying();
            if is_own && stored.replace(work.clone()).as_ref() != Some(&work) {
                // A scenario is stored as the text of its file, which has a version of its own.
                let (draft, own) = (work.0.to_json(), work.1.map(|own| own.to_json()));
                let value = json!({ "draft": draft, "own": own, "example": session.example.map(|it| it.name) });
                self.store.write(self.store.work_slot(screen).0, value, out);
            }
        }
    }
}

impl Session {
    fn work(&self) -> Work {
        Work(self.draft.clone(), self.own.clone())
    }
}
