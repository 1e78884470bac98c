//! The passes of Whisper's English normaliser. Their order is part of its output.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_normalizer::DecomposingNormalizer;
use icu_properties::props::GeneralCategory;

use super::scan::{after_word, is_space, is_word, replace, replace_ending, runs};
use super::{is_not_letter, numbers, without_asides, words};
use crate::text::basic::{category, is_digit};

const HESITATIONS: [&str; 6] = ["hmm", "mm", "mhm", "mmm", "uh", "um"];
const SHORT_FORMS: &str = "won't=will not,can't=can not,let's=let us,ain't=aint,y'all=you all,wanna=want to,\
    gotta=got to,gonna=going to,i'ma=i am going to,imma=i am going to,woulda=would have,coulda=could have,\
    shoulda=should have,ma'am=madam,mr=mister ,mrs=missus ,st=saint ,dr=doctor ,prof=professor ,capt=captain ,\
    gov=governor ,ald=alderman ,gen=general ,sen=senator ,rep=representative ,pres=president ,rev=reverend ,\
    hon=honorable ,asst=assistant ,assoc=associate ,lt=lieutenant ,col=colonel ,jr=junior ,sr=senior ,esq=esquire ";
const ENDINGS: &str = "'d been= had been,'s been= has been,'d gone= had gone,'s gone= has gone,'d done= had done,\
    's got= has got,n't= not,'re= are,'s= is,'d= would,'ll= will,'t= not,'ve= have,'m= am";
const UNACCENTED: &str = "œ=oe,Œ=OE,ø=o,Ø=O,æ=ae,Æ=AE,ß=ss,ẞ=SS,đ=d,Đ=D,ð=d,Ð=D,þ=th,Þ=th,ł=l,Ł=L";
const CURRENCIES: [char; 3] = ['€', '£', '$'];

type Pairs = Vec<(&'static str, &'static str)>;

struct Tables {
    short_forms: Pairs,
    endings: Pairs,
    unaccented: Pairs,
    spellings: HashMap<&'static str, &'static str>,
    /// The first run of each hesitation and short form. A text with none skips those passes.
    openers: foldhash::HashSet<&'static str>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let pairs = |list: &'static str| list.split(',').filter_map(|pair| pair.split_once('=')).collect::<Pairs>();
    let spellings =
        include_str!("../../../data/whisper-spellings.tsv").lines().filter_map(|line| line.split_once('\t'));
    let short_forms = pairs(SHORT_FORMS);
    let openers = short_forms.iter().filter_map(|pair| runs(pair.0).next()).chain(HESITATIONS).collect();
    Tables {
        short_forms,
        endings: pairs(ENDINGS),
        unaccented: pairs(UNACCENTED),
        spellings: spellings.collect(),
        openers,
    }
});

pub(in crate::text) fn english(text: &str) -> String {
    let text = expand_short_forms(without_asides(&text.to_lowercase()));
    let text = numbers::in_digits(&separate_digits(halves(&plain_letters(text))));
    let text = tidy_money(text);
    let mut spelled = String::with_capacity(text.len());
    for word in words(&text) {
        spelled.extend((!spelled.is_empty()).then_some(' '));
        spelled.push_str(TABLES.spellings.get(word).unwrap_or(&word));
    }
    drop_loose_symbols(spelled)
}

fn expand_short_forms(mut text: String) -> String {
    let has_short_form = runs(&text).any(|run| TABLES.openers.contains(run));
    if has_short_form {
        text = HESITATIONS.iter().fold(text, |text, word| replace_ending(text, word, "", true));
    }
    let has_apostrophe = text.contains('\'');
    if has_apostrophe {
        text = replace(text, is_space, |before, rest| {
            let after = Some(rest).filter(|_| !before.ends_with(is_space))?.trim_start_matches(is_space);
            after.starts_with('\'').then(|| (rest.len() - after.len(), ""))
        });
    }
    if has_short_form {
        text = TABLES.short_forms.iter().fold(text, |text, (from, to)| replace_ending(text, from, to, true));
    }
    if has_apostrophe {
        text = TABLES.endings.iter().fold(text, |text, (from, to)| replace_ending(text, from, to, false));
    }
    text
}

fn second_char(text: &str) -> Option<char> {
    text.chars().nth(1)
}

/// Drops accents and punctuation, but for the signs that numbers need.
fn plain_letters(text: String) -> String {
    let text = replace(text, is_digit, |_, rest| {
        let mut chars = rest.chars();
        let first = chars.next()?;
        let comma = chars.next()?;
        let second = chars.next()?;
        (comma == ',' && is_digit(second))
            .then(|| (rest.len() - chars.as_str().len(), String::from_iter([first, second])))
    });
    let text = replace(
        text,
        |c| c == '.',
        |_, rest| match second_char(rest) {
            Some('0'..='9') => None,
            Some('.') => Some((2, " .")),
            _ => Some((1, " ")),
        },
    );
    let mut plain = String::with_capacity(text.len());
    for c in DecomposingNormalizer::new_nfkd().normalize(&text).chars() {
        if c.is_ascii_alphanumeric() || matches!(c, ' ' | '.' | '%' | '$' | '¢' | '€' | '£') {
            plain.push(c);
        } else if let Some(pair) = TABLES.unaccented.iter().find(|pair| pair.0.starts_with(c)) {
            plain.push_str(pair.1);
        } else if category(c) != GeneralCategory::NonspacingMark {
            plain.push(if is_not_letter(c) { ' ' } else { c });
        }
    }
    plain
}

/// "And a half" is "point five" after a number word, and vanishes where nothing stands before it.
fn halves(text: &str) -> String {
    if !text.contains("half") {
        return text.to_owned();
    }
    fn then<'a>(rest: &'a str, word: &str) -> Option<&'a str> {
        after_word(rest.strip_prefix(is_space)?.trim_start_matches(is_space), word)
    }
    let mut parts = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices("and").filter(|&(at, _)| !text[..at].ends_with(is_word)) {
        let Some(rest) = then(&text[at + 3..], "a").and_then(|rest| then(rest, "half")) else { continue };
        if let Some(last) = words(&text[done..at]).last() {
            parts.extend([&text[done..at], if numbers::takes_half(last) { "point five" } else { "and a half" }]);
        }
        done = text.len() - rest.len();
    }
    parts.push(&text[done..]);
    parts.join(" ")
}

/// Puts a space between letters and digits, but not before an ordinal or plural ending.
fn separate_digits(text: String) -> String {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return text;
    }
    let mut apart = String::with_capacity(text.len() + 8);
    let mut before = ' ';
    for c in text.chars() {
        if matches!((before, c), ('a'..='z', '0'..='9') | ('0'..='9', 'a'..='z')) {
            apart.push(' ');
        }
        apart.push(c);
        before = c;
    }
    replace(apart, is_space, |before, rest| {
        let after = Some(rest).filter(|_| before.ends_with(|c: char| c.is_ascii_digit()))?.trim_start_matches(is_space);
        ["st", "nd", "rd", "th", "s"]
            .iter()
            .find_map(|ending| after_word(after, ending))
            .map(|_| (rest.len() - after.len(), ""))
    })
}

/// One or two ASCII digits that end a word, and the text after them.
fn cents(text: &str) -> Option<(u8, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    Some((digits.parse().ok()?, rest)).filter(|_| digits.len() <= 2 && !rest.starts_with(is_word))
}

/// Joins cents to their dollars, writes sums under a dollar as cents, and spells out a lone 1.
fn tidy_money(text: String) -> String {
    let is_currency = |c: char| CURRENCIES.contains(&c);
    let text = replace(text, is_currency, |_, sum| {
        let digits = sum.strip_prefix(is_currency)?;
        let after = digits.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit());
        let (cents, rest) = cents(after.strip_prefix(" ¢").or_else(|| after.strip_prefix(" and ¢"))?)?;
        Some((sum.len() - rest.len(), format!("{}.{cents:02}", &sum[..sum.len() - after.len()])))
    });
    // The original takes any character here for the decimal point.
    let text = replace(text, is_currency, |_, sum| {
        let (cents, rest) = cents(sum.strip_prefix(is_currency)?.strip_prefix('0')?.strip_prefix(|_| true)?)?;
        Some((sum.len() - rest.len(), format!("¢{cents}")))
    });
    replace(
        text,
        |c| c == '1',
        |before, rest| {
            after_word(rest, "1")
                .or_else(|| after_word(rest, "1s"))
                .filter(|_| !before.ends_with(is_word))
                .map(|_| (1, "one"))
        },
    )
}

/// Each rule takes two characters at a time, so in a run of symbols every second one survives.
fn drop_loose_symbols(text: String) -> String {
    let text = replace(
        text,
        |c| matches!(c, '.' | '¢') || CURRENCIES.contains(&c),
        |_, rest| {
            let symbol = rest.chars().next()?;
            let next = second_char(rest).filter(|c| !c.is_ascii_digit())?;
            Some((symbol.len_utf8() + next.len_utf8(), String::from_iter([' ', next])))
        },
    );
    if !text.contains('%') {
        return text;
    }
    replace(
        text,
        |c| !c.is_ascii_digit(),
        |_, rest| {
            let first = rest.chars().next().filter(|_| second_char(rest) == Some('%'))?;
            Some((first.len_utf8() + 1, String::from_iter([first, ' '])))
        },
    )
}
