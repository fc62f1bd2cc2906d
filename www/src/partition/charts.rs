//! Records per key group, and per subtask.

use skewlab::player::protocol::{KeyGroupLoad, PartitionOverview, Selection};
use yew::prelude::*;

use super::bar_chart::{Band, Bar, BarChart, Rows, Series};
use super::{Totals, key_colour, key_name};
use crate::shared::use_shared;
use crate::state::{Detail, SessionAction};
use crate::ui::{Ui, use_ui};
use crate::words::{Id, numbers};

#[component]
pub(super) fn Charts(totals: &Totals) -> Html {
    let (ui, Totals { loads, lit, .. }) = (use_ui(), totals);
    let basis = totals.basis(&ui);
    let per_group = use_shared((loads.clone(), ui.language), |(loads, _)| per_key_group(&ui, loads));
    let per_subtask = use_shared((loads.clone(), ui.language), |(loads, _)| per_subtask(&ui, loads));
    let table = |rows: fn(&Ui, &Totals) -> Rows| {
        let (ui, totals) = (ui.clone(), totals.clone());
        Callback::from(move |()| rows(&ui, &totals))
    };
    let groups = loads.clone();
    let pick_group = ui.on(move |slot| {
        let group = groups.key_groups.iter().find(|group| group.key_group == slot);
        SessionAction::Select(group.map(|group| Selection::Key(group.top_key.rank)))
    });
    html! {
        <>
            if !loads.key_groups.is_empty() {
                <figure class="per-group" data-part="key-group-chart">
                    <BarChart title={t!(ui, "chart-key-groups")} series={per_group} table={table(key_group_rows)}
                        basis={basis.clone()} lit={lit.key_group} lit_band={lit.receiver} on_pick={pick_group} />
                </figure>
            }
            <figure class="per-subtask" data-part="subtask-chart">
                <BarChart title={t!(ui, "chart-subtasks")} series={per_subtask} table={table(subtask_rows)}
                    {basis} lit={lit.receiver} lit_band={None} is_live=true
                    on_pick={ui.on(|slot| SessionAction::Inspect(Detail::Subtask(slot)))} />
            </figure>
        </>
    }
}

fn per_key_group(ui: &Ui, loads: &PartitionOverview) -> Series {
    let bar = |group: &KeyGroupLoad| {
        let top = &group.top_key;
        let heading = t!(ui, "tip-key-group", group = group.key_group.to_string(), subtask = group.subtask);
        let keys = t!(ui, "tip-keys", count = group.distinct_keys, key = key_name(&top.label));
        let others = if group.distinct_keys > 1 { format!(" +{}", group.distinct_keys - 1) } else { String::new() };
        Bar {
            slot: group.key_group,
            value: group.records,
            colour: key_colour(top.rank),
            // A key that is little of its bar would be no name for it.
            caption: (top.rank < 6 && top.records >= group.records / 4)
                .then(|| key_name(&top.label).to_owned() + &others),
            tip: vec![heading, records(ui, group.records, loads.records), keys],
        }
    };
    let bands = loads.receivers.iter().zip(0u32..).filter_map(|(load, index)| {
        let (first, last) = load.key_groups?;
        Some(Band { first, last, names: [t!(ui, "subtask", index = index), index.to_string()] })
    });
    Series {
        slots: loads.max_parallelism,
        bars: loads.key_groups.iter().map(bar).collect(),
        bands: bands.collect(),
        band_title: t!(ui, "column-subtask"),
        mean: None,
    }
}

fn per_subtask(ui: &Ui, loads: &PartitionOverview) -> Series {
    let slots = loads.receivers.len() as u32;
    let total = loads.receivers.iter().fold(0, |total, load| load.records.saturating_add(total));

    let bars = loads.receivers.iter().zip(0u32..).map(|(load, slot)| {
        let is_hot = loads.skew.is_hot(slot);
        Bar {
            slot,
            value: load.records,
            colour: if is_hot { "--hot" } else { "--bar" },
            caption: is_hot.then(|| t!(ui, "busiest")),
            tip: vec![t!(ui, "subtask", index = slot), records(ui, load.records, total)],
        }
    });
    Series {
        slots,
        bars: bars.collect(),
        bands: Vec::new(),
        band_title: String::new(),
        mean: Some((total as f64 / f64::from(slots), t!(ui, "mean"))),
    }
}

fn key_group_rows(ui: &Ui, totals: &Totals) -> Rows {
    let names = [Id("column-group"), Id("records"), Id("column-subtask"), Id("distinct-keys")];
    let row = |group: &KeyGroupLoad| {
        let numbers = [group.key_group.into(), group.records, group.subtask.into(), group.distinct_keys];
        numbers.iter().map(|it: &u64| Some(it.to_string())).chain(group.top_key.cells.clone()).collect()
    };
    [heading(ui, totals, &names)].into_iter().chain(totals.loads.key_groups.iter().map(row)).collect()
}

fn subtask_rows(ui: &Ui, totals: &Totals) -> Rows {
    let rows = totals.loads.receivers.iter().enumerate().map(|(subtask, load)| {
        let none = || vec![Some(String::new()); totals.job.key.len()];
        let largest = load.keys.first().map_or_else(none, |key| key.cells.clone());
        [Some(subtask.to_string()), Some(load.records.to_string())].into_iter().chain(largest).collect()
    });
    [heading(ui, totals, &[Id("column-subtask"), Id("records")])].into_iter().chain(rows).collect()
}

/// These names, the first with what the figures rest on, and then one for each column of the largest key.
fn heading(ui: &Ui, totals: &Totals, names: &[Id]) -> Vec<Option<String>> {
    let mut heading: Vec<_> = names.iter().map(|name| t!(ui, *name)).collect();
    if let Some(basis) = totals.basis(ui) {
        heading[0] += &format!(" ({basis})");
    }
    match &totals.job.key[..] {
        [_] => heading.push(t!(ui, "largest-key")),
        key => heading.extend(key.iter().map(|column| t!(ui, "largest-key-column", column = &column.name))),
    }
    heading.into_iter().map(Some).collect()
}

fn records(ui: &Ui, count: u64, total: u64) -> String {
    t!(ui, "tip-records", count = count, share = numbers::percent(numbers::share(count, total)))
}
