//! What holds for every job, partitioner, schedule, seed and choice of order.

use std::collections::BTreeMap;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::data::{DataType, RowKind, Value};
use crate::operator::{Count, Scan};
use crate::partition::{KeyGroups, KeySelector, Partitioning};
use crate::scenario::{Api, Channel, Choice, Steer};

/// A source and two counters. Each record is (key, serial number), and channels are so small that they often fill.
fn any_job() -> impl Strategy<Value = Rc<Job>> {
    let schedule = prop::sample::select(vec![Schedule::RowAtATime, Schedule::VirtualTime, Schedule::Random]);
    let keys = prop::collection::vec(0..6_i64, 0..120);
    (keys, [1..5_u32, 1..5, 1..5], [0..7_usize, 0..7], schedule, 1..4_u32, any::<u32>()).prop_map(
        |(keys, mut parallelism, rules, schedule, channel_capacity, seed)| {
            let record = |(serial, key)| Change::new(RowKind::Insert, [Value::Int(key), Value::Int(serial)].into());
            let feed: Rc<dyn Feed> = Rc::new((0..).zip(keys).map(record).collect::<Vec<_>>());
            let mut exchanges = Vec::new();
            for (from, rule) in rules.into_iter().enumerate() {
                let key = KeySelector { api: Api::DataStream, columns: vec![0], types: vec![DataType::Int] };
                let key_by = Partitioning::KeyBy(key, KeyGroups::new(parallelism[from + 1], None).unwrap());
                use Partitioning::*;
                let partitioning = [Forward, Shuffle, Rebalance, Rescale, Broadcast, Global, key_by][rule].clone();
                if matches!(partitioning, Forward) {
                    parallelism[from + 1] = parallelism[from];
                }
                exchanges.push(Exchange { from, to: from + 1, port: 0, partitioning });
            }
            let counter = |n: usize| Vertex {
                feed: None,
                chain: vec![Box::new(Count::new())],
                parallelism: parallelism[n],
                cost_us: 7 * n as u64,
            };
            let vertices =
                vec![Vertex { feed: Some(feed), chain: vec![Box::new(Scan)], ..counter(0) }, counter(1), counter(2)];
            let timing = Timing { row_gap_us: 1.0, latency_us: 5, state_access_us: 2, channel_capacity };
            Rc::new(Job { vertices, exchanges, schedule, timing, seed })
        },
    )
}

/// Choices of every sort, many of which name no channel or find nothing to read.
fn any_order() -> impl Strategy<Value = Vec<Choice>> {
    let choice = (0..40_u64, 0..3_u64, [0..3_u32, 0..3, 0..3], 0..6_usize).prop_map(
        |(row, offset, [exchange, from, to], sort)| {
            use Steer::*;
            let it = Channel { exchange, from, to };
            let action = [Hold(it), Slow(it), Release(it), Read(it), ReadWatermark(it), ReadInput][sort];
            Choice { at: Bookmark { row, offset }, action }
        },
    );
    prop_oneof![Just(Vec::new()), prop::collection::vec(choice, 1..24)]
}

/// Everything in a simulation but the job, which never changes.
fn state(simulation: &Simulation) -> String {
    let Simulation {
        job: _,
        tasks,
        vertex_tasks: _,
        running,
        agenda,
        steering,
        room,
        now_us,
        steps,
        messages_sent,
        bookmark,
    } = simulation;
    format!("{:?}", (tasks, running, agenda, steering, room, now_us, steps, messages_sent, bookmark))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_record_is_lost_or_duplicated_and_no_channel_overflows(job in any_job(), order in any_order()) {
        let (mut simulation, mut step) = (Simulation::steered(job.clone(), &order), Step::default());
        let mut arrivals = vec![0; job.vertices[0].feed.as_ref().unwrap().rows() as usize];
        while simulation.step(&mut step).unwrap() {
            step.output.iter().for_each(|change| arrivals[change.row[1].as_i64().unwrap() as usize] += 1);
            for task in simulation.tasks() {
                let mut channels = BTreeMap::new();
                task.inbox.iter().filter(|e| matches!(e.message, Message::Row(_))).for_each(|e| *channels.entry(e.sender).or_insert(0) += 1);
                // Only what a chosen move sends is let past the limit.
                prop_assert!(order.iter().any(|it| !it.action.lasts()) || channels.values().all(|&rows| rows <= job.timing.channel_capacity));
            }
        }
        let copies = |edge: &Exchange| if matches!(edge.partitioning, Partitioning::Broadcast) { job.vertices[edge.to].parallelism } else { 1 };
        let expected: u32 = job.exchanges.iter().map(copies).product();
        prop_assert!(arrivals.iter().all(|&times| times == expected), "{arrivals:?}");
        prop_assert!(simulation.tasks().iter().all(|task| task.ended && task.inbox.is_empty() && task.outbox.is_empty()));
    }

    #[test]
    fn a_channel_keeps_its_order(job in any_job(), order in any_order()) {
        let (mut simulation, mut step) = (Simulation::steered(job.clone(), &order), Step::default());
        let mut latest = BTreeMap::new();
        while simulation.step(&mut step).unwrap() {
            if simulation.task(step.task).vertex == 1 {
                let sender = step.origin.unwrap() % u64::from(job.vertices[0].parallelism);
                prop_assert!(latest.insert((sender, step.task), step.origin) < Some(step.origin));
            }
        }
    }

    #[test]
    fn any_way_to_a_step_gives_the_identical_state(job in any_job(), order in any_order(), jumps in prop::collection::vec(any::<u16>(), 4)) {
        let mut timeline = Timeline::starting_at(Simulation::steered(job.clone(), &order), (), 0);
        while timeline.advance(false).unwrap() {}
        let steps = timeline.current().steps();
        for target in jumps.into_iter().map(|jump| u64::from(jump) % (steps + 1)) {
            let (mut straight, mut step) = (Simulation::steered(job.clone(), &order), Step::default());
            (0..target).for_each(|_| assert!(straight.step(&mut step).unwrap()));
            timeline.seek(target).unwrap();
            prop_assert_eq!(state(timeline.current()), state(&straight));
            // Back, then Step.
            timeline.seek(target.saturating_sub(1)).unwrap();
            timeline.seek(target).unwrap();
            prop_assert_eq!(state(timeline.current()), state(&straight));
            prop_assert_eq!(timeline.find(straight.bookmark()).unwrap(), target);
        }
    }
}
