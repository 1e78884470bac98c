//! Weighs "the term was said and misheard" against "the words were recognised right", as the logarithm of the odds.
//!
//! The weights are those of a logistic regression on real errors; docs/measurements.md names the data.

use crate::word::{Word, confidence_of, form_of, rarest};

/// Lowered from the fitted value, so that a change needs odds of about two to one.
const BASE: f32 = 2.2;
const PER_SOUND_EDIT: f32 = -1.7;
const PER_LETTER_EDIT: f32 = -0.8;
/// For the logarithm of the number of letters: long words are seldom alike by chance.
const LENGTH: f32 = 2.56;
const SAME_FIRST_LETTER: f32 = 0.8;
/// For each Zipf unit of the rarest recognised word, above the least that tells anything.
const HYPOTHESIS_FREQUENCY: (f32, f32) = (-1.38, 2.2);
/// For the rarity of the other recognised words: a run of several is unlikely as it stands.
const OTHER_HYPOTHESIS_WORDS: f32 = 0.37;
/// For each Zipf unit of the term within this range, as a common term is said more often.
const TERM_FREQUENCY: (f32, [f32; 2]) = (0.47, [3.0, 4.5]);
/// For the rarity of the term's words that were recognised right, up to a limit.
const AGREEING: (f32, f32) = (1.36, 6.0);
/// For the logarithm of the list's length within this range: in a long list each term is less likely.
const LIST: (f32, [f32; 2]) = (-1.7, [100.0, 2000.0]);
/// For the recogniser's confidence, above that of an ordinary word.
const CONFIDENCE: (f32, f32) = (-3.0, 0.8);

/// Recognised words beside the words of a term that would replace them.
pub(super) struct Evidence<'a> {
    pub hypothesis: &'a [Word],
    pub wanted: &'a [Word],
    /// Of the term's other words, which were recognised as they are written.
    pub agreeing_rarity: f32,
    pub sound_distance: f32,
    pub letter_distance: f32,
}

/// What is known before any word is recognised.
pub(super) fn prior(terms: usize) -> f32 {
    let (weight, [min, max]) = LIST;
    BASE + weight * ((terms as f32).clamp(min, max) / min).ln()
}

/// What the recognised words tell, whatever the term.
fn doubt(hypothesis: &[Word]) -> f32 {
    let others = hypothesis.iter().map(|word| word.rarity).sum::<f32>() - (Word::CERTAIN - rarest(hypothesis));
    HYPOTHESIS_FREQUENCY.0 * rarest(hypothesis).max(HYPOTHESIS_FREQUENCY.1)
        + OTHER_HYPOTHESIS_WORDS * others
        + confidence_of(hypothesis).map_or(0.0, |confidence| CONFIDENCE.0 * (confidence - CONFIDENCE.1))
}

fn term_frequency(zipf: f32) -> f32 {
    let (weight, [min, max]) = TERM_FREQUENCY;
    weight * (zipf.clamp(min, max) - min)
}

/// About how many sounds may be misheard if all of `hypothesis` is to give way to a term. Below zero, none will do.
pub(super) fn affordable_edits(hypothesis: &[Word], letters: usize, prior: f32) -> f32 {
    let at_best = LENGTH * (letters as f32 + 1.0).ln() + SAME_FIRST_LETTER + term_frequency(f32::INFINITY);
    (prior + doubt(hypothesis) + at_best) / -PER_SOUND_EDIT
}

impl Evidence<'_> {
    pub fn log_odds(&self, prior: f32) -> f32 {
        let hypothesis = form_of(self.hypothesis).letters;
        let wanted = form_of(self.wanted).letters;
        // Agreeing words pick one term out of any list, so a short list adds nothing to them.
        let singled_out = self::prior(usize::MAX) + AGREEING.0 * self.agreeing_rarity.min(AGREEING.1);
        prior.max(singled_out)
            + doubt(self.hypothesis)
            + PER_SOUND_EDIT * self.sound_distance
            + PER_LETTER_EDIT * self.letter_distance
            + LENGTH * (wanted.len() as f32).ln()
            + if hypothesis.first() == wanted.first() { SAME_FIRST_LETTER } else { 0.0 }
            + term_frequency(rarest(self.wanted))
    }
}
