//! The order in which the rows of several tables arrive. Within a table, it is always the table's own.

use skewlab::player::protocol::InputTable;
use skewlab::scenario::SqlJob;
use yew::prelude::*;

use super::Moment;
use crate::ui::use_ui;
use crate::widgets::menu;

/// The scenario lists each turn, so a table that goes first must be small enough for a link.
const MOST_TURNS: u64 = 1000;

#[component]
pub(super) fn Arrival(moment: &Moment) -> Html {
    let ui = use_ui();
    let Moment { plan, job, .. } = moment;
    let names: Option<Vec<_>> = plan.inputs.iter().map(|input| input.name.as_ref()).collect();
    let Some(names) = names.filter(|names| names.len() > 1) else { return Html::default() };
    let turns: Vec<_> = plan.arrivals.iter().map(|&input| names[input as usize].clone()).collect();

    let first = |(input, name): (&InputTable, &&String)| {
        let turns = vec![(*name).clone(); input.rows.min(MOST_TURNS) as usize];
        (1..=MOST_TURNS).contains(&input.rows).then(|| (turns, t!(ui, "arrival-first", table = *name)))
    };
    let mut presets = vec![(Vec::new(), t!(ui, "arrival-turns"))];
    presets.extend(plan.inputs.iter().zip(&names).filter_map(first));
    if presets.iter().all(|(turns, _)| *turns != job.interleave) {
        presets.push((job.interleave.clone(), t!(ui, "arrival-own")));
    }

    let mut counts = vec![0; names.len()];
    let rows = plan.arrivals.iter().map(|&input| {
        counts[input as usize] += 1;
        (input as usize, counts[input as usize] - 1)
    });
    let rows: Vec<(usize, u64)> = rows.collect();
    let name = |(input, index): (usize, u64)| moment.input_name(&ui, plan.inputs[input].first + index);
    let chip = |(place, &(input, index)): (usize, &(usize, u64))| {
        let swap = rows.get(place + 1).filter(|next| next.0 != input).map(|&next| {
            let (turns, title) =
                (turns.clone(), t!(ui, "arrival-swap", first = name((input, index)), second = name(next)));
            let onclick = ui.edit(move |job: &mut SqlJob, _| swap(&mut job.interleave, &turns, place));
            html! { <button class="quiet" aria-label={title.clone()} {title} {onclick}>{ "⇄" }</button> }
        });
        html! {
            <li><span class={classes!("turn", moment.input_classes(input, index))}>{ name((input, index)) }</span>{ for swap }</li>
        }
    };
    let set = ui.edit(|job: &mut SqlJob, turns| job.interleave = turns);
    html! {
        <section class="arrival" data-part="arrival">
            <div class="heading">
                <h2>{ t!(ui, "arrival") }</h2>{ menu(t!(ui, "arrival"), presets, |it| *it == job.interleave, set) }
            </div>
            <ol>
                <>{ for rows.iter().enumerate().map(chip) }</>
                if (rows.len() as u64) < moment.input_rows() { <li class="muted">{ "…" }</li> }
            </ol>
        </section>
    }
}

/// Swaps a turn on show with the next. The turns beyond those on show stay as they are.
fn swap(interleave: &mut Vec<String>, shown: &[String], place: usize) {
    interleave.splice(..shown.len().min(interleave.len()), shown.iter().cloned());
    interleave.swap(place, place + 1);
}
