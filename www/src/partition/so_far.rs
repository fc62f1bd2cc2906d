//! The part of a chart's bars that has arrived by the step on screen.
//!
//! It hears of each frame through a context, so that the chart around it is not rendered again.

use std::fmt::Write;
use std::ops::Range;

use skewlab::player::protocol::{PartitionFrame, PartitionOverview};
use yew::prelude::*;

use crate::shared::Shared;
use crate::ui::use_ui;
use crate::words::numbers::share;

/// For each receiver, the part of its load that it has counted, from 0 to 1.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Arrived(Vec<f64>);

impl Arrived {
    pub(super) fn at(now: &PartitionFrame, loads: &PartitionOverview) -> Self {
        Self((0..).zip(&now.receivers).map(|(index, state)| part_arrived(loads, index, state.received)).collect())
    }
}

/// Counts may be animated to scale, so one record received can stand for many.
pub(super) fn part_arrived(loads: &PartitionOverview, receiver: u32, received: u64) -> f64 {
    let stood_for = share(received, loads.animated) * loads.records as f64;
    (stood_for / loads.receivers[receiver as usize].records.max(1) as f64).min(1.0)
}

/// A receiver's bar, in pixels.
pub(super) struct Column {
    pub(super) receiver: u32,
    pub(super) x: Range<f64>,
    pub(super) y: Range<f64>,
}

#[derive(PartialEq, Properties)]
pub(super) struct SoFarProps {
    pub(super) columns: Shared<Vec<Column>>,
    /// Where its legend begins.
    pub(super) left: f64,
}

#[component]
pub(super) fn SoFar(SoFarProps { columns, left }: &SoFarProps) -> Html {
    let (ui, Arrived(parts)) = (use_ui(), use_context::<Arrived>().unwrap_or_default());
    let mut path = String::new();
    for Column { receiver, x, y } in columns.iter() {
        // Whole pixels, so that a browser paints nothing until a bar has visibly grown.
        let height = (parts.get(*receiver as usize).unwrap_or(&0.0) * (y.end - y.start)).round();
        if height > 0.0 {
            _ = write!(path, "M{} {}v-{height}H{}v{height}z", x.start, y.end, x.end);
        }
    }
    html! {
        if !parts.is_empty() {
            <svg class="so-far">
                <path d={path} />
                <rect x={left.to_string()} y="3" width="7" height="8" />
                <text x={(left + 10.0).to_string()} y="11">{ t!(ui, "so-far") }</text>
            </svg>
        }
    }
}
