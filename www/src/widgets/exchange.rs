//! The channels between two columns of subtasks, with the records that are crossing them.
//!
//! Each column divides the height into equal lanes, so the channels line up with the subtasks without measuring them.
//! Channels are SVG. Records are dots on a canvas, and a record that has a label carries it as a button.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use gloo_render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement};
use yew::prelude::*;

use super::dots::{Dot, Dots, lane, spread};
use super::use_size;
use crate::browser;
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
pub(crate) struct Traveller {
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
    pub(crate) travellers: Vec<Traveller>,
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
    use_effect_with(ui.theme, move |_| owner.borrow_mut().colours.clear());
    let (owner, lanes, step) = (painter.clone(), props.lanes, props.step);
    use_effect_with(
        (props.travellers.clone(), props.downward, size, lanes, ui.theme),
        move |(travellers, downward, ..)| {
            owner.borrow_mut().dots.downward = *downward;
            owner.borrow_mut().aim(travellers, lanes, step, size);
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
    let label = |it: &Traveller| {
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
            <Wires lanes={props.lanes} wires={&props.wires} downward={props.downward} />
            <canvas ref={canvas} aria-hidden="true" {onmousedown} {onmousemove} />
            <>{ for props.travellers.iter().filter_map(label) }</>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct WiresProps {
    lanes: (u32, u32),
    wires: Shared<Vec<Wire>>,
    downward: bool,
}

#[component]
fn Wires(WiresProps { lanes, wires, downward }: &WiresProps) -> Html {
    let draw = |wire: &Wire| {
        let d = curve((lane(wire.from, lanes.0), lane(wire.to, lanes.1)), *downward);
        html! { <path {d} class={wire.class} stroke-width={format!("{:.2}", wire.width)} /> }
    };
    // A thick mesh is drawn fainter, or it would be one grey block.
    let style = format!("--mesh:{:.2}", (80.0 / wires.len() as f64).sqrt().clamp(0.15, 1.0));
    html! {
        <svg class="wires" viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true" ~{style}>
            { for wires.iter().filter(|wire| wire.from < lanes.0 && wire.to < lanes.1).map(draw) }
        </svg>
    }
}

/// A channel's path in a square of side 1000, given the places of its two ends from 0 to 1.
pub(crate) fn curve(ends: (f64, f64), downward: bool) -> String {
    let (from, to) = (ends.0 * 1000.0, ends.1 * 1000.0);
    if downward {
        format!("M{from:.1} 0C{from:.1} 500 {to:.1} 500 {to:.1} 1000")
    } else {
        format!("M0 {from:.1}C500 {from:.1} 500 {to:.1} 1000 {to:.1}")
    }
}

struct Painter {
    area: NodeRef,
    canvas: NodeRef,
    size: (f64, f64),
    dots: Dots,
    /// The values of the CSS custom properties that have been needed in this theme.
    colours: Vec<(&'static str, String)>,
    painted_at: Option<f64>,
    next_frame: Option<AnimationFrame>,
}

/// Paints frame after frame until every dot has come to rest. A browser holds these back while the page is hidden.
fn animate(painter: &Rc<RefCell<Painter>>) {
    let weak = Rc::downgrade(painter);
    painter.borrow_mut().next_frame = Some(request_animation_frame(move |now| {
        if let Some(painter) = weak.upgrade().filter(|painter| painter.borrow_mut().advance(now)) {
            animate(&painter);
        }
    }));
}

impl Painter {
    fn new(area: NodeRef, canvas: NodeRef) -> Self {
        let dots = Dots::default();
        Self { area, canvas, size: (0.0, 0.0), dots, colours: Vec::new(), painted_at: None, next_frame: None }
    }

    fn aim(&mut self, travellers: &[Traveller], lanes: (u32, u32), step: u64, (width, height): (u32, u32)) {
        self.size = (width.into(), height.into());
        self.dots.aim(travellers, lanes, step);
        if browser::prefers_stillness() {
            self.dots.advance(f64::INFINITY);
        }
    }

    fn advance(&mut self, now: f64) -> bool {
        let moving = self.dots.advance(self.painted_at.map_or(16.0, |then| now - then));
        self.painted_at = moving.then_some(now);
        self.paint();
        self.place_labels();
        moving
    }

    fn colour(&mut self, name: &'static str) -> &str {
        let known = self.colours.iter().position(|(known, _)| *known == name);
        let place = known.unwrap_or_else(|| {
            self.colours.push((name, browser::css_variable(name)));
            self.colours.len() - 1
        });
        &self.colours[place].1
    }

    fn paint(&mut self) -> Option<()> {
        let pen = self.blank_canvas()?;
        let (front, mut dots): (Vec<Dot>, Vec<Dot>) =
            self.dots.iter().map(|(_, dot)| *dot).filter(|dot| !dot.labelled).partition(|dot| dot.lit);
        dots.extend(front);
        let radius = if dots.len() > 400 || self.size.0 < 160.0 { 3.5 } else { 5.0 };
        for dot in dots {
            let (x, y) = dot.position(self.size);
            pen.begin_path();
            pen.arc(x, y, radius, 0.0, std::f64::consts::TAU).ok()?;
            pen.set_fill_style_str(self.colour(dot.colour));
            pen.set_stroke_style_str(self.colour(if dot.lit { "--ink" } else { "--panel" }));
            pen.set_line_width(if dot.lit { 1.75 } else { 1.0 });
            pen.fill();
            pen.stroke();
        }
        Some(())
    }

    fn blank_canvas(&self) -> Option<CanvasRenderingContext2d> {
        let canvas = self.canvas.cast::<HtmlCanvasElement>()?;
        let density = gloo_utils::window().device_pixel_ratio();
        let pixels = ((self.size.0 * density) as u32, (self.size.1 * density) as u32);
        if (canvas.width(), canvas.height()) != pixels {
            canvas.set_width(pixels.0);
            canvas.set_height(pixels.1);
        }
        let pen: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        pen.set_transform(density, 0.0, 0.0, density, 0.0, 0.0).ok()?;
        pen.clear_rect(0.0, 0.0, self.size.0, self.size.1);
        Some(pen)
    }

    fn place_labels(&self) -> Option<()> {
        let area = self.area.cast::<HtmlElement>()?;
        let (mut labels, mut boxes) = (Vec::new(), Vec::new());
        for (id, dot) in self.dots.iter().filter(|(_, dot)| dot.labelled) {
            let label: HtmlElement = area.query_selector(&format!("[data-id='{id}']")).ok()??.unchecked_into();
            let ((x, y), width) = (dot.position(self.size), f64::from(label.offset_width()));
            // A label that is wider than the channels overhangs both sides alike.
            let spare = self.size.0 - width;
            boxes.push((if spare < 0.0 { spare / 2.0 } else { (x - width / 2.0).clamp(0.0, spare) }, y, width));
            labels.push((label, dot.colour));
        }
        spread(&mut boxes, self.size.1);
        for ((label, colour), (left, y, _)) in labels.iter().zip(boxes) {
            let style = format!("--colour:var({colour});visibility:visible;translate:{left:.1}px calc({y:.1}px - 50%)");
            label.style().set_css_text(&style);
        }
        Some(())
    }

    fn input_at(&self, event: &MouseEvent) -> Option<u64> {
        self.dots.nearest((event.offset_x().into(), event.offset_y().into()), self.size).map(|dot| dot.input)
    }
}
