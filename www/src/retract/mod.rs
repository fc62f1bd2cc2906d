//! The Retract screen: a query and its rows on the left, and on the right what Flink does with them.

mod changelog;
mod drawer;
mod editor;
mod examples;
mod file_table;
mod grid;
mod input;
mod result;
mod rows;
mod sheet;
mod stage;
mod subtask;
mod switches;
mod syntax;
mod why;

use skewlab::Place;
use skewlab::player::protocol::{
    EventView, Frame, JobFrame, JobOverview, OperatorView, Reason, RowView, Selection, SqlFrame, SqlOverview,
};
use skewlab::scenario::{Job, Scenario, SqlJob};
use yew::prelude::*;

pub(crate) use examples::Spellings;
pub(crate) use file_table::{above_old_script, add_file_table, read_table_again};

use crate::shared::{Shared, use_part};
use crate::state::Session;
use crate::ui::use_ui;
use crate::widgets::{Problem, RunStatus, Transport, notice};

/// The run at the step on screen.
#[derive(Clone, PartialEq, Properties)]
struct Moment {
    job: Shared<SqlJob>,
    plan: Shared<SqlOverview>,
    frame: Shared<Frame>,
    now: Shared<SqlFrame>,
    is_last: bool,
    selection: Option<Selection>,
}

impl Moment {
    fn operator(&self, index: u32) -> &OperatorView {
        &self.plan.operators[index as usize]
    }

    /// A row that `emitter` sent, with its cells in the order that they had before any `Calc` rearranged them, so that
    /// it is recognisable all along its way.
    fn familiar(&self, emitter: u32, row: &RowView) -> RowView {
        let upstream = &self.plan.operators[..=emitter as usize];
        let original = upstream.iter().rfind(|operator| operator.kind != "Calc").map_or(&[][..], |it| &it.columns);
        // A `Calc` may rename a column, and its detail then has the old name.
        let OperatorView { columns, detail, .. } = self.operator(emitter);
        let place = |name: &String| {
            columns.iter().position(|it| it == name).or_else(|| detail.split(", ").position(|it| it == name))
        };
        let places: Vec<_> = original.iter().filter_map(place).collect();
        let is_complete = places.len() == row.cells.len() && (0..places.len()).all(|it| places.contains(&it));
        let cells = places.iter().filter_map(|place| row.cells.get(*place).cloned()).collect();
        if is_complete { RowView { kind: row.kind, cells } } else { row.clone() }
    }

    /// The row that an event is about.
    fn subject(&self, event: &EventView) -> Option<RowView> {
        match (&event.input, event.operator.checked_sub(1)) {
            (Some(input), Some(emitter)) if event.reason != Reason::Written => Some(self.familiar(emitter, input)),
            (input, _) => input.as_ref().or(event.emitted.first()).cloned(),
        }
    }

    /// Whether the selection is this input row, or was made from it.
    fn lights_input(&self, input: u64) -> bool {
        self.selection == Some(Selection::Record(input))
            || self.now.lineage.as_ref().is_some_and(|lineage| lineage.inputs.iter().any(|(row, _)| *row == input))
    }

    /// The parts of the script that this step ran. Operators that only pass a row along count when nothing else ran.
    fn running_spans(&self) -> Vec<skewlab::Span> {
        let events = self.now.step.iter().flat_map(why::telling_events);
        events.flat_map(|event| self.operator(event.operator).spans.iter().copied()).collect()
    }
}

fn job_of(scenario: &Scenario) -> Option<&SqlJob> {
    if let Job::Sql(job) = &scenario.job { Some(job) } else { None }
}

#[hook]
fn use_moment(session: &Session) -> Option<Moment> {
    let run = session.run.as_ref();
    let job = use_part(run.map(|run| &run.scenario), job_of);
    let plan = use_part(run.map(|run| &run.overview), |overview| match &overview.job {
        JobOverview::Sql(plan) => Some(plan),
        _ => None,
    });
    let now = use_part(run.map(|run| &run.frame), |frame| match &frame.job {
        JobFrame::Sql(now) => Some(now),
        _ => None,
    })?;
    let (frame, selection) = (run?.frame.clone(), session.selection.clone());
    Some(Moment { job: job?, plan: plan?, is_last: frame.step == run?.overview.steps, frame, now, selection })
}

#[derive(PartialEq, Properties)]
pub(crate) struct RetractScreenProps {
    pub(crate) session: Session,
}

#[component]
pub(crate) fn RetractScreen(RetractScreenProps { session }: &RetractScreenProps) -> Html {
    let ui = use_ui();
    let moment = use_moment(session);
    let Some(draft) = use_part(Some(&session.draft), job_of) else { return Html::default() };
    let place = session.error.as_ref().map(|error| error.place().clone());
    let mistake = if let Some(Place::Text(span)) = place { Some(span) } else { None };
    let running = moment.as_ref().filter(|it| it.job.script == draft.script).map(Moment::running_spans);
    let notices = session.run.iter().filter(|_| session.error.is_none()).flat_map(|run| &run.overview.notices);
    html! {
        <div class="screen retract">
            <aside class="panel side">
                <examples::Examples chosen={session.example} has_own={session.own.is_some()} />
                <h2>{ t!(ui, "query") }</h2>
                <editor::Editor script={draft.script.clone()} running={running.unwrap_or_default()} {mistake} />
                <Problem error={session.error.clone()} />
                <>{ for notices.map(|it| notice(&ui, it)) }</>
                <input::Input draft={&draft} moment={moment.clone()} mistake={place} />
                { crate::reading::files_of(session) }
                <switches::Switches draft={&draft} />
            </aside>
            <section class="panel stage" aria-label={t!(ui, "stage")}>
                <div class="scene">
                    if let Some(moment) = &moment {
                        <stage::Stage moment={moment.clone()} parallelism={draft.parallelism}
                            show_accumulators={session.show_accumulators} />
                        <why::Why ..moment.clone() />
                        <drawer::Drawer moment={moment.clone()} detail={session.detail} />
                    }
                    <RunStatus progress={session.progress} stale={session.is_stale()} />
                </div>
                <Transport session={session.clone()} />
            </section>
            <section class="panel changelog" aria-label={t!(ui, "changelog")}>
                if let Some(moment) = moment.clone() { <changelog::Changelog {moment} sink={draft.sink} /> }
            </section>
            <section class="panel result" aria-label={t!(ui, "result")}>
                if let Some(moment) = moment { <result::ResultTable ..moment /> }
            </section>
        </div>
    }
}
