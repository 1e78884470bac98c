//! Whole numbers in words: by a language's own table, or by its spell-out rules.

use std::sync::Arc;

use foldhash::HashMap;

use super::NumbersFile;
use super::phrase::Words;
use crate::text::numerals::Numerals;

/// More words than any number below 10^18 needs.
const LONGEST_NUMBER: usize = 40;

pub(super) struct Cardinal {
    /// How many words it took.
    pub length: usize,
    pub digits: String,
    /// Such as "th"; empty for a plain count.
    pub suffix: String,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Value(u64),
    /// A digit that can only follow tens.
    Tail(u64),
    /// Ten or a hundred times the digit before.
    Times(u64),
    Scale(u64),
    Joiner,
}

pub(super) enum Cardinals {
    Table(HashMap<String, (Part, String)>),
    Rules(Arc<Numerals>),
}

impl Cardinals {
    pub(super) fn new(file: &NumbersFile, numerals: Option<Arc<Numerals>>) -> Self {
        if let Some(numerals) = numerals {
            return Self::Rules(numerals);
        }
        let mut table = HashMap::default();
        let mut add = |word: &str, part: Part, suffix: &str| table.insert(word.to_owned(), (part, suffix.to_owned()));
        for (first, words) in &file.cardinals {
            for (spellings, value) in words.split(' ').zip(first.parse().expect("built-in number table")..) {
                spellings.split('/').for_each(|word| _ = add(word, Part::Value(value), ""));
            }
        }
        file.only_after_tens.iter().for_each(|(word, &value)| _ = add(word, Part::Tail(value), ""));
        file.multipliers.iter().for_each(|(word, &value)| _ = add(word, Part::Times(value), ""));
        file.scales.iter().for_each(|(word, &zeros)| _ = add(word, Part::Scale(10u64.pow(zeros)), ""));
        file.joiners.iter().for_each(|word| _ = add(word, Part::Joiner, ""));
        for (suffix, words) in &file.suffixed {
            for (word, &value) in words {
                let part = match value {
                    ..100 => Part::Value(value),
                    100 => Part::Times(value),
                    _ => Part::Scale(value),
                };
                add(word, part, suffix);
            }
        }
        Self::Table(table)
    }

    /// Whether a number can start with `word`.
    pub(super) fn knows(&self, word: &str) -> bool {
        match self {
            Self::Table(table) => table.get(word).is_some_and(|entry| !matches!(entry.0, Part::Joiner | Part::Tail(_))),
            Self::Rules(numerals) => numerals.is_number_word(word),
        }
    }

    /// Spell-out rules list none.
    pub(super) fn listed_words(&self) -> impl Iterator<Item = &String> {
        let table = if let Self::Table(table) = self { Some(table) } else { None };
        table.into_iter().flat_map(HashMap::keys)
    }

    pub(super) fn has_part(&self, word: &str) -> bool {
        match self {
            Self::Table(table) => table.contains_key(word),
            Self::Rules(numerals) => numerals.may_belong(word),
        }
    }

    /// The digits of `word`, if it stays a word when it is all of its number.
    pub(super) fn digits_of_kept_word(&self, word: &str) -> Option<String> {
        let Self::Rules(numerals) = self else { return None };
        numerals.digits_of_kept_word(word)
    }

    /// The longest number that `words` start with. With `small` it stops short of any scale word.
    pub(super) fn read(&self, words: Words<'_>, small: bool) -> Option<Cardinal> {
        let file = &words.numbers.file;
        let all = (0..LONGEST_NUMBER).map_while(|at| words.get(at));
        let usable = all.take_while(|&word| !(small && file.scales.contains_key(word)));
        match self {
            Self::Table(table) => read_by_table(table, file, usable),
            Self::Rules(numerals) => numerals.cardinal(usable).map(|spelt| Cardinal {
                length: spelt.length,
                digits: spelt.value.to_string(),
                suffix: String::new(),
            }),
        }
    }
}

fn read_by_table<'a>(
    table: &HashMap<String, (Part, String)>,
    file: &NumbersFile,
    words: impl Iterator<Item = &'a str>,
) -> Option<Cardinal> {
    // `group` is the part below a thousand that is being built; a value must be under `room` to join it.
    let mut total = 0u64;
    let mut group = 0u64;
    let mut room = 1000;
    let mut last_scale = u64::MAX;
    let mut best = None;
    let mut at_last_multiplier = None;
    let mut joined = false;
    let mut joined_since_scale = false;
    let mut words = words.enumerate().peekable();
    while let Some((at, word)) = words.next() {
        let next = words.peek().and_then(|next| table.get(next.1)).map(|entry| entry.0);
        let before_multiplier = matches!(next, Some(Part::Times(_) | Part::Scale(_)));
        let (part, suffix) = match table.get(word) {
            Some((part, suffix)) => (*part, suffix.as_str()),
            None if at == 0 && before_multiplier && file.one_before_scale.iter().any(|one| one == word) => {
                (Part::Value(1), "")
            }
            None => break,
        };
        match part {
            Part::Joiner if at > 0 && !joined && (room >= 100 || file.units_need_joiner) => {
                joined = true;
                joined_since_scale = true;
                continue;
            }
            // Vietnamese says "no hundreds" aloud.
            Part::Value(0) if total > 0 && group == 0 && matches!(next, Some(Part::Times(100))) => {
                words.next();
                room = 100;
                continue;
            }
            Part::Value(0) if at == 0 => {
                return Some(Cardinal { length: 1, digits: "0".into(), suffix: String::new() });
            }
            Part::Value(value @ 1..) if value < room => {
                let stands_apart = match room {
                    10 => {
                        (file.units_need_joiner && !joined) || file.never_after_tens.iter().any(|never| never == word)
                    }
                    _ => at > 0 && value < 10 && file.digits_need_joiner && !joined && !before_multiplier,
                };
                if stands_apart {
                    break;
                }
                group += value;
                // Where eleven has no word of its own, ten takes a digit like any other tens.
                let takes_digit = value % 10 == 0 && (value > 10 || file.cardinals["0"].split(' ').nth(11).is_none());
                room = if value >= 100 { 100 } else { 10 * u64::from(takes_digit) };
            }
            Part::Tail(value) if room == 10 || (joined && room >= 100) => (group, room) = (group + value, 0),
            Part::Times(10) if (2..10).contains(&(group % 100)) => (group, room) = (group + group % 10 * 9, 10),
            Part::Times(100) if group < 100 && !joined && (group > 0 || room == 1000) => {
                (group, room) = (group.max(1) * 100, 100)
            }
            Part::Scale(scale) if !joined && (scale < last_scale || (scale > total && !joined_since_scale)) => {
                let bigger = if scale < last_scale {
                    group.max(1).checked_mul(scale).and_then(|more| more.checked_add(total))
                } else {
                    (total + group).checked_mul(scale)
                };
                let Some(bigger) = bigger.filter(|&bigger| bigger < 1 << 62) else { break };
                total = bigger;
                group = 0;
                room = 1000;
                last_scale = scale;
                joined_since_scale = false;
            }
            // In "two thousand and three thousand" the three belongs to the second number.
            Part::Times(100) | Part::Scale(_) => {
                best = at_last_multiplier.or(best);
                break;
            }
            _ => break,
        }
        joined = false;
        best = Some((at + 1, total + group, suffix));
        if matches!(part, Part::Times(100) | Part::Scale(_)) {
            at_last_multiplier = best;
        }
        if !suffix.is_empty() {
            break;
        }
    }
    best.map(|(length, value, suffix)| Cardinal { length, digits: value.to_string(), suffix: suffix.to_owned() })
}
