//! The advisor's findings as text.

use std::fmt::{self, Formatter};

use serde::Serialize;

use super::KeyQuery;
use crate::advisor::{Advice, Advisor, Cost, Finding, Outcome, Study, Substitute, Verdict};
use crate::data::DataType;
use crate::datastream::OpenKeys;
use crate::diagnostic::{Diagnostic, Result};
use crate::input::{File, Files, KeyTable};
use crate::scenario::{Api, Cure, KeyColumn, Keys, PartitionJob, Partitioner, SkewJob};

#[derive(Debug, Serialize)]
pub struct AdviceReport {
    #[serde(flatten)]
    advice: Advice,
    #[serde(skip)]
    pub notices: Vec<Diagnostic>,
}

/// Advice on a scenario's job.
pub fn advise(job: &SkewJob, seed: u32, files: &dyn Files) -> Result<AdviceReport> {
    let mut keys = OpenKeys::new(&job.flow, seed, files)?;
    let notices = keys.notices()?;
    report(job, seed, keys.finish()?, notices)
}

/// Advice on a file's keys. `set_up` describes the job that they go through.
pub fn advise_on_keys(
    name: &str,
    file: File,
    query: &KeyQuery,
    set_up: impl FnOnce(PartitionJob) -> SkewJob,
) -> Result<AdviceReport> {
    let reader = query.open(name, file, true)?;
    let names = reader.key_names();
    let (table, notices) = reader.finish()?;
    let column = |(name, data_type): (String, &DataType)| KeyColumn { name, data_type: data_type.to_string() };
    let job = set_up(PartitionJob {
        // The keys have been read already.
        keys: Keys::List(String::new()),
        key: names.into_iter().zip(&table.types).map(column).collect(),
        api: query.api,
        partitioner: Partitioner::KeyBy,
        source_parallelism: query.parallelism,
        parallelism: query.parallelism,
        max_parallelism: query.max_parallelism,
        set_aside: Default::default(),
    });
    report(&job, 0, table, notices)
}

fn report(job: &SkewJob, seed: u32, table: KeyTable, notices: Vec<Diagnostic>) -> Result<AdviceReport> {
    let (study, advice) = Advisor::new(Study::new(job, seed, table.into())?)?.finish();
    Ok(AdviceReport { advice, notices: [&notices, study.notices()].concat() })
}

impl fmt::Display for AdviceReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let advice = &self.advice;
        diagnosis(advice, f)?;
        writeln!(f, "\nCures, each simulated on the same {} records (times are a model)", advice.simulated_records)?;
        writeln!(
            f,
            "  {:<34} {:>9} {:>8} {:>8} {:>7}  {:<17} result",
            "", "finish", "speed-up", "sent", "state", "busiest ÷ mean"
        )?;
        [&advice.uncured].into_iter().chain(&advice.cures).try_for_each(|outcome| table_row(advice, outcome, f))?;
        writeln!(f, "\nWrong cures")?;
        advice
            .mistakes
            .iter()
            .try_for_each(|outcome| writeln!(f, "  {}: {}", name(advice, outcome.cure), verdict(&outcome.verdict)))?;
        heat_map(advice, f)?;
        layout(advice, f)?;
        for outcome in advice.cures.iter().filter(|outcome| outcome.helps()) {
            let costs: Vec<_> = outcome.costs.iter().map(|cost| price(*cost)).collect();
            let costs = if costs.is_empty() { "none".into() } else { costs.join("; ") };
            writeln!(f, "\n── {} ({:.2}×). Cost: {costs}.\n", name(advice, outcome.cure), outcome.speedup)?;
            outcome.code.iter().try_for_each(|snippet| f.write_str(&snippet.text))?;
        }
        Ok(())
    }
}

fn diagnosis(advice: &Advice, f: &mut Formatter<'_>) -> fmt::Result {
    let Advice { api, records, distinct_keys, parallelism, max_parallelism, skew, .. } = advice;
    writeln!(
        f,
        "{records} records and {distinct_keys} keys, on {parallelism} subtasks with {max_parallelism} key groups"
    )?;
    let api = if *api == Api::Sql { "Flink SQL" } else { "the DataStream API" };
    writeln!(f, "keys hashed as {api} does")?;
    writeln!(
        f,
        "busiest ÷ mean {:.2}, Flink's skew score {:.0}%, {} idle\n\nCauses",
        skew.busiest_over_mean, skew.percent, skew.idle
    )?;
    advice.findings.iter().try_for_each(|finding| writeln!(f, "  {}", cause(finding)))?;
    if advice.findings.is_empty() {
        writeln!(f, "  None stands out.")?;
    }
    if let Some(floor) = &advice.floor {
        let (key, share, ratio) = (&floor.key, 100.0 * floor.share, floor.busiest_over_mean);
        writeln!(
            f,
            "  Floor: {key:?} has {share:.1}% of the records, so no repartitioning gets busiest ÷ mean under {ratio:.2}."
        )?;
    }
    if !advice.can_split {
        writeln!(f, "  This job cannot be split: one subtask has to see all of a key's records in order.")?;
    }
    Ok(())
}

fn cause(finding: &Finding) -> String {
    match finding {
        Finding::HotKey { key, share, fair_shares } => {
            format!(
                "Hot key: {key:?} has {:.1}% of the records, {fair_shares:.2} times a subtask's fair share.",
                100.0 * share
            )
        }
        Finding::TooFewKeys { keys, idle } => {
            format!("Too few keys: with only {keys}, subtasks are left idle ({idle}).")
        }
        Finding::Collision { subtask, first, second, keys, share } => {
            format!(
                "Collision: {keys} keys, led by {first:?} and {second:?}, give subtask {subtask} {:.1}% of the records.",
                100.0 * share
            )
        }
        Finding::UnevenKeyGroups { most, fewest, subtasks } => {
            format!("Uneven key groups: {subtasks} subtasks own {most} each, and the others {fewest}.")
        }
        Finding::UnevenPartitions { most, fewest, busiest_over_mean } => {
            format!(
                "Uneven source: subtasks read {fewest} to {most} partitions, and the busiest gets {busiest_over_mean:.2} times the mean."
            )
        }
        Finding::MovingHotSpot { busiest_over_mean } => {
            format!(
                "Moving hot spot: the totals hide it, but at any one time busiest ÷ mean is about {busiest_over_mean:.2}."
            )
        }
    }
}

fn name(advice: &Advice, cure: Cure) -> String {
    match cure {
        Cure::None => "no cure".into(),
        Cure::Salt => format!("salt every key {} ways", advice.salts),
        Cure::SaltHotKeys => format!("salt the hot keys {} ways", advice.salts),
        Cure::MiniBatch => "mini-batch".into(),
        Cure::LocalGlobal => "local-global".into(),
        Cure::SplitDistinct => "split distinct".into(),
        Cure::Parallelism => format!("parallelism {}", advice.other_parallelism),
        Cure::MaxParallelism => format!("max parallelism {}", advice.other_max_parallelism),
        Cure::Rebalance => "rebalance".into(),
        Cure::RandomKeySelector => "a random salt inside the key selector".into(),
        Cure::SumWithoutRetraction => "adding up running counts without retraction".into(),
        Cure::AverageOfAverages => "averaging averages".into(),
        Cure::SaltDistinctByOther => "salting COUNT DISTINCT by another column".into(),
        Cure::SplitPattern => "salting a key whose order matters".into(),
    }
}

fn price(cost: Cost) -> &'static str {
    match cost {
        Cost::Latency => "results wait for a mini-batch",
        Cost::ExtraExchange => "one more exchange",
        Cost::MoreState => "state for each part of a key",
        Cost::HotKeyList => "the list of hot keys needs upkeep",
        Cost::MoreSlots => "more slots",
        Cost::NoRestore => "old savepoints no longer restore",
        Cost::NeedsUids => "old savepoints restore only if each operator with state already has a uid, and keeps it",
        Cost::OrderLost => "a key's records lose their order",
    }
}

fn verdict(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Correct => "equals the batch answer".into(),
        Verdict::Wrong { expected: Some(expected), got: Some(got), missing, expected_rows, .. } => {
            format!("{missing} of {expected_rows} rows are wrong, such as {got:?} for {expected:?}")
        }
        Verdict::Wrong { missing, expected_rows, rows, .. } => {
            format!("gives {rows} rows, and misses {missing} of the right {expected_rows}")
        }
        Verdict::Fails { error } => format!("fails: {}", error.message()),
    }
}

fn table_row(advice: &Advice, outcome: &Outcome, f: &mut Formatter<'_>) -> fmt::Result {
    let Outcome { speedup, records_sent, state_entries, .. } = outcome;
    let stages: Vec<_> = outcome.stages.iter().map(|stage| format!("{:.1}", stage.busiest_over_mean)).collect();
    let (name, ms, stages) = (name(advice, outcome.cure), outcome.finish_us as f64 / 1000.0, stages.join(" → "));
    let pace = if outcome.keeps_up == Some(false) { ", but falls behind" } else { "" };
    let result = verdict(&outcome.verdict);
    writeln!(
        f,
        "  {name:<34} {ms:>6.0} ms {speedup:>7.2}× {records_sent:>8} {state_entries:>7}  {stages:<17} {result}{pace}"
    )
}

fn heat_map(advice: &Advice, f: &mut Formatter<'_>) -> fmt::Result {
    let map = &advice.heat_map;
    writeln!(f, "\nBusiest ÷ mean by parallelism (across) and max parallelism (down)")?;
    writeln!(
        f,
        "{:8}{}",
        "",
        map.parallelism.iter().map(|parallelism| format!("{parallelism:>7}")).collect::<String>()
    )?;
    for (max, row) in map.max_parallelism.iter().zip(&map.cells) {
        let cell = |ratio: &Option<f64>| ratio.map_or(format!("{:>7}", "-"), |ratio| format!("{ratio:>7.2}"));
        writeln!(f, "{max:>8}{}", row.iter().map(cell).collect::<String>())?;
    }
    Ok(())
}

fn layout(advice: &Advice, f: &mut Formatter<'_>) -> fmt::Result {
    let substitute = |key: &Substitute| match &key.stands_for {
        Some(own) if *own != key.key => format!("{:?} (for {own:?})", key.key),
        _ => format!("{:?}", key.key),
    };
    let keys: Vec<_> = advice.substitutes.keys.iter().map(substitute).collect();
    writeln!(
        f,
        "\n{} keys that put exactly one on each subtask, from subtask 0: {}",
        advice.substitutes.data_type,
        keys.join(", ")
    )?;
    let (to, max) = (advice.other_parallelism, advice.max_parallelism);
    match &advice.rescale {
        Some(rescale) => {
            let (groups, keys) = (rescale.moved_key_groups, rescale.moved_keys);
            writeln!(
                f,
                "Rescaling to {to} moves {groups} of {max} key groups, and the state of {keys} of {} keys.",
                advice.distinct_keys
            )
        }
        None => writeln!(f, "Flink refuses to rescale to {to}, which is above the max parallelism, {max}."),
    }
}
