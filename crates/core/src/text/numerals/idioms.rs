//! Ordinals, dates, halves and decimals with a denominator, written as the digits that a typist would use.

use foldhash::HashMap;
use serde::Deserialize;

use super::Numerals;
use crate::Kind;
use crate::text::{Marks, Place, Rules, Tokens, Vocabulary};

/// Words for a half that stand beside the measure, as in Vietnamese "nửa mét" and "hai mét rưỡi".
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Halves {
    pub before: String,
    after: String,
    measures: Vec<String>,
    /// After this word the half is thirty minutes.
    hour: String,
}

/// Measures whose decimals follow them, as in Vietnamese "một mét hai" and "1m75".
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clipped {
    measures: Vec<String>,
    /// Words that are digits only there.
    digits: HashMap<String, u64>,
}

const MAX_DAY: u64 = 31;
const MIN_YEAR: u64 = 1000;

/// The words from some point of a clause on.
#[derive(Clone, Copy)]
struct Clause<'a> {
    numerals: &'a Numerals,
    rules: &'a Rules,
    vocabulary: &'a Vocabulary,
    ids: &'a [u32],
}

/// What the first `length` words become. With no text they stay as they are.
struct Rewrite {
    length: usize,
    text: Option<String>,
}

impl Rewrite {
    fn new(length: usize, text: String) -> Self {
        Self { length, text: Some(text) }
    }
}

pub(super) fn rewrite(
    numerals: &Numerals,
    rules: &Rules,
    vocabulary: &mut Vocabulary,
    ids: &[u32],
    places: &[Place],
    out: &mut Tokens,
) {
    let mut at = 0;
    while at < ids.len() {
        let clause = Clause { numerals, rules, vocabulary, ids: &ids[at..] };
        let found = places[at].marks.contains(Marks::NUMERIC).then(|| clause.rewrite()).flatten();
        let Rewrite { length, text } = found.unwrap_or(Rewrite { length: 1, text: None });
        if let Some(text) = text {
            let whole = places[at].through(places[at + length - 1]);
            let mut words = text.split(' ').peekable();
            while let Some(word) = words.next() {
                let following = if words.peek().is_some() { Marks::FOLLOWING } else { Marks::empty() };
                let mut place = Place { kind: Kind::Number, marks: whole.marks - following - Marks::NUMERIC, ..whole };
                rules.describe(word, &mut place);
                out.push(vocabulary.id(word), place);
            }
            out.marks |= Marks::CHANGED_BY_STANDARD;
        } else {
            (at..at + length).for_each(|at| out.push(ids[at], places[at]));
        }
        at += length;
    }
}

impl<'a> Clause<'a> {
    fn word(&self, at: usize) -> Option<&'a str> {
        self.ids.get(at).map(|&id| self.vocabulary.text(id))
    }

    fn words(self, from: usize) -> impl Iterator<Item = &'a str> + Clone {
        (from..).map_while(move |at| self.word(at))
    }

    fn rewrite(self) -> Option<Rewrite> {
        let first = self.word(0)?;
        if let Some(halves) = self.numerals.halves.as_ref().filter(|halves| halves.before == first) {
            let measure = self.word(1).filter(|word| halves.measures.iter().any(|measure| measure == word))?;
            return Some(Rewrite::new(2, format!("{} {measure}", self.decimal(0, "5"))));
        }
        if first.starts_with(|c: char| c.is_ascii_digit()) {
            let ending = first.trim_start_matches(|c: char| c.is_ascii_digit());
            let digits = &first[..first.len() - ending.len()];
            let value = digits.parse().ok()?;
            if ending.is_empty() {
                return self.after_cardinal(1, value);
            }
            if let Some(text) = self.written_clipped(value, ending) {
                return Some(Rewrite::new(1, text));
            }
            let is_ordinal = self.numerals.ordinals.values().any(|form| form.strip_prefix('#') == Some(ending));
            return (is_ordinal && self.is_date(1, value)).then(|| Rewrite::new(1, digits.to_owned()));
        }
        let spelt = *self.numerals.all(self.words(0)).first()?;
        let unchanged = Rewrite { length: spelt.length, text: None };
        Some(if spelt.ordinal.is_none() {
            self.after_cardinal(spelt.length, spelt.value).unwrap_or(unchanged)
        } else if self.is_date(spelt.length, spelt.value) {
            Rewrite::new(spelt.length, spelt.value.to_string())
        } else if self.numerals.keeps(&spelt, first) {
            unchanged
        } else {
            Rewrite::new(spelt.length, spelt.digits())
        })
    }

    /// Whether an ordinal of `value` before the word at `at` is a day or a year.
    fn is_date(&self, at: usize, value: u64) -> bool {
        let is_year_noun = self.numerals.year_nouns.iter().any(|noun| self.word(at) == Some(noun));
        let is_date_word = self.word(at).and_then(|word| self.rules.language.kinds.get(word));
        let is_day = value <= MAX_DAY && is_date_word.is_some_and(|&kind| kind == Kind::Date);
        self.numerals.ordinal_dates && if is_year_noun { value >= MIN_YEAR } else { is_day }
    }

    fn decimal(&self, whole: u64, fraction: &str) -> String {
        let sign = self.rules.language.numbers.as_ref().map_or('.', |numbers| numbers.decimal_sign());
        format!("{whole}{sign}{fraction}")
    }

    /// The "m75" of "1m75". That of "50m2" is a square.
    fn written_clipped(&self, whole: u64, ending: &str) -> Option<String> {
        let measure = ending.trim_end_matches(|c: char| c.is_ascii_digit());
        let decimals = &ending[measure.len()..];
        let is_measure = self.numerals.clipped.as_ref()?.measures.iter().any(|known| known == measure);
        let is_power = measure == "m" && matches!(decimals, "2" | "3") && whole != 1;
        let short = decimals.trim_end_matches('0');
        (is_measure && !is_power && !short.is_empty() && decimals.len() <= 2)
            .then(|| format!("{} {measure}", self.decimal(whole, short)))
    }

    /// The measure at `at` and the decimals after it. A number with a measure of its own is none: "một mét hai lần".
    fn spoken_clipped(self, at: usize, whole: u64) -> Option<Rewrite> {
        let clipped = self.numerals.clipped.as_ref()?;
        let measure = self.word(at).filter(|word| clipped.measures.iter().any(|known| known == word))?;
        let first = self.word(at + 1)?;
        let spelt = self.numerals.cardinal(self.words(at + 1)).map(|spelt| (spelt.length, spelt.value));
        let (length, value) =
            spelt.or_else(|| Some((1, first.parse().ok().or(clipped.digits.get(first).copied())?)))?;
        let end = at + 1 + length;
        let goes_on = self.word(end).is_some_and(|next| {
            let numbers = self.rules.language.numbers.as_ref();
            self.numerals.halves.iter().flat_map(|halves| &halves.measures).any(|measure| measure == next)
                || numbers.is_some_and(|numbers| numbers.may_belong(next))
        });
        let decimal = || self.decimal(whole, value.to_string().trim_end_matches('0'));
        ((1..100).contains(&value) && !first.starts_with('0') && !goes_on)
            .then(|| Rewrite::new(end, format!("{} {measure}", decimal())))
    }

    /// The fraction that the words from `at` on give to the number before them.
    fn after_cardinal(self, at: usize, whole: u64) -> Option<Rewrite> {
        let next = self.word(at)?;
        if let Some(halves) = &self.numerals.halves
            && self.word(at + 1) == Some(&halves.after)
        {
            let text = match next == halves.hour {
                true => format!("{whole} {next} 30"),
                false => format!("{} {next}", self.decimal(whole, "5")),
            };
            return halves.measures.iter().any(|measure| measure == next).then(|| Rewrite::new(at + 2, text));
        }
        if let Some(rewrite) = self.spoken_clipped(at, whole) {
            return Some(rewrite);
        }
        let denominators = &self.numerals.denominators;
        if denominators.is_empty() || !self.rules.language.numbers.as_ref()?.is_point(next) {
            return None;
        }
        let numerator = self.numerals.cardinal(self.words(at + 1))?;
        let end = at + 1 + numerator.length;
        let width = *denominators.get(self.word(end)?)?;
        let fraction = format!("{:0width$}", numerator.value);
        (fraction.len() == width).then(|| Rewrite::new(end + 1, self.decimal(whole, &fraction)))
    }
}
