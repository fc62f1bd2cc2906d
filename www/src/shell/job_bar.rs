//! The header's part for the user's own work: the name of the job on screen, undo and redo, and the way to the list.

use yew::prelude::*;

use crate::state::{Action, JobStatus, SessionAction};
use crate::ui::use_ui;
use crate::widgets::Icon;
use crate::words::Id;

#[derive(Clone, PartialEq, Properties)]
pub(crate) struct JobBarProps {
    /// Absent until what is on screen is one of the user's jobs.
    pub(crate) job: Option<JobStatus>,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
}

#[component]
pub(super) fn JobBar(JobBarProps { job, can_undo, can_redo }: &JobBarProps) -> Html {
    let ui = use_ui();
    // A disabled button would drop the keyboard's focus at the last step.
    let button = |icon: Icon, name: Id, is_possible: bool, action: fn() -> SessionAction| {
        html! {
            <button class="quiet square" aria-label={t!(ui, name)} title={t!(ui, name)}
                aria-disabled={(!is_possible).to_string()} onclick={is_possible.then(|| ui.on(move |_| action()))}>
                { icon.draw() }
            </button>
        }
    };
    let is_unsaved = job.as_ref().is_some_and(|job| job.is_unsaved);
    html! {
        <div class={classes!("job-bar", is_unsaved.then_some("unsaved"))}>
            if let Some(job) = job {
                <p class="job-name" title={job.name.clone()}>
                    <span class="clip">{ &job.name }</span>
                    <span class="job-state">{ t!(ui, if is_unsaved { Id("job-unsaved") } else { Id("job-saved") }) }</span>
                </p>
            }
            { button(Icon::Undo, Id("undo"), *can_undo, || SessionAction::Undo) }
            { button(Icon::Redo, Id("redo"), *can_redo, || SessionAction::Redo) }
            <button class="my-jobs" aria-label={t!(ui, "my-jobs")} onclick={ui.on(|_| Action::ShowJobs)}>
                { Icon::Folder.draw() }<span>{ t!(ui, "my-jobs") }</span>
            </button>
        </div>
    }
}
