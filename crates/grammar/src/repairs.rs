//! What a nearest match may change, and at what cost. `None` forbids the change at any threshold.
//!
//! Costs are in hundredths of a word.

use icu_normalizer::DecomposingNormalizer;
use misheard_core::Kind;

use crate::fragments::Role;

pub(crate) type Cost = u32;

/// Part of a grammar's digest. Goes up whenever a text would get another match.
pub(crate) const VERSION: u32 = 3;

/// Words matched past this many earn no more tolerance: one stray word can turn round a command of any length.
const MAX_WORDS_COUNTED: u32 = 4;
/// A reading with another meaning lowers the confidence if its cost is within this much.
const CLEAR_LEAD: Cost = 40;
/// The share of the confidence that is left when another meaning is 0, 1 or 2 letters further from the text.
const SHARE_AT_MARGIN: [f64; 3] = [0.0, 0.85, 0.95];
pub(crate) const CLEAR_MARGIN: Cost = SHARE_AT_MARGIN.len() as Cost;
pub(crate) const MIN_CONFIDENCE: f64 = 0.5;
/// Past this, a reading is neither confident enough nor the rival of one that is.
pub(crate) const MAX_COST: Cost = 50 * MAX_WORDS_COUNTED + CLEAR_LEAD;

/// "Takeoff" for "take off", or the other way round.
pub(crate) const RESPACED: Cost = 15;
pub(crate) const REPEATED: Cost = 20;
/// "The" for "a". Other function words are not swapped, since "climb to" is not "climb by".
pub(crate) const OTHER_ARTICLE: Cost = 25;

/// "Roasted" for "roast": the end of a word is its weakest sound. The price is too high for a command of one or two
/// words, as "landed" is no order to land.
const OTHER_ENDING: Cost = 70;
const MIN_STEM: usize = 4;
const MAX_ENDING: usize = 2;

/// Passing over a blocking word or a range, when looking for the reason why a text has no match.
pub(crate) const OBSTACLE: Cost = 5;

/// What a search may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Exact,
    Repair,
    /// Also drops blocking words and ignores ranges. Its readings only ever explain a refusal.
    Lenient,
    /// Changes any word but a number, at a cost of 1 for each letter. The repairs favour some slips over others, and
    /// so cannot tell how near another meaning is.
    Letters {
        within: Cost,
    },
}

impl Mode {
    pub(crate) fn max_cost(self) -> Cost {
        match self {
            Self::Exact => 0,
            Self::Repair | Self::Lenient => MAX_COST,
            Self::Letters { within } => within,
        }
    }
}

pub(crate) fn is_article(word: &str) -> bool {
    matches!(word, "a" | "an" | "the")
}

/// Numbers, negations and dates are never dropped, supplied or guessed at.
pub(crate) fn is_exact(kind: Kind) -> bool {
    kind.is_critical()
}

/// Leaving out a word that was recognised. One that the grammar uses, or that may be a number's unit, means something.
pub(crate) fn stray(kind: Kind, known: bool, after_number: bool) -> Option<Cost> {
    match kind {
        Kind::Filler => Some(10),
        // "One hundred and degrees" has lost part of its number.
        Kind::Function if after_number => Some(125),
        Kind::Function => Some(85),
        Kind::Content if !known && !after_number => Some(125),
        _ => None,
    }
}

/// Supplying a word that was not recognised. With a stray word in its place, it costs as much as a stray content word.
pub(crate) fn missing(kind: Kind, role: Role) -> Option<Cost> {
    match (kind, role) {
        (_, Role::Value) => None,
        (Kind::Filler | Kind::Function, _) => Some(40),
        (Kind::Content, Role::Plain) => Some(125),
        _ => None,
    }
}

pub(crate) fn letters(word: &str) -> Vec<char> {
    DecomposingNormalizer::new_nfd().normalize_iter(word.chars()).collect()
}

/// Taking one spelling for another, and whether they are close enough for a slot's value.
pub(crate) fn misspelt(hypothesis: &Vec<char>, known: &Vec<char>) -> Option<(Cost, bool)> {
    let stem = hypothesis.iter().zip(known).take_while(|(a, b)| a == b).count();
    let has_other_ending = stem >= MIN_STEM && hypothesis.len().max(known.len()) - stem <= MAX_ENDING;
    few_edits(hypothesis, known).or(has_other_ending.then_some((OTHER_ENDING, true)))
}

/// Opposites tend to differ at the start (ascend, descend; minimum, maximum) or by an affix (lock, unlock), so a
/// second edit is allowed only in a long word that keeps its start and nearly its length.
fn few_edits(hypothesis: &Vec<char>, known: &Vec<char>) -> Option<(Cost, bool)> {
    let shorter = hypothesis.len().min(known.len());
    let longer = hypothesis.len().max(known.len());
    if longer < 3 || longer - shorter > 1 {
        return None;
    }
    let max_edits = if longer >= 7 && hypothesis[..2] == known[..2] { 2 } else { 1 };
    let edits = strsim::generic_levenshtein(hypothesis, known);
    // A rhyme, such as "hand" for "land", is mostly a word in its own right.
    let same_start = hypothesis[0] == known[0];
    let price = if same_start { 100 } else { 175 };
    (edits <= max_edits).then(|| ((price * edits).div_ceil(longer) as Cost, same_start))
}

/// The letters to change, add or remove between two words, unless they are more than `most`.
pub(crate) fn letters_apart(one: &Vec<char>, other: &Vec<char>, most: usize) -> Option<usize> {
    let may_be_near = one.len().abs_diff(other.len()) <= most;
    may_be_near.then(|| strsim::generic_levenshtein(one, other)).filter(|&apart| apart <= most)
}

/// Adding or removing a word with its space, in [`Mode::Letters`].
pub(crate) fn whole_word(kind: Kind, letters: usize) -> Option<Cost> {
    match kind {
        Kind::Number => None,
        Kind::Filler => Some(0),
        _ => Some(letters as Cost + 1),
    }
}

/// The confidence of a repaired reading that has no rival.
pub(crate) fn fit(cost: Cost, words_matched: u32) -> f64 {
    1.0 - f64::from(cost) / f64::from(100 * words_matched.clamp(1, MAX_WORDS_COUNTED))
}

/// The share of it that is left when the repairs for another meaning cost only `lead` more.
pub(crate) fn share_at_lead(lead: Cost) -> f64 {
    f64::from(lead.min(CLEAR_LEAD)) / f64::from(CLEAR_LEAD)
}

/// The same when another meaning is `margin` letters further from the text.
pub(crate) fn share_at_margin(margin: Cost) -> f64 {
    SHARE_AT_MARGIN.get(margin as usize).copied().unwrap_or(1.0)
}
