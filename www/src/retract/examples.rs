//! The gallery's menu, and the three spellings of "current city" side by side.

use skewlab::player::protocol::{JobFrame, Reply};
use skewlab::sort_by_key;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::editor::highlight;
use super::job_of;
use crate::browser::value_of;
use crate::gallery::{self, Example, SHELVES, SPELLINGS};
use crate::shared::Shared;
use crate::state::Action;
use crate::ui::use_ui;
use crate::widgets::Problem;

#[derive(PartialEq, Properties)]
pub(super) struct ExamplesProps {
    pub(super) chosen: Option<&'static Example>,
}

#[component]
pub(super) fn Examples(&ExamplesProps { chosen }: &ExamplesProps) -> Html {
    let ui = use_ui();
    let menu = use_node_ref();
    use_effect_with((menu.clone(), chosen), |(menu, chosen)| {
        menu.cast::<HtmlSelectElement>().iter().for_each(|menu| menu.set_value(chosen.map_or("", |it| it.name)));
    });
    let onchange = ui.dispatch.filter_reform(|event: Event| gallery::named(&value_of(&event)).map(Action::OpenExample));
    let onchange = move |event| _ = onchange.emit(event);
    html! {
        <div class="examples" data-part="examples">
            <select ref={menu} aria-label={t!(ui, "examples")} {onchange}>
                <option value="" hidden=true>{ t!(ui, "fix-open-example") }</option>
                for (heading, examples) in SHELVES {
                    <optgroup label={t!(ui, heading)}>
                        for example in examples { <option value={example.name}>{ t!(ui, example.title) }</option> }
                    </optgroup>
                }
            </select>
            if let Some(example) = chosen {
                <p class="lesson muted">
                    { t!(ui, example.lesson) }{ " " }
                    if SPELLINGS.contains(example) {
                        <button class="link" onclick={ui.on(|_| Action::CompareSpellings)}>
                            { t!(ui, "spellings-open") }
                        </button>
                    }
                </p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct SpellingsProps {
    pub(crate) frames: Shared<Vec<Reply>>,
}

#[component]
pub(crate) fn Spellings(SpellingsProps { frames }: &SpellingsProps) -> Html {
    let ui = use_ui();
    let answers: Vec<_> = frames.iter().map(people_per_city).collect();
    let mut cities: Vec<_> = answers.iter().flatten().map(|(city, _)| *city).collect();
    sort_by_key(&mut cities, |city| *city);
    cities.dedup();
    let column = |(place, example): (usize, &'static Example)| {
        let script = job_of(&example.scenario()).map(|job| job.script.clone()).unwrap_or_default();
        let error = if let Some(Reply::Failed(error)) = frames.get(place) { Some(error.clone()) } else { None };
        let row = |city: &&str| {
            let people_in = |nth: usize| answers[nth].iter().find(|(own, _)| own == city).map(|(_, people)| *people);
            let people = people_in(place);
            let differs = (0..answers.len()).any(|other| people_in(other) != people);
            html! {
                <tr class={differs.then_some("differs")}>
                    <td>{ *city }</td><td class="end">{ people.unwrap_or("–") }</td>
                    <td class="mark">if differs { { "≠" } }</td>
                </tr>
            }
        };
        let dispatch = ui.dispatch.clone();
        let open = move |_| {
            dispatch.emit(Action::OpenExample(example));
            dispatch.emit(Action::Show(None));
        };
        html! {
            <section>
                <h3>{ t!(ui, example.title) }</h3>
                <p class="muted">{ t!(ui, example.lesson) }</p>
                <div><table class="mono"><tbody>{ for cities.iter().map(row) }</tbody></table><Problem {error} /></div>
                <div class="code"><pre>{ highlight(&script, &[], None) }</pre></div>
                <button onclick={open}>{ t!(ui, "spellings-watch") }</button>
            </section>
        }
    };
    html! {
        <>
            <p>{ t!(ui, "spellings-detail") }</p>
            <div class="spellings">{ for SPELLINGS.iter().enumerate().map(column) }</div>
        </>
    }
}

fn people_per_city(reply: &Reply) -> Vec<(&str, &str)> {
    let Reply::Frame(frame) = reply else { return Vec::new() };
    let JobFrame::Sql(last) = &frame.job else { return Vec::new() };
    let rows = last.result.rows.iter().filter_map(|row| row.stream.as_ref());
    rows.filter_map(|cells| Some((cells.first()?.as_str(), cells.get(1)?.as_str()))).collect()
}
