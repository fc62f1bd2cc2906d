//! All that the page knows, and the one function that changes it.
//!
//! [`State::apply`] touches neither the browser nor the worker. It returns [`Effect`]s instead, so the order in which
//! replies can arrive is tested without either.

mod files;
mod fix;
mod mail;
mod session;
#[cfg(test)]
mod tests;
mod transport;

use skewlab::Diagnostic;
use skewlab::player::protocol::Reply;
use skewlab::scenario::{FileRef, Job, Link, Reading};

pub(crate) use session::{Detail, Pace, Progress, Session, SessionAction, SinkForm};
pub(crate) use transport::SPEEDS;

use crate::gallery::{self, Example};
use crate::shared::Shared;
use crate::wire::{BUILD, Handle, Request, Response, Screen};
use crate::words::Language;

/// After this many deaths of the worker with no run between them, another restart would only die too.
const MAX_RESTARTS: u32 = 2;

pub(crate) struct State {
    pub(crate) screen: Screen,
    pub(crate) language: Language,
    pub(crate) theme: Theme,
    pub(crate) banner: Option<Banner>,
    pub(crate) dialog: Option<Dialog>,
    sessions: [Session; Screen::ALL.len()],
    restarts: u32,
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
    Unreadable(String),
    /// The file has the name that the scenario asks for, but other contents.
    OtherContents(String),
    Restarted,
    Dead,
    Outdated,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dialog {
    Keys,
    Export,
    /// The fragment of the link, and the file that the link names but cannot hold.
    Share(String, Option<String>),
    /// The last frame of each of [`gallery::SPELLINGS`], once they have run.
    Spellings(Shared<Vec<Reply>>),
}

pub(crate) enum Action {
    /// The address has this fragment.
    Navigate(String),
    SetLanguage(Language),
    SetTheme(Theme),
    FollowTheme(Theme),
    VisibilityChanged,
    Show(Option<Dialog>),
    DismissBanner,
    Share,
    CompareSpellings,
    CompareFixes,
    OpenProblem(&'static Example),
    OpenFile(Handle),
    /// Other settings for a file that is open.
    ReadFile(FileRef, Reading),
    /// The name of a `.sql` file, and its text if it could be read.
    ScriptRead(String, Option<String>),
    TypingPaused(Screen),
    Heard(Response),
    EngineDied,
    EngineOutdated,
    /// Something for the screen that is showing.
    Session(SessionAction),
}

impl From<SessionAction> for Action {
    fn from(action: SessionAction) -> Self {
        Self::Session(action)
    }
}

/// What the app must do outside the state.
#[derive(Debug, PartialEq)]
pub(crate) enum Effect {
    StartEngine,
    FlushEngine,
    StopEngine,
    Send(Request),
    AwaitPause(Screen),
    SetAddress(String),
    /// The same, with an entry in the history.
    PushAddress(String),
    Remember(&'static str, &'static str),
    Download(&'static str, String),
    ReadScript(Handle),
}

type Effects = Vec<Effect>;

impl State {
    pub(crate) fn new(language: Language, theme: Theme, autoplay: bool) -> Self {
        let sessions = Screen::ALL.map(|screen| Session::new(screen, autoplay));
        Self { screen: Screen::Partition, language, theme, banner: None, dialog: None, sessions, restarts: 0 }
    }

    pub(crate) fn session(&self) -> &Session {
        &self.sessions[self.screen as usize]
    }

    fn session_of(&mut self, screen: Screen) -> &mut Session {
        &mut self.sessions[screen as usize]
    }

    pub(crate) fn apply(&mut self, action: Action) -> Effects {
        let mut effects = Effects::new();
        let out = &mut effects;
        match action {
            Action::Navigate(fragment) => self.navigate(&fragment, out),
            Action::SetLanguage(language) => {
                self.language = language;
                out.push(Effect::Remember("language", language.tag()));
            }
            Action::SetTheme(theme) => {
                self.theme = theme;
                out.push(Effect::Remember("theme", theme.name()));
            }
            Action::FollowTheme(theme) => self.theme = theme,
            Action::VisibilityChanged => {}
            Action::Show(dialog) => self.dialog = dialog,
            Action::DismissBanner => self.banner = None,
            Action::Share => self.share(out),
            Action::CompareSpellings => {
                self.dialog = Some(Dialog::Spellings(Shared::new(Vec::new())));
                out.push(Effect::Send(Request::Finish(gallery::SPELLINGS.iter().map(Example::scenario).collect())));
            }
            Action::CompareFixes => self.compare_fixes(out),
            Action::OpenProblem(example) => self.go_to(example.scenario(), Some(example), out),
            Action::OpenFile(file) => self.open_file(file, out),
            Action::ReadFile(file, reading) => self.read_again(self.screen, file, reading, out),
            Action::ScriptRead(name, text) => self.take_script(name, text, out),
            Action::TypingPaused(screen) => self.session_of(screen).load_if_edited(out),
            Action::Heard(response) => self.hear(response, out),
            Action::EngineDied => self.restart_engine(out),
            Action::EngineOutdated => self.give_up(Banner::Outdated, out),
            Action::Session(action) => self.session_of(self.screen).apply(action, out),
        }
        self.sessions.iter_mut().for_each(|session| session.ask_for_frame(out));
        effects
    }

    fn navigate(&mut self, fragment: &str, out: &mut Effects) {
        self.dialog = None;
        if fragment.starts_with("s=") {
            match Link::from_fragment(fragment) {
                Ok(link) => {
                    self.screen = screen_for(&link.scenario.job);
                    self.session_of(self.screen).follow(link, out);
                }
                Err(error) => self.banner = Some(Banner::Refused(error)),
            }
        } else {
            self.screen = Screen::ALL.into_iter().find(|it| address_of(*it) == fragment).unwrap_or(Screen::Partition);
        }
        self.session_of(self.screen).load_if_edited(out);
    }

    fn share(&mut self, out: &mut Effects) {
        let session = self.session_of(self.screen);
        session.playing = false;
        let Some(run) = &session.run else { return };
        let link = Link { scenario: (*run.scenario).clone(), at: run.frame.bookmark };
        let file = files::named_by(&link.scenario.job).first().map(|file| file.name.clone());
        let fragment = link.to_fragment();
        out.push(Effect::SetAddress(fragment.clone()));
        self.dialog = Some(Dialog::Share(fragment, file));
    }

    fn hear(&mut self, response: Response, out: &mut Effects) {
        match response {
            Response::Ready { build } if build == BUILD => out.push(Effect::FlushEngine),
            Response::Ready { .. } => self.give_up(Banner::Outdated, out),
            Response::Reply { screen, ticket, reply } => {
                if matches!(reply, Reply::Frame(_)) {
                    self.restarts = 0;
                }
                self.session_of(screen).hear(ticket, reply, out);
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
            Response::Trace(_) => {}
        }
    }

    fn restart_engine(&mut self, out: &mut Effects) {
        if self.restarts == MAX_RESTARTS {
            return self.give_up(Banner::Dead, out);
        }
        self.restarts += 1;
        self.banner = Some(Banner::Restarted);
        out.push(Effect::StartEngine);
        self.sessions.iter_mut().for_each(|session| session.recover(out));
    }

    fn give_up(&mut self, banner: Banner, out: &mut Effects) {
        self.banner = Some(banner);
        self.sessions.iter_mut().for_each(Session::halt);
        out.push(Effect::StopEngine);
    }
}

impl Theme {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }
}

/// The fragment of a screen's address.
pub(crate) fn address_of(screen: Screen) -> &'static str {
    match screen {
        Screen::Partition => "partition",
        Screen::Retract => "retract",
        Screen::Fix => "fix",
        Screen::Lab => "lab",
    }
}

fn screen_for(job: &Job) -> Screen {
    match job {
        Job::Partition(_) => Screen::Partition,
        Job::Skew(_) => Screen::Fix,
        Job::Sql(_) => Screen::Retract,
        Job::Lab(_) => Screen::Lab,
    }
}
