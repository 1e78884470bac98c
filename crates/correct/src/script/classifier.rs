//! Tells words that were misheard from words that the speaker chose to say differently.

use misheard_core::{Kind, Normalize, TextSettings};

use crate::word::{Word, confidence_of, form_of, is_unbroken, key_of, rarest, same_digits};

/// From this Zipf frequency up a word is one that a speaker would reach for.
const IN_USE: f32 = 3.0;
/// Below this one a word is a name or a term, whose spelling may hide its sound.
const UNUSUAL: f32 = 3.5;
const UNLISTED: f32 = 2.0;
/// Below this confidence the recogniser was guessing.
const UNSURE: f32 = 0.5;
/// The likeness that a guess needs, where the script's word is an everyday one.
const FAINT: f32 = 0.3;

/// What the words around a pairing did.
#[derive(Clone, Copy)]
pub(super) enum Support {
    /// It is one word for one word, and those on both sides are the script's.
    Anchors,
    /// On both sides the speaker kept to the script, or the line ends.
    Both,
    One,
}

pub(super) struct Classifier {
    /// Absent where the language tag is malformed.
    normalize: Option<Normalize>,
}

impl Classifier {
    pub fn new(language: Option<&str>) -> Self {
        Self { normalize: Normalize::new(&TextSettings::default(), language).ok() }
    }

    pub fn is_misheard(&mut self, hypothesis: &[Word], script: &[Word], likeness: f32, support: Support) -> bool {
        let one = form_of(hypothesis);
        let other = form_of(script);
        if !is_unbroken(hypothesis) || !same_digits(&one, &other) || key_of(hypothesis) == key_of(script) {
            return false;
        }
        let hypothesis_zipf = rarest(hypothesis);
        let script_zipf = rarest(script);
        // Opposites often differ only in how they begin: increase and decrease, able and unable.
        let (_, ending) = one.shared_ends(&other);
        let is_one_word = hypothesis.len() == 1 && script.len() == 1;
        let is_other_prefix = is_one_word && ending >= 4 && one.sound_distance(&other) >= 0.8;
        if is_other_prefix && hypothesis_zipf.min(script_zipf) >= IN_USE - 0.5 {
            return false;
        }
        // Recognisers favour common words, and speakers swap one common word for another.
        let mut needed = 0.5 + 0.09 * (hypothesis_zipf.min(script_zipf) - IN_USE).clamp(0.0, 4.0);
        needed += confidence_of(hypothesis).map_or(0.0, |confidence| 0.3 * (confidence - 0.7).max(-0.3));
        if matches!(support, Support::One) {
            needed += 0.15;
        }
        let sounds_the_same = one.sounds == other.sounds;
        // Without a confidence, the sign of a guess is a word that no list has, in the place of a name.
        let is_unlisted = hypothesis_zipf < UNLISTED && script_zipf < UNUSUAL;
        let is_unsure = confidence_of(hypothesis).map_or(is_unlisted, |confidence| confidence < UNSURE);
        // A word in use may be what was said, however unsure: "quickly" is faintly like "slowly".
        let may_be_the_same = hypothesis_zipf < IN_USE && (likeness >= FAINT || script_zipf < UNUSUAL);
        let is_guess = matches!(support, Support::Anchors) && is_unsure && may_be_the_same;
        (likeness >= needed || sounds_the_same || is_guess)
            && !self.keeps_own_meaning(hypothesis, script, sounds_the_same)
    }

    /// Whether the recognised words are another way to write the script's, or have another number, date or negation.
    fn keeps_own_meaning(&mut self, hypothesis: &[Word], script: &[Word], sounds_the_same: bool) -> bool {
        let Some(normalize) = &mut self.normalize else { return false };
        let [hypothesis, script] = [hypothesis, script].map(|words| {
            let text = key_of(words);
            Vec::from_iter(normalize.placed_words(&text).map(|(word, _, kind)| (word.to_owned(), kind)))
        });
        let of_kind = |words: &[(String, Kind)], kind| {
            Vec::from_iter(words.iter().filter(|word| word.1 == kind).map(|word| word.0.clone()))
        };
        let differ = |kind| of_kind(&hypothesis, kind) != of_kind(&script, kind);
        let both_have = |kind| [&hypothesis, &script].iter().all(|words| words.iter().any(|word| word.1 == kind));
        hypothesis == script
            || (differ(Kind::Negation) && !sounds_the_same)
            || [Kind::Number, Kind::Date].into_iter().any(|kind| both_have(kind) && differ(kind))
    }
}
