//! The reducer against a real player, with the test deciding when each request is answered.

use std::collections::VecDeque;

use skewlab::player::Player;
use skewlab::player::protocol::Command;
use skewlab::scenario::{Job, Partitioner};

use super::*;

struct Bench {
    state: State,
    player: Player,
    requests: VecDeque<Request>,
}

impl Bench {
    fn at(fragment: &str) -> Self {
        let state = State::new((Language::English, Theme::Light), false, Options::default(), Vec::new());
        let mut bench = Self { state, player: Player::default(), requests: VecDeque::new() };
        bench.act(Action::Navigate(fragment.to_owned()));
        bench.answer_all();
        bench
    }

    fn act(&mut self, action: impl Into<Action>) {
        for effect in self.state.apply(action.into()) {
            match effect {
                Effect::Send(request) => self.requests.push_back(request),
                Effect::StartEngine | Effect::StopEngine => (self.player, self.requests) = Default::default(),
                _ => {}
            }
        }
    }

    fn answer_all(&mut self) {
        while let Some(Request::Command { screen, ticket, command }) = self.requests.pop_front() {
            let mut reply = self.player.handle(command);
            while matches!(reply, Reply::Progress { .. }) {
                reply = self.player.work();
            }
            self.act(Action::Heard(Response::Reply { screen, ticket, reply }));
        }
    }

    fn set_partitioner(&mut self, partitioner: Partitioner) {
        let change = |job: &mut Job| {
            let Job::Partition(job) = job else { panic!("not a partition job") };
            job.partitioner = partitioner;
        };
        self.act(SessionAction::Edit(Pace::Now, Box::new(change)));
    }

    /// The partitioners of the draft and of the run on screen.
    fn partitioners(&self) -> [Partitioner; 2] {
        let session = self.state.session();
        [&session.draft, &session.run.as_ref().unwrap().scenario].map(|scenario| match &scenario.job {
            Job::Partition(job) => job.partitioner.clone(),
            _ => panic!("not a partition job"),
        })
    }

    fn step(&self) -> u64 {
        self.state.session().run.as_ref().unwrap().frame.step
    }
}

#[test]
fn a_run_that_succeeds_just_before_a_failure_is_the_one_that_stays() {
    let mut bench = Bench::at("partition");
    let broken = Partitioner::Custom("1 +".to_owned());
    bench.set_partitioner(Partitioner::Global);
    bench.set_partitioner(broken.clone());
    bench.answer_all();
    assert_eq!(bench.partitioners(), [broken, Partitioner::Global]);
    assert!(bench.state.session().error.is_some());
}

#[test]
fn the_failure_of_an_old_draft_is_not_shown() {
    let mut bench = Bench::at("partition");
    bench.set_partitioner(Partitioner::Custom("1 +".to_owned()));
    bench.set_partitioner(Partitioner::Global);
    bench.answer_all();
    assert_eq!(bench.state.session().error, None);
    assert!(!bench.state.session().is_busy());
}

#[test]
fn scrubbing_asks_for_one_frame_at_a_time_and_ends_on_the_last() {
    let mut bench = Bench::at("partition");
    (1..=30).for_each(|step| bench.act(SessionAction::Seek(step)));
    assert!(matches!(bench.requests.make_contiguous(), [Request::Command { command: Command::Show { .. }, .. }]));
    bench.answer_all();
    assert_eq!(bench.step(), 30);
}

#[test]
fn a_new_worker_gets_the_last_good_run_and_not_the_draft_that_ended_the_old_one() {
    let mut bench = Bench::at("partition");
    bench.act(SessionAction::Seek(7));
    bench.answer_all();
    bench.set_partitioner(Partitioner::Global);
    bench.act(Action::EngineDied);
    bench.answer_all();
    assert_eq!(bench.partitioners(), [Partitioner::Global, Partitioner::KeyBy]);
    assert!(bench.state.session().is_stale());
    assert_eq!((bench.step(), bench.state.banner), (7, Some(Banner::Restarted)));
}

#[test]
fn a_worker_that_keeps_dying_is_left_dead() {
    let mut bench = Bench::at("partition");
    (0..=MAX_RESTARTS).for_each(|_| bench.act(Action::EngineDied));
    assert_eq!(bench.state.banner, Some(Banner::Dead));
    assert!(bench.requests.is_empty());
}

#[test]
fn a_worker_of_another_build_is_not_used() {
    let mut bench = Bench::at("partition");
    let effects = bench.state.apply(Action::Heard(Response::Ready { build: "older".to_owned() }));
    assert_eq!((effects, bench.state.banner), (vec![Effect::StopEngine], Some(Banner::Outdated)));
}

#[test]
fn the_users_own_query_survives_a_look_at_an_example() {
    let mut bench = Bench::at("retract");
    bench.act(Action::ScriptRead("mine.sql".to_owned(), Some("SELECT city_id FROM moves".to_owned())));
    let own = bench.state.session().draft.clone();
    gallery::all().take(2).for_each(|example| bench.act(SessionAction::Choose(Some(example))));
    bench.act(SessionAction::Choose(None));
    assert_eq!(bench.state.session().draft, own);
}

#[test]
fn every_example_runs() {
    let mut bench = Bench::at("retract");
    for example in gallery::all() {
        bench.act(SessionAction::Choose(Some(example)));
        bench.answer_all();
        assert_eq!(bench.state.session().error, None, "{}", example.name);
    }
}
