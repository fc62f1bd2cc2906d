//! All of the terms, with a search.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::Entry;
use crate::browser::value_of;
use crate::ui::use_ui;

#[derive(PartialEq, Properties)]
pub(crate) struct GlossaryProps {
    /// The entry that the address names.
    pub(crate) term: Option<AttrValue>,
}

#[component]
pub(crate) fn Glossary(GlossaryProps { term }: &GlossaryProps) -> Html {
    let ui = use_ui();
    let query = use_state_eq(String::new);
    let named = use_node_ref();
    use_effect_with((term.clone(), named.clone()), |(_, named)| {
        named.cast::<HtmlElement>().and_then(|entry| entry.focus().ok());
    });
    let found = super::search(&query, ui.language);
    let entry = |entry: &&Entry| {
        let is_named = term.as_deref() == Some(&entry.id);
        html! {
            <div key={entry.id.as_str()} class={is_named.then_some("lit")} tabindex={is_named.then_some("-1")}
                ref={if is_named { named.clone() } else { NodeRef::default() }}>
                <dt><a href={format!("#glossary/{}", entry.id)}>{ entry.name(ui.language) }</a></dt>
                <dd>{ entry.body(&ui) }</dd>
            </div>
        }
    };
    let set_query = query.setter();
    html! {
        <div class="glossary">
            <div class="heading" role="search">
                <h2>{ t!(ui, "glossary") }</h2>
                <span class="muted" aria-live="polite">{ t!(ui, "glossary-count", count = found.len() as u64) }</span>
                <input aria-label={t!(ui, "glossary-search")} placeholder={t!(ui, "glossary-search")} spellcheck="false"
                    value={(*query).clone()} oninput={move |event: InputEvent| set_query.set(value_of(&event))} />
            </div>
            if let Some(term) = term.as_deref().filter(|id| !super::has(id)) {
                <p class="notice">{ t!(ui, "glossary-unknown", term = term) }</p>
            }
            <dl>{ for found.iter().map(entry) }</dl>
        </div>
    }
}
