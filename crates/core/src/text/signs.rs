//! The symbols and word-final marks that carry meaning, which `basic` must not take for punctuation.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, Script};

use super::Language;
use super::basic::{category, is_currency, is_digit};

/// The minus after a word, as in "Rh−". It is not written as a hyphen, which would not be kept a second time.
pub(super) const MINUS: char = '−';

/// Tests and antigens whose result is written as a sign.
const SIGNED: [&str; 12] = ["rh", "rhd", "her2", "hiv", "hpv", "hbv", "hcv", "hbsag", "ebv", "cmv", "egfr", "bbb"];
/// Grades, blood groups and receptors. In small letters these are far more often broken-off words.
const SIGNED_IN_CAPITALS: [&str; 11] = ["A", "B", "C", "D", "O", "AA", "AB", "BB", "ER", "PR", "HR"];
/// Italian words whose accent is typed as an apostrophe, and which are other words without it.
const ITALIAN_ACCENTED: [&str; 7] = ["e", "da", "la", "li", "ne", "se", "si"];

pub(super) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '’' | '‘' | 'ʼ' | '´' | '`' | '׳' | '′')
}

pub(super) fn is_hebrew_letter(c: char) -> bool {
    matches!(c, '\u{5B0}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}' | 'א'..='ת')
}

/// Whether a hyphen that ends `word` is a minus.
pub(super) fn takes_minus(word: &str) -> bool {
    let is_cell_marker = word.split_at_checked(2).is_some_and(|(letters, number)| {
        letters.eq_ignore_ascii_case("cd") && !number.is_empty() && number.chars().all(is_digit)
    });
    is_cell_marker || SIGNED_IN_CAPITALS.contains(&word) || SIGNED.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `word` could be a length in feet or inches. In 5'10" the first mark tells that already.
pub(super) fn is_measure(word: &str) -> bool {
    let whole = word.split(['.', '/']).next().unwrap_or_default();
    (1..=2).contains(&whole.len()) && word.bytes().all(|byte| byte.is_ascii_digit() || b"./".contains(&byte))
}

/// Whether the apostrophe `mark` after `word` is part of its spelling, and no closing quotation mark.
pub(super) fn ends_with_apostrophe(word: &str, mark: char, language: &Language) -> bool {
    if word.ends_with(is_hebrew_letter) {
        return mark == '׳' || word.ends_with(['ג', 'ז', 'צ', 'ץ']);
    }
    let is = |known: &str| known.eq_ignore_ascii_case(word);
    match language.code.as_str() {
        // Many loan words end in a plain "o", and hardly any word in "oʻ".
        "uz" => word.ends_with(['g', 'G']) || (word.ends_with(['o', 'O']) && (word.len() <= 2 || !"'’".contains(mark))),
        "it" => ITALIAN_ACCENTED.into_iter().any(is),
        "mt" => is("ta") || is("ma"),
        _ => false,
    }
}

/// Whether a joiner after `word` makes another letter of its last: a Malayalam chillu, or Bengali's khanda ta.
pub(super) fn ends_with_joiner(word: &str) -> bool {
    word.ends_with('\u{D4D}') || word.ends_with("\u{9A4}\u{9CD}")
}

/// Symbols that are written as part of a word: "38℃", "5㎎", "B♭", and Burmese or Sindhi words of one sign.
pub(super) fn is_word_symbol(c: char) -> bool {
    if c.is_ascii() {
        return false;
    }
    let has_script = || CodePointMapData::<Script>::new().get(c) != Script::Common;
    matches!(c, '℃' | '℉' | '♭' | '♮' | '♯' | '‱' | '؉' | '؊' | '％' | '﹪' | '＆' | '⁊' | '၌'..='၏' | '㍱'..='㍺' | '㎀'..='㏟')
        || (category(c) == GeneralCategory::OtherSymbol && has_script())
}

/// The word that the symbol at `around(0)` is, if it is read aloud. `has_tag` tells that the word holds `<...>`.
pub(super) fn sign(around: &impl Fn(isize) -> char, has_tag: bool) -> Option<char> {
    let before = around(-1);
    let c = around(0);
    let after = around(1);
    let starts_number = |at: isize| {
        let lead = around(at);
        is_digit(lead) || ((matches!(lead, '.' | '-' | '−') || is_currency(lead)) && is_digit(around(at + 1)))
    };
    let in_number = is_digit(before) && is_digit(after);
    match c {
        // ">>" marks a new speaker in captions, and "->" is an arrow.
        '<' | '>' if has_tag || before == c || after == c => None,
        '>' if matches!(before, '-' | '=') => None,
        '<' if after == '=' => Some('≤'),
        '>' if after == '=' => Some('≥'),
        // Half of a tag of several words, such as "<door slams>", leans on one word only.
        '<' | '>' => {
            let is_between = before.is_alphanumeric() && after.is_alphanumeric();
            (starts_number(1) || is_between || (before == ' ' && after == ' ')).then_some(c)
        }
        '!' if after == '=' => Some('≠'),
        '+' if after == '/' && matches!(around(2), '-' | '−') => Some('±'),
        '*' if in_number => Some('×'),
        '^' if (before.is_alphanumeric() && starts_number(1)) || (before == ' ' && after == ' ') => Some('^'),
        '~' | '∼' | '～' => (!before.is_alphanumeric() && before != '%' && starts_number(1)).then_some('≈'),
        '-' | '–' | '−' if before == '(' && after == ')' => Some(MINUS),
        // The exponent of "1e-3", unlike the French ordinals of "2e-3e".
        '-' | '−' if matches!(before, 'e' | 'E') && is_digit(around(-2)) && is_digit(after) => {
            (!around(2).is_alphabetic() && !around(3).is_alphabetic()).then_some(MINUS)
        }
        '−' if before == ' ' && after == ' ' => Some(MINUS),
        '′' | '″' if (is_digit(before) && !is_digit(after)) || (before == ' ' && after == ' ') => Some(c),
        '⩽' | '≦' => Some('≤'),
        '⩾' | '≧' => Some('≥'),
        '♀' | '♂' => Some(c),
        // These have rules of their own, or are used as brackets and bars.
        '+' | '=' | '×' | '÷' | '±' | '−' | '⁻' | '⁄' | '♯' | '|' | '｜' | '＜' | '＞' | '≪' | '≫' | '⋯' | '∙'
        | '⋅' | '\u{2ADC}' => None,
        _ => (!c.is_ascii() && category(c) == GeneralCategory::MathSymbol).then_some(c),
    }
}

/// Whether the character at `around(0)` is the last of a [`sign`] that is typed as several.
pub(super) fn ends_sign(around: &impl Fn(isize) -> char) -> bool {
    match around(0) {
        '=' => matches!(around(-1), '<' | '>' | '!'),
        '-' | '−' => around(-1) == '/' && around(-2) == '+',
        _ => false,
    }
}
