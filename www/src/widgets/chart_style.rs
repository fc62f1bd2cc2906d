//! How plotters is told to draw like the rest of the page.

use plotters::prelude::*;

use crate::browser;

/// A CSS custom property, for plotters.
pub(crate) fn colour(name: &str) -> RGBColor {
    let [_, red, green, blue] =
        u32::from_str_radix(browser::css_variable(name).trim_start_matches('#'), 16).unwrap_or_default().to_be_bytes();
    RGBColor(red, green, blue)
}

/// The type of the numbers on an axis.
pub(crate) fn axis_font() -> TextStyle<'static> {
    ("sans-serif", 14).into_font().color(&colour("--muted"))
}
