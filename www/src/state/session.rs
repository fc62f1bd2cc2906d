//! One screen's work: the job as the user has it, and the last run that succeeded.
//!
//! The two are kept apart, so a mistake costs neither the text that was typed nor the picture on screen.

use skewlab::Diagnostic;
use skewlab::lesson::SinkForm;
use skewlab::player::protocol::{Command, Export, FileInfo, Frame, Overview, Phase, Selection};
use skewlab::scenario::{Bookmark, Job, Keys, Link, Scenario};

use super::mail::Mail;
use super::race::{Race, RaceAction};
use super::transport::NORMAL_SPEED;
use super::{Effect, Effects, address_of, screen_for};
use crate::gallery::{self, Example};
use crate::jobs;
use crate::shared::Shared;
use crate::wire::{Handle, Screen};

#[derive(Clone, PartialEq)]
pub(crate) struct Session {
    /// Whose it is. A lesson's session holds any [kind](Self::kind) of job.
    pub(crate) screen: Screen,
    pub(crate) draft: Shared<Scenario>,
    pub(crate) run: Option<Run>,
    pub(crate) progress: Option<Progress>,
    /// Why the draft does not run.
    pub(crate) error: Option<Diagnostic>,
    /// The step that the reader wants; the frame on screen catches up with it.
    pub(crate) cursor: u64,
    pub(crate) playing: bool,
    /// The step at which a lesson has it pause.
    pub(super) stop: Option<u64>,
    /// A place in [`super::SPEEDS`].
    pub(crate) speed: usize,
    pub(crate) selection: Option<Selection>,
    pub(crate) detail: Option<Detail>,
    pub(crate) show_accumulators: bool,
    pub(crate) sink_form: SinkForm,
    /// The table that the file being opened is for, if the user has said.
    pub(super) file_target: Option<String>,
    /// The reader has cancelled while a file was being opened. The worker cannot stop that, but nothing is to follow.
    pub(super) declines_file: bool,
    /// The example that the draft is, until its query or rows are edited.
    pub(crate) example: Option<&'static Example>,
    /// The user's own query or list of keys, put aside while something else is showing.
    pub(crate) own: Option<Shared<Scenario>>,
    /// The draft is not the user's work, such as a link's until it is edited. It is neither stored nor put aside.
    pub(super) is_borrowed: bool,
    pub(crate) race: Race,
    pub(crate) files: Vec<(Handle, Shared<FileInfo>)>,
    pub(super) autoplay: bool,
    pub(super) mail: Mail,
}

/// A run, at the step on screen.
#[derive(Clone, PartialEq)]
pub(crate) struct Run {
    pub(crate) scenario: Shared<Scenario>,
    pub(crate) overview: Shared<Overview>,
    pub(crate) frame: Shared<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Progress {
    OpeningFile,
    Preparing(Phase, f32),
}

/// Something that the reader has opened, and that the page can describe without asking the player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    /// A receiver of a partition run.
    Subtask(u32),
    /// The output of an operator.
    Edge(u32),
    Stage(u32),
    /// The keyed state in one of a stage's boxes.
    State {
        stage: u32,
        index: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pace {
    Now,
    AfterPause,
}

pub(crate) enum SessionAction {
    Edit(Pace, Box<dyn FnOnce(&mut Job)>),
    /// Opens an example, or the user's own query again.
    Choose(Option<&'static Example>),
    Cancel,
    Export(Export),
    Race(RaceAction),
    Select(Option<Selection>),
    Inspect(Detail),
    ShowAccumulators(bool),
    ShowSink(SinkForm),
    /// Says which table the file that is being opened is for.
    AimFile(Option<String>),
    TogglePlay,
    Tick,
    Step,
    Back,
    Seek(u64),
    /// Goes to a step and closes whatever covers the stage.
    Visit(u64),
    SetSpeed(usize),
    ChangeSpeed(isize),
}

impl Session {
    pub(super) fn new(screen: Screen, autoplay: bool) -> Self {
        let example = gallery::all().next().filter(|_| screen == Screen::Retract);
        let first = || match screen {
            Screen::Fix => jobs::with_cures(&jobs::first_partition()),
            Screen::Lab => jobs::first_experiment(),
            _ => jobs::first_partition(),
        };
        Self {
            screen,
            draft: Shared::new(example.map_or_else(first, Example::scenario)),
            run: None,
            progress: None,
            error: None,
            cursor: 0,
            playing: autoplay,
            stop: None,
            speed: NORMAL_SPEED,
            selection: (screen == Screen::Partition).then_some(Selection::Key(0)),
            detail: None,
            show_accumulators: false,
            sink_form: SinkForm::Table,
            file_target: None,
            declines_file: false,
            example,
            own: None,
            is_borrowed: true,
            race: Race::default(),
            files: Vec::new(),
            autoplay,
            mail: Mail::default(),
        }
    }

    /// The screen that shows its job.
    pub(crate) fn kind(&self) -> Screen {
        screen_for(&self.draft.job)
    }

    /// Takes a link out of the address, once it is no longer what the screen shows.
    fn leave_link(&self, out: &mut Effects) {
        if self.screen == self.kind() {
            out.push(Effect::SetAddress(address_of(self.screen).to_owned()));
        }
    }

    pub(super) fn apply(&mut self, action: SessionAction, out: &mut Effects) {
        match action {
            SessionAction::Edit(pace, change) => self.edit(pace, change, out),
            SessionAction::Choose(example) => self.choose(example, out),
            SessionAction::Cancel => self.cancel(out),
            SessionAction::Export(what) => _ = self.send(Command::Export(what), out),
            SessionAction::Race(action) => self.act_on_race(action, out),
            SessionAction::Select(selection) => {
                // A record or a row is something to read about, which is hard while it moves.
                self.playing &= matches!(selection, None | Some(Selection::Key(_)));
                (self.selection, self.detail) = (selection, None);
            }
            SessionAction::Inspect(detail) => (self.selection, self.detail) = (None, Some(detail)),
            SessionAction::ShowAccumulators(show) => self.show_accumulators = show,
            SessionAction::ShowSink(form) => self.sink_form = form,
            SessionAction::AimFile(table) => self.file_target = table,
            SessionAction::TogglePlay => self.toggle_play(),
            SessionAction::Tick => self.tick(),
            SessionAction::Step => self.seek(self.cursor.saturating_add(1)),
            SessionAction::Back => self.seek(self.cursor.saturating_sub(1)),
            SessionAction::Seek(step) => self.seek(step),
            SessionAction::Visit(step) => {
                (self.selection, self.detail) = (None, None);
                self.seek(step);
            }
            SessionAction::SetSpeed(speed) => self.set_speed(speed),
            SessionAction::ChangeSpeed(by) => self.set_speed(self.speed.saturating_add_signed(by)),
        }
    }

    pub(super) fn cancel(&mut self, out: &mut Effects) {
        self.declines_file = self.progress.take() == Some(Progress::OpeningFile);
        self.send(Command::Cancel, out);
    }

    pub(super) fn edit(&mut self, pace: Pace, change: impl FnOnce(&mut Job), out: &mut Effects) {
        let mut draft = (*self.draft).clone();
        change(&mut draft.job);
        match (&self.draft.job, &draft.job) {
            (Job::Sql(old), Job::Sql(new)) if (&old.script, &old.tables) != (&new.script, &new.tables) => {
                self.example = None;
                self.playing = false;
            }
            (old, new) if keys_of(old) != keys_of(new) => {
                self.put_own_aside();
                self.example = None;
            }
            _ => {}
        }
        // A race is only worth watching from its start.
        if self.kind() == Screen::Fix && self.autoplay {
            self.play_next_from_start();
        }
        (self.draft, self.is_borrowed) = (Shared::new(draft), false);
        self.leave_link(out);
        match pace {
            Pace::Now => self.load_if_edited(out),
            Pace::AfterPause => out.push(Effect::AwaitPause(self.screen)),
        }
    }

    fn choose(&mut self, example: Option<&'static Example>, out: &mut Effects) {
        let Some(draft) = example.map(|it| Shared::new(it.scenario())).or_else(|| self.own.clone()) else { return };
        self.leave_link(out);
        self.open(draft, example, Bookmark::default(), out);
        self.playing = self.autoplay;
    }

    pub(super) fn follow(&mut self, link: Link, play: bool, out: &mut Effects) {
        let example = gallery::all().find(|example| example.scenario() == link.scenario);
        self.open(Shared::new(link.scenario), example, link.at, out);
        (self.playing, self.is_borrowed) = (play && self.autoplay, true);
    }

    fn put_own_aside(&mut self) {
        let is_typed =
            self.kind() == Screen::Retract || matches!(keys_of(&self.draft.job), Some(Keys::List(_) | Keys::Counts(_)));
        if is_typed && self.example.is_none() && !self.is_borrowed {
            self.own = Some(self.draft.clone());
        }
    }

    pub(super) fn open(
        &mut self,
        draft: Shared<Scenario>,
        example: Option<&'static Example>,
        at: Bookmark,
        out: &mut Effects,
    ) {
        self.leave_find();
        self.put_own_aside();
        self.show_accumulators = example.is_some_and(Example::is_about_accumulators);
        self.file_target = None;
        self.sink_form = example.map_or(SinkForm::Table, Example::sink_form);
        (self.draft, self.example, self.error, self.is_borrowed) = (draft, example, None, false);
        self.load_at(at, out);
    }

    pub(super) fn set_script(&mut self, script: String, out: &mut Effects) {
        let change = |job: &mut Job| {
            if let Job::Sql(job) = job {
                job.script = script;
            }
        };
        self.edit(Pace::Now, change, out);
    }
}

fn keys_of(job: &Job) -> Option<&Keys> {
    job.flow().map(|flow| &flow.keys)
}
