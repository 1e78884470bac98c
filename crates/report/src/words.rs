//! Figures and users' text as they are written in every view.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use misheard_core::summary::{Frozen, Interval};
use unicode_width::UnicodeWidthStr;

use crate::interval::Ends;

/// Stands for a figure that has no denominator.
pub(crate) const NO_FIGURE: &str = "n/a";

/// Opens and closes a stretch whose direction does not affect the sentence around it.
pub(crate) const ISOLATES: [char; 2] = ['\u{2068}', '\u{2069}'];

pub(crate) fn count(count: u64) -> String {
    let digits = count.to_string();
    let mut grouped = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// A count with a noun whose plural ends in s.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// The first `list_limits` of `items`, and how many are left.
pub(crate) fn listed(items: &[String], list_limits: usize) -> String {
    let more = items.len().saturating_sub(list_limits);
    let rest = if more > 0 { format!(", and {}", counted(more as u64, "other")) } else { String::new() };
    items[..items.len() - more].join(", ") + &rest
}

/// As "a, b and c".
pub(crate) fn joined(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// A time in a recording, as `4:05` or `1:02:03`.
pub(crate) fn clock(seconds: f64) -> String {
    let whole = seconds as u64;
    match whole / 3600 {
        0 => format!("{}:{:02}", whole / 60, whole % 60),
        hours => format!("{hours}:{:02}:{:02}", whole / 60 % 60, whole % 60),
    }
}

pub(crate) fn fraction(part: u64, whole: u64) -> String {
    format!("{} / {}", count(part), count(whole))
}

pub(crate) fn percent(rate: impl Into<Option<f64>>) -> String {
    rate.into().map_or(NO_FIGURE.into(), |rate| format!("{:.2}%", rate * 100.0))
}

pub(crate) fn points(difference: f64) -> String {
    format!("{:.2} points", difference.abs() * 100.0)
}

pub(crate) fn signed(difference: Option<f64>) -> String {
    difference.map_or(NO_FIGURE.into(), |difference| format!("{:+.2}", difference * 100.0))
}

pub(crate) fn signed_interval(interval: Option<Interval>) -> String {
    Ends::of(interval).signed()
}

pub(crate) fn decimal(value: Option<f64>, places: usize) -> String {
    value.map_or(NO_FIGURE.into(), |value| format!("{value:.places$}"))
}

/// In the plan's currency. A small sum keeps two more places, so that it is not shown as nothing.
pub(crate) fn money(sum: Option<f64>) -> String {
    let Some(sum) = sum else { return NO_FIGURE.into() };
    let mut shown = format!("{sum:.*}", if sum < 1.0 { 4 } else { 2 });
    while sum < 1.0 && shown.len() > "0.00".len() && shown.ends_with('0') {
        shown.pop();
    }
    shown
}

pub(crate) fn interval(interval: Option<Interval>) -> String {
    Ends::of(interval).to_string()
}

/// Whether the references were frozen, as a sentence or two.
pub fn frozen_in_words(frozen: Option<&Frozen>) -> String {
    let Some(Frozen { date, revision, made, grammar, reject_below, .. }) = frozen else {
        return "The references were not frozen.".into();
    };
    let again = if *revision > 1 { format!(", after {}", counted(revision - 1, "change")) } else { String::new() };
    let made = made.as_ref().map(|made| format!(" How they were made: {}", name(made))).unwrap_or_default();
    let with = match (grammar, reject_below) {
        (Some(_), Some(threshold)) => format!(" with the grammar and a threshold of {threshold}"),
        (Some(_), None) => " with the grammar".into(),
        (None, Some(threshold)) => format!(" with a threshold of {threshold}"),
        (None, None) => String::new(),
    };
    format!("The references were frozen{with} on {}{again}.{made}", printable(date))
}

/// `text` with whatever could drive a terminal or reorder its neighbours spelt out as an escape.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = matches!(character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if steers || character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A user's name for something, fit to stand in an English sentence even if it runs right to left.
pub(crate) fn name(text: &str) -> String {
    let right_to_left = |character| {
        matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
    };
    match printable(text) {
        shown if shown.is_empty() => "(empty)".into(),
        shown if shown.contains(right_to_left) => format!("{}{shown}{}", ISOLATES[0], ISOLATES[1]),
        shown => shown,
    }
}

/// A unit that would show nothing by itself gets a dotted circle to sit on, or its code point.
pub(crate) fn unit(unit: &str) -> String {
    let codes = || Vec::from_iter(unit.chars().map(|it| format!("U+{:04X}", u32::from(it)))).join(" ");
    let is_mark = |it| GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(it));
    match unit {
        " " => "(space)".into(),
        _ if unit.starts_with(is_mark) => name(&format!("◌{unit}")),
        _ if !unit.is_empty() && (unit.width() == 0 || unit.trim().is_empty()) => format!("({})", codes()),
        _ => name(unit),
    }
}

/// Whether the units of [`misheard_core::Summary::unit`] are parts of words, shown with no gap between them.
pub(crate) fn is_letter_unit(unit: &str) -> bool {
    unit.split('+').all(|unit| matches!(unit, "char" | "grapheme"))
}
