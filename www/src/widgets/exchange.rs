//! The channels between two columns of subtasks, with the records that are crossing them.
//!
//! Each column divides the height into equal lanes, so the channels line up with the subtasks without measuring them.
//! Channels are SVG. Records are dots on a canvas, and a record that has a label carries it as a button.

use std::ops::Range;

use web_sys::HtmlElement;
use yew::prelude::*;

use super::dots::lane;
use super::painter::{Painter, animate};
use super::use_size;
use crate::shared::Shared;
use crate::ui::{Ui, use_ui};

/// `subtask 3`, or `#64–127` for several that are drawn as one.
pub(crate) fn subtasks_name(ui: &Ui, members: &Range<u32>) -> String {
    match members.len() {
        1 => t!(ui, "subtask", index = members.start),
        _ => format!("#{}–{}", members.start, members.end - 1),
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Wire {
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) width: f64,
    pub(crate) class: &'static str,
}

/// A record in a channel.
#[derive(Clone, PartialEq)]
pub(crate) struct MovingRecord {
    pub(crate) id: u64,
    pub(crate) input: u64,
    pub(crate) from: u32,
    pub(crate) to: u32,
    pub(crate) progress: f32,
    /// The name of a CSS custom property.
    pub(crate) colour: &'static str,
    pub(crate) lit: bool,
    pub(crate) label: Option<String>,
}

#[derive(PartialEq, Properties)]
pub(crate) struct ExchangeProps {
    /// How many senders and receivers are drawn.
    pub(crate) lanes: (u32, u32),
    pub(crate) wires: Shared<Vec<Wire>>,
    pub(crate) moving_records: Vec<MovingRecord>,
    pub(crate) step: u64,
    /// Records move from top to bottom, and lanes lie side by side.
    #[prop_or_default]
    pub(crate) downward: bool,
    /// A word to pin on the label of the record with this id.
    #[prop_or_default]
    pub(crate) badges: Vec<(u64, String)>,
    /// Gets the input row behind a record that was clicked.
    pub(crate) on_pick: Callback<u64>,
}

#[component]
pub(crate) fn Exchange(props: &ExchangeProps) -> Html {
    let ui = use_ui();
    let (area, canvas) = (use_node_ref(), use_node_ref());
    let size = use_size(&area);
    let painter = use_mut_ref(|| Painter::new(area.clone(), canvas.clone()));
    let owner = painter.clone();
    use_effect_with(ui.theme, move |_| owner.borrow_mut().forget_colours());
    let (owner, lanes, step) = (painter.clone(), props.lanes, props.step);
    use_effect_with(
        (props.moving_records.clone(), props.downward, size, lanes, ui.theme),
        move |(moving_records, downward, ..)| {
            owner.borrow_mut().dots.downward = *downward;
            owner.borrow_mut().aim(moving_records, lanes, step, size);
            animate(&owner);
        },
    );

    let (finder, on_pick) = (painter.clone(), props.on_pick.clone());
    // Records move, so one is caught as the button goes down.
    let onmousedown = move |event: MouseEvent| {
        let input = finder.borrow().input_at(&event);
        input.into_iter().for_each(|input| on_pick.emit(input));
    };
    let onmousemove = move |event: MouseEvent| {
        let cursor = if painter.borrow().input_at(&event).is_some() { "pointer" } else { "" };
        event.target_unchecked_into::<HtmlElement>().style().set_property("cursor", cursor).ok();
    };
    let label = |it: &MovingRecord| {
        let (text, input) = (it.label.clone()?, it.input);
        let badge = props.badges.iter().find(|(id, _)| *id == it.id).map(|(_, word)| word.clone());
        Some(html! {
            <button key={it.id} class={classes!("flight", it.lit.then_some("lit"))} data-id={it.id.to_string()}
                data-colour={it.colour} data-badge={badge} title={text.clone()}
                onclick={props.on_pick.reform(move |_| input)}>
                { text }
            </button>
        })
    };
    html! {
        <div class="exchange" data-spot="channels" ref={area}>
            <Wires {size} lanes={props.lanes} wires={&props.wires} downward={props.downward} />
            <canvas ref={canvas} aria-hidden="true" {onmousedown} {onmousemove} />
            <>{ for props.moving_records.iter().filter_map(label) }</>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct WiresProps {
    size: (u32, u32),
    lanes: (u32, u32),
    wires: Shared<Vec<Wire>>,
    downward: bool,
}

/// These are drawn in pixels. A browser paints a stretched path whose stroke must not stretch anew at each layout.
#[component]
fn Wires(WiresProps { size, lanes, wires, downward }: &WiresProps) -> Html {
    let draw = |wire: &Wire| {
        let d = curve((lane(wire.from, lanes.0), lane(wire.to, lanes.1)), *downward, *size);
        html! { <path {d} class={wire.class} stroke-width={format!("{:.2}", wire.width)} /> }
    };
    // A thick mesh is drawn fainter, or it would be one grey block.
    let style = format!("--mesh:{:.2}", (80.0 / wires.len() as f64).sqrt().clamp(0.15, 1.0));
    html! {
        <svg class="wires" aria-hidden="true" ~{style}>
            { for wires.iter().filter(|wire| wire.from < lanes.0 && wire.to < lanes.1).map(draw) }
        </svg>
    }
}

/// A channel's path in an area of this width and height, given the places of its two ends from 0 to 1.
pub(crate) fn curve(ends: (f64, f64), downward: bool, (width, height): (u32, u32)) -> String {
    let (length, breadth) = if downward { (height, width) } else { (width, height) };
    let (from, to, middle) = (ends.0 * f64::from(breadth), ends.1 * f64::from(breadth), length / 2);
    if downward {
        format!("M{from:.1} 0C{from:.1} {middle} {to:.1} {middle} {to:.1} {length}")
    } else {
        format!("M0 {from:.1}C{middle} {from:.1} {middle} {to:.1} {length} {to:.1}")
    }
}
