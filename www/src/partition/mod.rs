//! The Partition screen: which subtask gets each record, why, and how uneven that leaves them.

mod bar_chart;
mod charts;
mod key_source;
mod key_table;
mod route;
mod settings;
mod skew;
mod so_far;
mod stage;

use skewlab::player::protocol::{Frame, JobFrame, JobOverview, PartitionFrame, PartitionOverview, Route, Selection};
use skewlab::scenario::{Job, PartitionJob, Partitioner, Scenario};
use yew::prelude::*;

pub(crate) use key_source::KeySource;
use so_far::Arrived;

use crate::reading::files_of;
use crate::shared::{Shared, use_part};
use crate::state::{Detail, Session};
use crate::ui::{Ui, use_ui};
use crate::widgets::{Announcer, Problem, RunStatus, Transport, notice};

/// The CSS custom property for a key. Only the most frequent have a colour of their own.
fn key_colour(rank: u32) -> &'static str {
    let colours = ["--key-0", "--key-1", "--key-2", "--key-3", "--key-4", "--key-5"];
    colours.get(rank as usize).unwrap_or(&"--key-other")
}

/// An empty key would be invisible.
pub(crate) fn key_name(label: &str) -> &str {
    if label.is_empty() { "''" } else { label }
}

/// What the selection lights up, in every panel.
#[derive(Clone, Copy, Default, PartialEq)]
struct Lit {
    record: Option<u64>,
    key: Option<u32>,
    key_group: Option<u32>,
    sender: Option<u32>,
    receiver: Option<u32>,
}

impl Lit {
    fn by(session: &Session, route: Option<&Route>) -> Self {
        use skewlab::player::protocol::RouteReason::KeyBy;
        match (session.detail, route) {
            (Some(Detail::Subtask(subtask)), _) => Self { receiver: Some(subtask), ..Self::default() },
            (_, Some(route)) => Self {
                record: if let Some(Selection::Record(input)) = session.selection { Some(input) } else { None },
                key: Some(route.rank),
                key_group: if let KeyBy { key_group, .. } = route.reason { Some(key_group) } else { None },
                sender: route.from,
                receiver: route.to,
            },
            _ => Self::default(),
        }
    }
}

/// What holds for the whole run, so panels that show only this rest while it plays.
#[derive(Clone, PartialEq, Properties)]
struct Totals {
    job: Shared<PartitionJob>,
    loads: Shared<PartitionOverview>,
    lit: Lit,
}

impl Totals {
    /// What the figures rest on, where that could be otherwise: one API's hash, or a sample of the records.
    fn basis(&self, ui: &Ui) -> Option<String> {
        let types = self.job.key.iter().map(|column| column.data_type.as_str()).collect::<Vec<_>>().join(", ");
        match self.job.partitioner {
            Partitioner::KeyBy => Some(t!(ui, "basis-hash", api = self.job.api.name(), types = types)),
            _ => (!self.loads.exact).then(|| t!(ui, "basis-estimate")),
        }
    }
}

/// The run at the step on screen.
#[derive(Clone, PartialEq, Properties)]
struct RunView {
    totals: Totals,
    frame: Shared<Frame>,
    now: Shared<PartitionFrame>,
}

fn job_of(scenario: &Scenario) -> Option<&PartitionJob> {
    if let Job::Partition(job) = &scenario.job { Some(job) } else { None }
}

#[hook]
fn use_run_view(session: &Session) -> Option<RunView> {
    let run = session.run.as_ref();
    let job = use_part(run.map(|run| &run.scenario), job_of);
    let loads = use_part(run.map(|run| &run.overview), |overview| match &overview.job {
        JobOverview::Partition(loads) => Some(loads),
        _ => None,
    });
    let now = use_part(run.map(|run| &run.frame), |frame| match &frame.job {
        JobFrame::Partition(now) => Some(now),
        _ => None,
    })?;
    let totals = Totals { job: job?, loads: loads?, lit: Lit::by(session, now.route.as_ref()) };
    Some(RunView { totals, frame: run?.frame.clone(), now })
}

#[derive(PartialEq, Properties)]
pub(crate) struct PartitionScreenProps {
    pub(crate) session: Session,
}

#[component]
pub(crate) fn PartitionScreen(PartitionScreenProps { session }: &PartitionScreenProps) -> Html {
    let ui = use_ui();
    let run_view = use_run_view(session);
    let draft = use_part(Some(&session.draft), job_of);
    let Some(draft) = draft else { return Html::default() };
    let totals = run_view.as_ref().map(|run_view| &run_view.totals);
    let files: Vec<_> = session.files.iter().map(|(_, info)| info.clone()).collect();
    let notices = session.run.iter().flat_map(|run| &run.overview.notices);
    html! {
        <div class="screen partition">
            <section class="panel stage" aria-label={t!(ui, "stage")}>
                <settings::Settings draft={&draft} key_groups={totals.map(|totals| totals.loads.max_parallelism)} />
                if let Some(example) = session.example { <p class="notice">{ t!(ui, example.lesson) }</p> }
                <Problem error={session.error.clone()} />
                <div class="scene" data-part="stage">
                    if let Some(run_view) = run_view.clone() { <stage::Stage ..run_view /> }
                    <RunStatus progress={session.progress} stale={session.is_stale()} />
                </div>
                <Transport session={session.clone()} />
                <Announcer text={run_view.as_ref().map(|it| stage::spoken(&ui, it)).unwrap_or_default()}
                    playing={session.playing} />
            </section>
            <div class="panel side">
                <section class="route" data-part="route" aria-live="polite">
                    if let Some(run_view) = &run_view {
                        <route::Why totals={run_view.totals.clone()} route={run_view.now.route.clone()} />
                    }
                </section>
                <section class="keys">
                    <div class="key-source" data-part="key-source">
                        <key_source::KeySource draft={&draft} {files} />
                        { files_of(session) }
                        <>{ for notices.map(|it| notice(&ui, it)) }</>
                    </div>
                    if let Some(totals) = totals.cloned() { <key_table::KeyTable ..totals /> }
                </section>
            </div>
            <section class="panel charts">
                if let Some(RunView { totals, now, .. }) = run_view.clone() {
                    <ContextProvider<Arrived> context={Arrived::at(&now, &totals.loads)}>
                        <charts::Charts ..totals />
                    </ContextProvider<Arrived>>
                }
            </section>
            <section class="panel skew" data-part="skew">
                if let Some(totals) = totals.cloned() { <skew::SkewPanel ..totals /> }
            </section>
        </div>
    }
}
