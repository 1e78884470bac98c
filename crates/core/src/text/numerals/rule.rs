//! One spell-out rule, read from the notation that `data/unicode/README.md` describes.

use std::ops::RangeInclusive;

/// The index of a named set of rules.
pub(super) type SetId = u16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Text(Box<str>),
    /// The value divided by the rule's divisor.
    Quotient(SetId),
    Remainder(SetId),
    /// The whole value, by the rules of another set.
    Same(SetId),
}

#[derive(Clone, Debug)]
pub(super) struct Item {
    /// Whether a space may stand before the part.
    pub spaced: bool,
    pub part: Part,
}

/// What a rule asks of the remainder of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Remainder {
    Any,
    Zero,
    NotZero,
}

#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub set: SetId,
    pub values: RangeInclusive<u64>,
    pub divisor: u64,
    pub remainder: Remainder,
    /// Whether it gives a gender or case other than the one that a dictionary lists.
    pub inflected: bool,
    /// Never empty.
    pub items: Vec<Item>,
}

/// Shorter pieces after a quotient are endings, which never stand apart.
const MIN_SCALE_LETTERS: usize = 4;

impl Rule {
    pub(super) fn covers(&self, value: u64) -> bool {
        self.values.contains(&value)
            && match self.remainder {
                Remainder::Any => true,
                Remainder::Zero => value.is_multiple_of(self.divisor),
                Remainder::NotZero => !value.is_multiple_of(self.divisor),
            }
    }
}

/// The names of the sets, in the order of their ids.
#[derive(Default)]
pub(super) struct SetNames(pub Vec<Box<str>>);

impl SetNames {
    pub(super) fn find(&self, name: &str) -> Option<SetId> {
        self.0.iter().position(|known| **known == *name).map(|at| at as SetId)
    }

    fn id(&mut self, name: &str) -> SetId {
        self.find(name).unwrap_or_else(|| {
            self.0.push(name.into());
            self.0.len() as SetId - 1
        })
    }

    /// Whether the set spells whole numbers, and not only parts of them.
    pub(super) fn is_public(&self, set: SetId) -> bool {
        !self.0[usize::from(set)].starts_with('_')
    }
}

/// Appends a rule for each way through the brackets of `line`. `None` if the line is malformed.
pub(super) fn read(line: &str, names: &mut SetNames, rules: &mut Vec<Rule>) -> Option<()> {
    let mut fields = line.splitn(3, ' ');
    let name = fields.next()?;
    let numbers = fields.next()?;
    let (range, divisor) = numbers.split_once('/').unzip();
    let range = range.unwrap_or(numbers);
    let (low, high) = range.split_once('-').unwrap_or((range, range));
    let low: u64 = low.parse().ok()?;
    let high = high.parse().ok()?;
    let divisor = divisor.map_or(Some(10u64.pow(low.max(1).ilog10())), |divisor| divisor.parse().ok())?;
    let set = names.id(name.trim_start_matches('~'));

    for text in choices(fields.next().unwrap_or_default())? {
        let ways = match around(&text, '[', ']') {
            Some((before, inside, after)) => {
                let (present, absent) = inside.split_once('|').unwrap_or((inside, ""));
                let with = |middle: &str| [before, middle, after].concat();
                vec![(with(present), Remainder::NotZero), (with(absent), Remainder::Zero)]
            }
            None => vec![(text, Remainder::Any)],
        };
        for (text, remainder) in ways {
            let items = items(&text, low >= 100, names)?;
            let has = |wanted: fn(&Part) -> bool| items.iter().any(|item| wanted(&item.part));
            let is_round = has(|part| matches!(part, Part::Quotient(_)))
                && !has(|part| matches!(part, Part::Remainder(_) | Part::Same(_)));
            let remainder = if is_round { Remainder::Zero } else { remainder };
            rules.push(Rule { set, values: low..=high, divisor, remainder, inflected: name.starts_with('~'), items });
        }
    }
    Some(())
}

fn around(text: &str, open: char, close: char) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once(open)?;
    let (inside, after) = rest.split_once(close)?;
    Some((before, inside, after))
}

/// The texts that `a(b|c)` stands for.
fn choices(text: &str) -> Option<Vec<String>> {
    let Some((before, inside, after)) = around(text, '(', ')') else { return Some(vec![text.to_owned()]) };
    let endings = choices(after)?;
    Some(inside.split('|').flat_map(|choice| endings.iter().map(move |end| [before, choice, end].concat())).collect())
}

/// From a hundred up, writers put spaces where the rules have none.
fn items(mut text: &str, is_large: bool, names: &mut SetNames) -> Option<Vec<Item>> {
    let mut items = Vec::<Item>::new();
    while !text.is_empty() {
        let mut spaced = text.starts_with(' ');
        text = text.trim_start_matches(' ');
        let may_part = is_large && !items.is_empty();
        let part = if let Some(sign) = text.chars().next().filter(|sign| "<>=".contains(*sign)) {
            let (name, rest) = text[1..].split_once(sign)?;
            let set = names.id(name);
            text = rest;
            spaced |= may_part && names.is_public(set);
            match sign {
                '<' => Part::Quotient(set),
                '>' => Part::Remainder(set),
                _ => Part::Same(set),
            }
        } else {
            let (word, rest) = text.split_at(text.find([' ', '<', '>', '=']).unwrap_or(text.len()));
            let follows_quotient = matches!(items.last(), Some(Item { part: Part::Quotient(_), .. }));
            text = rest;
            spaced |= may_part && follows_quotient && word.chars().count() >= MIN_SCALE_LETTERS;
            Part::Text(word.into())
        };
        items.push(Item { spaced, part });
    }
    if items.is_empty() {
        items.push(Item { spaced: true, part: Part::Text("".into()) });
    }
    Some(items)
}
