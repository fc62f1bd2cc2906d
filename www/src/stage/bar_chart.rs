//! A bar chart with tooltips.
//!
//! plotters draws the axes, bands and bars as SVG. Whatever holds users' text or answers to the pointer is a second
//! layer of Yew nodes, so that text is never parsed as markup.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use yew::prelude::*;

use super::so_far::{Column, SoFar};
use crate::shared::Shared;
use crate::ui::use_ui;
use crate::widgets::{axis_font, colour, save_chart, table_form, use_size};
use crate::words::numbers;

/// Leaves room for a caption over the tallest bar.
const HEADROOM: f64 = 1.15;

/// A chart's numbers under a heading, with `None` for NULL.
pub(super) type Rows = Vec<Vec<Option<String>>>;

/// Bars over the whole numbers from 0 up to `slots`.
pub(super) struct Series {
    pub(super) slots: u32,
    pub(super) bars: Vec<Bar>,
    pub(super) bands: Vec<Band>,
    /// What the bands are, for when there is room only for their short names.
    pub(super) band_title: String,
    /// A line across the chart, and its name.
    pub(super) mean: Option<(f64, String)>,
    /// The axis reaches at least this far, so that bars can be seen to grow.
    pub(super) scale: u64,
    /// The values are microseconds.
    pub(super) is_time: bool,
}

pub(super) struct Bar {
    pub(super) slot: u32,
    pub(super) value: u64,
    /// The name of a CSS custom property.
    pub(super) colour: &'static str,
    pub(super) caption: Option<String>,
    pub(super) tip: Vec<String>,
}

/// A stretch of slots that belong together.
pub(super) struct Band {
    pub(super) first: u32,
    pub(super) last: u32,
    /// A long name and a short one.
    pub(super) names: [String; 2],
}

#[derive(PartialEq, Properties)]
pub(super) struct BarChartProps {
    /// What it is saved as: a table and a picture.
    pub(super) files: [&'static str; 2],
    pub(super) title: String,
    /// What the figures rest on, for a saved chart to say.
    pub(super) basis: Option<String>,
    pub(super) table: Callback<(), Rows>,
    pub(super) series: Shared<Series>,
    pub(super) lit: Option<u32>,
    pub(super) lit_band: Option<u32>,
    /// The bars are a forecast for each receiver, and fill as the run plays.
    pub(super) is_live: bool,
    pub(super) on_pick: Callback<u32>,
}

/// The inside of a `figure`.
#[component]
pub(super) fn BarChart(props: &BarChartProps) -> Html {
    let ui = use_ui();
    let area = use_node_ref();
    let size = use_size(&area);
    let plot = use_memo((props.series.clone(), size, props.lit_band, ui.theme), |(series, size, lit_band, _)| {
        (size.0 > 100 && size.1 > 60).then(|| Plot::draw(series, *size, *lit_band)).flatten()
    });
    let hovered = use_state_eq(|| None::<u32>);
    let layers = plot.as_ref().as_ref().map(|plot| {
        let bars = plot.visible(&props.series);
        let target = |bar: &&Bar| {
            let (slot, set_hovered) = (bar.slot, hovered.setter());
            let width = plot.slot_width().max(if bars.len() < 60 { 9.0 } else { 1.0 });
            html! {
                <rect class="target" data-slot={slot.to_string()} x={px(plot.middle(slot) - width / 2.0)} y="0"
                    width={px(width)} height={px(plot.y.end)} onmouseenter={move |_| set_hovered.set(Some(slot))}
                    onclick={props.on_pick.reform(move |_| slot)} />
            }
        };
        let column = |bar: &&Bar| {
            let (x, y) = plot.bounds(bar);
            Column { receiver: bar.slot, x, y }
        };
        let find = |slot: Option<u32>| props.series.bars.iter().find(|bar| Some(bar.slot) == slot);
        html! {
            <>
                { Html::from_html_unchecked(plot.svg.clone()) }
                if props.is_live {
                    <SoFar columns={Shared::new(bars.iter().map(column).collect::<Vec<_>>())} left={plot.x.end + 3.0} />
                }
                <svg class="overlay">
                    { for [props.lit, *hovered].into_iter().filter_map(find).map(|bar| plot.outline(bar)) }
                    { plot.captions(&props.series) }
                    { for bars.iter().map(target) }
                </svg>
                { for find(*hovered).map(|bar| plot.tooltip(bar)) }
            </>
        }
    });
    let table = props.table.clone();
    html! {
        <>
            <figcaption class="heading">
                <h2 class="clip">{ &props.title }</h2>
                <span class="row">
                    { table_form(&ui, props.files[0], &props.title, move || table.emit(())) }
                    { save_chart(&ui, props.files[1], &props.title, &area) }
                </span>
            </figcaption>
            <div class="chart" ref={area} role="img" aria-label={props.title.clone()} data-basis={props.basis.clone()}
                onmouseleave={move |_| hovered.set(None)}>
                { for layers }
            </div>
        </>
    }
}

fn px(value: f64) -> String {
    format!("{value:.1}")
}

/// What plotters drew, and where.
struct Plot {
    svg: AttrValue,
    x: Range<f64>,
    y: Range<f64>,
    slots: f64,
    /// The value at the top edge.
    top: f64,
}

impl Plot {
    fn draw(series: &Series, size: (u32, u32), lit_band: Option<u32>) -> Option<Self> {
        let slots = f64::from(series.slots);
        let top = series.bars.iter().map(|bar| bar.value).fold(series.scale.max(1), u64::max) as f64 * HEADROOM;
        let mut svg = String::new();
        let root = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart =
            (ChartBuilder::on(&root).margin_top(8).margin_right(if series.mean.is_some() { 50 } else { 4 }))
                .x_label_area_size(if series.bands.is_empty() { 20 } else { 36 })
                .y_label_area_size(48)
                .build_cartesian_2d(0.0..slots, 0.0..top)
                .ok()?;
        let (x, y) = chart.plotting_area().get_pixel_range();
        let (x, y) = (f64::from(x.start)..f64::from(x.end - 1), f64::from(y.start)..f64::from(y.end - 1));
        let plot = Self { svg: AttrValue::default(), x, y, slots, top };

        let shades = [colour("--band"), colour("--lit")];
        let bands = series.bands.iter().zip(0u32..).filter_map(|(band, index)| {
            let is_striped = index % 2 == 0 && series.bands.len() <= 256;
            let shade = if lit_band == Some(index) { shades[1] } else { is_striped.then_some(shades[0])? };
            Some(Rectangle::new([(band.first.into(), 0.0), (f64::from(band.last + 1), top)], shade.filled()))
        });
        chart.draw_series(bands).ok()?;
        let (font, line) = (axis_font(), colour("--line"));
        (chart.configure_mesh().disable_x_mesh().disable_x_axis().axis_style(TRANSPARENT).label_style(font.clone()))
            .max_light_lines(0)
            .bold_line_style(line)
            .y_labels(5)
            .y_label_formatter(&|value| match value.fract() == 0.0 {
                true if series.is_time && *value < 1e5 => format!("{} ms", value / 1e3),
                true if series.is_time => format!("{} s", value / 1e6),
                true => numbers::short(*value as u64),
                false => String::new(),
            })
            .draw()
            .ok()?;
        let mut fills = Vec::new();
        for bar in plot.visible(series).into_iter().filter(|bar| bar.value > 0) {
            let (x, y) = plot.bounds(bar);
            let known = fills.iter().find(|(name, _)| *name == bar.colour).map(|(_, fill)| *fill);
            let fill = known.unwrap_or_else(|| fills.push_mut((bar.colour, colour(bar.colour).filled())).1);
            root.draw(&Rectangle::new([(x.start as i32, y.start as i32), (x.end as i32, y.end as i32)], fill)).ok()?;
        }
        if let Some((mean, _)) = series.mean {
            chart.draw_series([PathElement::new([(0.0, mean), (slots, mean)], colour("--ink"))]).ok()?;
        }
        for (text, x, y) in plot.axis_labels(series) {
            root.draw_text(&text, &font.pos(Pos::new(HPos::Center, VPos::Top)), (x as i32, y as i32)).ok()?;
        }
        drop((chart, root));
        Some(Self { svg: svg.into(), ..plot })
    }

    fn slot_width(&self) -> f64 {
        (self.x.end - self.x.start) / self.slots
    }

    fn middle(&self, slot: u32) -> f64 {
        self.x.start + (f64::from(slot) + 0.5) * self.slot_width()
    }

    fn height_of(&self, value: f64) -> f64 {
        self.y.end - value / self.top * (self.y.end - self.y.start)
    }

    /// A bar's whole pixels. It has at least one each way, so that a rare key still shows.
    fn bounds(&self, bar: &Bar) -> (Range<f64>, Range<f64>) {
        let width = (self.slot_width() * 0.8).clamp(2.0, 56.0).round();
        let left = (self.middle(bar.slot) - width / 2.0).round();
        (left..left + width, self.height_of(bar.value as f64).min(self.y.end - 1.0).round()..self.y.end)
    }

    /// Where bars share a pixel, the tallest stands for them all.
    fn visible<'a>(&self, series: &'a Series) -> Vec<&'a Bar> {
        let together = series.bars.chunk_by(|a, b| self.middle(a.slot) as u32 == self.middle(b.slot) as u32);
        together.filter_map(|bars| bars.iter().max_by_key(|bar| bar.value)).collect()
    }

    /// The numbers of as many slots or bands as there is room for, each with the middle of its top edge.
    fn axis_labels(&self, series: &Series) -> Vec<(String, f64, f64)> {
        let room =
            (self.x.end - self.x.start) / if series.bands.is_empty() { self.slots } else { series.bands.len() as f64 };
        let every = |width: f64| ((width / room).ceil() as usize).next_power_of_two();
        let digits = (series.slots.saturating_sub(1).max(1).ilog10() + 1) as f64;
        let (upper, stride) = (self.y.end + 6.0, every(digits * 7.0 + 8.0));
        if series.bands.is_empty() {
            return (0..series.slots)
                .step_by(stride)
                .map(|slot| (slot.to_string(), self.middle(slot), upper))
                .collect();
        }
        let starts = series.bands.iter().step_by(stride).map(|it| (it.first.to_string(), self.middle(it.first), upper));
        let long_name = 62.0 + 9.0 * f64::from((series.bands.len() - 1).max(1).ilog10());
        let (is_tight, lower) = (room * (stride as f64) < long_name, upper + 16.0);
        let names = series.bands.iter().step_by(stride).map(|band| {
            let middle = (self.middle(band.first) + self.middle(band.last)) / 2.0;
            (band.names[usize::from(is_tight)].clone(), middle, lower)
        });
        let title = is_tight.then(|| (series.band_title.clone(), self.x.start / 2.0 - 2.0, lower));
        starts.chain(names).chain(title).collect()
    }

    fn outline(&self, bar: &Bar) -> Html {
        let (x, y) = self.bounds(bar);
        html! { <rect class="outline" x={px(x.start - 1.0)} y={px(y.start - 1.0)} width={px(x.end - x.start + 2.0)}
        height={px(y.end - y.start + 1.0)} /> }
    }

    /// The captions, leaving out any that would cover that of a taller bar.
    fn captions(&self, series: &Series) -> Html {
        const LONGEST: usize = 20;
        let mut bars: Vec<_> = series.bars.iter().filter_map(|bar| Some((bar, bar.caption.as_ref()?))).collect();
        let mut placed: Vec<(f64, f64, f64, String)> = Vec::new();
        while let Some(tallest) = (0..bars.len()).rev().max_by_key(|&place| bars[place].0.value) {
            let (bar, caption) = bars.remove(tallest);
            let mut text: String = caption.chars().take(LONGEST).collect();
            text.extend(caption.chars().nth(LONGEST).map(|_| '…'));
            let half: f64 = text.chars().map(|it| if it.is_ascii() { 4.0 } else { 6.5 }).sum();
            let (x, y) =
                (self.middle(bar.slot).min(self.x.end - half).max(self.x.start + half), self.bounds(bar).1.start - 5.0);
            if placed.iter().all(|other| (other.0 - x).abs() > other.2 + half || (other.1 - y).abs() > 12.0) {
                placed.push((x, y, half, text));
            }
        }
        html! {
            <>
                for (x, y, _, text) in placed { <text x={px(x)} y={px(y)}>{ text }</text> }
                if let Some((mean, name)) = &series.mean {
                    <text class="mean" x={px(self.x.end + 3.0)} y={px(self.height_of(*mean) + 4.0)}>{ name }</text>
                }
            </>
        }
    }

    fn tooltip(&self, bar: &Bar) -> Html {
        let x = self.middle(bar.slot);
        let side = if x < (self.x.start + self.x.end) / 2.0 {
            format!("left:{x}px")
        } else {
            format!("right:calc(100% - {x}px)")
        };
        html! { <div class="tooltip" role="tooltip" ~style={side}>for line in &bar.tip { <p>{ line }</p> }</div> }
    }
}
