//! A marble diagram: time runs to the right, and each record stands under the step at which the source emitted it.

mod wording;

use skewlab::player::protocol::{Ending, Marble, SubscribersFrame, Track};
use skewlab::scenario::{Sharing, Subscriber, SubscribersJob};
use yew::prelude::*;

use super::{Scene, bounds, either};
use crate::ui::Ui;
use crate::widgets::{Stepper, menu};
use crate::words::Id;

/// The diagram slides once the step on screen reaches this column, of the 16 that the style sheet draws.
const LAST_COLUMN: u32 = 14;

pub(super) fn settings(ui: &Ui, job: &SubscribersJob) -> Html {
    let temperatures = [(Id("lab-cold"), Id("lab-cold-is")), (Id("lab-hot"), Id("lab-hot-is"))];
    let sharings = wording::SHARINGS.map(|it| (it, t!(ui, wording::sharing(it).name)));
    let set_sharing = ui.edit(|job: &mut SubscribersJob, to| job.sharing = to);
    html! {
        <>
            <div class="lab-settings">
                <div class="setting" data-part="bounds">
                    <h2>{ t!(ui, "source") }</h2>
                    { bounds(ui, job.records, ui.edit(|job: &mut SubscribersJob, to| job.records = to)) }
                </div>
                <div class="setting" data-part="temperature">
                    { either(ui, Id("lab-temperature"), temperatures, job.hot,
                        ui.edit(|job: &mut SubscribersJob, to| job.hot = to)) }
                </div>
                <div class="setting" data-part="sharing">
                    <h2>{ t!(ui, "lab-sharing") }</h2>
                    { menu(t!(ui, "lab-sharing"), sharings, |it| *it == job.sharing, set_sharing) }
                    if job.sharing == Sharing::Replay {
                        <span class="muted">{ t!(ui, "lab-history-short") }</span>
                        <Stepper label={t!(ui, "lab-history")} value={job.history}
                            on_change={ui.edit(|job: &mut SubscribersJob, to| job.history = to)} />
                    }
                </div>
            </div>
            { wording::definition(ui, job) }
        </>
    }
}

pub(super) fn scene(ui: &Ui, job: &SubscribersJob, now: &SubscribersFrame, step: u32) -> Scene {
    let unstarted = [Track::default()];
    let runs = if now.runs.is_empty() { &unstarted[..] } else { &now.runs };
    let run = |(place, run): (usize, &Track)| {
        let name = if place == 0 { wording::source(ui, job) } else { t!(ui, "lab-source-again") };
        lane(("emitter", "emitters"), name, wording::emitted(ui, run), track(run, None, step), Html::default())
    };
    let subscriber = |(who, (heard, plan)): (usize, (&Track, &Subscriber))| {
        let name = t!(ui, "lab-subscriber", who = wording::letter(who as u32));
        lane(
            ("listener", &format!("subscriber-{who}")),
            name,
            wording::heard(ui, heard),
            track(heard, plan.joins, step),
            action(ui, who, heard, step),
        )
    };
    let kept = Track { marbles: now.kept.clone(), ..Track::default() };
    let picture = html! {
        <div class="marbles" ~style={format!("--now:{step};--first:{}", step.saturating_sub(LAST_COLUMN))}>
            <>{ for runs.iter().enumerate().map(run) }</>
            if job.sharing != Sharing::Direct {
                { lane(("keeper", "kept"), t!(ui, wording::sharing(job.sharing).name), wording::kept(ui, &now.kept),
                    track(&kept, None, step), Html::default()) }
            }
            <>{ for now.subscribers.iter().zip(&job.subscribers).enumerate().map(subscriber) }</>
        </div>
    };
    Scene { picture, why: wording::why(ui, job, now), ..Scene::default() }
}

/// The words beside a track say all that it shows, so a screen reader skips the track itself.
fn lane((class, spot): (&'static str, &str), name: String, summary: String, track: Html, action: Html) -> Html {
    html! {
        <div class={classes!("marble-lane", class)} data-spot={spot.to_owned()}>
            <p class="who"><b>{ name }</b>{ " " }<span class="muted">{ summary }</span></p>
            <div class="track" aria-hidden="true">{ track }</div>
            { action }
        </div>
    }
}

fn track(track: &Track, due: Option<u32>, step: u32) -> Html {
    let at = |step: u32| format!("--at:{step}");
    let marble = |marble: &Marble| {
        let handed_at = track.from.filter(|from| marble.step <= *from);
        let style = format!("{};--from:{}", at(marble.step), handed_at.unwrap_or_default());
        let class = classes!("marble", handed_at.map(|_| "handed"));
        html! { <b key={marble.step} {class} ~{style}>{ marble.record }</b> }
    };
    let until = track.until.map_or(step, |(until, _)| until);
    let in_view = track.marbles.iter().filter(|marble| marble.step + LAST_COLUMN + 1 >= step);
    html! {
        <>
            if let Some(from) = track.from {
                <i class="span" ~style={format!("{};--until:{}", at(from), until)} />
                <i class="mark begins" ~style={at(from)} />
            } else if let Some(due) = due {
                <i class="mark begins due" ~style={at(due)} />
            }
            <>{ for in_view.map(marble) }</>
            if let Some((_, ending)) = track.until {
                <i class={classes!("mark", if ending == Ending::Completed { "ends" } else { "breaks" })}
                    ~style={at(until)} />
            }
        </>
    }
}

/// One button that changes its job, so that the keyboard's focus stays on it.
fn action(ui: &Ui, who: usize, heard: &Track, step: u32) -> Html {
    let (name, plan) = match heard.from {
        None => (Id("lab-subscribe"), Subscriber { joins: Some(step), leaves: None }),
        joins if heard.is_open() => (Id("lab-leave"), Subscriber { joins, leaves: Some(step) }),
        _ => (Id("lab-reset"), Subscriber::default()),
    };
    let onclick = ui.edit(move |job: &mut SubscribersJob, _| {
        job.subscribers.get_mut(who).into_iter().for_each(|subscriber| *subscriber = plan);
    });
    let label = t!(ui, "lab-action", action = t!(ui, name), who = wording::letter(who as u32));
    html! {
        <button class={heard.from.is_none().then_some("inviting")} data-part="subscribe" aria-label={label} {onclick}>
            { t!(ui, name) }
        </button>
    }
}
