//! Readings of plain words: contractions with two meanings, rare spellings, and the same words punctuated otherwise.

use super::cursor::Cursor;
use super::{Found, Reader};
use crate::text::Marks;
use crate::text::signs::is_apostrophe;

/// A shorter word with a listed part, such as "prise", may be another word.
const MIN_VARIANT_BYTES: usize = 8;
/// With a shorter stem, a prefix may be the start of any word, as in "re ad".
const MIN_STEM_BYTES: usize = 4;
/// The most tokens that a number is parted into by commas.
const MAX_PARTED: usize = 12;

/// Adds what was typed for the tokens at `at` that share it, in small letters and without pauses. Returns their number.
fn push_typed(at: Cursor<'_>, typed: &mut String) -> usize {
    for word in at.raw().split_whitespace().map(|word| word.trim_end_matches([',', '.'])) {
        let is_compound = word.split('-').all(|part| !part.is_empty() && part.chars().all(char::is_alphabetic));
        typed.extend(word.chars().flat_map(char::to_lowercase).map(|c| if c == '-' && is_compound { ' ' } else { c }));
        typed.push(' ');
    }
    1 + (0..).take_while(|&step| at.ahead(step).shares_raw_with_next()).take(MAX_PARTED).count()
}

/// "Twenty, five" is not 25, but neither has it a word that "twenty five" lacks. The same goes for "MR" and "mr".
pub(super) fn same_words(one: Cursor<'_>, other: Cursor<'_>, found: &mut Found<'_>) {
    let sides = [one, other];
    let [first, second] = sides.map(|at| at.raw().as_bytes());
    let common = first.len().min(second.len());
    let may_differ = first.len() != second.len() || one.word() != other.word();
    if common == 0 || !may_differ || !first[0].eq_ignore_ascii_case(&second[0]) {
        return;
    }
    if sides.iter().any(|at| at.back(1).shares_raw_with_next()) {
        return;
    }
    let mut typed = [String::new(), String::new()];
    let mut lengths = [0; 2];
    while lengths[0] + lengths[1] < MAX_PARTED {
        let shorter = usize::from(typed[1].len() < typed[0].len());
        let at = sides[shorter].ahead(lengths[shorter]);
        if at.raw().is_empty() {
            return;
        }
        lengths[shorter] += push_typed(at, &mut typed[shorter]);
        if typed[0] == typed[1] {
            return found.add(lengths[0], lengths[1]);
        }
        if !typed[0].starts_with(&typed[1]) && !typed[1].starts_with(&typed[0]) {
            return;
        }
    }
}

impl Reader<'_> {
    pub(super) fn is_participle(&self, word: &str) -> bool {
        let table = &self.file.contractions;
        let is_regular =
            word.len() > 3 && !table.participle_ending.is_empty() && word.ends_with(&table.participle_ending);
        is_regular || table.perfect.has(word) || table.participles.has(word)
    }

    /// "It's late" is "it is late" and "it's been" is "it has been". "It's closed" may be either.
    pub(super) fn contraction(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let table = &self.file.contractions;
        let Some((host, clitic)) = written.word().split_once('\'').filter(|parts| parts.0 == said.word()) else {
            return;
        };
        let Some((perfect, other)) = table.verbs.get(clitic).filter(|_| table.hosts.has(host)) else { return };
        let mut after = (1..=3).map(|step| written.ahead(step).word());
        let next = after.find(|word| !table.adverbs.has(word)).unwrap_or_default();
        let verb = said.ahead(1).word();
        if (verb == perfect && self.is_participle(next)) || (verb == other && !table.perfect.has(next)) {
            found.add(1, 2);
        }
    }

    /// "Don't" as "don t", "o'clock" as "o' clock" and "gonna" as "gon na", which other tools' tokenisers leave.
    pub(super) fn parted_clitic(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let is_expanded = written.shares_raw_with_next() && !written.back(1).shares_raw_with_next();
        if !(is_expanded || written.word().bytes().any(|byte| byte == b'\'')) || written.is_figure() {
            return;
        }
        let clitic = said.ahead(1);
        let typed = if is_expanded { written.raw() } else { written.word() };
        let Some((host, rest)) = typed.split_at_checked(said.raw().len()) else { return };
        let is_letter = clitic.is_cased() && clitic.has(Marks::CAPITAL);
        if host.eq_ignore_ascii_case(said.raw())
            && rest.trim_start_matches(is_apostrophe).eq_ignore_ascii_case(clitic.word())
            && (clitic.gap().contains(is_apostrophe) || (clitic.is_in(&self.language.written.clitics) && !is_letter))
        {
            found.add(1 + usize::from(is_expanded), 2);
        }
    }

    /// Whether `word` is as right in two parts as in one: "healthcare", "preclinical".
    pub(super) fn is_compound(&self, word: &str, first: &str) -> bool {
        let table = &self.file.compounds;
        let has_prefix = table.prefixes.has(first) && word.len() >= first.len() + MIN_STEM_BYTES;
        let is_another_word = || table.other_words.iter().any(|start| word.starts_with(start));
        self.readings.is_compound(word, first.len()) || (has_prefix && !is_another_word())
    }

    pub(super) fn has_variant(&self, word: &[u8]) -> bool {
        let is_at = |at: usize| self.file.variants.iter().any(|(part, _)| word[at..].starts_with(part.as_bytes()));
        let may_be_at = |at: usize| self.readings.may_start_variant([word[at], word[at + 1]]);
        word.len() >= MIN_VARIANT_BYTES && (0..word.len() - 1).any(|at| may_be_at(at) && is_at(at))
    }

    /// "Heparinised" and "heparinized", which no list of spellings has.
    pub(super) fn variant(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let word = written.word();
        let other = said.word();
        if word.len() < MIN_VARIANT_BYTES || word == other || word.get(..2) != other.get(..2) {
            return;
        }
        let respell = |(part, new): &(String, String)| {
            let at = word.rfind(part.as_str())?;
            Some([&word[..at], new, &word[at + part.len()..]].concat())
        };
        if self.file.variants.iter().filter_map(respell).any(|respelled| respelled == other) {
            found.add(1, 1);
        }
    }
}
