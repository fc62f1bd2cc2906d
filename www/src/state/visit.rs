//! The reader's way through one lesson.
//!
//! The address names the beat that is wanted. After every action, [`State::conduct`] does whatever comes next on the
//! way to it: ask the tutor, load the run, or put the beat on screen. So any order of clicks and replies ends there.

use skewlab::Diagnostic;
use skewlab::lesson::{Answer, BeatView, Cue, Outline, Question, Situation, Standing};
use skewlab::scenario::Scenario;

use super::document::{Content, Source};
use super::view::Position;
use super::{Banner, Effects, Fetch, Learning, State, Trouble, address_of_beat};
use crate::shared::Shared;
use crate::wire::{Screen, Ticket};

#[derive(Default)]
pub(super) struct Visit {
    pub(super) name: String,
    /// The id in the address; the first beat if there is none.
    pub(super) wanted: Option<String>,
    /// The beat last asked for.
    asked: Option<usize>,
    /// One question is asked at a time.
    waiting: Option<Ticket>,
    /// What is to be shown once its run has loaded, and the beat that comes with it unless it is a solution.
    arriving: Option<(Cue, Option<Beat>)>,
    beat: Option<Beat>,
    /// Each prediction's beat, and the choice that the reader made there.
    guesses: Vec<(usize, usize)>,
    judged: Option<Situation>,
    wants_solution: bool,
    /// The id of the job that free play was last known to have.
    played: Option<String>,
    /// Where the reader was in the arriving beat, before the page was reloaded.
    resuming: Option<Position>,
    error: Option<Trouble>,
}

/// The beat on screen.
#[derive(Clone, PartialEq)]
pub(crate) struct Beat {
    pub(crate) place: usize,
    pub(crate) view: Shared<BeatView>,
    /// The reader's choice in the beat before.
    pub(crate) guess: Option<usize>,
    pub(crate) standing: Option<Standing>,
    /// The goal has been met, whatever the reader did next.
    pub(crate) achieved: bool,
    was_solved: bool,
}

/// All that the lesson screen shows, but for its runs.
#[derive(Clone, PartialEq)]
pub(crate) struct Lesson {
    pub(crate) name: String,
    /// From 1, if it is in the course.
    pub(crate) number: Option<u32>,
    pub(crate) has_sequel: bool,
    pub(crate) outline: Option<Shared<Outline>>,
    pub(crate) beat: Option<Beat>,
    pub(crate) trouble: Option<Trouble>,
}

#[derive(Clone, Copy)]
pub(crate) enum LessonAction {
    Next,
    Previous,
    Guess(usize),
    Solve,
    /// Sets the beat's scene again.
    Replay,
    /// A clicker's one button: it solves an open goal, and otherwise goes on.
    Advance,
}

impl Visit {
    pub(super) fn set_scene_again(&mut self) {
        (self.asked, self.played) = (None, None);
    }
}

impl State {
    pub(super) fn visit(&mut self, name: &str, beat: Option<&str>) {
        self.learn(Learning::Lesson);
        self.visit.take_if(|visit| visit.name != name);
        self.visit.get_or_insert_with(|| Visit { name: name.into(), ..Visit::default() }).wanted = beat.map(Into::into);
    }

    /// Has a new worker set the beat's scene again, unless the reader has changed it.
    pub(super) fn resume_visit(&mut self) {
        self.course.forget_questions();
        let Some(visit) = &mut self.visit else { return };
        let is_on_screen = visit.arriving.take().is_none() && visit.beat.as_ref().map(|it| it.place) == visit.asked;
        visit.asked.take_if(|_| !is_on_screen || self.sessions[Screen::Learn as usize].document.saved.is_none());
        visit.waiting = None;
    }

    /// Asks a new worker nothing that two have died over. Other beats and lessons may still work.
    pub(super) fn abandon_questions(&mut self) {
        self.course.abandon_oldest_question();
        if let Some(visit) = &mut self.visit
            && visit.waiting.take().is_some()
        {
            (visit.error, visit.beat) = (Some(Trouble::Fatal), None);
        }
    }

    fn open_visit(&self) -> Option<&Visit> {
        self.visit.as_ref().filter(|_| self.screen == Screen::Learn && self.learning == Learning::Lesson)
    }

    /// The open lesson's outline, and the place in it of the beat that is wanted.
    fn destination(&self) -> Option<(Shared<Outline>, usize)> {
        let visit = self.open_visit()?;
        let Fetch::Ready(outline) = self.course.outline(&visit.name) else { return None };
        let place = outline.beats.iter().position(|(id, _)| Some(id) == visit.wanted.as_ref());
        Some((outline, place.unwrap_or_default()))
    }

    pub(crate) fn lesson(&self) -> Option<Lesson> {
        let (visit, names) = (self.open_visit()?, self.course.names());
        let place = names.iter().position(|name| *name == visit.name);
        let (outline, trouble) = match self.course.outline(&visit.name) {
            Fetch::Coming => (None, None),
            Fetch::Ready(outline) => (Some(outline), visit.error.clone()),
            Fetch::Failed(trouble) => (None, Some(trouble)),
        };
        let (number, has_sequel) = (place.map(|it| it as u32 + 1), place.is_some_and(|it| it + 1 < names.len()));
        Some(Lesson { name: visit.name.clone(), number, has_sequel, outline, beat: visit.beat.clone(), trouble })
    }

    /// The address of the beat on screen.
    pub(super) fn beat_on_screen(&self) -> Option<String> {
        let lesson = self.lesson()?;
        Some(address_of_beat(&lesson.name, Some(&lesson.outline?.beats.get(lesson.beat?.place)?.0)))
    }

    /// Whether the open lesson has yet to catch up with the reader.
    pub(super) fn is_conducting(&self) -> bool {
        self.open_visit().is_some_and(|visit| {
            visit.waiting.is_some() || visit.arriving.is_some() || self.course.outline(&visit.name) == Fetch::Coming
        })
    }

    pub(super) fn act_in_lesson(&mut self, action: LessonAction, out: &mut Effects) {
        let (Some((outline, place)), Some(visit)) = (self.destination(), &mut self.visit) else { return };
        let beat = visit.beat.as_mut().filter(|beat| beat.place == place);
        let has_open_goal = beat.as_ref().is_some_and(|it| it.view.goal.is_some() && !it.achieved && !it.was_solved);
        let to = match action {
            LessonAction::Solve | LessonAction::Advance if has_open_goal => {
                beat.into_iter().for_each(|beat| beat.was_solved = true);
                return visit.wants_solution = true;
            }
            LessonAction::Solve => return visit.wants_solution = beat.is_some(),
            LessonAction::Replay => {
                if place + 1 == outline.beats.len() {
                    self.store.set_free_play(&visit.name, None);
                }
                return visit.set_scene_again();
            }
            LessonAction::Previous => place.saturating_sub(1),
            LessonAction::Next | LessonAction::Advance => place + 1,
            LessonAction::Guess(_) if beat.is_none() => return,
            LessonAction::Guess(choice) => {
                visit.guesses.push((place, choice));
                place + 1
            }
        };
        let sequel = self.course.names().iter().skip_while(|name| **name != visit.name).nth(1);
        let address = match (outline.beats.get(to), sequel) {
            (Some((id, _)), _) => address_of_beat(&visit.name, Some(id)),
            (None, Some(sequel)) => address_of_beat(sequel, None),
            (None, None) => "learn".into(),
        };
        self.move_to(address, out);
    }

    pub(super) fn hear_tutor(&mut self, ticket: Ticket, answer: Result<Answer, Diagnostic>, out: &mut Effects) {
        self.course.hear(ticket, &answer);
        let outline = self.destination().map(|(outline, _)| outline);
        let Some(visit) = self.visit.as_mut().filter(|visit| visit.waiting == Some(ticket)) else { return };
        visit.waiting = None;
        let (mut cue, beat) = match (answer, visit.asked) {
            (Ok(Answer::Beat(view)), Some(place)) => {
                let guess = visit.guesses.iter().rfind(|(asked_at, _)| asked_at + 1 == place).map(|it| it.1);
                let (cue, view) = (view.cue.clone(), Shared::new(*view));
                (cue, Some(Beat { place, view, guess, standing: None, achieved: false, was_solved: false }))
            }
            (Ok(Answer::Solution(cue)), _) => (cue, None),
            (Ok(Answer::Standing(standing)), _) if let Some(beat) = &mut visit.beat => {
                beat.achieved |= standing.met;
                return beat.standing = Some(standing);
            }
            (Err(error), _) => return (visit.error, visit.beat) = (Some(Trouble::Broken(error)), None),
            _ => return,
        };
        let [shown, beside] =
            self.sessions.get_disjoint_mut([Screen::Learn as usize, Screen::Beside as usize]).unwrap();
        let beats = outline.as_ref().zip(visit.asked).and_then(|(it, place)| it.beats.get(place..)).unwrap_or_default();
        let address = beats.first().map(|(id, _)| address_of_beat(&visit.name, Some(id)));
        let view = self.lesson_view.take().filter(|view| view.beat.is_some() && view.beat == address);
        // A reload brings back what the reader made of any beat, and free play keeps it for good.
        let job = match view.as_ref().map(|view| &view.source) {
            Some(Source::Job(id)) => Some(id.clone()),
            _ => self.store.free_play(&visit.name).filter(|_| beats.len() == 1),
        };
        let own = job.and_then(|id| self.store.open_job(&id));
        if own.is_some() {
            cue = Cue { from: 0, to: 0, pick: None, attempt: None, ..cue };
        }
        let given = |text: &str| Scenario::from_json(text).ok().map(Content::unsaved);
        own.or_else(|| given(&cue.scenario)).into_iter().for_each(|content| shown.prepare(content, out));
        cue.beside.as_deref().and_then(given).into_iter().for_each(|content| beside.prepare(content, out));
        visit.resuming = view.and_then(|view| view.position);
        visit.arriving = Some((cue, beat));
    }

    pub(super) fn conduct(&mut self, out: &mut Effects) {
        let (Some((outline, place)), Some(visit)) = (self.destination(), &mut self.visit) else { return };
        if let Some(beat) = visit.wanted.take_if(|id| *id != outline.beats[place].0) {
            self.banner = Some(Banner::NoSuchBeat(beat));
        }
        let [shown, beside] =
            self.sessions.get_disjoint_mut([Screen::Learn as usize, Screen::Beside as usize]).unwrap();
        if visit.asked != Some(place) {
            if visit.waiting.is_none() {
                visit.guesses.retain(|(asked_at, _)| *asked_at != place);
                (visit.asked, visit.arriving, visit.error, visit.wants_solution) = (Some(place), None, None, false);
                visit.waiting = self.course.ask(&visit.name, Question::Beat(place), out);
            }
        } else if let Some((cue, beat)) = visit.arriving.take_if(|_| shown.progress.or(beside.progress).is_none()) {
            shown.take_cue(&cue, out);
            shown.resume_at(visit.resuming.take(), &shown.draft.clone());
            beside.pick(cue.pick);
            if beat.is_some() {
                (visit.beat, visit.judged) = (beat, None);
                self.store.reach(&visit.name, &outline.beats[place].0, place + 1 == outline.beats.len());
                self.is_newcomer = false;
            }
        } else if visit.wants_solution && visit.waiting.is_none() {
            visit.wants_solution = false;
            visit.waiting = self.course.ask(&visit.name, Question::Solution(place), out);
        }
        beside.cursor = shown.cursor;
        let is_free = place + 1 == outline.beats.len() && visit.asked == Some(place) && visit.waiting.is_none();
        if let Some(job) = shown.document.id().filter(|job| is_free && visit.played.as_deref() != Some(job)) {
            visit.played = Some(job.into());
            self.store.set_free_play(&visit.name, Some(job));
        }
    }

    /// Asks how the goal stands, whenever the run on screen has come to show something new.
    pub(super) fn judge(&mut self, out: &mut Effects) {
        let Some(visit) = self.visit.as_mut().filter(|it| it.waiting.is_none() && it.arriving.is_none()) else {
            return;
        };
        let Some(beat) = visit.beat.as_ref().filter(|beat| beat.view.goal.is_some()) else { return };
        let beside = beat.view.cue.beside.as_ref().map(|_| &self.sessions[Screen::Beside as usize]);
        let situation = self.sessions[Screen::Learn as usize].situation(beside);
        if let Some(situation) = situation.filter(|it| Some(it) != visit.judged.as_ref()) {
            visit.judged = Some(situation.clone());
            visit.waiting = self.course.ask(&visit.name, Question::Standing(beat.place, situation), out);
        }
    }
}
