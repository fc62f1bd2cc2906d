//! One of the two racing jobs: its stages, what each subtask is doing, and how far it has got.

use skewlab::player::protocol::{Activity, LaneFrame, SkewFrame, StageOutcome, SubtaskGroups, SubtaskLoad, Verdict};
use yew::prelude::*;

use super::charts::{Measure, TimeChart};
use super::wording::{self, duration};
use super::{RunView, Study};
use crate::glossary::term;
use crate::ui::{Ui, use_ui};
use crate::widgets::menu;
use crate::words::numbers::share;

/// A stage with more subtasks than this has a small cell for each, in place of a row with words.
const MOST_ROWS: usize = 12;
const ACTIVITIES: [Activity; 3] = [Activity::Busy, Activity::Backpressured, Activity::Idle];

#[component]
pub(super) fn Lane(run_view: &RunView) -> Html {
    let ui = use_ui();
    let RunView { study, now, lane } = run_view;
    let (frame, outcome) = (&now.lanes[*lane], study.outcome_in(*lane));
    let is_over = frame.failed || frame.finished;
    let stages = frame.stages.iter().enumerate().map(|(at, loads)| stage(&ui, at, outcome.stages.get(at), loads));
    html! {
        <>
            <div class="heading"><Picker study={study.clone()} lane={*lane} />{ progress(&ui, run_view, frame) }</div>
            <div class="stages">{ for stages }</div>
            if is_over && outcome.verdict != Verdict::Correct {
                <p class="went-wrong">{ wording::verdict(&ui, &outcome.verdict) }</p>
            }
            <div class="lane-charts" data-part="lane-charts">
                for measure in [Measure::Throughput, Measure::Load] { <TimeChart run_view={run_view.clone()} {measure} /> }
            </div>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct PickerProps {
    study: Study,
    lane: usize,
}

/// A component of its own, so that an open menu is left alone while the run plays.
#[component]
fn Picker(PickerProps { study, lane }: &PickerProps) -> Html {
    let ui = use_ui();
    let choices = study.overview.advice.outcomes().map(|outcome| {
        let name = wording::cure_name(&ui, &study.overview.advice, outcome.cure);
        (outcome.cure, if outcome.cure.is_mistake() { t!(ui, "fix-marked-wrong", cure = name) } else { name })
    });
    let label = if *lane == 0 { t!(ui, "fix-first-lane") } else { t!(ui, "fix-second-lane") };
    let cure = study.overview.lanes[*lane];
    let menu = menu(label, choices, |it| *it == cure, study.play_in(&ui, *lane));
    let name = wording::cure_name(&ui, &study.overview.advice, cure);
    html! {
        if *lane == 0 {
            <span data-part="cure-0">{ menu }</span><strong data-instead="cure-0">{ name }</strong>
        } else {
            <span data-part="cure-1">{ menu }</span><strong data-instead="cure-1">{ name }</strong>
        }
    }
}

/// How far a lane has got, with the class that colours it.
fn standing(ui: &Ui, study: &Study, now: &SkewFrame, lane: usize) -> (&'static str, String) {
    let frame = &now.lanes[lane];
    let (time, done) = (duration(now.now_us), frame.records_done);
    match frame.lag {
        _ if frame.failed => ("bad", t!(ui, "fix-failed")),
        _ if frame.finished => ("good", t!(ui, "fix-finished", time = duration(study.outcome_in(lane).finish_us))),
        _ if !study.job.source.endless && done >= study.overview.advice.simulated_records => {
            ("muted", t!(ui, "fix-draining", time = time))
        }
        Some(lag) => ("muted", t!(ui, "fix-lag", time = time, done = done, lag = lag)),
        None => ("muted", t!(ui, "fix-done", time = time, done = done)),
    }
}

/// Both lanes' standing, for a screen reader.
pub(super) fn spoken(ui: &Ui, study: &Study, now: &SkewFrame) -> String {
    let lane = |lane: usize| {
        let cure = wording::cure_name(ui, &study.overview.advice, study.overview.lanes[lane]);
        t!(ui, "spoken-lane", cure = cure, standing = standing(ui, study, now, lane).1)
    };
    [0, 1].map(lane).join(" ")
}

fn progress(ui: &Ui, RunView { study, now, lane }: &RunView, frame: &LaneFrame) -> Html {
    let (all, done) = (study.overview.advice.simulated_records, frame.records_done);
    let (class, text) = standing(ui, study, now, *lane);
    // A first stage can take every record long before the later ones are through with them.
    let part = share(done, all).min(share(now.now_us, study.outcome_in(*lane).finish_us)).min(1.0);
    html! {
        <>
            <span class={classes!("lane-state", class)}>{ text }</span>
            <progress class={study.job.source.endless.then_some("endless")} aria-label={t!(ui, "fix-progress")}
                value={part.to_string()} />
        </>
    }
}

/// A run that fails has no [`StageOutcome`]s, so its stages are named by their place.
fn stage(ui: &Ui, place: usize, outcome: Option<&StageOutcome>, loads: &[SubtaskLoad]) -> Html {
    use skewlab::player::protocol::Role;
    let role = outcome.map_or(if place == 0 { Role::Source } else { Role::Work }, |it| it.role);
    let parallelism = loads.len() as u32;
    let groups = SubtaskGroups::of_cells(parallelism);
    let busiest = |group: u32| groups.members(group).rev().max_by_key(|it| loads[*it as usize].records);
    let is_dense = loads.len() > MOST_ROWS;
    let columns = if is_dense { (f64::from(groups.count()) * 1.5).sqrt().ceil() } else { 1.0 };
    let tally = ACTIVITIES.into_iter().filter_map(|activity| {
        let count = loads.iter().filter(|load| load.activity == activity).count();
        (count > 0).then(|| format!("{count} {}", t!(ui, wording::activity(activity).1)))
    });
    html! {
        <div class={classes!("lane-stage", outcome.is_some_and(|it| it.forward).then_some("forward"))}>
            <h3 class="clip">{ t!(ui, wording::role(role)) }<span class="muted">{ format!(" ×{parallelism}") }</span></h3>
            <ol class={if is_dense { "cells" } else { "rows" }} ~style={format!("--columns:{columns}")}>
                { for (0..groups.count()).filter_map(busiest).map(|it| subtask(ui, it, &loads[it as usize], is_dense)) }
            </ol>
            if is_dense { <p class="footnote muted clip">{ tally.collect::<Vec<_>>().join(" · ") }</p> }
            if groups.size() > 1 {
                <p class="footnote muted">{ t!(ui, "busiest-of-group", count = groups.size()) }</p>
            }
        </div>
    }
}

fn subtask(ui: &Ui, index: u32, load: &SubtaskLoad, is_dense: bool) -> Html {
    let (class, name) = wording::activity(load.activity);
    let whole = |part: f32| format!("{:.0}%", part * 100.0);
    let part = match load.activity {
        Activity::Busy => load.busy,
        Activity::Backpressured => load.backpressured,
        Activity::Idle => (1.0 - load.busy - load.backpressured).max(0.0),
    };
    let queued = share(load.queued.into(), load.capacity.into()).min(1.0) as f32;
    let title = t!(
        ui,
        "fix-subtask",
        index = index,
        activity = t!(ui, name),
        part = whole(part),
        records = load.records,
        queued = load.queued
    );
    html! {
        <li {class} title={title.clone()} ~style={format!("--queued:{}", whole(queued))}>
            <span class="spoken">{ title }</span>
            if load.capacity > 0 { <i class="queue" /> }
            <span class="doing" aria-hidden="true">
                <i class="sign" />
                if !is_dense {
                    <span class="muted">{ "#" }{ index }</span><span class="clip">{ t!(ui, name) }</span>
                    <span class="part">{ whole(part) }</span>
                }
            </span>
        </li>
    }
}

#[component]
pub(super) fn Legend(Study { overview, .. }: &Study) -> Html {
    let ui = use_ui();
    let advice = &overview.advice;
    html! {
        <div class="legend footnote muted" data-part="legend">
            for (class, name) in ACTIVITIES.map(wording::activity) {
                <span {class}>
                    <i class="sign" />
                    if class == "backpressured" { { term("backpressure", t!(ui, name)) } } else { { t!(ui, name) } }
                </span>
            }
            <span ~style="--queued:60%"><i class="queue" />{ t!(ui, "fix-queue") }</span>
            <p>
                { t!(ui, "fix-model") }
                if advice.simulated_records < advice.records {
                    { " " }{ t!(ui, "fix-sample", simulated = advice.simulated_records, records = advice.records) }
                }
            </p>
        </div>
    }
}
