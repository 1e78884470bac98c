//! Letters with two encodings, and marks that writers may leave out. `data/letters.tsv` lists them.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

use super::letter_set::LetterSet;
use super::shared::Shared;

const TABLE: &str = include_str!("../../data/letters.tsv");

struct Folds {
    /// By first letter: what to find and what to put in its place, longest first.
    by_letter: HashMap<char, Vec<(String, String)>>,
    letters: LetterSet,
}

pub(crate) struct Letters {
    pub(super) code: String,
    /// Built for the first word that is not ASCII.
    folds: OnceLock<Arc<Folds>>,
}

impl Letters {
    pub(super) fn new(code: &str) -> Self {
        Self { code: code.to_owned(), folds: OnceLock::new() }
    }

    /// `text` with each fold of the language made, until none is left to make.
    pub(super) fn fold(&self, text: &str) -> String {
        static BUILT: Shared<Folds> = Shared::new();
        let folds = self.folds.get_or_init(|| {
            let is_listed = rows().any(|(languages, _)| languages.split(' ').any(|code| code == self.code));
            let code = if is_listed { &self.code } else { "*" };
            BUILT.get(code, || folds_of(code))
        });
        let mut text = text.to_owned();
        while let Some(folded) = fold_once(&text, folds) {
            text = ComposingNormalizer::new_nfc().normalize(&folded).into_owned();
        }
        text
    }
}

fn fold_once(text: &str, folds: &Folds) -> Option<String> {
    let mut folded = String::new();
    let mut done = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| folds.letters.may_have(c)) {
        let found = folds.by_letter.get(&c).and_then(|folds| folds.iter().find(|fold| text[at..].starts_with(&fold.0)));
        if let Some((from, to)) = found.filter(|_| at >= done) {
            folded.extend([&text[done..at], to]);
            done = at + from.len();
        }
    }
    (done > 0).then(|| folded + &text[done..])
}

/// The languages and the pairs of each line.
fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('\t'))
}

fn folds_of(code: &str) -> Folds {
    let mut folds = HashMap::<char, Vec<(String, String)>>::default();
    for (languages, pairs) in rows() {
        if !languages.split(' ').any(|language| language == "*" || language == code) {
            continue;
        }
        for pair in pairs.split(' ') {
            let (from, to) = pair.split_once('>').expect("built-in folds are checked by the tests");
            let sources = match from.split_once('-') {
                Some((first, last)) => (character(first)..=character(last)).map(String::from).collect(),
                None => vec![unescaped(from)],
            };
            for source in sources {
                let same_start = folds.entry(source.chars().next().unwrap_or_default()).or_default();
                let at = same_start.partition_point(|fold| fold.0.len() > source.len());
                same_start.insert(at, (source, unescaped(to)));
            }
        }
    }
    Folds { letters: folds.keys().copied().collect(), by_letter: folds }
}

fn character(escaped: &str) -> char {
    unescaped(escaped).chars().next().expect("a range has two ends")
}

/// The table writes an invisible or combining character as its number, `{200D}`.
fn unescaped(text: &str) -> String {
    let numbered = |hex: &str| u32::from_str_radix(hex, 16).ok().and_then(char::from_u32).expect("a code point");
    let pieces = text.split(['{', '}']).enumerate();
    pieces.map(|(at, piece)| if at % 2 == 0 { piece.to_owned() } else { numbered(piece).to_string() }).collect()
}

/// The table makes every sigma σ. This gives a word's last its proper shape again.
pub(super) fn restore_final_sigma(word: &mut String) {
    if word.len() > 'σ'.len_utf8() && word.ends_with('σ') {
        word.pop();
        word.push('ς');
    }
}

/// Vietnamese writes the tone of a final "oa", "oe" or "uy" on either vowel.
pub(super) fn tone_on_last_vowel(syllable: &str) -> String {
    let mut letters: Vec<char> = DecomposingNormalizer::new_nfd().normalize(syllable).chars().collect();
    if let [.., first, tone, last] = &mut letters[..]
        && matches!((*first, *last), ('o', 'a' | 'e') | ('u', 'y'))
        && matches!(tone, '\u{300}' | '\u{301}' | '\u{303}' | '\u{309}' | '\u{323}')
    {
        std::mem::swap(tone, last);
    }
    ComposingNormalizer::new_nfc().normalize_iter(letters.into_iter()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fold that undid another would never end, and one that is not NFC would never match.
    #[test]
    fn every_fold_ends_in_its_own_result() {
        for code in std::collections::BTreeSet::from_iter(rows().flat_map(|row| row.0.split(' '))) {
            let folds = folds_of(code);
            for (from, to) in folds.by_letter.values().flatten() {
                assert!(ComposingNormalizer::new_nfc().is_normalized(from), "{code}: {from:?}");
                assert_eq!(fold_once(from, &folds).as_ref(), Some(to), "{code}: {from:?}");
                assert_eq!(fold_once(to, &folds), None, "{code}: {from:?}");
            }
        }
    }
}
