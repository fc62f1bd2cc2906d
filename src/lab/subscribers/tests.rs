use super::*;
use crate::scenario::Subscriber;

/// `3-7` joins at step 3 and leaves at step 7.
fn job(source: &str, sharing: &str, plan: &str) -> SubscribersJob {
    let subscriber = |text: &str| {
        let mut steps = text.split('-').map(|step| step.parse().unwrap());
        Subscriber { joins: steps.next(), leaves: steps.next() }
    };
    SubscribersJob {
        records: source.ends_with("-bounded").then_some(5),
        hot: source.starts_with("hot"),
        sharing: serde_json::from_value(sharing.into()).unwrap(),
        history: 2,
        subscribers: plan.split(' ').map(subscriber).collect(),
    }
}

fn signals(track: &Track) -> String {
    let records =
        track.marbles.iter().map(|marble| format!("{}@{}", marble.record, track.from.unwrap().max(marble.step)));
    let end = match track.until {
        Some((step, Ending::Completed)) => Some(format!("end@{step}")),
        Some((step, Ending::Refused)) => Some(format!("error@{step}")),
        _ => None,
    };
    records.chain(end).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_subscriber_gets_what_rxjava_gives_it_at_the_same_step() {
    let recorded = include_str!("../../../tests/rxjava/subscribers.tsv");
    assert!(recorded.lines().count() > 300);
    for line in recorded.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let frame = Subscribers::new(&job(fields[0], fields[1], fields[2])).unwrap().frame(12);
        assert_eq!(frame.subscribers.iter().map(signals).collect::<Vec<_>>(), fields[3..], "{:?}", &fields[..3]);
    }
}

#[test]
fn a_step_says_what_the_newcomer_found() {
    let welcome = |source, sharing, plan, step| {
        let events = Subscribers::new(&job(source, sharing, plan)).unwrap().frame(step).events;
        let Some(StreamEvent::Joined { welcome, .. }) = events.last() else { panic!("nobody came") };
        *welcome
    };
    assert_eq!(welcome("cold-bounded", "direct", "0 3", 3), Welcome::Starts);
    assert_eq!(welcome("hot-bounded", "direct", "0 3", 3), Welcome::Live { missed: 3 });
    assert_eq!(welcome("hot-bounded", "replay", "0 3", 3), Welcome::CatchesUp { records: 2, missed: 1 });
    assert_eq!(welcome("hot-bounded", "broadcast", "0 7", 7), Welcome::TooLate);
    assert_eq!(welcome("cold-bounded", "unicast", "0 3", 3), Welcome::Refused);
    assert_eq!(welcome("cold-unbounded", "share", "0-2 4", 4), Welcome::Starts);
}

#[test]
fn a_plan_that_makes_no_sense_is_refused() {
    let refusal = |plan| Subscribers::new(&job("hot-bounded", "share", plan)).err().unwrap().to_string();
    assert_eq!(refusal("0 5-4"), "subscribers: subscriber 2 leaves before it has joined");
    assert_eq!(refusal("0 0 0 0 0"), "subscribers: it must be from 1 to 4, not 5");
    assert_eq!(refusal("4000000000"), "subscribers: it must be from 0 to 250, not 4000000000");
}
