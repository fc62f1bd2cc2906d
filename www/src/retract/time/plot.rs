//! The drawing of event time. Rows arrive from left to right, and each stands as high as its event time. The watermark
//! is a staircase under them. A window is a band that grows until the staircase reaches its top, and a row that lands in
//! the band after that is late.
//!
//! Everything in it can be clicked, so it is drawn as elements and not by plotters. Colours are attributes, which a
//! saved copy keeps.

use skewlab::player::protocol::{Selection, TimeChart, TimedRow, WindowSpan, clock_label, label_within};
use skewlab::sort_by_key;
use yew::prelude::*;

use super::RunView;
use crate::browser::css_variable;
use crate::stage::rank_colour;
use crate::stage::rows::to_the_second;
use crate::state::{Detail, SessionAction};
use crate::ui::Ui;

/// The room around the plot, in pixels. The watermark's label stands on the right.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 80.0;
const TOP: f64 = 7.0;
const BOTTOM: f64 = 17.0;
/// The least room for a line of text.
const LINE: f64 = 15.0;
/// The times between ticks, in seconds, where no windows set them.
const TICKS: [i64; 14] = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 10_800, 21_600, 86_400];

pub(super) struct Plot<'a> {
    ui: &'a Ui,
    run_view: &'a RunView,
    chart: &'a TimeChart,
    size: (f64, f64),
    /// The earliest and the latest time on the axis.
    times: [i64; 2],
    step: u64,
    /// The cursor, as a number of rows that have arrived.
    arrived: f64,
}

impl<'a> Plot<'a> {
    pub(super) fn new(ui: &'a Ui, run_view: &'a RunView, chart: &'a TimeChart, size: (u32, u32)) -> Option<Self> {
        let all = chart.rows.iter().map(|row| row.time).chain(chart.windows.iter().flat_map(|it| it.bounds));
        let (low, high) = (all.clone().min()?, all.max()?);
        let (margin, step) = (((high - low) / 14).max(if high > low { 1 } else { 1000 }), run_view.frame.step);
        let arrived = chart.rows.partition_point(|row| row.step <= step) as f64;
        let (size, times) = ((size.0.into(), size.1.into()), [low - margin, high + margin / 2]);
        Some(Self { ui, run_view, chart, size, times, step, arrived })
    }

    /// Row `n`, counted from 1, stands at `n`. What it sets off happens half a place later.
    fn x(&self, place: f64) -> f64 {
        let share = (place - 0.4) / (self.chart.rows.len() as f64 + 0.6);
        (LEFT + share * (self.size.0 - LEFT - RIGHT)).round()
    }

    fn y(&self, time: i64) -> f64 {
        let [low, high] = self.times;
        let share = (time.clamp(low, high) - low) as f64 / (high - low) as f64;
        (self.size.1 - BOTTOM - share * (self.size.1 - BOTTOM - TOP)).round()
    }

    /// Where the drawing ends for now.
    fn edge(&self) -> f64 {
        self.x(self.arrived + 0.8)
    }

    pub(super) fn draw(&self) -> Html {
        let windows = (0..).zip(&self.chart.windows).filter(|(_, window)| window.opened.step <= self.step);
        html! {
            <svg width={self.size.0.to_string()} height={self.size.1.to_string()} font-size="11.5">
                { self.axes() }
                <>{ for windows.map(|(place, window)| self.window(place, window)) }</>
                { self.watermark() }
                <>{ for (1..).zip(&self.chart.rows).map(|(number, row)| self.row(number, row)) }</>
            </svg>
        }
    }

    fn axes(&self) -> Html {
        let (ui, [low, high], floor) = (self.ui, self.times, self.size.1 - BOTTOM);
        let mut ticks: Vec<_> = self.chart.windows.iter().flat_map(|it| it.bounds).collect();
        if ticks.is_empty() {
            let least = (high - low) / (self.size.1 / 40.0).max(2.0) as i64;
            let apart = TICKS.iter().map(|it| it * 1000).find(|it| *it >= least);
            let apart = apart.unwrap_or((least / 86_400_000 + 1) * 86_400_000);
            ticks.extend((low.div_euclid(apart) + 1..=high.div_euclid(apart)).map(|nth| nth * apart));
        }
        sort_by_key(&mut ticks, |time| *time);
        ticks.dedup_by(|next, last| self.y(*last) - self.y(*next) < LINE);
        let tick = |time: i64| {
            let y = self.y(time);
            html! {
                <>
                    { stroke(format!("M{LEFT} {y}H{}", self.size.0 - RIGHT), "--line", "1") }
                    { text((LEFT - 5.0, y + 4.0), "end", "--muted", label_within(time, self.times)) }
                </>
            }
        };
        html! {
            <>
                <>{ for ticks.into_iter().map(tick) }</>
                { stroke(format!("M{LEFT} {TOP}V{floor}H{}", self.size.0 - RIGHT), "--border", "1") }
                { text((self.size.0 - RIGHT, floor + 13.0), "end", "--muted", format!("{} →", t!(ui, "time-arrival"))) }
            </>
        }
    }

    fn window(&self, place: u32, window: &WindowSpan) -> Html {
        let closed = window.closed.filter(|at| at.step <= self.step);
        if closed.is_some() && !window.has_fired {
            return Html::default();
        }
        let from = self.x(f64::from(window.opened.arrived) - 0.4);
        let to = closed.map_or(self.edge(), |at| self.x(f64::from(at.arrived) + 0.5));
        let [bottom, top] = window.bounds.map(|time| self.y(time));
        let colour = if closed.is_some() { "--insert" } else { "--key-1" };
        let is_asked = self.run_view.scene.detail == Some(Detail::Window(place));
        html! {
            <g class="pick" onclick={self.ui.on(move |_| SessionAction::Inspect(Detail::Window(place)))}>
                <title>{ window.bounds.map(|time| label_within(time, window.bounds)).join("–") }</title>
                <path d={format!("M{to} {top}H{from}V{bottom}H{to}")} fill={css_variable(colour)}
                    fill-opacity={if is_asked { "0.4" } else { "0.17" }} stroke={css_variable(colour)} stroke-opacity="0.6" />
                if closed.is_some() { { stroke(format!("M{to} {top}V{bottom}"), colour, "3") } }
            </g>
        }
    }

    fn watermark(&self) -> Html {
        let rises = &self.chart.watermarks[..self.chart.watermarks.partition_point(|(at, _)| at.step <= self.step)];
        let (ui, edge, floor) = (self.ui, self.edge(), self.size.1 - BOTTOM);
        let (Some((first, _)), Some((_, last))) = (rises.first(), rises.last()) else {
            return text((LEFT + 5.0, floor + 13.0), "start", "--accent", t!(ui, "time-no-watermark"));
        };
        let (x, y) =
            (|arrived: u32| self.x(f64::from(arrived) + 0.5), |time: &Option<i64>| self.y(time.unwrap_or(i64::MAX)));
        let mut stairs = format!("M{} {floor}", x(first.arrived));
        rises.iter().for_each(|(at, time)| stairs += &format!("H{}V{}", x(at.arrived), y(time)));
        stairs += &format!("H{edge}");
        html! {
            <g pointer-events="none">
                <path d={format!("{stairs}V{floor}Z")} fill={css_variable("--accent")} fill-opacity="0.07" />
                { stroke(stairs, "--accent", "2") }
                <g font-weight="bold">
                    { text((edge + 4.0, y(last) + 4.0), "start", "--accent", last.map_or_else(|| t!(ui, "time-final"), to_the_second)) }
                </g>
            </g>
        }
    }

    fn row(&self, number: u32, row: &TimedRow) -> Html {
        let (x, y, id) = (self.x(number.into()), self.y(row.time), row.id);
        let radius = ((self.x(2.0) - self.x(1.0)) * 0.6).clamp(2.5, 5.0);
        let circle = |radius: f64, fill: &str, line: &str| {
            let paint = |name: &str| if name.is_empty() { "transparent".into() } else { css_variable(name) };
            html! { <circle cx={x.to_string()} cy={y.to_string()} r={radius.to_string()} fill={paint(fill)} stroke={paint(line)} /> }
        };
        let (arm, is_lit) = (radius.max(4.0), self.run_view.lights_input(id));
        let cross = format!("M{} {}l{2} {2}m0 -{2}l-{2} {2}", x - arm, y - arm, 2.0 * arm);
        html! {
            <g class="pick" onclick={self.ui.on(move |_| SessionAction::Select(Some(Selection::Record(id))))}>
                <title>{ format!("{} · {}", self.run_view.input_name(self.ui, id), clock_label(row.time)) }</title>
                { circle(radius + 4.0, "", if is_lit { "--ink" } else if f64::from(number) == self.arrived { "--muted" } else { "" }) }
                if row.dropped.is_some_and(|(at, _)| at <= self.step) { { stroke(cross, "--hot", "2.5") } }
                else if row.step <= self.step { { circle(radius, rank_colour(row.lane), "") } }
                else { { circle(radius - 1.0, "", "--border") } }
            </g>
        }
    }
}

fn stroke(path: String, colour: &str, width: &'static str) -> Html {
    html! { <path d={path} fill="none" stroke={css_variable(colour)} stroke-width={width} /> }
}

fn text((x, y): (f64, f64), anchor: &'static str, colour: &str, words: String) -> Html {
    html! { <text x={x.to_string()} y={y.to_string()} text-anchor={anchor} fill={css_variable(colour)}>{ words }</text> }
}
