//! The `basic` normaliser: one stretch of raw text in, lower-case words without punctuation out.

use std::borrow::Cow;

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::{Language, Marks, Place};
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
    category(c) == GeneralCategory::CurrencySymbol
}

fn is_word_part(c: char) -> bool {
    use GeneralCategoryGroup as Group;
    let group = Group::Letter.union(Group::Mark).union(Group::Number).union(Group::PrivateUse).union(Group::Unassigned);
    // The replacement character stands for a letter that was lost, which is an error to count.
    group.contains(category(c)) || c == char::REPLACEMENT_CHARACTER
}

pub(super) fn lower_case<'a>(word: &'a str, language: &Language) -> Cow<'a, str> {
    if word.is_ascii() && !word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return word.into();
    }
    let nfc = ComposingNormalizer::new_nfc();
    let composed = nfc.normalize(word);
    nfc.normalize(&CaseMapper::new().lowercase_to_string(&composed, &language.id)).into_owned().into()
}

pub(super) fn case_marks(word: &str) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::CAPITAL, word.chars().any(char::is_uppercase));
    marks.set(Marks::HAS_LOWER_CASE, word.chars().any(char::is_lowercase));
    marks
}

enum Action {
    Keep(char),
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
        let mut chars = Vec::with_capacity(raw.len());
        for (at, c) in raw.char_indices() {
            let place = Place { start: at as u32, end: (at + c.len_utf8()) as u32, ..Place::default() };
            if self.fold_width
                && matches!(c, 'Ĳ' | 'ĳ' | '\u{FB00}'..='\u{FDFF}' | '\u{FE50}'..='\u{FEFC}' | '\u{FF00}'..='\u{FFEE}')
            {
                chars.extend(ComposingNormalizer::new_nfkc().normalize_iter([c].into_iter()).map(|c| (c, place)));
            } else {
                chars.push((c, place));
            }
        }

        let mut leading = Marks::empty();
        let mut words = Vec::<(String, Place)>::new();
        let mut open = false;
        for (at, &(_, place)) in chars.iter().enumerate() {
            let around = |offset: isize| chars.get(at.wrapping_add_signed(offset)).map_or(' ', |entry| entry.0);
            match (self.action(around, open), words.last_mut()) {
                (Action::Keep(c), Some((word, so_far))) if open => {
                    word.push(c);
                    so_far.end = place.end;
                }
                (Action::Keep(c), _) => {
                    words.push((c.into(), place));
                    open = true;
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
            *word = lower_case(word, self.language).into_owned();
            if let Some(numbers) = &self.language.numbers {
                numbers.drop_group_signs(word);
            }
        }
        (leading, words)
    }

    /// `around(0)` is the character to judge. `open` tells whether a word is under way.
    fn action(&self, around: impl Fn(isize) -> char, open: bool) -> Action {
        let before = around(-1);
        let c = around(0);
        let after = around(1);
        let inside = open && is_word_part(after);
        let in_number = is_digit(before) && is_digit(after);
        let is_cased = |c: char| c.is_lowercase() || c.is_uppercase();
        let before_number = is_digit(after) || ((after == '.' || is_currency(after)) && is_digit(around(2)));
        match c {
            '\'' | '’' | '‘' | 'ʼ' | '´' | '`' | '׳' if inside => Action::Keep('\''),
            '\u{FE0E}' | '\u{FE0F}' => Action::Drop,
            _ if is_word_part(c) => Action::Keep(c),
            '.' | ',' | ':' | '/' | '٫' | '٬' if in_number => Action::Keep(c),
            '⁄' if in_number => Action::Keep('/'),
            '.' if is_digit(after) && !is_word_part(before) && before != '.' => Action::Keep(c),
            // "U.S.A." and "p.m." are one word each, and so is "1.º".
            '.' if is_cased(before) && is_cased(after) && !is_word_part(around(-2)) && !is_word_part(around(2)) => {
                Action::Drop
            }
            '.' if is_digit(before) && matches!(after, 'º' | 'ª') => Action::Drop,
            '-' | '−' | '–' if before_number && before != '-' && (!open || is_currency(before)) => {
                Action::Keep('-')
            }
            '-' | '−' if before_number && super::is_unspaced(before) => Action::Keep('-'),
            '-' | '‐' | '‑' if inside => match self.hyphens {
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
