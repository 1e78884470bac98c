//! The `basic` normaliser: one stretch of raw text in, lower-case words without punctuation out.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::{Language, Marks, Place, signs};
use crate::Hyphens;

pub(super) fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

pub(super) fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || (!c.is_ascii() && category(c) == GeneralCategory::DecimalNumber)
}

/// The value of a digit of any script. Unicode keeps each script's digits in a row, from zero.
pub(super) fn digit_value(c: char) -> u8 {
    let run = (1..).take_while(|back| char::from_u32(c as u32 - back).is_some_and(is_digit));
    (run.count() % 10) as u8
}

pub(super) fn is_currency(c: char) -> bool {
    if c.is_ascii() { c == '$' } else { category(c) == GeneralCategory::CurrencySymbol }
}

fn is_word_part(c: char) -> bool {
    use GeneralCategoryGroup as Group;
    let group = Group::Letter.union(Group::Mark).union(Group::Number).union(Group::PrivateUse).union(Group::Unassigned);
    // The replacement character stands for a letter that was lost, which is an error to count.
    group.contains(category(c)) || c == char::REPLACEMENT_CHARACTER
}

/// From Hebrew to Myanmar, and the letters of China, Japan and Korea. Their words need no look at Unicode's case tables.
fn is_caseless(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{109F}' | '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}')
}

pub(super) fn lower_case<'a>(word: &'a str, language: &Language) -> Cow<'a, str> {
    if word.is_ascii() && !word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return word.into();
    }
    if word.is_ascii() && !(word.contains('I') && language.has_dotless_i()) {
        return word.to_ascii_lowercase().into();
    }
    let nfc = ComposingNormalizer::new_nfc();
    let composed = nfc.normalize(word);
    if word.chars().all(is_caseless) {
        return composed;
    }
    nfc.normalize(&CaseMapper::new().lowercase_to_string(&composed, &language.id)).into_owned().into()
}

pub(super) fn case_marks(word: &str) -> Marks {
    let mut marks = Marks::empty();
    for c in word.chars().filter(|&c| !is_caseless(c)) {
        marks |= if c.is_uppercase() { Marks::CAPITAL } else { Marks::empty() };
        marks |= if c.is_lowercase() { Marks::HAS_LOWER_CASE } else { Marks::empty() };
    }
    marks
}

/// Full-width forms, ligatures, and signs that stand for plain letters or digits.
pub(super) fn has_plain_form(c: char) -> bool {
    let is_sign = matches!(c, 'µ' | '℃' | '℉' | 'Ⅰ'..='ⅿ' | '㍱'..='㍺' | '㎀'..='㏟') || is_fraction(c);
    is_sign || matches!(c, 'Ĳ' | 'ĳ' | '\u{FB00}'..='\u{FDFF}' | '\u{FE50}'..='\u{FEFC}' | '\u{FF00}'..='\u{FFEE}')
}

fn is_fraction(c: char) -> bool {
    matches!(c, '¼'..='¾' | '⅐'..='⅞')
}

/// What the characters before one in a raw word have shown.
#[derive(Clone, Copy)]
struct SoFar<'a> {
    /// The word under way, or nothing.
    word: &'a str,
    /// Whether a quotation has opened with an apostrophe.
    quoted: bool,
    /// Whether the raw word has a `<` and then a `>`.
    has_tag: bool,
}

enum Action {
    Keep(char),
    /// A word by itself.
    Sign(char),
    Drop,
    /// Ends the word, and leaves these marks on it.
    Break(Marks),
}

pub(super) struct Splitter<'a> {
    pub language: &'a Language,
    pub hyphens: Hyphens,
    /// Whether full-width forms and ligatures become plain letters first.
    pub fold_width: bool,
}

impl Splitter<'_> {
    /// The words of `raw`, and the marks that its leading punctuation leaves on the word before.
    pub(super) fn split(&self, raw: &str) -> (Marks, Vec<(String, Place)>) {
        // A sentence of a script without spaces comes here whole, and mostly has nothing but letters.
        let stays = |c: char| is_caseless(c) && is_word_part(c) && !(self.fold_width && has_plain_form(c));
        if !raw.is_empty() && raw.chars().all(stays) {
            let word = ComposingNormalizer::new_nfc().normalize(raw).into_owned();
            return (Marks::empty(), vec![(word, Place { end: raw.len() as u32, ..Place::default() })]);
        }
        let mut chars = Vec::with_capacity(raw.len());
        for (at, c) in raw.char_indices() {
            let place = Place { start: at as u32, end: (at + c.len_utf8()) as u32, ..Place::default() };
            if self.fold_width && !c.is_ascii() && has_plain_form(c) {
                // "1½" is not "11/2".
                chars.extend(is_fraction(c).then_some((' ', place)));
                chars.extend(ComposingNormalizer::new_nfkc().normalize_iter([c].into_iter()).map(|c| (c, place)));
            } else {
                chars.push((c, place));
            }
        }

        let mut leading = Marks::empty();
        let mut words = Vec::<(String, Place)>::new();
        let mut open = false;
        let mut quoted = false;
        let has_tag = raw.contains('<') && raw.find('<') < raw.rfind('>');
        for (at, &(c, place)) in chars.iter().enumerate() {
            let around = |offset: isize| chars.get(at.wrapping_add_signed(offset)).map_or(' ', |entry| entry.0);
            let word = words.last().filter(|_| open).map_or("", |last| last.0.as_str());
            let action = if c.is_ascii_alphanumeric() || (is_caseless(c) && is_word_part(c)) {
                Action::Keep(c)
            } else {
                self.action(around, SoFar { word, quoted, has_tag })
            };
            quoted |= !open && signs::is_apostrophe(c);
            match (action, words.last_mut()) {
                (Action::Keep(c), Some((word, so_far))) if open => {
                    word.push(c);
                    so_far.end = place.end;
                }
                (Action::Keep(c), _) => {
                    let mut word = String::with_capacity(raw.len().min(256));
                    word.push(c);
                    words.push((word, place));
                    open = true;
                }
                (Action::Sign(c), _) => {
                    words.push((c.into(), place));
                    open = false;
                }
                (Action::Drop, _) => {}
                (Action::Break(marks), last) => {
                    *last.map_or(&mut leading, |last| &mut last.1.marks) |= marks;
                    open = false;
                }
            }
        }
        for (word, place) in &mut words {
            place.marks |= case_marks(word);
            if let Cow::Owned(lower) = lower_case(word, self.language) {
                *word = lower;
            }
            if let Some(numbers) = &self.language.numbers {
                numbers.drop_group_signs(word);
            }
        }
        (leading, words)
    }

    /// `around(0)` is the character to judge.
    fn action(&self, around: impl Fn(isize) -> char, so_far: SoFar<'_>) -> Action {
        let SoFar { word, quoted, has_tag } = so_far;
        let open = !word.is_empty();
        let before = around(-1);
        let c = around(0);
        let after = around(1);
        let inside = open && is_word_part(after);
        let in_number = is_digit(before) && is_digit(after);
        let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
        let before_number = is_digit(after) || ((after == '.' || is_currency(after)) && is_digit(around(2)));
        if let Some(sign) = signs::sign(&around, has_tag) {
            return Action::Sign(sign);
        }
        let closes_quotation = quoted && !signs::is_apostrophe(after);
        // A quotation may open after a prefix of one letter, and its word is then longer than an abbreviation's end.
        let quotes_word = || word.chars().count() == 1 && signs::is_hebrew_letter(around(2));
        let is_measure = || self.language.written.primes && !inside && signs::is_measure(word);
        let ends_word = open && !inside && after != c && !before_number;
        match c {
            _ if signs::is_apostrophe(c) && inside => Action::Keep('\''),
            _ if signs::is_apostrophe(c)
                && !closes_quotation
                && signs::ends_with_apostrophe(word, c, self.language) =>
            {
                Action::Keep('\'')
            }
            '\'' | '’' if is_measure() => Action::Sign('′'),
            '"' | '”' if is_measure() => Action::Sign('″'),
            // Hebrew abbreviations have this mark before their last letter.
            '"' | '״' | '”' if signs::is_hebrew_letter(before) && signs::is_hebrew_letter(after) && !quotes_word() => {
                Action::Keep('"')
            }
            '\u{200D}' if signs::ends_with_joiner(word) => Action::Keep(c),
            // Armenian puts its question, stress and exclamation marks inside the word.
            '՞' | '՛' | '՜' if inside => Action::Drop,
            '\u{FE0E}' | '\u{FE0F}' => Action::Drop,
            _ if is_word_part(c) || signs::is_word_symbol(c) => Action::Keep(c),
            _ if signs::ends_sign(&around) => Action::Drop,
            '·' | '．' if in_number => Action::Keep('.'),
            '−' | '⁻' if ends_word => Action::Keep(signs::MINUS),
            '⁻' if open => Action::Keep(c),
            '-' | '–' if ends_word && signs::takes_minus(word) => Action::Keep(signs::MINUS),
            // "-ve" is short for negative.
            '-' | '−' if !open && before != c && (after, around(2)) == ('v', 'e') && !is_word_part(around(3)) => {
                Action::Keep(signs::MINUS)
            }
            '.' | ',' | ':' | '/' | '٫' | '٬' if in_number => Action::Keep(c),
            '⁄' if in_number => Action::Keep('/'),
            '.' if is_digit(after) && !is_word_part(before) && before != '.' => Action::Keep(c),
            // "U.S.A." and "p.m." are one word each, and so is "1.º".
            '.' if is_cased(before) && is_cased(after) && !is_word_part(around(-2)) && !is_word_part(around(2)) => {
                Action::Drop
            }
            '.' if is_digit(before) && matches!(after, 'º' | 'ª') => Action::Drop,
            '-' | ':' | '.' if self.fold_width && is_digit(before) && self.language.links_ordinal(&around) => {
                Action::Drop
            }
            '-' | '−' | '–' if before_number && before != '-' && (!open || is_currency(before)) => {
                Action::Keep('-')
            }
            '-' | '−' if before_number && super::is_unspaced(before) => Action::Keep('-'),
            '-' | '‐' | '‑' | '־' if inside => match self.hyphens {
                Hyphens::Join if !in_number => Action::Drop,
                Hyphens::Join | Hyphens::Keep => Action::Keep('-'),
                Hyphens::Split => Action::Break(Marks::empty()),
            },
            '_' if inside && self.language.underscores_join => Action::Keep(c),
            '·' | '@' | '\u{200C}' | '\u{200D}' if inside && !super::is_unspaced(before) => Action::Keep(c),
            '#' if is_cased(before) => Action::Keep(c),
            // These are read aloud.
            '%' | '‰' | '٪' | '&' | '+' | '=' | '°' | '×' | '÷' | '±' => Action::Keep(c),
            _ if is_currency(c) => Action::Keep(c),
            '.' if open => Action::Break(Marks::FOLLOWING),
            '.' | '!' | '?' | '…' | ':' | '。' | '！' | '？' | '؟' | '।' | '¿' | '¡' | '“' | '«' | '„' => {
                Action::Break(Marks::PAUSE | Marks::STOP)
            }
            '"' if !open && is_word_part(after) => Action::Break(Marks::PAUSE | Marks::STOP),
            '_' | '\u{200B}' => Action::Break(Marks::empty()),
            _ if c.is_whitespace() => Action::Break(Marks::empty()),
            _ if category(c) == GeneralCategory::Format => Action::Drop,
            _ => Action::Break(Marks::PAUSE),
        }
    }
}
