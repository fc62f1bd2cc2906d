//! What a subscriber gets when it comes late.
//!
//! These are notions of reactive libraries and not of Flink, and the libraries differ on the words. The meanings here
//! are RxJava 3's, whose own answers are kept in `tests/rxjava`. Every subscriber keeps up, so there is no
//! backpressure.
//!
//! | Sharing | In RxJava | Subscribes to the source | Keeps |
//! | --- | --- | --- | --- |
//! | direct | the `Flowable` itself | for each subscriber | nothing |
//! | unicast | `UnicastProcessor` | at the start | all, until its one subscriber comes |
//! | multicast | `MulticastProcessor.create(256)` | at the start | what comes while nobody listens |
//! | broadcast | `PublishProcessor` | at the start | nothing |
//! | share | `share()` | while anybody listens | nothing |
//! | cache | `cache()` | from the first subscriber on | all |
//! | replay | `ReplayProcessor.createWithSize(n)` | at the start | the last n |

#[cfg(test)]
mod tests;
mod view;

pub use view::*;

use super::{LabError, check_range};
use crate::diagnostic::{Cause, Place, Result};
use crate::scenario::{Sharing, SubscribersJob};

const MOST_SUBSCRIBERS: u32 = 4;
const MOST_RECORDS: u32 = 12;
/// Where an unbounded run stops being shown. It is short of the 256 records at which multicast's buffer is full.
const LAST_STEP: u32 = 250;

pub(crate) struct Subscribers(SubscribersJob);

impl Subscribers {
    pub(crate) fn new(job: &SubscribersJob) -> Result<Self> {
        check_range(job.subscribers.len() as u64, 1, MOST_SUBSCRIBERS, "subscribers")?;
        check_range(job.records.unwrap_or(1).into(), 1, MOST_RECORDS, "records")?;
        if job.sharing == Sharing::Replay {
            check_range(job.history.into(), 1, LAST_STEP, "history")?;
        }
        for (place, subscriber) in job.subscribers.iter().enumerate() {
            check_range(subscriber.joins.max(subscriber.leaves).unwrap_or(0).into(), 0, LAST_STEP, "subscribers")?;
            if subscriber.leaves.is_some_and(|leaves| subscriber.joins.is_none_or(|joins| leaves < joins)) {
                return Err(
                    LabError::LeavesBeforeJoining { number: place + 1 }.at(Place::Setting("subscribers".into()))
                );
            }
        }
        Ok(Self(job.clone()))
    }

    /// A bounded run leaves time to come after the end, and for the last to come to hear a cold source out.
    pub(crate) fn steps(&self) -> u32 {
        let last_to_come = self.0.subscribers.iter().filter_map(|it| it.joins).max().unwrap_or(0);
        self.0.records.map_or(LAST_STEP, |records| (last_to_come.max(records + 1) + records + 1).min(LAST_STEP))
    }

    /// A run is so short that going back is starting again.
    pub(crate) fn frame(&self, step: u32) -> SubscribersFrame {
        let mut stream = Stream::new(&self.0);
        (0..=step).for_each(|now| stream.step(now));
        stream.view
    }
}

struct Stream<'a> {
    job: &'a SubscribersJob,
    now: u32,
    view: SubscribersFrame,
    /// The run that each subscriber listens to.
    runs_heard: Vec<Option<usize>>,
    /// The run that the sharing is subscribed to.
    shared_run: Option<usize>,
}

impl<'a> Stream<'a> {
    fn new(job: &'a SubscribersJob) -> Self {
        let is_processor = !matches!(job.sharing, Sharing::Direct | Sharing::Share | Sharing::Cache);
        let runs = (job.hot || is_processor).then(|| Track::beginning_at(0)).into_iter().collect();
        let subscribers = vec![Track::default(); job.subscribers.len()];
        let view = SubscribersFrame { runs, subscribers, ..SubscribersFrame::default() };
        Self { job, now: 0, view, runs_heard: vec![None; job.subscribers.len()], shared_run: is_processor.then_some(0) }
    }

    fn step(&mut self, now: u32) {
        self.now = now;
        self.view.events.clear();
        for run in 0..self.view.runs.len() {
            if now > 0 && self.view.runs[run].is_open() {
                self.emit(run);
            }
        }
        for (who, subscriber) in self.job.subscribers.iter().enumerate() {
            if subscriber.joins == Some(now) {
                let welcome = self.join(who);
                self.view.events.push(StreamEvent::Joined { who: who as u32, welcome });
            }
            if subscriber.leaves == Some(now) && self.view.subscribers[who].is_open() {
                self.leave(who);
            }
        }
    }

    fn listeners(&self, run: usize) -> Vec<usize> {
        let listens = |who: &usize| self.runs_heard[*who] == Some(run) && self.view.subscribers[*who].is_open();
        (0..self.runs_heard.len()).filter(listens).collect()
    }

    fn emit(&mut self, run: usize) {
        let listeners = self.listeners(run);
        let marble = Marble { record: self.view.runs[run].marbles.len() as u32 + 1, step: self.now };
        if self.job.records.is_some_and(|records| marble.record > records) {
            let end = Some((self.now, Ending::Completed));
            self.view.runs[run].until = end;
            listeners.iter().for_each(|who| self.view.subscribers[*who].until = end);
            return self.view.events.push(StreamEvent::Ended);
        }
        self.view.runs[run].marbles.push(marble);
        listeners.iter().for_each(|who| self.view.subscribers[*who].marbles.push(marble));
        let kept = self.shared_run == Some(run) && self.keep(marble, !listeners.is_empty());
        let to = listeners.into_iter().map(|who| who as u32).collect();
        self.view.events.push(StreamEvent::Emitted { record: marble.record, to, kept });
    }

    fn keep(&mut self, marble: Marble, was_heard: bool) -> bool {
        let keeps = match self.job.sharing {
            Sharing::Direct | Sharing::Broadcast | Sharing::Share => false,
            Sharing::Unicast => !self.has_had_a_subscriber(),
            Sharing::Multicast => !was_heard,
            Sharing::Cache | Sharing::Replay => true,
        };
        self.view.kept.extend(keeps.then_some(marble));
        if self.job.sharing == Sharing::Replay && self.view.kept.len() > self.job.history as usize {
            self.view.kept.remove(0);
        }
        keeps
    }

    fn has_had_a_subscriber(&self) -> bool {
        self.view.subscribers.iter().any(|it| it.from.is_some())
    }

    fn join(&mut self, who: usize) -> Welcome {
        let mut track = Track::beginning_at(self.now);
        if self.job.sharing == Sharing::Unicast && self.has_had_a_subscriber() {
            self.view.subscribers[who] = Track { until: Some((self.now, Ending::Refused)), ..track };
            return Welcome::Refused;
        }
        let runs_before = self.view.runs.len();
        let run = self.connect();
        // A queue gives each record away once, while a history can be read again.
        track.marbles = match self.job.sharing {
            Sharing::Unicast | Sharing::Multicast => std::mem::take(&mut self.view.kept),
            _ => self.view.kept.clone(),
        };
        let (source, records) = (&self.view.runs[run], track.marbles.len() as u32);
        let (missed, has_ended) = (source.marbles.len() as u32 - records, !source.is_open());
        track.until = has_ended.then_some((self.now, Ending::Completed));
        (self.view.subscribers[who], self.runs_heard[who]) = (track, Some(run));
        match records {
            _ if run == runs_before => Welcome::Starts,
            0 if has_ended => Welcome::TooLate,
            0 => Welcome::Live { missed },
            _ => Welcome::CatchesUp { records, missed },
        }
    }

    /// The run that a new subscriber will hear, which may have to be started.
    fn connect(&mut self) -> usize {
        let goes_on = |run: &usize| self.job.sharing != Sharing::Share || self.view.runs[*run].is_open();
        let run = self.shared_run.filter(goes_on).or(self.job.hot.then_some(0)).unwrap_or_else(|| {
            self.view.runs.push(Track::beginning_at(self.now));
            self.view.runs.len() - 1
        });
        self.shared_run = (self.job.sharing != Sharing::Direct).then_some(run);
        run
    }

    fn leave(&mut self, who: usize) {
        let end = Some((self.now, Ending::Cancelled));
        self.view.subscribers[who].until = end;
        let can_stop = !self.job.hot && matches!(self.job.sharing, Sharing::Direct | Sharing::Share);
        let stopped = self.runs_heard[who].filter(|run| can_stop && self.listeners(*run).is_empty());
        stopped.into_iter().for_each(|run| self.view.runs[run].until = end);
        self.view.events.push(StreamEvent::Left { who: who as u32, stops_source: stopped.is_some() });
    }
}
