//! Words that mean the reverse of each other, by a list or by an affix.

use foldhash::HashMap;

use super::inflection::{adjectives, any_stem, share_stem};
use super::lists::{ENGLISH_OPPOSITES, WordRules};
use super::relations::plain;
use crate::{ErrorKind, Kind};

/// What is left of a word without its affix. Shorter ones match by chance, as in "until" and "prefer".
const MIN_ROOT_BYTES: usize = 4;
const MIN_ADJECTIVE_BYTES: usize = 5;
/// Roots that agree this far are of one word, as in "hypotensive" and "hypertension".
const SHARED_ROOT_BYTES: usize = 5;
/// WordNet sets under one in eight of so many bits.
const OPENINGS: usize = 1 << 15;

pub(super) struct Opposites {
    /// The pairs of the language's file and of the user's list.
    listed: HashMap<String, Vec<String>>,
    /// A bit for the [openings](opening_of_pair) of each pair there or in WordNet.
    openings: Box<[u64; OPENINGS / 64]>,
    /// By a word's first byte, a bit for each second one with which it may have a prefix. Both go by their low bits.
    starts: [u32; 32],
    /// The same for its last byte, the one before, and a suffix.
    ends: [u32; 32],
}

/// Of the two outermost `bytes` of a word, the group of the first and the bit of the second. One alone has every bit.
fn group_and_bits(mut bytes: impl Iterator<Item = u8>) -> (usize, u32) {
    (usize::from(bytes.next().unwrap_or_default() % 32), bytes.next().map_or(u32::MAX, |byte| 1 << (byte % 32)))
}

/// A number below [`OPENINGS`] for the first two bytes of both words, which their regular forms share.
#[inline]
fn opening_of_pair(one: &str, other: &str) -> usize {
    let opening = |word: &str| word.as_bytes().first_chunk().map_or(0, |&bytes| u32::from(u16::from_le_bytes(bytes)));
    ((opening(one) << 16 | opening(other)).wrapping_mul(0x9E37_79B9) >> (u32::BITS - OPENINGS.ilog2())) as usize
}

impl Opposites {
    pub(super) fn new(rules: &WordRules, word_kinds: &[(String, ErrorKind)]) -> Self {
        let own =
            word_kinds.iter().filter(|entry| entry.1 == Kind::Reversal).filter_map(|entry| opposite_pair(&entry.0));
        let own = own.flat_map(|[one, other]| [(one, other), (other, one)]);
        let mut listed: HashMap<String, Vec<String>> = HashMap::default();
        for (one, other) in rules.opposites.pairs().chain(own) {
            any_stem(&plain(one), rules, &mut |stem| {
                listed.entry(stem.to_owned()).or_default().push(plain(other).into_owned());
                // With a dictionary, only the word itself is listed.
                rules.dictionary
            });
        }
        let mut openings = Box::new([0; _]);
        let mut add = |one: &str, other: &str| {
            let bit = opening_of_pair(one, other);
            openings[bit / 64] |= 1 << (bit % 64);
        };
        listed.iter().for_each(|(one, others)| others.iter().for_each(|other| add(one, other)));
        if rules.dictionary {
            ENGLISH_OPPOSITES.for_each_pair(add);
        }
        let mut opposites = Self { listed, openings, starts: [0; 32], ends: [0; 32] };
        let negating = rules.negating.in_order.iter().chain(&rules.negating_adjectives.in_order).map(String::as_str);
        for prefix in rules.opposed_prefixes.pairs().map(|pair| pair.0).chain(negating) {
            let (group, bits) = group_and_bits(prefix.bytes());
            opposites.starts[group] |= bits;
        }
        for (suffix, _) in rules.opposed_suffixes.pairs() {
            let (group, bits) = group_and_bits(suffix.bytes().rev());
            opposites.ends[group] |= bits;
        }
        opposites
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// Whether `test` holds of any listed opposite of `word`.
    fn any_of(&self, word: &str, rules: &WordRules, mut test: impl FnMut(&str) -> bool) -> bool {
        let antonyms = || ENGLISH_OPPOSITES.get(word).filter(|_| !rules.not_opposites.has(word));
        self.listed.get(word).is_some_and(|listed| listed.iter().any(|opposite| test(opposite)))
            || (rules.dictionary && antonyms().is_some_and(|mut antonyms| antonyms.any(test)))
    }

    /// False where no regular forms of these words are listed as opposites.
    #[inline]
    pub(super) fn may_list_pair(&self, one: &str, other: &str) -> bool {
        let bit = opening_of_pair(one, other);
        self.openings[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Whether some form of `word` has a listed opposite.
    pub(super) fn lists(&self, word: &str, rules: &WordRules) -> bool {
        let mut is_listed = |form: &str| self.any_of(form, rules, |_| true);
        any_stem(word, rules, &mut is_listed) || adjectives(word).any(|found| is_listed(&found.1))
    }

    #[inline]
    pub(super) fn has_affix(&self, word: &str, rules: &WordRules) -> bool {
        // Two letters rule out most words, at less cost than a comparison of strings.
        let is_in = |table: &[u32; 32], (group, bits): (usize, u32)| table[group] & bits != 0;
        (is_in(&self.starts, group_and_bits(word.bytes())) && has_prefix(word, rules))
            || (is_in(&self.ends, group_and_bits(word.bytes().rev()))
                && rules.opposed_suffixes.pairs().any(|(suffix, _)| word.ends_with(suffix)))
    }

    pub(super) fn are(&self, one: &str, other: &str, rules: &WordRules) -> bool {
        let is_form_of_other = |word: &str| match rules.dictionary {
            true => any_stem(other, rules, &mut |form| form == word) && !rules.not_opposites.has(word),
            false => share_stem(word, other, rules),
        };
        let compared = || {
            adjectives(one).any(|(ending, adjective)| {
                let mut alike = adjectives(other).filter(|found| found.0 == ending);
                alike.any(|found| self.any_of(&adjective, rules, |opposite| opposite == found.1))
            })
        };
        let negates = |word: &str, other: &str| negated(word, rules).any(|root| share_stem(root, other, rules));
        any_stem(one, rules, &mut |stem| self.any_of(stem, rules, is_form_of_other))
            || (rules.dictionary && compared())
            || negates(one, other)
            || negates(other, one)
            || have_opposed_affixes(one, other, rules)
    }
}

#[inline(never)]
fn has_prefix(word: &str, rules: &WordRules) -> bool {
    negated(word, rules).next().is_some() || rules.opposed_prefixes.pairs().any(|(prefix, _)| starts_with(word, prefix))
}

/// The first letter rules out most prefixes, and takes no call.
#[inline]
fn starts_with(word: &str, prefix: &str) -> bool {
    word.as_bytes().first() == prefix.as_bytes().first() && word.starts_with(prefix)
}

/// The two words of a `reversal` entry in the user's list, written as `left/right`.
pub fn opposite_pair(entry: &str) -> Option<[&str; 2]> {
    let words = entry.split_once('/').map(|(one, other)| [one.trim(), other.trim()]);
    words.filter(|words| words.iter().all(|word| !word.is_empty() && !word.contains(['/', ' '])))
}

/// The words that `word` negates by a prefix.
fn negated<'a>(word: &'a str, rules: &'a WordRules) -> impl Iterator<Item = &'a str> {
    let root = move |prefix: &String| starts_with(word, prefix).then(|| word[prefix.len()..].trim_start_matches('-'));
    let is_adjective = |root: &&str| {
        root.len() >= MIN_ADJECTIVE_BYTES
            && rules.adjective_endings.in_order.iter().any(|end| root.ends_with(end.as_str()))
    };
    // So many words start with an "a", such as "awhile" and "atopic".
    let is_long_enough = move |root: &&str| root.len() > MIN_ADJECTIVE_BYTES || word.strip_prefix('a') != Some(root);
    let any = rules.negating.in_order.iter().filter_map(root).filter(|root| root.len() >= MIN_ROOT_BYTES);
    let roots = any
        .chain(rules.negating_adjectives.in_order.iter().filter_map(root).filter(is_adjective).filter(is_long_enough));
    roots.filter(move |_| !rules.not_negated.has(word))
}

fn have_opposed_affixes(one: &str, other: &str, rules: &WordRules) -> bool {
    let is_one_root = |(one, other): (&str, &str)| {
        let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        shared >= SHARED_ROOT_BYTES || (shared >= MIN_ROOT_BYTES && share_stem(one, other, rules))
    };
    let prefixes = rules.opposed_prefixes.pairs().filter(|(a, b)| starts_with(one, a) && starts_with(other, b));
    let mut prefixed = prefixes.map(|(a, b)| (&one[a.len()..], &other[b.len()..]));
    let mut suffixed =
        rules.opposed_suffixes.pairs().filter_map(|(a, b)| one.strip_suffix(a).zip(other.strip_suffix(b)));
    (prefixed.any(is_one_root) || suffixed.any(|(one, other)| one == other))
        && !(rules.not_negated.has(one) || rules.not_negated.has(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_openings_rule_out_no_listed_pair_in_any_regular_form() {
        let rules = WordRules::of("en");
        let opposites = Opposites::new(&rules, &[]);
        let mut pairs = Vec::from_iter(rules.opposites.pairs().map(|(one, other)| [one.to_owned(), other.to_owned()]));
        ENGLISH_OPPOSITES.for_each_pair(|one, other| pairs.push([one.to_owned(), other.to_owned()]));
        for [one, other] in &pairs {
            for ending in ["", "s", "ed", "er"] {
                assert!(
                    opposites.may_list_pair(&format!("{one}{ending}"), &format!("{other}{ending}")),
                    "{one} {other}"
                );
            }
        }
        let set: u32 = opposites.openings.iter().map(|bits| bits.count_ones()).sum();
        assert!((OPENINGS / 16..OPENINGS / 8).contains(&(set as usize)), "{set}");
    }
}
