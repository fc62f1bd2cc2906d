//! Every cure by rank, the price and the code of the one in the second lane, and the cures that only seem to work.

use skewlab::player::protocol::{Language, Outcome, Snippet, Verdict};
use skewlab::scenario::{Cure, SkewJob};
use yew::prelude::*;

use super::Study;
use super::wording::{self, cure_idea, cure_name, duration, ratio};
use crate::browser;
use crate::ui::{Ui, use_ui};
use crate::widgets::{Stepper, save_table};
use crate::words::{Id, numbers};

/// Each with what it means.
const COLUMNS: [(Id, Id); 7] = [
    (Id("fix-column-cure"), Id("fix-cures-detail")),
    (Id("fix-column-finish"), Id("fix-column-finish-detail")),
    (Id("fix-column-speedup"), Id("fix-column-speedup-detail")),
    (Id("fix-column-stages"), Id("figure-ratio-detail")),
    (Id("fix-column-sent"), Id("fix-column-sent-detail")),
    (Id("fix-column-state"), Id("fix-column-state-detail")),
    (Id("fix-column-batch"), Id("fix-column-batch-detail")),
];

#[component]
pub(super) fn Cures(study: &Study) -> Html {
    let ui = use_ui();
    let ranked = study.overview.advice.outcomes().filter(|outcome| !outcome.cure.is_mistake());
    let (saved, words) = (study.clone(), ui.clone());
    html! {
        <section class="panel cures" tabindex="-1">
            <div class="heading" data-part="cures">
                <h2>{ t!(ui, "fix-cures") }</h2>
                <span class="muted footnote">{ t!(ui, "fix-cures-detail") }</span>
                { save_table(&ui, "cures.csv", &t!(ui, "fix-cures"), move || spreadsheet(&words, &saved)) }
            </div>
            <div class="scroller" data-part="cures">
                <table>
                    <thead>
                        <tr>for (name, detail) in COLUMNS { <th title={t!(ui, detail)}>{ t!(ui, name) }</th> }</tr>
                    </thead>
                    <tbody>{ for ranked.enumerate().map(|(rank, outcome)| row(&ui, study, rank, outcome)) }</tbody>
                </table>
            </div>
            { recipe(&ui, study, study.outcome_in(1)) }
        </section>
    }
}

fn row(ui: &Ui, study: &Study, rank: usize, outcome: &Outcome) -> Html {
    let (advice, cure) = (&study.overview.advice, outcome.cure);
    let fastest = advice.cures.iter().map(|it| it.speedup).fold(1.0, f64::max);
    let is_chosen = study.overview.lanes[1] == cure;
    html! {
        <tr key={cure as u8} class={classes!("pick", is_chosen.then_some("lit"))}
            onclick={study.play_in(ui, 1).reform(move |_| cure)}>
            <td>
                <span class="rank muted">if rank > 0 { { rank } }</span>
                <button class="plain" aria-pressed={is_chosen.to_string()}>{ cure_name(ui, advice, cure) }</button>
                if matches!(cure, Cure::Salt | Cure::SaltHotKeys | Cure::SplitDistinct) { { salts(ui, advice.salts) } }
            </td>
            if matches!(outcome.verdict, Verdict::Fails { .. }) {
                <td colspan="6" class="bad wraps">{ wording::verdict(ui, &outcome.verdict) }</td>
            } else {
                <td>
                    { duration(outcome.finish_us) }
                    if outcome.keeps_up == Some(false) { <span class="bad">{ " " }{ t!(ui, "fix-falls-behind") }</span> }
                </td>
                <td>
                    <i class="gain" ~style={format!("--gain:{:.0}%", outcome.speedup / fastest * 100.0)} />
                    { ratio(outcome.speedup) }{ "×" }
                </td>
                <td>{ stages(outcome) }</td>
                <td>{ numbers::count(outcome.records_sent) }</td>
                <td>{ numbers::count(outcome.state_entries) }</td>
                if outcome.verdict == Verdict::Correct {
                    <td class="good">{ t!(ui, "fix-equal") }</td>
                } else {
                    <td class="bad">{ t!(ui, "fix-unequal") }</td>
                }
            }
        </tr>
    }
}

fn stages(outcome: &Outcome) -> String {
    outcome.stages.iter().map(|stage| ratio(stage.busiest_over_mean)).collect::<Vec<_>>().join(" → ")
}

fn salts(ui: &Ui, value: u32) -> Html {
    html! {
        <span class="salts" onclick={|event: MouseEvent| event.stop_propagation()}>
            <Stepper label={t!(ui, "fix-salts")} {value} doubles=true
                on_change={ui.edit(|job: &mut SkewJob, to| job.tuning.salts = Some(to))}
                on_clear={ui.edit(|job: &mut SkewJob, ()| job.tuning.salts = None)} />
            <span class="muted">{ t!(ui, "fix-ways") }</span>
        </span>
    }
}

/// The table with the wrong cures too, and with bare numbers. A run that fails has none.
fn spreadsheet(ui: &Ui, study: &Study) -> Vec<Vec<String>> {
    let mut heading = COLUMNS.map(|(name, _)| t!(ui, name)).to_vec();
    heading[1].push_str(" (ms)");
    let row = |outcome: &Outcome| {
        let figures = [
            (outcome.finish_us as f64 / 1e3).to_string(),
            ratio(outcome.speedup),
            stages(outcome),
            outcome.records_sent.to_string(),
            outcome.state_entries.to_string(),
        ];
        let figures = if outcome.stages.is_empty() { Default::default() } else { figures };
        let name = cure_name(ui, &study.overview.advice, outcome.cure);
        [name].into_iter().chain(figures).chain([wording::verdict(ui, &outcome.verdict)]).collect()
    };
    let advice = &study.overview.advice;
    wording::with_hash(ui, advice, [heading].into_iter().chain(advice.outcomes().map(row)).collect())
}

fn recipe(ui: &Ui, study: &Study, outcome: &Outcome) -> Html {
    let is_cure = outcome.cure != Cure::None && !outcome.cure.is_mistake();
    html! {
        <div class="recipe" data-part="code">
            <div class="stack">
                <h3>{ cure_name(ui, &study.overview.advice, outcome.cure) }</h3>
                <p>{ cure_idea(ui, outcome.cure) }</p>
                if outcome.verdict != Verdict::Correct { <p class="bad">{ wording::verdict(ui, &outcome.verdict) }</p> }
                if is_cure {
                    <h3>{ t!(ui, "fix-price") }</h3>
                    <ul class="prices">
                        for cost in &outcome.costs { <li>{ t!(ui, wording::cost(*cost)) }</li> }
                        if outcome.costs.is_empty() { <li>{ t!(ui, "cost-none") }</li> }
                    </ul>
                }
            </div>
            if !outcome.code.is_empty() {
                <div class="stack">for snippet in &outcome.code { <Code snippet={snippet.clone()} /> }</div>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct CodeProps {
    snippet: Snippet,
}

#[component]
fn Code(CodeProps { snippet }: &CodeProps) -> Html {
    let ui = use_ui();
    // The text that was last copied, and whether the browser allowed it.
    let copied = use_state(|| None::<(String, bool)>);
    let (text, set_copied) = (snippet.text.clone(), copied.setter());
    let onclick = move |_| {
        let (text, set_copied) = (text.clone(), set_copied.clone());
        wasm_bindgen_futures::spawn_local(async move {
            let worked = browser::copy(&text).await;
            set_copied.set(Some((text, worked)));
        });
    };
    let note = match &*copied {
        Some((text, true)) if *text == snippet.text => t!(ui, "share-copied"),
        Some((text, false)) if *text == snippet.text => t!(ui, "fix-copy-by-hand"),
        _ => String::new(),
    };
    let (language, comment) = match snippet.language {
        Language::Sql => ("Flink SQL", "--"),
        Language::Java => ("Java, DataStream API", "//"),
    };
    // The imports are copied with the rest, but would push the cure itself out of sight.
    let (imports, body) = match snippet.text.split_once("\n\n") {
        Some((imports, body)) if imports.starts_with("import ") => (imports, body),
        _ => ("", snippet.text.as_str()),
    };
    html! {
        <div class="snippet">
            <div class="heading">
                <b>{ language }</b><span class="muted footnote" role="status">{ note }</span>
                <button class="primary" {onclick}>{ t!(ui, "fix-copy") }</button>
            </div>
            if !imports.is_empty() {
                <details>
                    <summary>{ t!(ui, "fix-imports") }</summary><pre class="mono" tabindex="0">{ imports }</pre>
                </details>
            }
            <pre class="mono" tabindex="0">
                for line in body.split_inclusive('\n') {
                    <span class={line.trim_start().starts_with(comment).then_some("muted")}>{ line }</span>
                }
            </pre>
        </div>
    }
}

#[component]
pub(super) fn Mistakes(study: &Study) -> Html {
    let ui = use_ui();
    let advice = &study.overview.advice;
    let mistake = |outcome: &Outcome| {
        let (cure, play) = (outcome.cure, study.play_in(&ui, 1));
        let onclick = move |_| {
            play.emit(cure);
            super::go_to_panel(".race");
        };
        let what = match &outcome.verdict {
            Verdict::Correct => t!(ui, "fix-right-by-luck"),
            verdict => wording::verdict(&ui, verdict),
        };
        html! {
            <li>
                <div class="heading">
                    <h3>{ cure_name(&ui, advice, cure) }</h3><button {onclick}>{ t!(ui, "fix-watch") }</button>
                </div>
                <p class="bad">{ what }</p>
                <p>{ cure_idea(&ui, cure) }</p>
            </li>
        }
    };
    html! {
        if !advice.mistakes.is_empty() {
            <section class="panel mistakes" data-part="mistakes">
                <h2>{ t!(ui, "fix-mistakes") }</h2>
                <ul>{ for advice.mistakes.iter().map(mistake) }</ul>
            </section>
        }
    }
}
