//! Writes the wanted words in the place of the recognised ones, with the capitals and punctuation of that place.

use crate::word::Word;

/// What the capitals of wanted words tell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Capitals {
    /// They are the words' own.
    Meant,
    /// They only open a sentence.
    Opening,
    /// Nothing: the whole list is in capitals.
    Everywhere,
}

fn with_capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Capitals {
    /// A few words in capitals may well be abbreviations.
    pub fn of_list<'a>(mut texts: impl Iterator<Item = &'a str> + Clone) -> Self {
        let has_long_word = texts.clone().flat_map(str::split_whitespace).any(|word| word.chars().count() > 6);
        let is_shouted =
            has_long_word && texts.clone().nth(2).is_some() && !texts.any(|text| text.contains(char::is_lowercase));
        if is_shouted { Self::Everywhere } else { Self::Meant }
    }

    fn apply(self, word: &Word, text: &str, case: Case) -> String {
        let is_abbreviation = word.form.letters.len() <= 3 && word.zipf < 4.0;
        match self {
            Self::Meant => text.to_owned(),
            Self::Everywhere if case == Case::Lower => text.to_lowercase(),
            Self::Everywhere if is_abbreviation => text.to_owned(),
            Self::Everywhere if word.zipf < 6.5 => text.to_lowercase().split_inclusive('-').map(with_capital).collect(),
            Self::Everywhere | Self::Opening => text.to_lowercase(),
        }
    }
}

/// How the recogniser writes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Lower,
    Mixed,
    Upper,
}

impl Case {
    pub fn of(line: &[Word]) -> Self {
        let has = |letter: fn(char) -> bool| line.iter().any(|word| word.text.contains(letter));
        match (has(char::is_uppercase), has(char::is_lowercase)) {
            (false, _) => Self::Lower,
            (true, false) if line.len() > 2 => Self::Upper,
            (true, _) => Self::Mixed,
        }
    }
}

/// Neither `hypothesis` nor `wanted` may be empty.
pub(crate) fn rewrite(hypothesis: &[Word], case: Case, wanted: &[Word], capitals: Capitals) -> String {
    let first = &hypothesis[0];
    let last = &hypothesis[hypothesis.len() - 1];
    let written = wanted.iter().enumerate().map(|(at, word)| {
        let from = if at == 0 { word.lead().len() } else { 0 };
        // The signs of "C++" and "C#" are spelling; other marks after the last word are the sentence's.
        let signs = word.trail().len() - word.trail().trim_start_matches(['+', '#']).len();
        let signs = if last.trail().starts_with(['+', '#']) { 0 } else { signs };
        let cut = if at + 1 < wanted.len() { 0 } else { word.trail().len() - signs };
        let capitals = if at > 0 && capitals == Capitals::Opening { Capitals::Meant } else { capitals };
        capitals.apply(word, &word.text[from..word.text.len() - cut], case)
    });
    let mut text = Vec::from_iter(written).join(" ");
    if capitals == Capitals::Everywhere && case == Case::Mixed {
        // Where only the spaces were wrong, the recogniser knows the capitals best: "JP Morgan" is "JPMorgan".
        let joined = String::from_iter(hypothesis.iter().map(Word::core));
        if joined.to_lowercase() == text.to_lowercase() {
            text = with_capital(&joined);
        }
    }
    if case == Case::Upper {
        text = text.to_uppercase();
    } else if first.core().starts_with(char::is_uppercase)
        && !text.split(' ').take(1).any(|word| word.contains(char::is_uppercase))
    {
        text = with_capital(&text);
    }
    format!("{}{text}{}", first.lead(), last.trail())
}
