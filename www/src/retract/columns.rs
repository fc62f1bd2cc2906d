//! The name and the columns of a table that the script does not declare.

use skewlab::scenario::{Column, Rows, Table};
use yew::prelude::*;

use super::tables::Target;
use crate::browser::value_of;
use crate::ui::use_ui;
use crate::widgets::{Icon, Modal, icon_button};

#[derive(PartialEq, Properties)]
pub(super) struct ColumnsDialogProps {
    pub(super) target: Target,
    pub(super) on_close: Callback<()>,
}

#[component]
pub(super) fn ColumnsDialog(ColumnsDialogProps { target, on_close }: &ColumnsDialogProps) -> Html {
    let ui = use_ui();
    let rename = ui.type_in(target.on_table(|table: &mut Table, event: InputEvent| table.name = value_of(&event)));
    let add = ui.edit(target.on_table(|table: &mut Table, _: MouseEvent| {
        table.columns.push(Column { name: format!("column_{}", table.columns.len() + 1), data_type: "STRING".into() });
    }));
    let row = |(place, column): (usize, &Column)| {
        let retype = |field: fn(&mut Column) -> &mut String| {
            ui.type_in(target.on_table(move |table: &mut Table, event: InputEvent| {
                *field(&mut table.columns[place]) = value_of(&event);
            }))
        };
        let remove = ui.edit(target.on_table(move |table: &mut Table, _| remove_column(table, place)));
        html! {
            <div class="row mono">
                <input aria-label={t!(ui, "column-name")} value={column.name.clone()}
                    oninput={retype(|it| &mut it.name)} />
                <input aria-label={t!(ui, "column-type")} value={column.data_type.clone()}
                    oninput={retype(|it| &mut it.data_type)} />
                { icon_button(Icon::Close, t!(ui, "remove-column", name = &column.name), remove) }
            </div>
        }
    };
    html! {
        <Modal title={t!(ui, "columns")} {on_close}>
            <div class="stack">
                <label class="row">
                    { t!(ui, "table-name") }<input class="mono" value={target.name.clone()} oninput={rename} />
                </label>
                <>{ for target.columns.iter().enumerate().map(row) }</>
                <div class="row"><button onclick={add}>{ t!(ui, "add-column") }</button></div>
                <p class="muted">{ t!(ui, "columns-detail") }</p>
            </div>
        </Modal>
    }
}

fn remove_column(table: &mut Table, place: usize) {
    table.columns.remove(place);
    if let Rows::Grid(grid) = &mut table.rows {
        grid.iter_mut().filter(|row| place < row.cells.len()).for_each(|row| drop(row.cells.remove(place)));
    }
}
