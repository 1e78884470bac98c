//! What a report is made of. The terminal and the page draw the same sections, so they cannot disagree.

use misheard_core::disagreement::Passage;
use misheard_core::summary::{Interval, PlaceInRow};

use crate::interval::is_informative;
use crate::words::{clock, count, name, percent};

/// The heading of a column that gives the counts behind the rate before it.
pub(crate) const COUNTS: &str = "errors / N";
pub(crate) const INTERVAL: &str = "95% interval";
pub(crate) const TRANSCRIBED_AS: &str = "transcribed as";

pub(crate) struct Section {
    pub title: String,
    pub parts: Vec<Part>,
    /// Whether the parts are narrow enough to stand side by side.
    pub narrow: bool,
}

impl Section {
    /// A section, unless no part has anything in it.
    pub fn of(title: impl Into<String>, parts: impl IntoIterator<Item = Part>) -> Option<Self> {
        let parts: Vec<Part> = parts.into_iter().filter(|part| !part.blocks.is_empty()).collect();
        (!parts.is_empty()).then(|| Self { title: title.into(), parts, narrow: false })
    }

    /// The answer, which a report in text begins with.
    pub fn lead(sentences: impl IntoIterator<Item = String>) -> Option<Self> {
        Self::of("", [Vec::from_iter(sentences.into_iter().map(Block::Text)).into()])
    }

    /// The same as [`Section::of`], with a key to its figures at the end unless that is empty.
    pub fn keyed(title: &str, parts: impl IntoIterator<Item = Part>, key: &str) -> Option<Self> {
        let mut section = Self::of(title, parts)?;
        section.parts.extend((!key.is_empty()).then(|| vec![Block::Aside(key.into())].into()));
        Some(section)
    }
}

pub(crate) struct Part {
    /// The system that this part is about, where there are several.
    pub heading: Option<String>,
    pub blocks: Vec<Block>,
}

impl From<Vec<Block>> for Part {
    fn from(blocks: Vec<Block>) -> Self {
        Self { heading: None, blocks }
    }
}

pub(crate) enum Block {
    Text(String),
    /// How to read the figures beside it.
    Aside(String),
    Table(Table),
    /// A lead-in and the rows that it speaks of.
    Rows(&'static str, Vec<RowMention>),
    /// Left out of the terminal.
    Plots(Vec<Plot>),
    /// Left out of the terminal, which draws the bars of the tables after it.
    Trend(Trend),
    /// With players on the page. The terminal shows the first few.
    Passages(Vec<Passage>),
    /// Left out of the terminal.
    PriceChart(PriceChart),
    /// Only for the page, which searches, filters and pages it. A page has at most one.
    Turns(Table),
}

pub(crate) struct RowMention {
    pub id: String,
    /// Follows the id directly.
    pub detail: String,
    /// The system and the step of its alignment that a link should open at.
    pub place: Option<(usize, u32)>,
}

impl RowMention {
    pub fn of(id: &str) -> Self {
        Self { id: id.into(), detail: String::new(), place: None }
    }

    /// Points to `place` in the alignment of a `system`, if the row is long enough to have one.
    pub fn at(id: &str, system: usize, place: Option<&PlaceInRow>) -> Self {
        let Some(place) = place else { return Self::of(id) };
        let at = place.seconds.map_or_else(|| format!("word {}", count(place.position + 1)), clock);
        Self { id: id.into(), detail: format!(" at {at}"), place: Some((system, place.step)) }
    }

    /// What follows the id in a link.
    pub fn fragment(&self) -> String {
        self.place.map(|(system, step)| format!("&system={system}&step={step}")).unwrap_or_default()
    }
}

/// Every row has the same kinds of cell as the first, and begins with its name.
pub(crate) struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    /// Tells the table from the others of its section, in the name of its file.
    pub name: Option<&'static str>,
    /// What the colours of its [`Cell::Dots`] stand for.
    pub series: Vec<String>,
    /// Whether the terminal draws its [`Cell::Bar`]s too.
    pub has_text_bars: bool,
}

impl Table {
    pub fn new<Head: ToString>(
        head: impl IntoIterator<Item = Head>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let head = head.into_iter().map(|head| head.to_string()).collect();
        Self { head, rows: rows.into_iter().collect(), name: None, series: Vec::new(), has_text_bars: false }
    }

    pub fn named(self, name: &'static str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Whether a column tells more of the one before it, so that the two are never parted.
    pub fn follows(&self, column: usize) -> bool {
        let is_bar = self.rows.first().is_some_and(|row| matches!(row[column], Cell::Bar(_) | Cell::Dots(_)));
        is_bar || [COUNTS, INTERVAL, TRANSCRIBED_AS, ""].contains(&self.head[column].as_str())
    }

    /// Whether a column tells more of one of several systems that stand side by side.
    pub fn is_detail(&self, column: usize) -> bool {
        self.follows(column) && self.head.iter().filter(|&head| *head == self.head[column]).count() > 1
    }

    /// Each heading, with the first cell under it.
    pub fn columns(&self) -> impl Iterator<Item = (&String, &Cell)> {
        self.head.iter().zip(self.rows.first().into_iter().flatten())
    }
}

pub(crate) enum Cell {
    Text(String),
    Figure(String),
    /// A count in a matrix, and whether it counts what went right.
    Tally(String, bool),
    /// A picture of the figures beside it, left out of the terminal.
    Bar(Option<Bar>),
    /// The same for several systems, one above the other.
    Dots(Vec<Option<Bar>>),
}

impl Cell {
    pub fn name(text: &str) -> Self {
        Self::Text(name(text))
    }

    pub fn percent(rate: impl Into<Option<f64>>) -> Self {
        Self::Figure(percent(rate))
    }

    pub fn role(&self) -> &'static str {
        match self {
            Self::Text(_) => "text",
            Self::Figure(_) | Self::Tally(..) => "figure",
            Self::Bar(_) | Self::Dots(_) => "bar",
        }
    }
}

/// Places along a bar's cell, from 0 to 100.
pub(crate) struct Bar {
    pub zero: f64,
    pub value: f64,
    pub interval: Option<Interval>,
    /// Drawn as an outline, because the figure is not firm.
    pub hollow: bool,
}

/// The range that a column of bars shares. It always holds zero.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    pub low: f64,
    pub high: f64,
}

impl Scale {
    pub const WHOLE: Self = Self { low: 0.0, high: 1.0 };

    pub fn holding(figures: impl IntoIterator<Item = (Option<f64>, Option<Interval>)>) -> Self {
        let ends = |interval: Option<Interval>| interval.filter(|&ends| is_informative(ends)).into_iter().flatten();
        let values = figures.into_iter().flat_map(|(value, interval)| ends(interval).chain(value));
        let (low, high) = values.fold((0.0, 0.01), |(low, high), value| (value.min(low), value.max(high)));
        Self { low: (low * 100.0).floor() / 100.0, high: (high * 100.0).ceil() / 100.0 }
    }

    pub fn place(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low) * 100.0
    }

    pub fn mark(self, value: Option<f64>, interval: Option<Interval>, hollow: bool) -> Option<Bar> {
        let interval = interval.filter(|&ends| is_informative(ends)).map(|ends| ends.map(|end| self.place(end)));
        value.map(|value| Bar { zero: self.place(0.0), value: self.place(value), interval, hollow })
    }

    pub fn bar(self, value: Option<f64>, interval: Option<Interval>, hollow: bool) -> Cell {
        Cell::Bar(self.mark(value, interval, hollow))
    }

    pub fn label(self, unit: &str) -> String {
        format!("{:.0} to {:.0}{unit}", self.low * 100.0, self.high * 100.0)
    }
}

/// A line of shares against shares.
pub(crate) struct Plot {
    pub title: &'static str,
    pub caption: &'static str,
    pub across: &'static str,
    pub up: &'static str,
    pub across_scale: Scale,
    /// Upwards.
    pub scale: Scale,
    pub line: Vec<(f64, f64)>,
    pub dots: Vec<(f64, f64)>,
    /// One for each dot, or none.
    pub labels: Vec<String>,
    pub diagonal: bool,
    pub figures: Table,
}

/// Each system's rate from period to period.
pub(crate) struct Trend {
    pub measure: &'static str,
    pub scale: Scale,
    /// The index and name of each period, in order.
    pub periods: Vec<(u32, String)>,
    /// Each system's name, and its rates with the indices of their periods.
    pub series: Vec<(String, Vec<(u32, Bar)>)>,
}

/// Price and speed against the error rate.
pub(crate) struct PriceChart {
    pub measure: &'static str,
    pub points: Vec<PricedSystem>,
}

pub(crate) struct PricedSystem {
    pub name: String,
    /// Of an hour of audio.
    pub price: Option<f64>,
    pub rate: f64,
    pub interval: Option<Interval>,
    pub real_time_factor: Option<f64>,
}
