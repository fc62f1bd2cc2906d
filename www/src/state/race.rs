//! The search for a bad order, and its find on the stage.
//!
//! The find becomes the draft, so that every panel shows it and it can be played with. The user's own job is put aside
//! meanwhile, and comes back on request or before anything else is opened. An edit of the find is saved as a job of its
//! own.

use skewlab::player::protocol::{Command, Reply};
use skewlab::race::{RacePhase, RaceReport};
use skewlab::scenario::{Bookmark, Choice, Job, Scenario, Steer};

use super::document::{Content, Document};
use super::{Effects, Pace, Session};
use crate::shared::Shared;
use crate::wire::Ticket;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Race {
    /// The search that is running.
    pub(super) ticket: Option<Ticket>,
    pub(crate) progress: (RacePhase, f32),
    /// The latest report, with the job that it is about.
    report: Option<(Shared<RaceReport>, Shared<Scenario>)>,
    /// The user's own job.
    aside: Option<Content>,
    /// What was last put on the stage.
    staged: Option<(Shared<Scenario>, Shown)>,
}

/// Which of a report's scenarios the draft is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shown {
    Searched,
    Find,
    /// The find, with this one of the cures.
    Cure(usize),
}

#[derive(Clone, Copy)]
pub(crate) enum RaceAction {
    Search,
    Stop,
    Show(Shown),
    /// Goes back to the user's own job, with a cure applied to it.
    Adopt(usize),
    Leave,
    /// Makes a choice of order at the step on screen.
    Steer(Steer),
}

impl Race {
    pub(crate) fn is_searching(&self) -> bool {
        self.ticket.is_some()
    }

    /// Whether the draft is a find, and not the user's own job.
    pub(crate) fn is_replaying(&self) -> bool {
        self.aside.is_some()
    }

    /// The report, unless the draft has been edited since.
    pub(crate) fn report_on(&self, draft: &Shared<Scenario>) -> Option<(&Shared<RaceReport>, Shown)> {
        let (report, searched) = self.report.as_ref()?;
        let staged = self.staged.as_ref().filter(|(staged, _)| staged == draft).map(|(_, shown)| *shown);
        Some((report, staged.or((searched == draft).then_some(Shown::Searched))?))
    }

    /// False after a search from within a find.
    pub(crate) fn is_about_own_job(&self) -> bool {
        self.aside.as_ref().zip(self.report.as_ref()).is_none_or(|(own, (_, searched))| own.draft == *searched)
    }
}

impl Session {
    /// The user's job, even while a find is on the stage.
    pub(super) fn own_draft(&self) -> &Shared<Scenario> {
        self.race.aside.as_ref().map_or(&self.draft, |own| &own.draft)
    }

    pub(super) fn own_document(&self) -> &Document {
        self.race.aside.as_ref().map_or(&self.document, |own| &own.document)
    }

    /// The draft's document, and that of the job that is put aside.
    pub(super) fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        std::iter::once(&mut self.document).chain(self.race.aside.as_mut().map(|own| &mut own.document))
    }

    pub(super) fn act_on_race(&mut self, action: RaceAction, out: &mut Effects) {
        match action {
            RaceAction::Search => {
                (self.race.progress, self.playing) = (Default::default(), false);
                self.race.ticket = Some(self.send(Command::Race(Box::new((*self.draft).clone())), out));
            }
            RaceAction::Stop => {
                self.race.ticket = None;
                self.send(Command::Cancel, out);
            }
            RaceAction::Show(shown) => _ = self.stage_find(shown, out),
            RaceAction::Adopt(cure) => self.adopt(cure, out),
            RaceAction::Leave => {
                self.leave_find();
                (self.race.report, self.playing) = (None, false);
                self.load_at(Bookmark::default(), out);
            }
            RaceAction::Steer(action) => self.steer(action, out),
        }
    }

    pub(super) fn hear_of_race(&mut self, reply: Reply, out: &mut Effects) {
        let ticket = self.race.ticket.take();
        match reply {
            Reply::Searching { phase, fraction } => {
                (self.race.ticket, self.race.progress) = (ticket, (phase, fraction))
            }
            // The user may have typed meanwhile.
            Reply::Raced(report) if self.run.as_ref().is_some_and(|run| run.scenario == self.draft) => {
                (self.race.report, self.race.staged) = (Some((Shared::new(*report), self.draft.clone())), None);
                self.stage_find(Shown::Find, out);
            }
            Reply::Failed(error) => self.error = Some(error),
            _ => {}
        }
    }

    /// A run that fails is never shown, so such a find is only described.
    fn stage_find(&mut self, shown: Shown, out: &mut Effects) -> Option<()> {
        let report = self.race.report.as_ref()?.0.clone();
        let find = report.find.as_ref()?;
        let scenario = match shown {
            Shown::Cure(cure) => &report.cures.get(cure)?.replay,
            _ => Some(&find.scenario).filter(|_| find.failure.is_none())?,
        };
        let unsaved = Document { source: self.own_document().source.clone(), ..Document::default() };
        let document = std::mem::replace(&mut self.document, unsaved);
        self.race.aside.get_or_insert(Content { draft: self.draft.clone(), example: self.example, document });
        (self.draft, self.detail) = (Shared::new(scenario.clone()), None);
        (self.race.staged, self.playing) = (Some((self.draft.clone(), shown)), self.autoplay);
        // Where nothing may move, it opens on the picture that tells most.
        let overtaking = find.overtaking.as_ref().filter(|_| !self.autoplay && shown == Shown::Find);
        self.load_at(overtaking.map(|it| it.before).unwrap_or_default(), out);
        Some(())
    }

    /// Makes the user's own job the draft again.
    pub(super) fn leave_find(&mut self) {
        if let Some(own) = self.race.aside.take() {
            (self.draft, self.example, self.document) = (own.draft, own.example, own.document);
        }
    }

    fn adopt(&mut self, cure: usize, out: &mut Effects) {
        let Some((report, _)) = self.race.report.take() else { return };
        let Some(cure) = report.cures.get(cure) else { return };
        self.leave_find();
        self.play_next_from_start();
        self.edit(Pace::Now, |job| *job = cure.scenario.job.clone(), out);
    }

    fn steer(&mut self, action: Steer, out: &mut Effects) {
        let Some(run) = &self.run else { return };
        // At the end of a run nothing is left to steer, so there the choice is for the whole of it.
        let at = if run.frame.step == run.overview.steps { Bookmark::default() } else { run.frame.bookmark };
        if !action.lasts() {
            self.playing = false;
            self.requests.opening_at = Some(match action {
                Steer::ReadInput => Bookmark { row: at.row + 1, offset: 0 },
                _ => Bookmark { offset: at.offset + 1, ..at },
            });
        }
        let choose = |job: &mut Job| {
            if let Job::Sql(job) = job {
                add_choice(&mut job.order, Choice { at, action });
            }
        };
        self.edit(Pace::Now, choose, out);
    }
}

/// A choice begins a new future: it replaces the later reads, and what was to become of its own channel.
fn add_choice(order: &mut Vec<Choice>, Choice { at, action }: Choice) {
    let is_about_it = |other: &Choice| action.lasts() && other.action.channel() == action.channel();
    order.retain(|other| other.at < at || other.action.lasts() && !is_about_it(other));
    let is_needless = matches!(action, Steer::Release(channel) if channel.brake(order, at).is_none());
    if !is_needless {
        order.insert(order.partition_point(|other| other.at <= at), Choice { at, action });
    }
}

#[cfg(test)]
mod tests {
    use skewlab::scenario::Channel;

    use super::*;

    #[test]
    fn a_choice_replaces_the_future_of_its_channel_and_leaves_the_past() {
        let [a, b] = [0, 1].map(|to| Channel { exchange: 0, from: 0, to });
        let at = |row, action| Choice { at: Bookmark { row, offset: 0 }, action };
        let mut order =
            vec![at(1, Steer::Hold(a)), at(3, Steer::Read(b)), at(4, Steer::Slow(b)), at(5, Steer::Slow(a))];
        add_choice(&mut order, at(2, Steer::Release(a)));
        assert_eq!(order, [at(1, Steer::Hold(a)), at(2, Steer::Release(a)), at(4, Steer::Slow(b))]);
        add_choice(&mut order, at(1, Steer::Release(a)));
        assert_eq!(order, [at(4, Steer::Slow(b))]);
    }
}
