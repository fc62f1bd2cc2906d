//! Saving a chart as SVG and a table as CSV. In both, users' text stays text.

use skewlab::player::protocol::{Export, spreadsheet};
use web_sys::Element;
use yew::prelude::*;

use crate::browser::{css_variable, download};
use crate::state::SessionAction;
use crate::ui::Ui;

/// The room for the title, over a saved chart.
const TITLE_HEIGHT: i32 = 28;

/// A button that saves the chart in `area`: what plotters drew, and the captions of any overlay. The area's
/// `data-basis`, which says what the figures rest on, follows the title.
pub(crate) fn save_chart(ui: &Ui, file: &'static str, title: &str, area: &NodeRef) -> Html {
    let (area, heading) = (area.clone(), title.to_owned());
    let save = move |_| drop(area.cast().and_then(|area| svg(&area, &heading)).map(|svg| download(file, &svg)));
    button("SVG", t!(ui, "save-chart", title = title), save.into())
}

/// A button that saves rows, the first of which is the heading. A cell is a text, or `None` for NULL.
pub(crate) fn save_table<Cell: Into<Option<String>>>(
    ui: &Ui,
    file: &'static str,
    title: &str,
    rows: impl Fn() -> Vec<Vec<Cell>> + 'static,
) -> Html {
    let save = move |_| drop(download(file, &spreadsheet(rows().into_iter().map(cells))));
    button("CSV", t!(ui, "save-table", title = title), save.into())
}

pub(super) fn cells<Cell: Into<Option<String>>>(row: Vec<Cell>) -> Vec<Option<String>> {
    row.into_iter().map(Into::into).collect()
}

/// A button that saves a table of which the page has only the beginning, so the player writes it.
pub(crate) fn export_table(ui: &Ui, what: Export, title: &str) -> Html {
    button("CSV", t!(ui, "save-table", title = title), ui.on(move |_| SessionAction::Export(what)))
}

fn button(format: &'static str, name: String, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="link save" aria-label={name.clone()} title={name} {onclick}>{ "↓ " }{ format }</button> }
}

fn svg(area: &Element, title: &str) -> Option<String> {
    let plot = as_xml(&area.query_selector("svg").ok()??.inner_html());
    let captions = area.query_selector_all(".overlay text").ok()?;
    let captions = (0..captions.length()).filter_map(|index| {
        let text: Element = wasm_bindgen::JsCast::unchecked_into(captions.get(index)?);
        let anchor = if text.get_attribute("class").as_deref() == Some("mean") { "start" } else { "middle" };
        let (x, y, words) = (text.get_attribute("x")?, text.get_attribute("y")?, escape(&text.text_content()?));
        Some(format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#))
    });
    let basis = area.get_attribute("data-basis").map(|basis| format!(" · {basis}")).unwrap_or_default();
    let (captions, title): (String, _) = (captions.collect(), escape(&format!("{title}{basis}")));
    let (width, height) = (area.client_width().max(420), area.client_height() + TITLE_HEIGHT);
    let (paper, ink) = (css_variable("--panel"), css_variable("--ink"));
    Some(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="11.5">
<rect width="100%" height="100%" fill="{paper}"/>
<text x="6" y="18" font-size="13" font-weight="bold" fill="{ink}">{title}</text>
<g transform="translate(0 {TITLE_HEIGHT})" fill="{ink}">{plot}{captions}</g>
</svg>
"#
    ))
}

fn escape(text: &str) -> String {
    as_xml(&text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}

/// Markup as a browser writes it is HTML. XML lacks its name for a no-break space, and most control characters.
fn as_xml(markup: &str) -> String {
    let is_forbidden = |it: char| (it.is_control() && it != '\n') || matches!(it, '\u{fffe}' | '\u{ffff}');
    markup.replace("&nbsp;", "&#160;").replace(is_forbidden, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        assert_eq!(escape("<b>&\u{1}"), "&lt;b&gt;&amp;\u{fffd}");
        assert_eq!(as_xml("<text>a&nbsp;&amp;nbsp;\u{ffff}</text>"), "<text>a&#160;&amp;nbsp;\u{fffd}</text>");
    }
}
