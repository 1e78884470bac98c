//! The chart of price and speed against the error rate, as inline SVG.

use askama::Template;

use crate::layout::{PriceChart, PricedSystem};
use crate::tables::Label;
use crate::words::{money, name, percent};

/// The plotted area within the picture's 400 by 280 box.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 384.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 232.0;
/// Systems without a price stand in a column of their own, since the price 0 would be a claim.
const UNPRICED_WIDTH: f64 = 64.0;
const MAX_RADIUS: f64 = 12.0;
const MIN_RADIUS: f64 = 2.5;
const LINE_HEIGHT: f64 = 12.0;
/// Enough for most letters at the chart's font size.
const LETTER_WIDTH: f64 = 6.0;
const MAX_NAME_LETTERS: usize = 20;
const COLOURS: usize = 8;

#[derive(Template)]
#[template(path = "price_chart.html")]
pub(super) struct PriceChartView<'a> {
    chart: &'a PriceChart,
    label: Label,
    prices: Axis,
    rates: Axis,
    has_unpriced: bool,
}

/// From zero, in round steps.
struct Axis {
    step: f64,
    steps: usize,
}

impl Axis {
    fn holding(values: impl Iterator<Item = f64>, least: f64) -> Self {
        let most = values.fold(least, f64::max);
        let power = 10_f64.powf((most / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|step| most / step <= 5.0);
        let step = step.unwrap_or(10.0 * power);
        Self { step, steps: (most / step - 1e-9).ceil() as usize }
    }

    fn share(&self, value: f64) -> f64 {
        value / (self.step * self.steps as f64)
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|at| at as f64 * self.step)
    }
}

struct Dot {
    x: f64,
    y: f64,
    radius: f64,
    /// It has no speed.
    is_hollow: bool,
    interval: Option<(f64, f64)>,
    colour: usize,
    title: String,
    label: Text,
}

#[derive(Clone)]
struct Text {
    text: String,
    /// The end that is next to its dot.
    x: f64,
    /// Of its middle.
    y: f64,
    runs_left: bool,
}

impl Text {
    fn span(&self) -> (f64, f64) {
        let width = unicode_width::UnicodeWidthStr::width(self.text.as_str()) as f64 * LETTER_WIDTH;
        if self.runs_left { (self.x - width, self.x) } else { (self.x, self.x + width) }
    }

    fn meets(&self, (left, right): (f64, f64), y: f64, reach: f64) -> bool {
        let (start, end) = self.span();
        start < right && left < end && (self.y - y).abs() < reach + LINE_HEIGHT / 2.0
    }
}

fn speed(real_time_factor: f64) -> String {
    let times = real_time_factor.recip();
    format!("{times:.*}×", if times < 1.0 { 2 } else { usize::from(times < 10.0) })
}

fn short_name(point: &PricedSystem) -> String {
    match point.name.char_indices().nth(MAX_NAME_LETTERS) {
        Some((end, _)) => name(&format!("{}…", &point.name[..end])),
        None => name(&point.name),
    }
}

impl<'a> PriceChartView<'a> {
    pub fn new(chart: &'a PriceChart, label: Label) -> Self {
        let points = chart.points.iter();
        let highest = |point: &PricedSystem| point.interval.map_or(point.rate, |[_, high]| high.max(point.rate));
        Self {
            chart,
            label,
            prices: Axis::holding(points.clone().filter_map(|point| point.price), 0.05),
            rates: Axis::holding(points.clone().map(highest), 0.01),
            has_unpriced: points.clone().any(|point| point.price.is_none()),
        }
    }

    fn x(&self, price: Option<f64>) -> f64 {
        let zero = if self.has_unpriced { LEFT + UNPRICED_WIDTH } else { LEFT };
        price.map_or(self.unpriced_x(), |price| (zero + self.prices.share(price) * (RIGHT - zero)).round())
    }

    fn unpriced_x(&self) -> f64 {
        LEFT + 20.0
    }

    fn y(&self, rate: f64) -> f64 {
        (BOTTOM - self.rates.share(rate) * (BOTTOM - TOP)).round()
    }

    fn price_ticks(&self) -> Vec<(f64, String)> {
        let places = if self.prices.step < 1.0 { 2 } else { 0 };
        self.prices.ticks().map(|price| (self.x(Some(price)), format!("{price:.places$}"))).collect()
    }

    fn rate_ticks(&self) -> Vec<(f64, String)> {
        self.rates.ticks().map(|rate| (self.y(rate), format!("{}%", (rate * 1000.0).round() / 10.0))).collect()
    }

    fn dots(&self) -> Vec<Dot> {
        let slowest = self.chart.points.iter().filter_map(|point| point.real_time_factor).fold(0.0, f64::max);
        let dot = |(at, point): (usize, &PricedSystem)| {
            let x = self.x(point.price);
            let y = self.y(point.rate);
            let factor = point.real_time_factor.filter(|&factor| factor > 0.0);
            let radius = factor.map_or(4.0, |factor| (MAX_RADIUS * (factor / slowest).sqrt()).max(MIN_RADIUS));
            let speed = factor.map(|factor| format!(", {}", speed(factor))).unwrap_or_default();
            let price = point.price.map_or("no price".into(), |price| format!("{} an hour", money(Some(price))));
            let runs_left = x > (LEFT + RIGHT) / 2.0;
            let beside = if runs_left { x - radius.ceil() - 4.0 } else { x + radius.ceil() + 4.0 };
            Dot {
                x,
                y,
                radius: (radius * 10.0).round() / 10.0,
                is_hollow: factor.is_none(),
                interval: point.interval.map(|[low, high]| (self.y(low), self.y(high))),
                colour: at % COLOURS,
                title: format!("{}: {}, {price}{speed}", name(&point.name), percent(point.rate)),
                label: Text { text: short_name(point) + &speed, x: beside, y, runs_left },
            }
        };
        let mut dots = Vec::from_iter(self.chart.points.iter().enumerate().map(dot));
        (0..dots.len()).for_each(|at| dots[at].label = free_place(&dots, at));
        dots
    }
}

/// The nearest line on which a dot's label covers no dot and no earlier label, if there is one.
fn free_place(dots: &[Dot], at: usize) -> Text {
    let own = &dots[at].label;
    let lines = (0..((BOTTOM - TOP) / LINE_HEIGHT) as i32).flat_map(|line| [-line, line]);
    let mut places = lines.map(|line| Text { y: own.y + f64::from(line) * LINE_HEIGHT, ..own.clone() });
    let is_free = |text: &Text| {
        (TOP - LINE_HEIGHT / 2.0..=BOTTOM).contains(&text.y)
            && !dots.iter().any(|dot| text.meets((dot.x - dot.radius, dot.x + dot.radius), dot.y, dot.radius))
            && !dots[..at].iter().any(|dot| text.meets(dot.label.span(), dot.label.y, LINE_HEIGHT / 2.0))
    };
    places.find(is_free).unwrap_or_else(|| own.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn point(price: Option<f64>, real_time_factor: Option<f64>) -> PricedSystem {
        PricedSystem { name: "<b>".into(), price, rate: 0.07, interval: Some([0.05, 0.09]), real_time_factor }
    }

    #[test]
    fn systems_that_fall_together_keep_their_labels_apart_and_their_names_as_text() {
        let points = vec![point(Some(0.3), Some(0.4)), point(Some(0.3), Some(0.1)), point(Some(0.0), None)];
        let chart = PriceChart { measure: "WER", points: points.into_iter().chain([point(None, Some(2.0))]).collect() };
        let view = PriceChartView::new(&chart, Label { title: String::new(), file: String::new() });
        let dots = view.dots();
        assert!((dots[0].label.y - dots[1].label.y).abs() >= LINE_HEIGHT);
        assert_eq!([dots[0].x, dots[2].x, dots[3].x], [RIGHT, LEFT + UNPRICED_WIDTH, view.unpriced_x()]);
        assert_eq!([dots[0].radius, dots[1].radius, dots[3].radius], [5.4, 2.7, MAX_RADIUS]);
        assert_eq!(dots[1].label.text, "<b>, 10×");
        assert!(!view.render().unwrap().contains("<b>"));
    }
}
