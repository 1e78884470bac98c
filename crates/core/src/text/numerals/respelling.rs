//! Numbers in Chinese, Japanese, Korean and Thai, where a numeral is also a syllable of other words.
//!
//! Turning 一起 or สามารถ into digits would spoil ordinary text. So the digits are spelt out instead, and a number
//! in words gets the one spelling that its digits would have, which it mostly has already.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::Numerals;
use super::grammar::Grammar;
use crate::Kind;
use crate::text::{Marks, Place, Rules, Tokens, Vocabulary};

/// The `[numerals.respelling]` table of a language file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Respelling {
    minus: Vec<String>,
    point: Vec<String>,
    /// Words for powers of ten from a thousand up, with their count of zeros.
    scales: HashMap<String, usize>,
    /// The characters that write a number digit by digit, as 二〇二四 does, by their value.
    run_digits: Vec<String>,
    /// The zero of a telephone number, where it differs.
    string_zero: Option<String>,
    /// Before this word a year is spelt digit by digit.
    year: Option<String>,
    /// The word that the dash or tilde of a range is read as.
    pub(super) range: Option<String>,
    /// The word between the denominator and the numerator, which comes last.
    fraction: Option<String>,
    /// Scales after which one numeral stands for so many times itself, as the 五 of 一百五 does for fifty.
    clipped: HashMap<char, u64>,
    /// Ways to write a unit round its number, `#`. Each becomes the first of its list.
    units: Vec<Vec<String>>,
    /// Phrases with a number that the rules spell otherwise.
    phrases: HashMap<String, String>,
    /// Korean's counters, which join their number. The native ones take the numerals of the set `counted`.
    counters: String,
    native_counters: String,
    #[serde(skip)]
    digit_words: OnceLock<[String; 10]>,
}

/// From this length a number that is not round is taken for a telephone number or a code.
const MIN_STRING_DIGITS: usize = 7;
/// More than a number that could join its neighbour has.
const MAX_FACING_CHARS: usize = 12;
/// The rules end here.
const MAX_SPELT_DIGITS: usize = 15;
const MAX_NATIVE_VALUE: u64 = 99;
/// Below this a Sino-Korean numeral before a native counter is likely another word.
const MIN_COUNTED_SINO_VALUE: u64 = 20;

#[derive(Default)]
struct Figure {
    end: usize,
    whole: String,
    fraction: String,
    in_digits: bool,
    is_native: bool,
}

struct Edit {
    range: Range<usize>,
    text: String,
}

impl Respelling {
    /// Whether the language has spaces, so that a number starts only where a word does.
    pub(super) fn has_words(&self) -> bool {
        !self.counters.is_empty()
    }

    pub(super) fn may_hold_number(&self, word: &str, grammar: &Grammar) -> bool {
        word.char_indices().any(|(at, c)| {
            c.is_ascii_digit()
                || self.run_digit(c).is_some()
                || ((at == 0 || !self.has_words()) && grammar.may_start(&word[at..]))
        }) || self.phrases.keys().any(|phrase| word.contains(phrase))
    }

    fn run_digit(&self, c: char) -> Option<char> {
        self.run_digits.iter().position(|digits| digits.contains(c)).and_then(|at| char::from_digit(at as u32, 10))
    }

    /// The spellings of the numbers in digits that end the first word and start the second.
    /// In a list, a word that has none there stands for itself, since it may hold a number in words.
    pub(super) fn facing_numbers(
        &self,
        numerals: &Numerals,
        [left, right]: [&str; 2],
        is_list: bool,
    ) -> Option<[String; 2]> {
        let edits = |text| Reader { respelling: self, numerals, text }.edits();
        let has_digit = |word: &str, edit: &Edit| word[edit.range.clone()].contains(|c: char| c.is_ascii_digit());
        let last = edits(left).pop().filter(|edit| edit.range.end == left.len() && has_digit(left, edit));
        let first = edits(right).into_iter().next().filter(|edit| edit.range.start == 0 && has_digit(right, edit));
        let end = || left.chars().skip(left.chars().count().saturating_sub(MAX_FACING_CHARS)).collect();
        let start = || right.chars().take(MAX_FACING_CHARS).collect();
        let last = last.map(|edit| edit.text).or_else(|| is_list.then(end))?;
        Some([last, first.map(|edit| edit.text).or_else(|| is_list.then(start))?])
    }

    /// Whether two spellings side by side are that of one number.
    pub(super) fn fuse(&self, numerals: &Numerals, spellings: &[String; 2]) -> bool {
        let text = spellings.concat();
        let reader = Reader { respelling: self, numerals, text: &text };
        let end_from = |at: usize| reader.cardinal(at).map(|figure| reader.with_fraction(figure).end);
        let seam = spellings[0].len();
        let together = spellings[0].char_indices().filter_map(|(at, _)| end_from(at)).find(|&end| end >= seam);
        together.zip(end_from(seam)).is_some_and(|(together, second)| together >= second)
    }

    pub(super) fn rewrite(
        &self,
        numerals: &Numerals,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        ids: &[u32],
        places: &[Place],
        out: &mut Tokens,
    ) {
        let mut text = Vec::from_iter(ids.iter().map(|&id| vocabulary.text(id))).join(" ");
        let mut places = places.to_vec();
        // "2万5000" is spelt in two parts, and then read as one number.
        let passes = if text.contains(|c: char| c.is_ascii_digit()) { 2 } else { 1 };
        for _ in 0..passes {
            let edits = Reader { respelling: self, numerals, text: &text }.edits();
            if edits.iter().any(|edit| text[edit.range.clone()] != edit.text) {
                out.marks |= Marks::CHANGED_BY_STANDARD;
            }
            if !edits.is_empty() {
                (text, places) = edited(&text, &places, &edits);
            }
        }
        for (word, mut place) in text.split(' ').zip(places) {
            if place.kind == Kind::Number {
                rules.describe(word, &mut place);
                out.marks |= place.marks;
            }
            out.push(vocabulary.id(word), place);
        }
    }
}

/// The new text and the places of its words. An edit that spans a space joins two words.
fn edited(text: &str, places: &[Place], edits: &[Edit]) -> (String, Vec<Place>) {
    let mut new_text = String::with_capacity(text.len());
    let mut new_places = places[..1].to_vec();
    let mut later = places[1..].iter();
    let mut done = 0;
    for edit in edits {
        let kept = &text[done..edit.range.start];
        new_places.extend(later.by_ref().take(kept.matches(' ').count()));
        let place = new_places.last_mut().expect("there is a first word");
        let joined = later.by_ref().take(text[edit.range.clone()].matches(' ').count());
        *place = Place { kind: Kind::Number, ..joined.fold(*place, |place, &next| place.through(next)) };
        new_text.extend([kept, &edit.text]);
        done = edit.range.end;
    }
    new_text += &text[done..];
    new_places.extend(later);
    (new_text, new_places)
}

struct Reader<'a> {
    respelling: &'a Respelling,
    numerals: &'a Numerals,
    /// A clause, with one space between its words.
    text: &'a str,
}

impl Reader<'_> {
    fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::<Edit>::new();
        let mut at = 0;
        let mut done = 0;
        while let Some(c) = self.text[at..].chars().next() {
            let Some(edit) = self.phrase(at).or_else(|| self.number(at, done)) else {
                // The digits of "MP3" are part of a name.
                let name = self.text[at..].bytes().take_while(u8::is_ascii_alphanumeric).count();
                at += name.max(c.len_utf8());
                continue;
            };
            at = edit.range.end;
            done = at;
            // A Korean word of several numerals is marked as a number even if it is spelt right.
            let is_marked = self.respelling.has_words() && edit.text.chars().count() > 2;
            if is_marked || self.text[edit.range.clone()] != edit.text {
                edits.push(edit);
            }
        }
        edits
    }

    fn starts_word(&self, at: usize) -> bool {
        !self.respelling.has_words() || at == 0 || self.text[..at].ends_with(' ')
    }

    /// The end of `word`, if it stands at `at` or after a space there.
    fn after(&self, at: usize, word: &str) -> Option<usize> {
        let rest = &self.text[at..];
        rest.strip_prefix(' ').unwrap_or(rest).strip_prefix(word).map(|rest| self.text.len() - rest.len())
    }

    fn phrase(&self, at: usize) -> Option<Edit> {
        let (phrase, text) = self.respelling.phrases.iter().find(|(phrase, _)| self.text[at..].starts_with(*phrase))?;
        self.starts_word(at).then(|| Edit { range: at..at + phrase.len(), text: text.clone() })
    }

    /// The number at `at`, with what belongs to it. Text before `done` belongs to another.
    fn number(&self, at: usize, done: usize) -> Option<Edit> {
        let mut figure = self.written(at).or_else(|| self.starts_word(at).then(|| self.spelt(at))?)?;
        if figure.in_digits && self.numerals.in_digits {
            return Some(Edit { range: at..figure.end, text: self.text[at..figure.end].to_owned() });
        }
        if figure.in_digits || !figure.fraction.is_empty() {
            self.apply_scales(&mut figure);
        }
        let mut edit = Edit { range: at..figure.end, text: figure.whole.clone() };
        if self.numerals.in_digits {
            edit.text.extend([".", &figure.fraction].into_iter().filter(|_| !figure.fraction.is_empty()));
            return Some(edit);
        }
        let counter = self.counter(figure.end);
        edit.text = self.spell(&figure, counter.is_some_and(|counter| counter.1))?;
        if let Some((end, denominator)) = self.denominator(at, &figure) {
            edit = Edit { range: at..end, text: denominator + &edit.text };
        }
        let before = &self.text[done..at];
        if let Some(before) = before.strip_suffix('-')
            && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && (done == 0 || !before.is_empty())
        {
            edit.range.start -= 1;
            edit.text.insert_str(0, self.respelling.minus.first()?);
        }
        if !self.add_unit(&mut edit, done) && counter.is_some() && self.text[figure.end..].starts_with(' ') {
            edit.range.end += 1;
        }
        Some(edit)
    }

    /// The end of "1/3", and its words before the numerator. "120/80", "03/04" and "3/4/2025" are no fractions.
    fn denominator(&self, at: usize, above: &Figure) -> Option<(usize, String)> {
        let link = self.respelling.fraction.as_ref().filter(|_| self.text[above.end..].starts_with('/'))?;
        let below = self.written(above.end + 1)?;
        let value = |figure: &Figure| {
            let is_whole = figure.in_digits && figure.fraction.is_empty() && !figure.whole.starts_with('0');
            figure.whole.parse::<u64>().ok().filter(|_| is_whole)
        };
        let is_chain = self.text[..at].ends_with('/') || self.text[below.end..].starts_with('/');
        let denominator =
            value(&below).filter(|&below| !is_chain && value(above).is_some_and(|above| above < below))?;
        Some((below.end, self.by_rules("n", denominator)? + link))
    }

    /// "1,200.5".
    fn written(&self, at: usize) -> Option<Figure> {
        let digits = |from: usize| {
            let rest = &self.text[from..];
            &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()]
        };
        let first = Some(digits(at)).filter(|digits| !digits.is_empty())?;
        let mut figure = Figure { end: at + first.len(), whole: first.into(), in_digits: true, ..Figure::default() };
        while first.len() <= 3 && self.text[figure.end..].starts_with(',') && digits(figure.end + 1).len() == 3 {
            figure.whole += digits(figure.end + 1);
            figure.end += 4;
        }
        if self.text[figure.end..].starts_with('.') && !digits(figure.end + 1).is_empty() {
            figure.fraction = digits(figure.end + 1).into();
            figure.end += 1 + figure.fraction.len();
        }
        Some(figure)
    }

    fn spelt(&self, at: usize) -> Option<Figure> {
        self.digit_run(at).or_else(|| self.cardinal(at)).map(|figure| self.with_fraction(figure))
    }

    fn with_fraction(&self, mut figure: Figure) -> Figure {
        let Some(mut end) = self.respelling.point.iter().find_map(|point| self.after(figure.end, point)) else {
            return figure;
        };
        while let Some((digit, after)) = self.digit(end) {
            figure.fraction.push(digit);
            end = after;
            figure.end = after;
        }
        figure
    }

    /// The digit that a word at `at` names, and the word's end.
    fn digit(&self, at: usize) -> Option<(char, usize)> {
        let named = ('0'..='9').zip(self.digit_words()).find_map(|(digit, word)| Some((digit, self.after(at, word)?)));
        named.or_else(|| {
            let c = self.text[at..].trim_start_matches(' ').chars().next()?;
            Some((self.respelling.run_digit(c)?, self.after(at, c.encode_utf8(&mut [0; 4]))?))
        })
    }

    fn digit_words(&self) -> &[String; 10] {
        let word = |digit: usize| self.by_rules("n", digit as u64).expect("the rules spell each digit");
        self.respelling.digit_words.get_or_init(|| std::array::from_fn(word))
    }

    /// Two numerals side by side mean "three or four", unless they are a year or end in zero.
    fn digit_run(&self, at: usize) -> Option<Figure> {
        self.respelling.run_digit(self.text[at..].chars().next()?)?;
        let mut figure = Figure { end: at, ..Figure::default() };
        while let Some((digit, end)) = self.digit(figure.end) {
            figure.whole.push(digit);
            figure.end = end;
        }
        let is_run = match *figure.whole.as_bytes() {
            [] | [_] => false,
            [first, second] => second == b'0' || (second != first + 1 && self.is_year(figure.end)),
            _ => true,
        };
        is_run.then_some(figure)
    }

    fn is_year(&self, end: usize) -> bool {
        self.respelling.year.as_ref().is_some_and(|year| self.after(end, year).is_some())
    }

    fn cardinal(&self, at: usize) -> Option<Figure> {
        let grammar = self.numerals.grammar();
        if !grammar.may_start(&self.text[at..]) {
            return None;
        }
        let native = grammar.names.find("counted");
        let mut readings = grammar.parse(&self.text[at..]).into_owned().readings;
        readings.retain(|reading| {
            let end = at + reading.end;
            let is_native = Some(reading.set) == native;
            let ends_word = self.text[end..].is_empty() || self.text[end..].starts_with(' ');
            match self.counter(end) {
                _ if !self.respelling.has_words() => true,
                Some((_, takes_native)) => takes_native || !is_native,
                None => !is_native && (ends_word || self.is_followed_by_sign(end)),
            }
        });
        let reading = readings.iter().rev().max_by_key(|reading| reading.end)?;
        let is_native = Some(reading.set) == native;
        let (end, more) = self.clipped(at + reading.end).unwrap_or((at + reading.end, 0));
        Some(Figure { end, whole: (reading.value + more).to_string(), is_native, ..Figure::default() })
    }

    /// The end and the value of a lone numeral after the scale that ends at `at`. 两百一斤 is two hundred for one catty.
    fn clipped(&self, at: usize) -> Option<(usize, u64)> {
        let times = self.respelling.clipped.get(&self.text[..at].chars().next_back()?)?;
        let (digit, end) = self.digit(at).filter(|found| found.0 != '0')?;
        let rest = self.text[end..].trim_start_matches(' ');
        let goes_on = !self.numerals.grammar().parse(rest).readings.is_empty()
            || rest.starts_with(|c| self.respelling.clipped.contains_key(&c))
            || self.respelling.point.iter().any(|point| rest.starts_with(point));
        let value = u64::from(digit.to_digit(10)?);
        (rest.is_empty() || (value > 1 && !goes_on)).then_some((end, value * times))
    }

    fn is_followed_by_sign(&self, end: usize) -> bool {
        let units = self.respelling.units.iter().flatten().filter_map(|form| form.strip_prefix('#'));
        units.chain(self.respelling.point.iter().map(String::as_str)).any(|sign| self.after(end, sign).is_some())
    }

    /// The longest counter at `at`, and whether it takes native numerals.
    fn counter(&self, at: usize) -> Option<(usize, bool)> {
        let lists = [(&self.respelling.counters, false), (&self.respelling.native_counters, true)];
        let counters =
            lists.into_iter().flat_map(|(list, native)| list.split_whitespace().zip(std::iter::repeat(native)));
        counters.filter_map(|(counter, native)| Some((self.after(at, counter)?, native))).max()
    }

    fn apply_scales(&self, figure: &mut Figure) {
        let mut last = 0;
        let scales = &self.respelling.scales;
        while let Some((end, zeros)) =
            scales.iter().filter_map(|(word, &zeros)| Some((self.after(figure.end, word)?, zeros))).max()
            && zeros > last
            && figure.whole.len() + zeros <= MAX_SPELT_DIGITS
        {
            let moved: String = figure.fraction.drain(..zeros.min(figure.fraction.len())).collect();
            let digits = format!("{}{moved:0<zeros$}", figure.whole);
            figure.whole = digits.parse::<u64>().map_or(digits, |value| value.to_string());
            figure.end = end;
            last = zeros;
        }
    }

    fn by_rules(&self, set: &str, value: u64) -> Option<String> {
        let grammar = self.numerals.grammar();
        let mut text = String::new();
        grammar.spell(grammar.names.find(set)?, value, &mut text).map(|()| text)
    }

    fn spell(&self, figure: &Figure, takes_native: bool) -> Option<String> {
        let Figure { whole, fraction, .. } = figure;
        let word = |digit: u8| self.digit_words()[usize::from(digit - b'0')].as_str();
        let is_string = (whole.len() > 1 && whole.starts_with('0'))
            || (whole.len() >= MIN_STRING_DIGITS && !whole.ends_with("00"))
            || whole.len() > MAX_SPELT_DIGITS
            || (whole.len() == 4 && !whole.ends_with("000") && self.is_year(figure.end));
        let mut text = if is_string {
            let zero = self.respelling.string_zero.as_deref();
            whole.bytes().map(|digit| zero.filter(|_| digit == b'0').unwrap_or(word(digit))).collect()
        } else {
            let value = whole.parse().ok()?;
            let is_counted = takes_native
                && fraction.is_empty()
                && (1..=MAX_NATIVE_VALUE).contains(&value)
                && (figure.in_digits || figure.is_native || value >= MIN_COUNTED_SINO_VALUE);
            self.by_rules(if is_counted { "counted" } else { "n" }, value)?
        };
        if !fraction.is_empty() {
            text += self.respelling.point.first()?;
            text.extend(fraction.bytes().map(word));
        }
        Some(text)
    }

    /// Widens `edit` over a unit that stands round it, if there is one.
    fn add_unit(&self, edit: &mut Edit, done: usize) -> bool {
        let before = &self.text[done..edit.range.start];
        let range_with = |form: &String| {
            let (opening, closing) = form.split_once('#')?;
            let start = match opening {
                "" => edit.range.start,
                _ => done + before.trim_end_matches(' ').strip_suffix(opening)?.len(),
            };
            Some(start..if closing.is_empty() { edit.range.end } else { self.after(edit.range.end, closing)? })
        };
        let found =
            self.respelling.units.iter().find_map(|forms| Some((forms.iter().find_map(range_with)?, &forms[0])));
        found.map(|(range, form)| *edit = Edit { range, text: form.replace('#', &edit.text) }).is_some()
    }
}
