//! The screen of the three experiments. Each gives its controls, its picture and a sentence for the step.

mod reduce;
mod subscribers;
mod totals;

use skewlab::player::protocol::{JobFrame, JobOverview, LabFrame};
use skewlab::scenario::{Job, LabJob, ReduceJob, SubscribersJob, TotalsJob};
use yew::prelude::*;

use crate::state::Session;
use crate::ui::{Editable, Ui, use_ui};
use crate::widgets::{Announcer, Problem, RunStatus, Transport, segments};
use crate::words::Id;

/// How many records a source gets when the reader makes it bounded.
const BOUNDED_RECORDS: u32 = 6;

macro_rules! editable {
    ($($job:ty => $variant:ident),*) => {
        $(impl Editable for $job {
            fn within(job: &mut Job) -> Option<&mut Self> {
                if let Job::Lab(LabJob::$variant(job)) = job { Some(job) } else { None }
            }
        })*
    };
}
editable!(SubscribersJob => Subscribers, TotalsJob => Totals, ReduceJob => Reduce);

/// An experiment at the step on screen.
#[derive(Default)]
struct Scene {
    picture: Html,
    why: String,
    /// What comes only at the end. It stands below the transport, which then does not move under the pointer.
    afterword: Html,
}

#[derive(PartialEq, Properties)]
pub(crate) struct LabScreenProps {
    pub(crate) session: Session,
}

#[component]
pub(crate) fn LabScreen(LabScreenProps { session }: &LabScreenProps) -> Html {
    let ui = use_ui();
    let Job::Lab(draft) = &session.draft.job else { return Html::default() };
    let (title, settings) = match draft {
        LabJob::Subscribers(job) => (Id("lab-subscribers"), subscribers::settings(&ui, job)),
        LabJob::Totals(job) => (Id("lab-totals"), totals::settings(&ui, job)),
        LabJob::Reduce(job) => (Id("lab-reduce"), reduce::settings(&ui, job)),
    };
    let Scene { picture, why, afterword } = scene(&ui, session).unwrap_or_default();
    html! {
        <div class="screen lab">
            <section class="panel" aria-label={t!(ui, title)}>
                { settings }
                <Problem error={session.error.clone()} />
                <div class="scene" data-part="stage">
                    <div class="picture">{ picture }</div>
                    <RunStatus progress={session.progress} stale={session.is_stale()} />
                </div>
                <p class="lab-why" data-part="why">{ &why }</p>
                <Announcer text={why} playing={session.playing} />
                <Transport session={session.clone()} />
                { afterword }
                { limit(&ui, session) }
            </section>
        </div>
    }
}

fn scene(ui: &Ui, session: &Session) -> Option<Scene> {
    let run = session.run.as_ref()?;
    let (Job::Lab(job), JobFrame::Lab(now)) = (&run.scenario.job, &run.frame.job) else { return None };
    let step = run.frame.step as u32;
    Some(match (job, now) {
        (LabJob::Subscribers(job), LabFrame::Subscribers(now)) => subscribers::scene(ui, job, now, step),
        (LabJob::Totals(job), LabFrame::Totals(now)) => totals::scene(ui, job, now),
        (LabJob::Reduce(job), LabFrame::Reduce(now)) => reduce::scene(ui, job, now, step),
        _ => return None,
    })
}

/// Owns up to where an endless run stops.
fn limit(ui: &Ui, session: &Session) -> Option<Html> {
    let run = session.run.as_ref().filter(|run| matches!(&run.overview.job, JobOverview::Lab(lab) if lab.endless))?;
    let class = if run.frame.step == run.overview.steps { "notice" } else { "footnote muted" };
    Some(html! { <p {class} data-part="transport">{ t!(ui, "lab-limit", steps = run.overview.steps) }</p> })
}

/// A choice between two ways, the second of which is `true`. Each has a name and a tooltip.
fn either(ui: &Ui, label: Id, ways: [(Id, Id); 2], chosen: bool, on_choose: Callback<bool>) -> Html {
    let way = |(value, (name, detail)): (bool, (Id, Id))| (value, t!(ui, name).into(), t!(ui, detail));
    segments(t!(ui, label), [false, true].into_iter().zip(ways).map(way), chosen, on_choose)
}

fn bounds(ui: &Ui, records: Option<u32>, on_choose: Callback<Option<u32>>) -> Html {
    let ways = [(Id("lab-bounded"), Id("lab-bounded-is")), (Id("lab-unbounded"), Id("lab-unbounded-is"))];
    let choose = on_choose.reform(move |endless: bool| (!endless).then_some(records.unwrap_or(BOUNDED_RECORDS)));
    either(ui, Id("lab-bounds"), ways, records.is_none(), choose)
}
