//! The dialogs that the header opens.

use skewlab::player::protocol::Export;
use yew::prelude::*;

use super::job_list::JobList;
use super::keys::ShortcutList;
use super::share::Share;
use crate::retract::Spellings;
use crate::state::{Action, Dialog, Session, SessionAction};
use crate::ui::use_ui;
use crate::widgets::Modal;
use crate::words::Id;

#[derive(PartialEq, Properties)]
pub(crate) struct DialogsProps {
    pub(crate) dialog: Option<Dialog>,
    pub(crate) session: Session,
}

#[component]
pub(crate) fn Dialogs(DialogsProps { dialog, session }: &DialogsProps) -> Html {
    let ui = use_ui();
    let (title, body) = match dialog.clone() {
        None => return Html::default(),
        Some(Dialog::Keys) => (Id("shortcuts"), html! { <ShortcutList /> }),
        Some(Dialog::Export) => (Id("export"), html! { <Exports session={session.clone()} /> }),
        Some(Dialog::Jobs(entries)) => (Id("my-jobs"), html! { <JobList {entries} /> }),
        Some(Dialog::Share(offer)) => (Id("share"), html! { <Share {offer} /> }),
        Some(Dialog::Spellings(frames)) => (Id("spellings-title"), html! { <Spellings {frames} /> }),
    };
    html! { <Modal title={t!(ui, title)} on_close={ui.on(|()| Action::Show(None))}>{ body }</Modal> }
}

#[derive(PartialEq, Properties)]
struct ExportsProps {
    session: Session,
}

#[component]
fn Exports(ExportsProps { session }: &ExportsProps) -> Html {
    let ui = use_ui();
    let choices = [
        (Export::FlinkScript, Id("export-script"), Id("export-script-detail")),
        (Export::ChangelogText, Id("export-text"), Id("export-text-detail")),
        (Export::ChangelogCsv, Id("export-csv"), Id("export-csv-detail")),
    ];
    let choose = |what| {
        let dispatch = ui.dispatch.clone();
        move |_| {
            dispatch.emit(SessionAction::Export(what).into());
            dispatch.emit(Action::Show(None));
        }
    };
    html! {
        <div class="choices">
            if session.is_stale() { <p class="problem" role="alert">{ t!(ui, "export-stale") }</p> }
            else if !session.runs_draft() { <p class="notice" role="status">{ t!(ui, "export-waits") }</p> }
            else if session.race.is_replaying() { <p class="notice">{ t!(ui, "race-exported") }</p> }
            for (what, name, detail) in choices {
                <button disabled={session.is_stale() || !session.runs_draft()} onclick={choose(what)}>
                    <strong>{ t!(ui, name) }</strong><span class="muted">{ t!(ui, detail) }</span>
                </button>
            }
        </div>
    }
}
