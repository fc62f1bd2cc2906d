//! Applies the user's choices of order, such as holding, slowing or releasing a channel.
//!
//! Until the first choice is due, the scheduler runs the job as it always does. From then on each move is picked from all
//! that are open, which is slower and lets a channel be passed over. A held channel cannot stop a run: when nothing
//! else can move, the oldest held message is read, and then the others get their turn again.

use std::rc::Rc;

use super::{Move, Simulation, Step};
use crate::data::Map;
use crate::diagnostic::{Cause, Diagnostic, Place, Result, causes};
use crate::graph::JobGraph;
use crate::operator::Element;
use crate::scenario::{Channel, Choice, SLOW_STEPS, Steer};
use crate::sort::sort_by_key;

causes! {
    /// Why a choice of order had no effect. Choices count from 1.
    enum OrderNotice {
        #[error("choice {choice} is left out, because exchange {exchange} of this job has no channel from subtask {from} to {to}")]
        NoSuchChannel { choice: usize, exchange: u32, from: u32, to: u32 },
        #[error("choice {choice} is left out, because what it reads is not there at that point of the run")]
        NothingToRead { choice: usize },
        #[error("choice {choice} is left out, because the run ends before it")]
        ChoiceAfterEnd { choice: usize },
    }
}

#[derive(Clone, Copy, Debug)]
enum Restriction {
    Held,
    /// How many steps the row at the head of the channel has waited.
    Slow(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Steering {
    /// In the order in which they are due, each with its number in the scenario.
    choices: Rc<[(usize, Choice)]>,
    /// How many of them have been dealt with.
    done: usize,
    has_begun: bool,
    restrictions: Map<Channel, Restriction>,
    left_out: Vec<OrderNotice>,
}

impl Steering {
    pub(super) fn new(graph: &JobGraph, order: &[Choice]) -> Self {
        let (mut choices, mut left_out) = (Vec::new(), Vec::new());
        for (choice, given) in (1..).zip(order) {
            match given.action.channel().map(|named| (named, channels_named(graph, named))) {
                Some((Channel { exchange, from, to }, channels)) if channels.is_empty() => {
                    left_out.push(OrderNotice::NoSuchChannel { choice, exchange, from, to });
                }
                _ => choices.push((choice, *given)),
            }
        }
        sort_by_key(&mut choices, |(number, choice)| (choice.at, *number));
        Self { choices: choices.into(), done: 0, has_begun: false, restrictions: Map::default(), left_out }
    }

    /// Free channels come first, then slow ones, then held ones. A watermark is slowed only by the rows ahead of it.
    fn delay_rank(&self, channel: Channel, element: &Element) -> u8 {
        match (self.restrictions.get(&channel), element) {
            (Some(Restriction::Held), Element::Row(_) | Element::Signal(_)) => 2,
            (Some(Restriction::Slow(waited)), Element::Row(_)) if *waited < SLOW_STEPS => 1,
            _ => 0,
        }
    }
}

/// The channels that a choice means, each under its exchange's own number. After a union there is one for each input.
fn channels_named(graph: &JobGraph, named: Channel) -> Vec<Channel> {
    let exchanges = graph.exchanges.iter().filter(|it| it.numbers.contains(&named.exchange));
    let wired = exchanges.filter(|it| named.from < graph.ends(it).0 && graph.reach(it, named.from).contains(&named.to));
    wired.map(|it| Channel { exchange: it.numbers[0], ..named }).collect()
}

impl Simulation {
    /// Once the job has drained, the choices that had no effect.
    pub(crate) fn order_notices(&self) -> Vec<Diagnostic> {
        let Some(steering) = &self.steering else { return Vec::new() };
        let unreached =
            steering.choices[steering.done..].iter().map(|&(choice, _)| OrderNotice::ChoiceAfterEnd { choice });
        let notices = steering.left_out.iter().cloned().chain(unreached);
        notices.map(|notice| notice.at(Place::Setting("order".into()))).collect()
    }

    pub(super) fn is_steered_now(&self) -> bool {
        self.steering.as_ref().is_some_and(|it| it.has_begun || self.due(it).is_some())
    }

    fn due(&self, steering: &Steering) -> Option<(usize, Choice)> {
        steering.choices.get(steering.done).copied().filter(|(_, choice)| choice.at <= self.bookmark)
    }

    /// Makes one move. Gives false when there is none.
    pub(super) fn steer(&mut self, step: &mut Step) -> Result<bool> {
        let Some(mut steering) = self.steering.take() else { return Ok(false) };
        steering.has_begun = true;
        let moved = self.move_by(&mut steering, step);
        self.steering = Some(steering);
        moved
    }

    fn move_by(&mut self, steering: &mut Steering, step: &mut Step) -> Result<bool> {
        let ordered = self.follow_choices(steering);
        let Some(chosen) = ordered.or_else(|| self.pick(steering)) else { return Ok(false) };
        let channel = self.channel(chosen);
        if ordered.is_some() {
            self.make(chosen, step)?;
        } else {
            self.run(chosen, step)?;
            self.flush(chosen.task);
        }
        for (slowed, restriction) in steering.restrictions.iter_mut().filter(|_| step.context.eventful) {
            if let Restriction::Slow(waited) = restriction {
                *waited = if channel != Some(*slowed) && self.holds_rows(*slowed) { *waited + 1 } else { 0 };
            }
        }
        Ok(true)
    }

    /// Applies the choices that are due, up to one that makes a move.
    fn follow_choices(&self, steering: &mut Steering) -> Option<Move> {
        while let Some((choice, Choice { action, .. })) = self.due(steering) {
            steering.done += 1;
            let channels = action.channel().map(|named| channels_named(&self.job.graph, named)).unwrap_or_default();
            match action {
                Steer::Hold(_) => steering.restrictions.extend(channels.into_iter().map(|it| (it, Restriction::Held))),
                Steer::Slow(_) => {
                    steering.restrictions.extend(channels.into_iter().map(|it| (it, Restriction::Slow(0))))
                }
                Steer::Release(_) => steering.restrictions.retain(|restricted, _| !channels.contains(restricted)),
                Steer::Read(_) | Steer::ReadWatermark(_) | Steer::ReadInput => match self.move_for(action, &channels) {
                    Some(chosen) => {
                        // A read stays due until the watermarks in front of its row are gone.
                        let is_row = matches!(self.spell(chosen).action, Steer::Read(_));
                        steering.done -= usize::from(matches!(action, Steer::Read(_)) && !is_row);
                        return Some(chosen);
                    }
                    None => steering.left_out.push(OrderNotice::NothingToRead { choice }),
                },
            }
        }
        None
    }

    fn move_for(&self, action: Steer, channels: &[Channel]) -> Option<Move> {
        if action == Steer::ReadInput {
            return self.next_input();
        }
        let fits = |candidate: &Move| {
            let Some((found, envelope)) = self.channel(*candidate).zip(self.envelope(*candidate)) else { return false };
            match (action, &envelope.element) {
                (Steer::Read(_), _) => channels.contains(&found) && self.holds_rows(found),
                (_, Element::Row(_)) => false,
                // One sender announces the end for all.
                (_, Element::End) => channels.iter().any(|it| (found.exchange, found.to) == (it.exchange, it.to)),
                _ => channels.contains(&found),
            }
        };
        self.channel_moves().into_iter().find(fits)
    }

    /// The schedule's move among those that are least held back.
    fn pick(&mut self, steering: &Steering) -> Option<Move> {
        let mut moves = self.channel_moves();
        moves.extend(self.next_input());
        moves.retain(|it| !self.tasks[it.task.0].is_backpressured());
        moves.into_iter().min_by_key(|it| {
            let message = self.channel(*it).zip(self.envelope(*it));
            match message.map_or(0, |(channel, envelope)| steering.delay_rank(channel, &envelope.element)) {
                0 => (0, self.rank(*it)),
                delay_rank => (delay_rank, (0, self.age_rank(*it))),
            }
        })
    }

    fn holds_rows(&self, channel: Channel) -> bool {
        self.queues.iter().any(|queue| queue.rows().next().is_some() && self.channel_of(queue) == channel)
    }
}
