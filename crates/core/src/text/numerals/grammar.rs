//! A language's spell-out rules, run forwards to spell a number and backwards to read one.
//!
//! Reading is a chart parse from the left corner: a rule is tried only once its first part has been found, so the
//! work depends on the text and not on how many rules there are.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::rule::{self, Part, Rule, SetId, SetNames};
use crate::text::letter_set::LetterSet;

/// Longer than any number below 10^15 in any language. It bounds the depth of the parse.
pub(super) const MAX_NUMBER_BYTES: usize = 600;

pub(super) struct Grammar {
    pub names: SetNames,
    rules: Vec<Rule>,
    /// The rules that start with text, by its first letter.
    by_letter: HashMap<char, Vec<u32>>,
    /// The first letters of those texts, and their second letters if they all have one.
    starts: (LetterSet, Option<LetterSet>),
    /// By set: the rules that start with a number of that set.
    by_set: Vec<Vec<u32>>,
    /// The rules that spell a value as nothing.
    empty: Vec<u32>,
    /// By first letter: the texts that may start a word. Any other word ends a number unread.
    openings: HashMap<char, Vec<Box<str>>>,
    /// The parse of each of those texts by itself, once asked for. Most numbers are one such word.
    single_words: HashMap<Box<str>, OnceLock<Parse>>,
    /// Whether a space may stand between any two parts, as in segmented Chinese.
    spaces_anywhere: bool,
}

/// A stretch of text that spells `value` by the rules of `set`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reading {
    start: usize,
    pub end: usize,
    pub set: SetId,
    pub value: u64,
    pub inflected: bool,
    /// Whether its rule lets a space stand before it.
    spaced: bool,
}

#[derive(Clone)]
pub(super) struct Parse {
    /// The numbers that the text starts with.
    pub readings: Vec<Reading>,
    /// Whether more words might have made a longer one.
    pub ran_out: bool,
}

impl Grammar {
    pub(super) fn new<'a>(lines: impl Iterator<Item = &'a str>, spaces_anywhere: bool) -> Self {
        let mut names = SetNames::default();
        let mut rules = Vec::new();
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            rule::read(line, &mut names, &mut rules).expect("built-in rules are checked by the tests");
        }
        let mut by_letter: HashMap<char, Vec<u32>> = HashMap::default();
        let mut by_set = vec![Vec::new(); names.0.len()];
        let mut empty = Vec::new();
        for (index, rule) in (0..).zip(&rules) {
            match &rule.items[0].part {
                Part::Text(text) => text.chars().next().map_or(&mut empty, |c| by_letter.entry(c).or_default()),
                Part::Quotient(set) | Part::Remainder(set) | Part::Same(set) => &mut by_set[usize::from(*set)],
            }
            .push(index);
        }
        let mut openings: HashMap<char, Vec<Box<str>>> = HashMap::default();
        let mut single_words = HashMap::default();
        for (at, item) in rules.iter().flat_map(|rule| rule.items.iter().enumerate()) {
            if let Part::Text(text) = &item.part
                && let Some(first) = text.chars().next().filter(|_| at == 0 || item.spaced)
                && single_words.insert(text.clone(), OnceLock::new()).is_none()
            {
                openings.entry(first).or_default().push(text.clone());
            }
        }
        let texts = by_letter.values().flatten().filter_map(|&rule| match &rules[rule as usize].items[0].part {
            Part::Text(text) => Some(text),
            _ => None,
        });
        let starts = (by_letter.keys().copied().collect(), texts.map(|text| text.chars().nth(1)).collect());
        Self { names, rules, by_letter, starts, by_set, empty, openings, single_words, spaces_anywhere }
    }

    /// Whether `word` may be a later word of a number.
    pub(super) fn may_continue(&self, word: &str) -> bool {
        let openings = word.chars().next().and_then(|first| self.openings.get(&first));
        openings.is_some_and(|openings| openings.iter().any(|opening| word.starts_with(&**opening)))
    }

    /// Whether some rule starts as `text` does. A quick way to rule a text out.
    #[inline]
    pub(super) fn may_start(&self, text: &str) -> bool {
        let mut letters = text.chars();
        let (firsts, seconds) = &self.starts;
        let may_fit = letters.next().is_some_and(|first| firsts.may_have(first))
            && seconds.as_ref().is_none_or(|seconds| letters.next().is_some_and(|second| seconds.may_have(second)));
        let starts = |&rule: &u32| match &self.rules[rule as usize].items[0].part {
            Part::Text(word) => text.starts_with(&**word),
            _ => false,
        };
        !self.empty.is_empty() || (may_fit && self.starting_like(text).iter().any(starts))
    }

    fn starting_like(&self, text: &str) -> &[u32] {
        text.chars().next().and_then(|letter| self.by_letter.get(&letter)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        let is_word = |part: &Part| matches!(part, Part::Text(text) if **text == *word);
        self.rules.iter().flat_map(|rule| &rule.items).any(|item| is_word(&item.part))
    }

    /// `text` has one space between words.
    pub(super) fn parse(&self, text: &str) -> Cow<'_, Parse> {
        match self.single_words.get(text) {
            Some(known) => Cow::Borrowed(known.get_or_init(|| self.parse_anew(text))),
            None => Cow::Owned(self.parse_anew(text)),
        }
    }

    fn parse_anew(&self, text: &str) -> Parse {
        let text = &text[..text.floor_char_boundary(MAX_NUMBER_BYTES)];
        let mut chart = Chart { grammar: self, text, readings: Vec::new(), visited: Vec::new(), ran_out: false };
        if self.may_start(text) {
            chart.visit(0);
        }
        chart.readings.retain(|reading| reading.start == 0 && reading.end > 0 && self.names.is_public(reading.set));
        Parse { readings: chart.readings, ran_out: chart.ran_out }
    }

    /// Appends `value` as the first fitting rules of `set` spell it, without spaces.
    pub(super) fn spell(&self, set: SetId, value: u64, out: &mut String) -> Option<()> {
        let rule = self.rules.iter().find(|rule| rule.set == set && rule.covers(value))?;
        for item in &rule.items {
            match item.part {
                Part::Text(ref text) => out.push_str(text),
                Part::Quotient(set) => self.spell(set, value / rule.divisor, out)?,
                Part::Remainder(set) => self.spell(set, value % rule.divisor, out)?,
                Part::Same(set) => self.spell(set, value, out)?,
            }
        }
        Some(())
    }

    /// The sets that a rule names and no rule defines.
    #[cfg(test)]
    pub(super) fn missing_sets(&self) -> Vec<&str> {
        let missing = (0..).zip(&self.names.0).filter(|(set, _)| self.rules.iter().all(|rule| rule.set != *set));
        missing.map(|(_, name)| &**name).collect()
    }
}

struct Chart<'a> {
    grammar: &'a Grammar,
    text: &'a str,
    readings: Vec<Reading>,
    /// The positions whose readings have been looked for.
    visited: Vec<usize>,
    ran_out: bool,
}

/// A rule that has matched from `start` to `at`.
#[derive(Clone, Copy)]
struct Partial<'a> {
    rule: &'a Rule,
    matched: usize,
    start: usize,
    at: usize,
    spaced: bool,
    quotient: Option<u64>,
    remainder: Option<u64>,
    same: Option<u64>,
}

impl<'a> Partial<'a> {
    fn new(rule: &'a Rule, start: usize) -> Self {
        let spaced = rule.items[0].spaced;
        Self { rule, matched: 0, start, at: start, spaced, quotient: None, remainder: None, same: None }
    }

    /// With `reading` as the next part, if its value fits there.
    fn with(self, reading: &Reading, names: &SetNames) -> Option<Self> {
        let Rule { values, divisor, items, .. } = self.rule;
        let value = reading.value;
        let mut next = Self { matched: self.matched + 1, at: reading.end, ..self };
        next.spaced |= self.matched == 0 && reading.spaced;
        let fits = match items[self.matched].part {
            Part::Text(_) => false,
            Part::Quotient(_) => {
                next.quotient = Some(value);
                (values.start() / divisor..=values.end() / divisor).contains(&value)
            }
            // No language ends a round number with its word for zero.
            Part::Remainder(set) => {
                next.remainder = Some(value);
                value < *divisor && (value > 0 || !names.is_public(set))
            }
            Part::Same(_) => {
                next.same = Some(value);
                values.contains(&value)
            }
        };
        fits.then_some(next)
    }

    fn value(&self) -> u64 {
        let Rule { values, divisor, .. } = self.rule;
        match (self.same, self.quotient, self.remainder) {
            (Some(value), ..) => value,
            (None, None, None) => *values.start(),
            (None, quotient, remainder) => {
                quotient.unwrap_or(values.start() / divisor) * divisor + remainder.unwrap_or(0)
            }
        }
    }
}

impl<'a> Chart<'a> {
    /// Finds all readings that start at `start`.
    fn visit(&mut self, start: usize) {
        if self.visited.contains(&start) {
            return;
        }
        self.visited.push(start);
        let grammar = self.grammar;
        let mut next = self.readings.len();
        // Empty rules come last, since what follows them starts here too.
        for seeds in [grammar.starting_like(&self.text[start..]), &grammar.empty] {
            seeds.iter().for_each(|&rule| self.advance(Partial::new(&grammar.rules[rule as usize], start)));
            while let Some(&reading) = self.readings.get(next) {
                next += 1;
                for &rule in grammar.by_set[usize::from(reading.set)].iter().filter(|_| reading.start == start) {
                    let partial = Partial::new(&grammar.rules[rule as usize], start);
                    partial.with(&reading, &grammar.names).into_iter().for_each(|partial| self.advance(partial));
                }
            }
        }
    }

    fn advance(&mut self, partial: Partial<'a>) {
        let Some(item) = partial.rule.items.get(partial.matched) else { return self.finish(partial) };
        let has_space = self.text[partial.at..].starts_with(' ');
        let from = partial.at + usize::from(has_space);
        let may_space = item.spaced || self.grammar.spaces_anywhere;
        let is_end = from == self.text.len();
        match item.part {
            Part::Text(ref word) => {
                self.ran_out |= is_end && may_space && partial.matched > 0;
                if (may_space || !has_space) && self.text[from..].starts_with(&**word) {
                    self.advance(Partial { matched: partial.matched + 1, at: from + word.len(), ..partial });
                }
            }
            Part::Quotient(set) | Part::Remainder(set) | Part::Same(set) => {
                self.ran_out |= is_end && partial.at > partial.start;
                self.visit(from);
                for index in 0..self.readings.len() {
                    let mut reading = self.readings[index];
                    if reading.start != from || reading.set != set || (has_space && !may_space && !reading.spaced) {
                        continue;
                    }
                    if reading.end == from {
                        reading.end = partial.at;
                    }
                    partial.with(&reading, &self.grammar.names).into_iter().for_each(|next| self.advance(next));
                }
            }
        }
    }

    fn finish(&mut self, partial: Partial<'_>) {
        let Partial { rule, start, at, spaced, .. } = partial;
        let value = partial.value();
        let reading = Reading { start, end: at, set: rule.set, value, inflected: rule.inflected, spaced };
        if rule.covers(value) && !self.readings.contains(&reading) {
            self.readings.push(reading);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &str = "
n 1 one
n 2 two
~n 2 twa
n 3 three
n 10 ten
n 13-19 >n>teen
n 20-99 <n<ty[ >n>]
n 100-999 <n< hundred(|s)[ and >n>]
o 100-999 <n< hundred>_th>
_th 0 th
_th 1-99  and =n=th";

    fn whole(text: &str) -> Vec<(u64, bool)> {
        let grammar = Grammar::new(RULES.lines(), false);
        let parse = grammar.parse(text);
        let readings = parse.readings.iter().filter(|reading| reading.end == text.len());
        readings.map(|reading| (reading.value, reading.inflected)).collect()
    }

    #[test]
    fn rules_read_backwards() {
        assert_eq!(whole("three hundreds and twoty one"), [(321, false)]);
        assert_eq!(whole("threehundredandtwotyone"), [(321, false)]);
        assert_eq!(whole("two hundred and threeth"), [(203, false)]);
        assert_eq!(whole("twa"), [(2, true)]);
    }

    #[test]
    fn a_space_or_a_value_that_no_rule_allows_ends_the_number() {
        for text in ["three teen", "two hundred th", "twoty ten", "ten hundred", "oneteen"] {
            assert_eq!(whole(text), [], "{text}");
        }
    }

    #[test]
    fn rules_spell_forwards() {
        let grammar = Grammar::new(RULES.lines(), false);
        let mut text = String::new();
        assert_eq!(grammar.spell(0, 213, &mut text), Some(()));
        assert_eq!(text, "twohundredandthreeteen");
        assert_eq!(grammar.spell(0, 1000, &mut text), None);
    }
}
