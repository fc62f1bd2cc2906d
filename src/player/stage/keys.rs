//! Which key groups and keys a stage's load is owed to, so far.
//!
//! This is worked out for every frame, so it avoids a table of all keys. One pass finds the keys that could be worth a
//! name: the largest of each key group, and any with a large share. A second adds those up over all the exchanges that
//! bring them, such as both sides of a join. The simulation must [count its keys](Simulation::count_keys).

use std::cmp::Reverse;

use crate::data::{Value, join_values};
use crate::graph::JobGraph;
use crate::partition::{KeyGroup, KeyGroups, KeySelector, Partitioning, murmur_hash};
use crate::player::protocol::{
    Focus, GraphFrame, KeyGroupLoad, KeyShare, Measure, Route, RouteReason, Selection, StageLoad,
};
use crate::runtime::Simulation;
use crate::sort::sort_by_key;

/// A key with one in so many of a stage's rows is found even if its key group has a larger one.
const HEAVY: u64 = 100;
/// A bar names the keys that are at least one in so many of its rows.
const NAMED: u64 = 5;
const KEYS_OF_A_SUBTASK: usize = 6;

#[derive(Clone, Copy)]
struct Weight<'a> {
    key: &'a [Value],
    group: KeyGroup,
    rows: u64,
}

/// For each exchange, the key group of each counted key. Keys are counted in the order in which they first cross, which
/// is the same on every replay, so each is hashed once.
#[derive(Default)]
pub(in crate::player) struct KeyLoads(Vec<Vec<KeyGroup>>);

impl KeyLoads {
    /// Names the heaviest keys of every keyed stage, and follows the selected one.
    pub(in crate::player) fn add_to(&mut self, frame: &mut GraphFrame, simulation: &Simulation, focus: &Focus) {
        let graph = &simulation.job().graph;
        self.0.resize(graph.exchanges.len(), Vec::new());
        for (vertex, stage) in frame.stages.iter_mut().enumerate() {
            stage.measure = focus.measure;
            let Some(groups) = graph.key_groups(vertex) else { continue };
            let weights = match focus.measure {
                Measure::State => in_state(simulation, vertex, groups),
                Measure::Records | Measure::Busy => self.received(simulation, vertex),
            };
            name_keys(stage, &weights, groups);
            if let Some(Selection::HashKey { stage: chosen, key }) = &focus.selection
                && *chosen == stage.stage
            {
                frame.route = route(simulation, stage, key);
            }
        }
    }

    fn received<'a>(&mut self, simulation: &'a Simulation, vertex: usize) -> Vec<Weight<'a>> {
        let mut weights = Vec::new();
        for (exchange, selector, groups) in hash_inputs(&simulation.job().graph, vertex) {
            let known = &mut self.0[exchange];
            for (place, (key, count)) in simulation.keys_on(exchange).enumerate() {
                if place == known.len() {
                    known.push(selector.group_of(key, groups));
                }
                weights.push(Weight { key, group: known[place], rows: count.rows });
            }
        }
        weights
    }
}

fn hash_inputs(graph: &JobGraph, vertex: usize) -> impl Iterator<Item = (usize, &KeySelector, KeyGroups)> {
    graph.vertices[vertex].inputs.iter().filter_map(|&exchange| match &graph.exchanges[exchange].partitioning {
        Partitioning::KeyBy(selector, groups) => Some((exchange, selector, *groups)),
        _ => None,
    })
}

fn in_state(simulation: &Simulation, vertex: usize, groups: KeyGroups) -> Vec<Weight<'_>> {
    let mut weights = Vec::new();
    for instance in simulation.tasks_of(vertex).iter().flat_map(|task| &task.chain) {
        let weight = |(key, rows)| Some(Weight { key, group: instance.key_group(key, groups)?, rows: rows as u64 });
        weights.extend(instance.keys(simulation.now_us() / 1000).filter_map(weight).filter(|it| it.rows > 0));
    }
    weights
}

fn name_keys(stage: &mut StageLoad, weights: &[Weight], groups: KeyGroups) {
    let total: u64 = weights.iter().map(|it| it.rows).sum();
    let mut by_group: Vec<(u64, Vec<Weight>)> = vec![(0, Vec::new()); groups.max_parallelism() as usize];
    for weight in weights {
        let (rows, named) = &mut by_group[weight.group.0 as usize];
        *rows += weight.rows;
        if weight.rows * HEAVY >= total || named.iter().all(|it| it.rows < weight.rows) {
            named.retain(|it| it.rows * HEAVY >= total && it.key != weight.key);
            named.push(*weight);
        }
    }
    by_group.iter_mut().flat_map(|(_, named)| named).for_each(|it| it.rows = 0);
    for weight in weights {
        let named = by_group[weight.group.0 as usize].1.iter_mut().find(|it| it.key == weight.key);
        named.into_iter().for_each(|it| it.rows += weight.rows);
    }

    let mut named: Vec<_> = by_group.iter().flat_map(|(_, named)| named).copied().collect();
    sort_by_key(&mut named, |it| Reverse(it.rows));
    let unit = if stage.measure == Measure::State { Measure::State } else { Measure::Records };
    for (rank, Weight { key, group, rows }) in (0..).zip(named) {
        let (share, subtask) = (key_share(rank, key, rows, total, groups.parallelism()), groups.owner_of(group));
        let load = &mut stage.subtasks[subtask.index()];
        let is_notable = rows * NAMED >= load.measured_in(unit) || share.has_null() && rows * HEAVY >= total;
        if is_notable && load.keys.len() < KEYS_OF_A_SUBTASK {
            load.keys.push(share.clone());
        }
        // A group's first key is its largest, and takes its rows.
        if let records @ 1.. = std::mem::take(&mut by_group[group.0 as usize].0) {
            let (key_group, subtask) = (group.0, subtask.0);
            stage.key_groups.push(KeyGroupLoad { key_group, subtask, records, distinct_keys: None, top_key: share });
        }
    }
    sort_by_key(&mut stage.key_groups, |it| it.key_group);
}

/// A key with `records` of the `total` that so many subtasks share.
pub(in crate::player) fn key_share(rank: u32, key: &[Value], records: u64, total: u64, parallelism: u32) -> KeyShare {
    let is_hot = total >= super::FEWEST_FOR_SKEW && records as f64 * f64::from(parallelism) > 1.5 * total as f64;
    KeyShare { rank, label: join_values(key), cells: key.iter().map(Value::to_cell).collect(), records, is_hot }
}

/// There is none for a key that has yet to be sent.
fn route(simulation: &Simulation, stage: &StageLoad, cells: &[Option<String>]) -> Option<Route> {
    let is_it = |key: &&[Value]| key.iter().map(Value::to_cell).eq(cells.iter().cloned());
    hash_inputs(&simulation.job().graph, stage.stage as usize).find_map(|(exchange, selector, groups)| {
        let key = simulation.keys_on(exchange).map(|(key, _)| key).find(is_it)?;
        let tops = stage.key_groups.iter().map(|it| &it.top_key);
        let named = stage.subtasks.iter().flat_map(|it| &it.keys).chain(tops).find(|it| it.cells == cells);
        Some(Route {
            stage: stage.stage,
            rank: named.map_or(u32::MAX, |it| it.rank),
            label: cells.iter().map(|cell| cell.as_deref().unwrap_or("NULL")).collect::<Vec<_>>().join(", "),
            from: None,
            to: Some(groups.owner_of(selector.group_of(key, groups)).0),
            reason: hash_chain(selector, groups, key),
        })
    })
}

/// Each number on the way from a key to its key group.
pub(in crate::player) fn hash_chain(selector: &KeySelector, groups: KeyGroups, key: &[Value]) -> RouteReason {
    let (hashing, hash_code) = (selector.hashing(key), selector.hash_code(key));
    RouteReason::KeyBy { hashing, hash_code, murmur: murmur_hash(hash_code), key_group: groups.group_of(hash_code).0 }
}
