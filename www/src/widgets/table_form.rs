//! A chart's numbers as a table, for those who cannot see it or who want them exactly.

use yew::prelude::*;

use super::save::cells;
use super::{Modal, save_table};
use crate::shared::Shared;
use crate::ui::{Ui, use_ui};

/// A larger table would freeze the page. The file that it saves is whole.
const MOST_CELLS: usize = 12_000;

/// `None` is NULL.
type Rows = Vec<Vec<Option<String>>>;

/// A button that opens `rows`, the first of which is the heading. They are made at the press, and then keep still.
pub(crate) fn table_form<Cell: Into<Option<String>>>(
    ui: &Ui,
    file: &'static str,
    title: &str,
    rows: impl Fn() -> Vec<Vec<Cell>> + 'static,
) -> Html {
    let rows = Callback::from(move |()| rows().into_iter().map(cells).collect::<Rows>());
    let name = t!(ui, "table-form-of", title = title);
    html! { <TableForm {file} {name} title={title.to_owned()} {rows} /> }
}

#[derive(PartialEq, Properties)]
struct TableFormProps {
    file: &'static str,
    name: String,
    title: String,
    rows: Callback<(), Rows>,
}

#[component]
fn TableForm(TableFormProps { file, name, title, rows }: &TableFormProps) -> Html {
    let ui = use_ui();
    let opened = use_state(|| None::<Shared<Rows>>);
    let (open, close, rows) = (opened.setter(), opened.setter(), rows.clone());
    html! {
        <>
            <button class="link save" aria-label={name.clone()} aria-haspopup="dialog"
                onclick={move |_| open.set(Some(Shared::new(rows.emit(()))))}>
                { t!(ui, "table-form") }
            </button>
            if let Some(rows) = &*opened {
                <Modal title={title.clone()} on_close={move |()| close.set(None)}>
                    <Table file={*file} title={title.clone()} {rows} />
                </Modal>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct TableProps {
    file: &'static str,
    title: String,
    rows: Shared<Rows>,
}

/// A component of its own, so that it rests while the run behind it plays.
#[component]
fn Table(TableProps { file, title, rows }: &TableProps) -> Html {
    let ui = use_ui();
    let Some((heading, body)) = rows.split_first() else { return Html::default() };
    let (shown, saved) = (body.len().min(MOST_CELLS / heading.len().max(1)), rows.clone());
    let cell = |(place, cell): (usize, &Option<String>)| {
        let cell = cell.as_ref().map_or_else(|| html! { <span class="muted">{ "NULL" }</span> }, Html::from);
        html! { if place == 0 { <th scope="row">{ cell }</th> } else { <td>{ cell }</td> } }
    };
    html! {
        <>
            <div class="scroller table-form" tabindex="0" role="group" aria-label={title.clone()}>
                <table>
                    <thead><tr>for name in heading { <th scope="col">{ name.clone() }</th> }</tr></thead>
                    <tbody>for row in &body[..shown] { <tr>{ for row.iter().enumerate().map(cell) }</tr> }</tbody>
                </table>
            </div>
            <div class="heading">
                <span class="muted footnote">
                    { t!(ui, "table-form-rows", shown = shown as u64, all = body.len() as u64) }
                </span>
                { save_table(&ui, file, title, move || (*saved).clone()) }
            </div>
        </>
    }
}
