//! The source and its subscribers, just after a step.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SubscribersFrame {
    /// A hot source has one run. A cold one has a run for each time that it was subscribed to.
    pub runs: Vec<Track>,
    /// What is held for a subscriber who has yet to come.
    pub kept: Vec<Marble>,
    pub subscribers: Vec<Track>,
    /// What happened in this step, in order.
    pub events: Vec<StreamEvent>,
}

/// The records that a run of the source has emitted, or that a subscriber has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// The step at which it began, if it has.
    pub from: Option<u32>,
    pub marbles: Vec<Marble>,
    /// The step at which it stopped, and how.
    pub until: Option<(u32, Ending)>,
}

/// A record, with the step at which the source emitted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marble {
    pub record: u32,
    pub step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Completed,
    Cancelled,
    Refused,
}

/// Subscribers are named by their place in the scenario.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StreamEvent {
    Emitted { record: u32, to: Vec<u32>, kept: bool },
    Ended,
    Joined { who: u32, welcome: Welcome },
    Left { who: u32, stops_source: bool },
}

/// What a subscriber finds when it comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Welcome {
    /// A cold source starts from its first record.
    Starts,
    /// It is handed so many kept records at once.
    CatchesUp {
        records: u32,
        missed: u32,
    },
    /// It gets only what comes from now on.
    Live {
        missed: u32,
    },
    /// The stream has ended and nothing was kept.
    TooLate,
    Refused,
}

impl Track {
    pub(super) fn beginning_at(step: u32) -> Self {
        Self { from: Some(step), ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.from.is_some() && self.until.is_none()
    }
}
