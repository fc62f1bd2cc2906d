//! Undo and redo. A step is the whole job as it was, so every kind of edit can be undone in the same way.

use skewlab::scenario::{Job, Keys, Scenario};

use super::{Effects, Pace, Session};
use crate::gallery::Example;
use crate::shared::Shared;

/// The oldest steps go once all together are larger than this. The latest always stays.
const MAX_BYTES: usize = 32 << 20;

#[derive(Clone, Default, PartialEq)]
pub(super) struct History {
    past: Vec<Step>,
    future: Vec<Step>,
    /// What made the last edit, while more of the same is to join its step.
    gesture: Option<Gesture>,
}

/// The job is kept as text, which is far smaller than a grid of cells.
#[derive(Clone, PartialEq)]
struct Step(Shared<String>, Option<&'static Example>);

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Typing,
    Sliding,
}

impl History {
    pub(super) fn end_typing(&mut self) {
        self.gesture.take_if(|gesture| *gesture == Gesture::Typing);
    }
}

impl Session {
    pub(crate) fn can_undo(&self) -> bool {
        !self.document.history.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.document.history.future.is_empty()
    }

    fn as_step(&self) -> Step {
        Step(Shared::new(self.draft.to_json()), self.example)
    }

    /// Keeps the draft, which is about to become `next`.
    pub(super) fn record(&mut self, pace: Pace, next: &Job) {
        let gesture = match pace {
            Pace::AfterPause => Some(Gesture::Typing),
            Pace::Now => is_slide(&self.draft.job, next).then_some(Gesture::Sliding),
        };
        let step = (gesture.is_none() || gesture != self.document.history.gesture).then(|| self.as_step());
        let history = &mut self.document.history;
        history.past.extend(step);
        (history.future, history.gesture) = (Vec::new(), gesture);
        while history.past.len() > 1 && history.past.iter().map(|step| step.0.len()).sum::<usize>() > MAX_BYTES {
            history.past.remove(0);
        }
    }

    pub(super) fn undo(&mut self, out: &mut Effects) {
        if let Some(step) = self.document.history.past.pop() {
            let present = self.return_to(step, out);
            self.document.history.future.push(present);
        }
    }

    pub(super) fn redo(&mut self, out: &mut Effects) {
        if let Some(step) = self.document.history.future.pop() {
            let present = self.return_to(step, out);
            self.document.history.past.push(present);
        }
    }

    /// Gives the step that it leaves.
    fn return_to(&mut self, Step(text, example): Step, out: &mut Effects) -> Step {
        let present = self.as_step();
        if let Ok(scenario) = Scenario::from_json(&text) {
            self.take_edit(scenario);
            (self.example, self.document.history.gesture) = (example, None);
            self.load_if_edited(out);
        }
        present
    }
}

/// Whether a generator's slider has moved, which it does many times in one drag.
fn is_slide(old: &Job, new: &Job) -> bool {
    match [old, new].map(|job| job.flow().map(|flow| &flow.keys)) {
        [Some(Keys::Generated { distribution: old, .. }), Some(Keys::Generated { distribution: new, .. })] => {
            old != new && std::mem::discriminant(old) == std::mem::discriminant(new)
        }
        _ => false,
    }
}
