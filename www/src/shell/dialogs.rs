//! The dialogs that the header opens.

use skewlab::player::protocol::Export;
use yew::prelude::*;

use super::keys::ShortcutList;
use super::share::Share;
use crate::retract::Spellings;
use crate::state::{Action, Dialog, SessionAction};
use crate::ui::use_ui;
use crate::widgets::Modal;
use crate::words::Id;

#[derive(PartialEq, Properties)]
pub(crate) struct DialogsProps {
    pub(crate) dialog: Option<Dialog>,
}

#[component]
pub(crate) fn Dialogs(DialogsProps { dialog }: &DialogsProps) -> Html {
    let ui = use_ui();
    let (title, body) = match dialog.clone() {
        None => return Html::default(),
        Some(Dialog::Keys) => (Id("shortcuts"), html! { <ShortcutList /> }),
        Some(Dialog::Export) => (Id("export"), html! { <Exports /> }),
        Some(Dialog::Share(offer)) => (Id("share"), html! { <Share {offer} /> }),
        Some(Dialog::Spellings(frames)) => (Id("spellings-title"), html! { <Spellings {frames} /> }),
    };
    html! { <Modal title={t!(ui, title)} on_close={ui.on(|()| Action::Show(None))}>{ body }</Modal> }
}

#[component]
fn Exports() -> Html {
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
            for (what, name, detail) in choices {
                <button onclick={choose(what)}>
                    <strong>{ t!(ui, name) }</strong><span class="muted">{ t!(ui, detail) }</span>
                </button>
            }
        </div>
    }
}
