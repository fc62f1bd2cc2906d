//! The form, the functions and the parallelism, with some ready-made choices.

use skewlab::scenario::ReduceForm::{self, *};
use skewlab::scenario::ReduceJob;
use yew::prelude::*;

use crate::browser::value_of;
use crate::glossary::term;
use crate::ui::Ui;
use crate::widgets::{Stepper, menu, segments};
use crate::words::Id;

/// Each with its identity, accumulator and combiner.
const PRESETS: [(Id, ReduceForm, [&str; 3]); 8] = [
    (Id("lab-preset-sum"), Accumulator, ["0", "a + b", "a + b"]),
    (Id("lab-preset-subtract"), Accumulator, ["0", "a - b", "a - b"]),
    (Id("lab-preset-product"), Identity, ["1", "a * b", "a * b"]),
    (Id("lab-preset-bonus"), Identity, ["10", "a + b", "a + b"]),
    (Id("lab-preset-miscount"), Identity, ["0", "a + 1", "a + b"]),
    (Id("lab-preset-count"), Combiner, ["0", "a + 1", "a + b"]),
    (Id("lab-preset-halves"), Combiner, ["0", "a + b", "(a + b) / 2"]),
    (Id("lab-preset-text"), Combiner, ["''", "a || CAST(b AS STRING)", "a || b"]),
];

pub(in crate::lab) fn settings(ui: &Ui, job: &ReduceJob) -> Html {
    let forms = [
        (Accumulator, Id("lab-accumulator"), "reduce(accumulator)"),
        (Identity, Id("lab-and-identity"), "reduce(identity, accumulator)"),
        (Combiner, Id("lab-and-combiner"), "reduce(identity, accumulator, combiner)"),
    ];
    let forms = forms.map(|(form, name, call)| (form, t!(ui, name).into(), call.to_owned()));
    let function = |id: &'static str, name: Id, text: &String, field| {
        html! {
            <div class="lab-field" data-part="functions" data-spot={id}>
                { term(id, t!(ui, name)) }{ input(ui, name, text, field) }
            </div>
        }
    };
    html! {
        <>
            <div class="lab-settings">
                <div class="setting" data-part="presets">{ presets(ui, job) }</div>
                <div class="setting" data-part="form">
                    { segments(t!(ui, "lab-form"), forms, job.form, ui.edit(|job: &mut ReduceJob, to| job.form = to)) }
                </div>
                <div class="setting last" data-part="parallelism">
                    <h2>{ t!(ui, "parallelism") }</h2>
                    <Stepper label={t!(ui, "parallelism")} value={job.parallelism}
                        on_change={ui.edit(|job: &mut ReduceJob, to| job.parallelism = to)} />
                </div>
            </div>
            <div class="lab-fields">
                <div class="lab-field" data-part="values">
                    <span>{ t!(ui, "lab-values") }</span>
                    { input(ui, Id("lab-values"), &job.values, |job| &mut job.values) }
                </div>
                if job.form != Accumulator {
                    { function("identity", Id("lab-identity"), &job.identity, |job| &mut job.identity) }
                }
                { function("accumulator", Id("lab-accumulator"), &job.accumulator, |job| &mut job.accumulator) }
                if job.form == Combiner {
                    { function("combiner", Id("lab-combiner"), &job.combiner, |job| &mut job.combiner) }
                }
            </div>
            <p class="footnote muted" data-part="functions">
                { t!(ui, if job.form == Combiner { Id("lab-names-with-combiner") } else { Id("lab-names") }) }
            </p>
        </>
    }
}

fn input(ui: &Ui, name: Id, text: &str, field: fn(&mut ReduceJob) -> &mut String) -> Html {
    let oninput = ui.type_in(move |job: &mut ReduceJob, event: InputEvent| *field(job) = value_of(&event));
    html! {
        <input class="mono" aria-label={t!(ui, name)} spellcheck="false" autocapitalize="off" value={text.to_owned()}
            {oninput} />
    }
}

fn presets(ui: &Ui, job: &ReduceJob) -> Html {
    let chosen = PRESETS.iter().position(|(_, form, [identity, accumulator, combiner])| {
        (*form, *accumulator) == (job.form, &job.accumulator)
            && (*form == Accumulator || *identity == job.identity)
            && (*form != Combiner || *combiner == job.combiner)
    });
    let own = chosen.is_none().then(|| (None, t!(ui, "lab-preset-own")));
    let choices = own.into_iter().chain(PRESETS.iter().enumerate().map(|(at, preset)| (Some(at), t!(ui, preset.0))));
    let choose = ui.edit(|job: &mut ReduceJob, place: Option<usize>| {
        if let Some((_, form, functions)) = place.map(|place| PRESETS[place]) {
            job.form = form;
            [job.identity, job.accumulator, job.combiner] = functions.map(String::from);
        }
    });
    menu(t!(ui, "examples"), choices, |it| *it == chosen, choose)
}
