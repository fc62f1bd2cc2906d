//! All that the page knows, and the one function that changes it.
//!
//! [`State::apply`] touches neither the browser nor the worker. It returns [`Effect`]s instead, so the order in which
//! replies can arrive is tested without either.

mod action;
mod address;
mod course;
mod cue;
mod files;
mod fix;
mod mail;
mod race;
mod recovery;
mod session;
mod share;
mod store;
#[cfg(test)]
mod tests;
mod transport;
mod visit;

use skewlab::Diagnostic;
use skewlab::lesson::is_part;
use skewlab::player::protocol::Reply;

pub(crate) use action::{Action, Effect};
pub(crate) use address::{Learning, Options, address_of, address_of_beat, screen_for};
pub(crate) use course::{Fetch, Listing, OWN_LESSON, Trouble};
pub(crate) use race::{RaceAction, Shown};
pub(crate) use session::{Detail, Pace, Progress, Session, SessionAction};
pub(crate) use share::{NoLink, Offer, is_document};
pub(crate) use skewlab::lesson::SinkForm;
pub(crate) use store::Place;
pub(crate) use transport::SPEEDS;
pub(crate) use visit::{Beat, Lesson, LessonAction};

use crate::gallery::{self, Example};
use crate::shared::Shared;
use crate::wire::{BUILD, Request, Response, Screen};
use crate::words::Language;

pub(crate) struct State {
    pub(crate) screen: Screen,
    pub(crate) language: Language,
    pub(crate) theme: Theme,
    banner: Option<Banner>,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) options: Options,
    pub(crate) learning: Learning,
    course: course::Course,
    /// The lesson that is open, or was last.
    visit: Option<visit::Visit>,
    store: store::Store,
    sessions: [Session; Screen::ALL.len()],
    health: recovery::Health,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Theme {
    Light,
    Dark,
}

/// Trouble that is not about the job being edited.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Banner {
    /// A link or a file did not open.
    Refused(Diagnostic),
    RefusedFile(String, Diagnostic),
    NoSuchBeat(String),
    NoSuchPart(String),
    NotStored,
    /// There is stored work that this release cannot read.
    StoredElsewhere,
    Unreadable(String),
    /// The file has the name that the scenario asks for, but other contents.
    OtherContents(String),
    Restarted,
    /// The worker died while it opened a file.
    RestartedOverFile,
    /// The worker died twice, so what it was doing has been left undone.
    Fatal,
    Dead,
    /// The worker's files did not come, or the browser would not run them.
    NotLoaded,
    Outdated,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dialog {
    Keys,
    Export,
    Share(Offer),
    /// The last frame of each of [`gallery::SPELLINGS`], once they have run.
    Spellings(Shared<Vec<Reply>>),
}

type Effects = Vec<Effect>;

impl State {
    /// `stored` is what the browser has kept, by name.
    pub(crate) fn new(
        looks: (Language, Theme),
        autoplay: bool,
        options: Options,
        stored: Vec<(String, String)>,
    ) -> Self {
        let mut state = Self {
            screen: Screen::Partition,
            language: looks.0,
            theme: looks.1,
            banner: options.show.iter().flatten().find(|it| !is_part(it)).cloned().map(Banner::NoSuchPart),
            dialog: None,
            options,
            learning: Learning::Course,
            course: Default::default(),
            visit: None,
            store: store::Store::of(stored),
            sessions: Screen::ALL.map(|screen| Session::new(screen, autoplay)),
            health: Default::default(),
        };
        state.restore_work();
        state
    }

    pub(crate) fn session(&self) -> &Session {
        &self.sessions[self.screen as usize]
    }

    pub(crate) fn beside(&self) -> &Session {
        &self.sessions[Screen::Beside as usize]
    }

    /// Whether [`Self::session`] is on screen.
    pub(crate) fn shows_run(&self) -> bool {
        self.screen != Screen::Learn || self.lesson().is_some_and(|lesson| lesson.beat.is_some())
    }

    fn sessions_on_screen(&self) -> impl Iterator<Item = &Session> {
        let has_second = self.lesson().and_then(|it| it.beat).is_some_and(|beat| beat.view.cue.beside.is_some());
        self.shows_run().then(|| self.session()).into_iter().chain(has_second.then(|| self.beside()))
    }

    pub(crate) fn is_busy(&self) -> bool {
        let waits =
            self.is_fetching_course() || self.is_conducting() || self.sessions_on_screen().any(Session::is_busy);
        waits && self.health.stopped.is_none()
    }

    /// Trouble with the worker or with storage lasts, so other news does not push it aside.
    pub(crate) fn banners(&self) -> impl Iterator<Item = Banner> {
        [self.health.stopped.clone(), self.banner.clone(), self.store.warning()].into_iter().flatten()
    }

    pub(crate) fn offers_course(&self) -> bool {
        self.screen != Screen::Learn && self.store.is_first_visit()
    }

    fn session_of(&mut self, screen: Screen) -> &mut Session {
        &mut self.sessions[screen as usize]
    }

    pub(crate) fn apply(&mut self, action: Action) -> Effects {
        let mut effects = Effects::new();
        let out = &mut effects;
        self.count_afresh_after(&action);
        match action {
            Action::Navigate(fragment) => self.navigate(&fragment, out),
            Action::SetLanguage(language) => {
                self.language = language;
                out.push(Effect::Remember("language".into(), language.tag().into()));
            }
            Action::SetTheme(theme) => {
                (self.theme, self.options.theme) = (theme, None);
                out.push(Effect::Remember("theme".into(), theme.name().into()));
            }
            Action::FollowTheme(theme) => self.theme = self.options.theme.unwrap_or(theme),
            Action::VisibilityChanged => {}
            Action::Show(dialog) => self.dialog = dialog,
            Action::Dismiss(Banner::NotStored) => self.store.dismiss_warning(),
            Action::Dismiss(_) => self.banner = None,
            Action::Share => self.share(),
            Action::CompareSpellings => {
                self.dialog = Some(Dialog::Spellings(Shared::new(Vec::new())));
                out.push(Effect::Send(Request::Finish(gallery::SPELLINGS.iter().map(Example::scenario).collect())));
            }
            Action::CompareFixes => self.compare_fixes(out),
            Action::OpenProblem(example) => self.go_to(example.scenario(), Some(example), out),
            Action::OpenFile(file) => self.open_file(file, out),
            Action::OpenData(file) => self.open_data(file, out),
            Action::DocumentRead(name, text) => self.take_document(name, text, out),
            Action::LessonFileFetched(file, text) => self.course.take_file(file, text),
            Action::StorageRefused => self.store.warn(),
            Action::Present(present) => self.options.present = present,
            Action::Click(forwards) => self.click(forwards, out),
            Action::Lesson(action) => self.act_in_lesson(action, out),
            Action::ReadFile(file, reading) => self.read_again(self.screen, file, reading, out),
            Action::ScriptRead(name, text) => self.take_script(name, text, out),
            Action::TypingPaused(screen) => self.session_of(screen).load_if_edited(out),
            Action::Heard(response) => self.hear(response, out),
            Action::EngineDied => self.replace_dead_engine(out),
            Action::EngineMissing => self.replace_missing_engine(out),
            Action::EngineOutdated => self.stop_engine(Banner::Outdated, out),
            Action::RetryEngine if self.health.stopped.is_some() => self.retry_engine(out),
            Action::RetryEngine => {}
            Action::Session(action) => self.session_of(self.screen).apply(action, out),
            Action::Beside(action) => self.session_of(Screen::Beside).apply(action, out),
        }
        self.fetch_course(out);
        self.conduct(out);
        self.sessions.iter_mut().for_each(|session| session.ask_for_frame(out));
        self.judge(out);
        self.store_work(out);
        self.do_without_engine(out);
        effects
    }

    /// A clicker goes through a lesson's beats, or else through a run's steps.
    fn click(&mut self, forwards: bool, out: &mut Effects) {
        match (self.screen, &self.learning, forwards) {
            (Screen::Learn, Learning::Course, true) => self.move_to("learn/continue".into(), out),
            (Screen::Learn, _, true) => self.act_in_lesson(LessonAction::Advance, out),
            (Screen::Learn, _, false) => self.act_in_lesson(LessonAction::Previous, out),
            (screen, _, true) => self.session_of(screen).apply(SessionAction::Step, out),
            (screen, _, false) => self.session_of(screen).apply(SessionAction::Back, out),
        }
    }

    fn hear(&mut self, response: Response, out: &mut Effects) {
        match response {
            Response::Ready { build } if build == BUILD => out.push(Effect::FlushEngine),
            Response::Ready { .. } => self.stop_engine(Banner::Outdated, out),
            Response::Reply { screen, ticket, reply } => self.session_of(screen).hear(ticket, reply, out),
            Response::Frame(screen, ticket, mut frame, flights) => {
                frame.flights = postcard::from_bytes(&flights.0.to_vec()).unwrap_or_default();
                self.hear(Response::Reply { screen, ticket, reply: Reply::Frame(frame) }, out);
            }
            Response::FileAdded(screen, file, Ok(info)) => self.take_file(screen, file, info, out),
            Response::FileRead(screen, Ok(info)) => self.take_reading(screen, info, out),
            Response::FileAdded(screen, _, Err(error)) | Response::FileRead(screen, Err(error)) => {
                self.refuse_file(screen, Banner::Refused(error))
            }
            Response::FileUnreadable(screen, file) => self.refuse_file(screen, Banner::Unreadable(file.0.name())),
            Response::Finished(frames) => {
                if let Some(Dialog::Spellings(shown)) = &mut self.dialog {
                    *shown = Shared::new(frames);
                }
            }
            Response::Lesson(ticket, answer) => self.hear_tutor(ticket, answer, out),
            Response::Trace(_) => {}
        }
    }
}

impl Theme {
    pub(crate) fn named(name: &str) -> Option<Self> {
        [Self::Light, Self::Dark].into_iter().find(|theme| theme.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}
