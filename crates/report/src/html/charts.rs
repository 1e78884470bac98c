//! Tables with their bars, and plots, as HTML and inline SVG.

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::bands::{bands, is_long};
use crate::layout::{Cell, Plot, Table};
use crate::tables::{Label, Sheet};

/// In pixels, between the dots of two systems.
const DOT_SPACING: usize = 8;

#[derive(Template)]
#[template(path = "table.html")]
pub(super) struct TableView<'a> {
    table: &'a Table,
    bands: Vec<Vec<usize>>,
    is_tight: bool,
    label: Label,
}

impl<'a> TableView<'a> {
    pub fn new(table: &'a Table, label: Label) -> Self {
        let (bands, is_tight) = bands(table);
        Self { table, bands, is_tight, label }
    }

    fn has_details(&self) -> bool {
        (0..self.table.head.len()).any(|column| self.table.is_detail(column))
    }

    /// The class of a column that a phone hides until asked, so that every system is in sight.
    fn detail(&self, band: &[usize], place: usize) -> &'static str {
        if self.table.is_detail(band[place]) { " detail" } else { "" }
    }

    fn csv_link(&self) -> String {
        let csv = Sheet::of(self.table, self.label.clone()).csv();
        format!("data:text/csv;charset=utf-8;base64,{}", BASE64_STANDARD.encode(csv))
    }
}

fn cells<'a>(row: &'a [Cell], band: &[usize]) -> Vec<&'a Cell> {
    band.iter().map(|&column| &row[column]).collect()
}

/// The class of text that may break anywhere.
fn wrapping(text: &str) -> &'static str {
    if is_long(text) { " long" } else { "" }
}

#[derive(Template)]
#[template(path = "plot.html")]
pub(super) struct PlotView<'a> {
    plot: &'a Plot,
    label: Label,
}

/// A line of the grid each way, with its labels.
struct Tick {
    x: f64,
    y: f64,
    across: String,
    up: String,
}

/// The plotted area within the picture's 400 by 280 box.
pub(super) const LEFT: f64 = 64.0;
pub(super) const RIGHT: f64 = 380.0;
pub(super) const TOP: f64 = 12.0;
pub(super) const BOTTOM: f64 = 232.0;

impl<'a> PlotView<'a> {
    pub fn new(plot: &'a Plot, label: Label) -> Self {
        Self { plot, label }
    }

    fn figures(&self) -> TableView<'a> {
        TableView::new(&self.plot.figures, self.label.clone())
    }

    fn place(&self, &(across, up): &(f64, f64)) -> (f64, f64) {
        let across = self.plot.across_scale.place(across) / 100.0;
        let height = self.plot.scale.place(up) / 100.0;
        ((LEFT + across * (RIGHT - LEFT)).round(), (BOTTOM - height * (BOTTOM - TOP)).round())
    }

    fn ticks(&self) -> [Tick; 6] {
        let label = |share: f64| format!("{}%", (share * 1000.0).round() / 10.0);
        [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(|share| {
            let across = share * self.plot.across_scale.high;
            let up = share * self.plot.scale.high;
            let (x, y) = self.place(&(across, up));
            Tick { x, y, across: label(across), up: label(up) }
        })
    }

    /// Dots that fall together share one label.
    fn labels(&self) -> Vec<(f64, f64, String)> {
        let mut labels = Vec::<(f64, f64, String)>::new();
        for ((x, y), text) in self.placed(&self.plot.dots).into_iter().zip(&self.plot.labels) {
            match labels.iter_mut().find(|label| (label.0 - x).abs() < 30.0 && (label.1 - y).abs() < 12.0) {
                Some(near) => near.2 = format!("{}, {text}", near.2),
                None => labels.push((x, y, text.clone())),
            }
        }
        labels
    }

    fn placed(&self, points: &[(f64, f64)]) -> Vec<(f64, f64)> {
        points.iter().map(|point| self.place(point)).collect()
    }
}
