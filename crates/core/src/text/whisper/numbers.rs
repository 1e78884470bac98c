//! Whisper's way of turning number words into digits.
//!
//! A pending number is either a sum, which later words add to, or a string of digits, which they
//! are appended to. That is why "four sixty two" is 462 and "one two" is 12.

use std::sync::LazyLock;

use foldhash::HashMap;
use num_bigint::BigUint;

use crate::text::basic::{digit_value, is_digit};

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Zero,
    /// One to nineteen, or a multiple of ten, with the ending of its plural or ordinal.
    Small(u32, &'static str),
    /// A power of ten, by its count of zeros.
    Power(u32, &'static str),
    Sign(char),
    Currency(char),
    Per,
    Percent,
    And,
    Repeat(usize),
    Point,
}

static WORDS: LazyLock<HashMap<String, Word>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    let mut add = |names: &str, word: Word| table.extend(names.split(' ').map(|name| (name.to_owned(), word)));
    let ones = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
        seventeen eighteen nineteen";
    for (name, value) in ones.split(' ').zip(1..) {
        add(name, Word::Small(value, ""));
        add(&format!("{name}{}", if value == 6 { "es" } else { "s" }), Word::Small(value, "s"));
        // The original knows "nineth" but not "ninth".
        let (ordinal, ending) = match value {
            1 => ("first".into(), "st"),
            2 => ("second".into(), "nd"),
            3 => ("third".into(), "rd"),
            5 => ("fifth".into(), "th"),
            12 => ("twelfth".into(), "th"),
            _ => (format!("{}th", name.trim_end_matches('t')), "th"),
        };
        add(&ordinal, Word::Small(value, ending));
    }
    for (stem, value) in "twent thirt fort fift sixt sevent eight ninet".split(' ').zip((20..).step_by(10)) {
        for (tail, ending) in [("y", ""), ("ies", "s"), ("ieth", "th")] {
            add(&format!("{stem}{tail}"), Word::Small(value, ending));
        }
    }
    let powers = "hundred thousand million billion trillion quadrillion quintillion sextillion septillion octillion \
        nonillion decillion";
    for (name, zeros) in powers.split(' ').zip([2].into_iter().chain((3..).step_by(3))) {
        ["", "s", "th"].into_iter().for_each(|ending| add(&format!("{name}{ending}"), Word::Power(zeros, ending)));
    }
    let others = [
        ("o oh zero", Word::Zero),
        ("zeroth", Word::Small(0, "th")),
        ("minus negative", Word::Sign('-')),
        ("plus positive", Word::Sign('+')),
        ("pound pounds", Word::Currency('£')),
        ("euro euros", Word::Currency('€')),
        ("dollar dollars", Word::Currency('$')),
        ("cent cents", Word::Currency('¢')),
        ("per", Word::Per),
        ("percent", Word::Percent),
        ("and", Word::And),
        ("double", Word::Repeat(2)),
        ("triple", Word::Repeat(3)),
        ("point", Word::Point),
    ];
    others.into_iter().for_each(|(names, word)| add(names, word));
    table
});

pub(super) fn takes_half(word: &str) -> bool {
    matches!(WORDS.get(word), Some(Word::Zero | Word::Small(_, "") | Word::Power(_, "")))
}

fn is_figure(word: &str) -> bool {
    word.splitn(2, '.').all(|part| !part.is_empty() && part.chars().all(is_digit))
}

/// `decimal` times ten to the power of `zeros`, if that is a whole number.
fn scaled(decimal: &str, zeros: u32) -> Option<BigUint> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let digits: Option<Vec<u8>> =
        whole.chars().chain(fraction.chars()).map(|c| is_digit(c).then(|| digit_value(c))).collect();
    let mut digits = digits.filter(|digits| !digits.is_empty())?;
    let length = whole.chars().count() + zeros as usize;
    if digits.iter().skip(length).any(|&digit| digit != 0) {
        return None;
    }
    digits.resize(length, 0);
    BigUint::from_radix_be(&digits, 10)
}

#[derive(Default)]
enum Pending {
    #[default]
    Nothing,
    Sum(BigUint),
    Digits(String),
}

#[derive(Default)]
struct Writer {
    out: String,
    prefix: Option<char>,
    pending: Pending,
}

impl Writer {
    fn take(&mut self) -> String {
        match std::mem::take(&mut self.pending) {
            Pending::Nothing => String::new(),
            Pending::Sum(sum) => sum.to_string(),
            Pending::Digits(digits) => digits,
        }
    }

    fn is_pending(&self) -> bool {
        !matches!(self.pending, Pending::Nothing)
    }

    fn write(&mut self, word: &str) {
        self.out.extend((!self.out.is_empty()).then_some(' '));
        self.out.extend(self.prefix.take());
        self.out.push_str(word);
    }

    fn finish(&mut self, ending: &str) {
        if self.is_pending() {
            let number = self.take() + ending;
            self.write(&number);
        }
    }

    fn plain(&mut self, word: &str) {
        self.finish("");
        self.write(word);
    }

    /// A sum of zero counts as nothing here, so "0 point five" is ".5".
    fn append(&mut self, digits: &str) {
        let is_zero = matches!(&self.pending, Pending::Sum(sum) if *sum == BigUint::ZERO);
        let before = self.take();
        self.pending = Pending::Digits(if is_zero { digits.to_owned() } else { before + digits });
    }

    fn small(&mut self, value: u32, before: Option<Word>) {
        let after_ones = value < 20 && matches!(before, Some(Word::Small(..20, "")));
        let after_tens = value < 10 && matches!(before, Some(Word::Small(20.., "")));
        self.pending = match std::mem::take(&mut self.pending) {
            Pending::Nothing => Pending::Sum(value.into()),
            Pending::Sum(sum) if !after_ones && &sum % if value < 10 { 10u32 } else { 100 } == BigUint::ZERO => {
                Pending::Sum(sum + value)
            }
            Pending::Sum(sum) => Pending::Digits(format!("{sum}{value}")),
            Pending::Digits(mut digits) => {
                if after_tens {
                    digits.pop();
                }
                Pending::Digits(digits + &value.to_string())
            }
        };
    }

    fn power(&mut self, zeros: u32) {
        let power = BigUint::from(10u32).pow(zeros);
        let product = match &self.pending {
            Pending::Nothing => None,
            Pending::Digits(digits) => scaled(digits, zeros),
            Pending::Sum(sum) => Some(sum / 1000u32 * 1000u32 + sum % 1000u32 * &power),
        };
        if product.is_none() {
            self.finish("");
        }
        self.pending = Pending::Sum(product.unwrap_or(power));
    }

    fn figure(&mut self, word: &str, unsigned: &str) {
        if let Pending::Digits(digits) = &mut self.pending
            && digits.ends_with('.')
        {
            return digits.push_str(word);
        }
        self.finish("");
        self.prefix = word.chars().next().filter(|_| word != unsigned).or(self.prefix);
        self.pending = scaled(unsigned, 0).map_or_else(|| Pending::Digits(unsigned.to_owned()), Pending::Sum);
    }
}

pub(super) fn in_digits(text: &str) -> String {
    let words: Vec<(&str, Option<Word>)> = super::words(text).map(|word| (word, WORDS.get(word).copied())).collect();
    let mut writer = Writer { out: String::with_capacity(text.len()), ..Writer::default() };
    let mut at = 0;
    while let Some(&(text, word)) = words.get(at) {
        let before = at.checked_sub(1).and_then(|before| words[before].1);
        let (next_text, next) = words.get(at + 1).copied().unwrap_or_default();
        let number_may_follow = || next.is_some() || is_figure(next_text);
        let unsigned = text.strip_prefix(['-', '+', '£', '€', '$', '¢']).unwrap_or(text);
        at += 1;
        match word {
            None if is_figure(unsigned) => writer.figure(text, unsigned),
            Some(Word::Zero) => writer.append("0"),
            Some(Word::Small(value, _)) => writer.small(value, before),
            Some(Word::Power(zeros, _)) => writer.power(zeros),
            Some(Word::Sign(sign)) if number_may_follow() => {
                writer.finish("");
                writer.prefix = Some(sign);
            }
            Some(Word::Currency(symbol)) if writer.is_pending() => {
                writer.prefix = Some(symbol);
                writer.finish("");
            }
            Some(Word::Percent) if writer.is_pending() => writer.finish("%"),
            Some(Word::Per) if writer.is_pending() && next_text == "cent" => {
                writer.finish("%");
                at += 1;
            }
            Some(Word::And) if number_may_follow() && matches!(before, Some(Word::Power(_, ""))) => {}
            Some(Word::Repeat(times)) if matches!(next, Some(Word::Zero | Word::Small(..20, ""))) => {
                let digit = if let Some(Word::Small(value, _)) = next { value } else { 0 };
                writer.append(&digit.to_string().repeat(times));
                at += 1;
            }
            Some(Word::Point) if matches!(next, Some(Word::Zero | Word::Small(_, ""))) || is_figure(next_text) => {
                writer.append(".")
            }
            Some(Word::Point) if number_may_follow() => {}
            _ => writer.plain(text),
        }
        if let Some(Word::Small(_, ending) | Word::Power(_, ending)) = word
            && !ending.is_empty()
        {
            writer.finish(ending);
        }
    }
    writer.finish("");
    writer.out
}
