//! Pasting rows, into a cell or through a dialog. Both say what they made of the text, and let the user say otherwise.

use skewlab::scenario::GridRow;
use yew::prelude::*;

use super::sheet::{self, Line};
use super::tables::Target;
use crate::browser::value_of;
use crate::shared::Shared;
use crate::ui::{Ui, use_ui};
use crate::widgets::{Modal, switch};

const PREVIEWED_ROWS: usize = 4;

/// A paste into a cell, with all that it takes to do it again in the other way.
#[derive(Clone, Default)]
pub(super) struct CellPaste {
    before: Vec<GridRow>,
    at: (usize, usize),
    text: String,
    had_header: bool,
    at_commas: Option<bool>,
    /// The grid that it left. Once that is edited, there is nothing more to say.
    pub(super) after: Vec<GridRow>,
}

impl CellPaste {
    pub(super) fn new(before: Vec<GridRow>, at: (usize, usize), text: String) -> Self {
        Self { before, at, text, ..Self::default() }
    }

    pub(super) fn apply(ui: &Ui, target: &Target, paste: Self, at_commas: Option<bool>) -> Shared<Self> {
        let names = target.column_names();
        let pasted = sheet::read(&paste.text, names.get(paste.at.1..).unwrap_or_default(), at_commas);
        let mut after = paste.before.clone();
        sheet::paste(&mut after, paste.at, pasted.lines);
        ui.edit(target.on_grid(|grid: &mut Vec<GridRow>, rows| *grid = rows)).emit(after.clone());
        Shared::new(Self { after, had_header: pasted.had_header, at_commas: pasted.at_commas, ..paste })
    }
}

/// What was decided about the last paste into a cell, if anything had to be.
pub(super) fn paste_note(
    ui: &Ui,
    target: &Target,
    paste: Shared<CellPaste>,
    set_paste: UseStateSetter<Option<Shared<CellPaste>>>,
) -> Html {
    let (words, target, last) = (ui.clone(), target.clone(), paste.clone());
    let again = move |on| set_paste.set(Some(CellPaste::apply(&words, &target, (*last).clone(), Some(on))));
    decisions(ui, paste.had_header, paste.at_commas, again.into())
}

fn decisions(ui: &Ui, had_header: bool, at_commas: Option<bool>, set_at_commas: Callback<bool>) -> Html {
    html! {
        if had_header || at_commas.is_some() {
            <div class="row footnote paste-note" role="status">
                if let Some(on) = at_commas { { switch(t!(ui, "paste-at-commas"), on, set_at_commas) } }
                if had_header { <span class="muted">{ t!(ui, "paste-header") }</span> }
            </div>
        }
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct PasteDialogProps {
    pub(super) target: Target,
    pub(super) can_append: bool,
    pub(super) on_close: Callback<()>,
}

#[component]
pub(super) fn PasteDialog(PasteDialogProps { target, can_append, on_close }: &PasteDialogProps) -> Html {
    let ui = use_ui();
    let (text, at_commas) = (use_state(String::new), use_state_eq(|| None));
    // Empty lines at the end would hold no later cell in its place.
    let pasted = Shared::new(sheet::read(text.trim_end_matches(['\r', '\n']), &target.column_names(), *at_commas));
    let take = |keep_old: bool| {
        let (pasted, on_close) = (pasted.clone(), on_close.clone());
        let edit = ui.edit(target.on_grid(move |grid: &mut Vec<GridRow>, ()| {
            grid.retain(|_| keep_old);
            sheet::paste(grid, (grid.len(), 0), pasted.lines.clone());
        }));
        move |_| [&edit, &on_close].into_iter().for_each(|callback| callback.emit(()))
    };
    let (set_text, set_at_commas, lines) = (text.setter(), at_commas.setter(), &pasted.lines);
    html! {
        <Modal title={t!(ui, "paste")} {on_close}>
            <div class="stack">
                <p class="muted">{ t!(ui, "paste-detail", columns = target.column_names().join(", ")) }</p>
                <textarea class="mono" rows="8" aria-label={t!(ui, "paste-label")} spellcheck="false" autofocus=true
                    oninput={move |event: InputEvent| set_text.set(value_of(&event))} />
                { decisions(&ui, pasted.had_header, pasted.at_commas, (move |on| set_at_commas.set(Some(on))).into()) }
                if !lines.is_empty() { { first_rows(&ui, target, lines) } }
                <div class="row">
                    <button class="primary" disabled={lines.is_empty()} onclick={take(false)}>
                        { t!(ui, "paste-replace") }
                    </button>
                    if *can_append {
                        <button disabled={lines.is_empty()} onclick={take(true)}>{ t!(ui, "paste-append") }</button>
                    }
                    <span class="muted">{ t!(ui, "row-count", count = lines.len() as u64) }</span>
                </div>
            </div>
        </Modal>
    }
}

fn first_rows(ui: &Ui, target: &Target, lines: &[Line]) -> Html {
    let row = |(kind, cells): &Line| {
        html! {
            <tr>
                <td>{ super::rows::kind(kind.unwrap_or_default()) }</td>
                for cell in cells { <td><span>{ cell.as_deref().unwrap_or(sheet::NULL) }</span></td> }
            </tr>
        }
    };
    html! {
        <div class="scroller first-rows" tabindex="0" role="group" aria-label={t!(ui, "first-rows")}>
            <table class="mono">
                <thead><tr><td />for column in &target.columns { <th>{ &column.name }</th> }</tr></thead>
                <tbody>{ for lines.iter().take(PREVIEWED_ROWS).map(row) }</tbody>
            </table>
        </div>
    }
}
