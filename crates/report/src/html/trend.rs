//! The chart of rates over time, as inline SVG.

use askama::Template;

use super::charts::{BOTTOM, LEFT, RIGHT, TOP};
use crate::layout::Trend;
use crate::tables::Label;

/// In the picture's units: the room at each end of the time axis, and the least between two of its labels.
const MARGIN: f64 = 14.0;
const LABEL_SPACING: f64 = 72.0;
/// The most between the dots of two systems in one period, which keeps their whiskers apart.
const SERIES_SPACING: f64 = 4.0;

#[derive(Template)]
#[template(path = "trend.html")]
pub(super) struct TrendView<'a> {
    trend: &'a Trend,
    label: Label,
}

struct Dot {
    x: f64,
    y: f64,
    whisker: Option<[f64; 2]>,
    hollow: bool,
}

fn height(place: f64) -> f64 {
    tenths(BOTTOM - place / 100.0 * (BOTTOM - TOP))
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl<'a> TrendView<'a> {
    pub fn new(trend: &'a Trend, label: Label) -> Self {
        Self { trend, label }
    }

    fn period_width(&self) -> f64 {
        let last = self.trend.periods.last().map_or(0, |period| period.0);
        (RIGHT - LEFT - 2.0 * MARGIN) / f64::from(last.max(1))
    }

    fn across(&self, index: u32) -> f64 {
        LEFT + MARGIN + f64::from(index) * self.period_width()
    }

    fn rate_ticks(&self) -> [(f64, String); 6] {
        let label = |place: f64| format!("{}%", tenths(place * self.trend.scale.high));
        [0.0, 20.0, 40.0, 60.0, 80.0, 100.0].map(|place| (height(place), label(place)))
    }

    /// As many as fit, counted back from the latest.
    fn period_ticks(&self) -> Vec<(f64, &str)> {
        let mut ticks = Vec::<(f64, &str)>::new();
        for (index, name) in self.trend.periods.iter().rev() {
            let x = tenths(self.across(*index));
            ticks.extend(ticks.last().is_none_or(|last| last.0 - x >= LABEL_SPACING).then_some((x, name.as_str())));
        }
        ticks
    }

    fn lines(&self) -> Vec<Vec<Dot>> {
        let count = self.trend.series.len() as f64;
        let spacing = SERIES_SPACING.min(self.period_width() / (count + 1.0));
        let mut lines = Vec::new();
        for ((_, rates), place) in self.trend.series.iter().zip(0..) {
            let shift = (f64::from(place) - (count - 1.0) / 2.0) * spacing;
            lines.push(Vec::from_iter(rates.iter().map(|(index, mark)| Dot {
                x: tenths(self.across(*index) + shift),
                y: height(mark.value),
                whisker: mark.interval.map(|ends| ends.map(height)),
                hollow: mark.hollow,
            })));
        }
        lines
    }
}
