//! Following the user's choices of order.
//!
//! Until the first choice is due, the agenda runs the job as it always does. From then on each move is picked from all
//! that are open, which is slower and lets a channel be passed over. A held channel cannot stop a run: when nothing
//! else can move, the oldest held message is read, and then the others get their turn again.

use std::rc::Rc;

use super::{Job, Message, Move, Simulation, Step, TaskId};
use crate::data::Map;
use crate::diagnostic::{Cause, Diagnostic, Place, Result, causes};
use crate::partition::Subtask;
use crate::scenario::{Channel, Choice, SLOW_STEPS, Steer};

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
enum Brake {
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
    brakes: Map<Channel, Brake>,
    left_out: Vec<OrderNotice>,
}

impl Steering {
    /// Free channels come first, then slow ones, then held ones. A watermark is slowed only by the rows ahead of it.
    fn reluctance(&self, channel: Channel, message: &Message) -> u8 {
        match (self.brakes.get(&channel), message) {
            (Some(Brake::Held), Message::Row(_) | Message::Signal(_)) => 2,
            (Some(Brake::Slow(waited)), Message::Row(_)) if *waited < SLOW_STEPS => 1,
            _ => 0,
        }
    }
}

impl Simulation {
    /// A job that follows these choices.
    pub(crate) fn steered(job: Rc<Job>, order: &[Choice]) -> Self {
        let (mut choices, mut left_out) = (Vec::new(), Vec::new());
        for (choice, given) in (1..).zip(order) {
            match given.action.channel().filter(|channel| !job.has(*channel)) {
                Some(Channel { exchange, from, to }) => {
                    left_out.push(OrderNotice::NoSuchChannel { choice, exchange, from, to });
                }
                None => choices.push((choice, *given)),
            }
        }
        choices.sort_unstable_by_key(|(number, choice)| (choice.at, *number));
        let steering =
            Steering { choices: choices.into(), done: 0, has_begun: false, brakes: Map::default(), left_out };
        Self { steering: (!order.is_empty()).then(|| Box::new(steering)), ..Self::new(job) }
    }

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
        for (slowed, brake) in steering.brakes.iter_mut().filter(|_| step.context.eventful) {
            if let Brake::Slow(waited) = brake {
                *waited = if channel != Some(*slowed) && self.holds_rows(*slowed) { *waited + 1 } else { 0 };
            }
        }
        Ok(true)
    }

    /// Applies the choices that are due, up to one that makes a move.
    fn follow_choices(&self, steering: &mut Steering) -> Option<Move> {
        while let Some((choice, Choice { action, .. })) = self.due(steering) {
            steering.done += 1;
            match action {
                Steer::Hold(channel) => _ = steering.brakes.insert(channel, Brake::Held),
                Steer::Slow(channel) => _ = steering.brakes.insert(channel, Brake::Slow(0)),
                Steer::Release(channel) => _ = steering.brakes.shift_remove(&channel),
                Steer::Read(_) | Steer::ReadWatermark(_) | Steer::ReadInput => match self.move_for(action) {
                    Some(chosen) => {
                        // A read stays due until the watermarks in front of its row are gone.
                        steering.done -=
                            usize::from(self.spell(chosen).action != action && matches!(action, Steer::Read(_)));
                        return Some(chosen);
                    }
                    None => steering.left_out.push(OrderNotice::NothingToRead { choice }),
                },
            }
        }
        None
    }

    fn move_for(&self, action: Steer) -> Option<Move> {
        let Some(channel) = action.channel() else { return self.next_input() };
        let fits = |candidate: &Move| {
            let (Some(found), Some(envelope)) = (self.channel(*candidate), self.envelope(*candidate)) else {
                return false;
            };
            match (action, &envelope.message) {
                (Steer::Read(_), _) => found == channel && self.holds_rows(channel),
                (_, Message::Row(_)) => false,
                // One sender announces the end for all.
                (_, Message::End) => (found.exchange, found.to) == (channel.exchange, channel.to),
                _ => found == channel,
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
            let reluctance = |envelope| steering.reluctance(self.channel_of(envelope, it.task), &envelope.message);
            match self.envelope(*it).map_or(0, reluctance) {
                0 => (0, self.agenda.rank(&self.tasks[it.task.0], it.place, &self.job)),
                reluctance => (reluctance, (0, self.age_rank(*it))),
            }
        })
    }

    fn holds_rows(&self, Channel { exchange, from, to }: Channel) -> bool {
        let edge = &self.job.exchanges[exchange as usize];
        let sender = TaskId(self.vertex_tasks[edge.from].start + from as usize);
        self.tasks_of(edge.to)[to as usize].channels.get(&sender).is_some_and(|channel| channel.rows > 0)
    }
}

impl Job {
    fn has(&self, Channel { exchange, from, to }: Channel) -> bool {
        self.exchanges.get(exchange as usize).is_some_and(|edge| {
            let (senders, receivers) = (self.vertices[edge.from].parallelism, self.vertices[edge.to].parallelism);
            from < senders && edge.partitioning.reach(Subtask(from), senders, receivers).contains(&to)
        })
    }
}
