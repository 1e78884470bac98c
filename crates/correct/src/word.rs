//! One written word, taken apart for comparing.

use std::ops::Range;

use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use crate::distance::Form;
use crate::language::Language;

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    /// The text without the punctuation around it.
    core: Range<usize>,
    /// The core in lower case, with a space for each hyphen or other mark inside. Empty for punctuation alone.
    pub key: String,
    pub form: Form,
    /// Of its rarest part.
    pub zipf: f32,
    /// The decimal logarithm of the odds against meeting it by chance.
    pub rarity: f32,
    pub confidence: Option<f32>,
}

/// Combining marks count.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && CanonicalCombiningClassMapBorrowed::new().get_u8(c) != 0)
}

/// Only Latin letters lose their accents: elsewhere what decomposes is a letter or a syllable of its own.
fn without_accent(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    DecomposingNormalizerBorrowed::new_nfd().normalize_iter([c].into_iter()).next().filter(char::is_ascii).unwrap_or(c)
}

impl Word {
    /// The Zipf frequency of a word that is certain to come next.
    pub const CERTAIN: f32 = 9.0;

    pub fn new(text: &str, confidence: Option<f64>, language: &Language) -> Self {
        let text = text.trim();
        let end = text.trim_end_matches(|c| !is_letter(c)).len();
        let start = end - text[..end].trim_start_matches(|c| !is_letter(c)).len();
        let lower = ComposingNormalizerBorrowed::new_nfkc().normalize(&text[start..end]).to_lowercase();
        // Turkish İ turns into an i and a dot. A full stop inside a word marks initials, or a fraction.
        let lower = lower.replace('’', "'").replace(['\u{307}', '.'], "");
        let parts = Vec::from_iter(lower.split(|c| !is_letter(c) && c != '\'').filter(|part| !part.is_empty()));
        let mut form = Form::default();
        let mut zipf = Self::CERTAIN;
        let mut rarity = 0.0;
        for part in &parts {
            let letters = Vec::from_iter(part.chars().filter(|&c| c != '\''));
            let bare = Vec::from_iter(letters.iter().copied().map(without_accent));
            language.rules.say(&letters, &bare, &mut form.sounds);
            form.letters.extend(bare);
            let own = language.zipf(part);
            zipf = zipf.min(own);
            rarity = rarity + Self::CERTAIN - own;
        }
        let confidence = confidence.filter(|value| (0.0..=1.0).contains(value)).map(|value| value as f32);
        Self { text: text.to_owned(), core: start..end, key: parts.join(" "), form, zipf, rarity, confidence }
    }

    pub fn split(text: &str, language: &Language) -> Vec<Self> {
        text.split_whitespace().map(|word| Self::new(word, None, language)).collect()
    }

    pub fn lead(&self) -> &str {
        &self.text[..self.core.start]
    }

    pub fn core(&self) -> &str {
        &self.text[self.core.clone()]
    }

    pub fn trail(&self) -> &str {
        &self.text[self.core.end..]
    }

    /// The word with an ending after an apostrophe, as in "Monro's" or "Ankara'ya", counted as punctuation.
    pub fn without_clitic(&self, language: &Language) -> Option<Self> {
        let (stem, ending) = self.core().rsplit_once(['\'', '’'])?;
        let is_clitic = if language.is_english { ending.eq_ignore_ascii_case("s") } else { ending.len() < stem.len() };
        let stem = Some(stem).filter(|stem| is_clitic && stem.ends_with(is_letter))?;
        let core = self.core.start..self.core.start + stem.len();
        Some(Self { text: self.text.clone(), core, confidence: self.confidence, ..Self::new(stem, None, language) })
    }

    /// The word with an elided one before it, as in "d'Okonkwo", counted as punctuation.
    pub fn without_elision(&self, language: &Language) -> Option<Self> {
        let (before, stem) = self.core().split_once(['\'', '’'])?;
        let is_elision = !language.is_english && before.len() < stem.len() && before.starts_with(char::is_lowercase);
        let stem = Some(stem).filter(|stem| is_elision && stem.starts_with(is_letter))?;
        let core = self.core.end - stem.len()..self.core.end;
        Some(Self { text: self.text.clone(), core, confidence: self.confidence, ..Self::new(stem, None, language) })
    }

    /// Whether no punctuation parts it from the next word. The full stop of an initial does not.
    pub fn runs_into(&self, next: &Self) -> bool {
        let is_initial = self.trail() == "." && self.core().rsplit('.').next().is_some_and(|last| last.len() == 1);
        (self.trail().is_empty() || is_initial) && next.lead().is_empty() && !next.key.is_empty()
    }
}

/// Replacing words that punctuation parts would lose it.
pub(crate) fn is_unbroken(words: &[Word]) -> bool {
    words.windows(2).all(|pair| pair[0].runs_into(&pair[1]))
}

/// The Zipf frequency of the rarest word.
pub(crate) fn rarest(words: &[Word]) -> f32 {
    words.iter().map(|word| word.zipf).fold(Word::CERTAIN, f32::min)
}

pub(crate) fn form_of(words: &[Word]) -> Form {
    let mut form = Form::default();
    words.iter().for_each(|word| form.extend(&word.form));
    form
}

pub(crate) fn key_of(words: &[Word]) -> String {
    Vec::from_iter(words.iter().map(|word| word.key.as_str())).join(" ")
}

/// That of the least sure word.
pub(crate) fn confidence_of(words: &[Word]) -> Option<f32> {
    words.iter().filter_map(|word| word.confidence).reduce(f32::min)
}

/// A figure that is one digit off is another figure.
pub(crate) fn same_digits(a: &Form, b: &Form) -> bool {
    a.letters.iter().filter(|c| c.is_numeric()).eq(b.letters.iter().filter(|c| c.is_numeric()))
}
