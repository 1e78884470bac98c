//! Marks and capitals, scored apart from the words that they stand among.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use misheard_align::Aligner;
use serde::{Deserialize, Serialize};

use crate::compare::Comparer;
use crate::error::RowError;
use crate::summary::{Capitals, MarkFigures, Punctuation};
use crate::text::{Language, Marks, Place, Rules, Tokenizer, Tokens, spoken_text};
use crate::{Counts, Hyphens, Normalizer, Op, Settings, TextSettings, Transcript, Unit, ratio};

/// Each mark that is scored, with the characters that stand for it.
const MARKS: [(char, &str); 6] =
    [(',', ",，、،"), ('.', ".…。．।۔։።"), ('?', "?？؟"), ('!', "!！"), (':', ":："), (';', ";；؛")];

/// The whole numbers behind the figures. Shards store them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PunctuationTally {
    counts: Counts,
    /// For each of [`MARKS`]: in the reference, in the hypothesis, and right.
    marks: [[u64; 3]; MARKS.len()],
    /// Right words that can have capitals; those with a capital in the reference; those whose capitals differ.
    words: [u64; 3],
}

impl PunctuationTally {
    pub(crate) fn add(&mut self, other: &Self) {
        self.counts += other.counts;
        let sums = self.marks.as_flattened_mut().iter_mut().chain(&mut self.words);
        sums.zip(other.marks.as_flattened().iter().chain(&other.words)).for_each(|(sum, count)| *sum += count);
    }

    pub(crate) fn punctuation(&self) -> Punctuation {
        let figures = |(&(mark, _), &[reference, hypothesis, correct]): (&(char, &str), &[u64; 3])| {
            let precision = ratio(correct, hypothesis);
            let recall = ratio(correct, reference);
            let f1 = ratio(2 * correct, reference + hypothesis);
            f1.map(|f1| (mark.to_string(), MarkFigures { reference, hypothesis, correct, precision, recall, f1 }))
        };
        let marks = BTreeMap::from_iter(MARKS.iter().zip(&self.marks).filter_map(figures));
        let counts = self.counts;
        Punctuation { rate: counts.mer(), errors: counts.errors(), ref_len: counts.ref_len(), counts, marks }
    }

    pub(crate) fn capitals(&self) -> Capitals {
        let [words, capitalised, errors] = self.words;
        Capitals { rate: ratio(errors, words), errors, words, capitalised }
    }
}

/// It aligns under `basic` whatever the run's normaliser, since there every word keeps its own place.
pub(crate) struct PunctuationScorer {
    comparer: Comparer<'static>,
    aligner: Aligner,
}

impl PunctuationScorer {
    pub(crate) fn new(settings: &Settings, language: &Language) -> Self {
        let text = TextSettings {
            normalizer: Normalizer::Basic,
            unit: Unit::Auto,
            hyphens: Hyphens::Split,
            drop_tags: settings.text.drop_tags,
            spoken_punctuation: settings.text.spoken_punctuation,
            ..TextSettings::default()
        };
        let language = Language::load(&language.code).expect("the code of a loaded language");
        let tokenizer = Tokenizer::new(Arc::new(Rules::new(&text, language, &[])), true);
        let own = Settings {
            text,
            permute_speakers: settings.permute_speakers,
            collar: settings.collar,
            ..Settings::default()
        };
        Self { comparer: Comparer::with(Cow::Owned(own), tokenizer), aligner: Aligner::default() }
    }

    pub(crate) fn score(
        &mut self,
        reference: &Transcript,
        hypothesis: &Transcript,
    ) -> Result<PunctuationTally, RowError> {
        let [reference, hypothesis] =
            [reference, hypothesis].map(|side| side.with_punctuation(|_| true).map_or(Cow::Borrowed(side), Cow::Owned));
        self.comparer.forget_if_full();
        self.comparer.start_row(&reference);
        self.comparer.compare(&reference, &hypothesis)?;
        let aligned = &self.comparer.aligned;
        let [ref_text, hyp_text] =
            [&reference, &hypothesis].map(|side| spoken_text(&side.text, self.comparer.tokenizer.rules()));

        let mut tally = PunctuationTally::default();
        // The marks since the last right word, so that a wrong or lost word does not cost the mark after it.
        let mut ref_marks = Vec::new();
        let mut hyp_marks = Vec::new();
        for step in aligned.steps() {
            if step.op == Op::Hit {
                count_marks(&mut self.aligner, &mut ref_marks, &mut hyp_marks, &mut tally);
                let ref_word = &ref_text[aligned.reference.places[step.reference].span()];
                count_capitals(ref_word, &hyp_text[aligned.hypothesis.places[step.hypothesis].span()], &mut tally);
            }
            ref_marks.extend(step.reference().and_then(|at| mark_after(&ref_text, &aligned.reference, at)));
            hyp_marks.extend(step.hypothesis().and_then(|at| mark_after(&hyp_text, &aligned.hypothesis, at)));
        }
        count_marks(&mut self.aligner, &mut ref_marks, &mut hyp_marks, &mut tally);
        Ok(tally)
    }
}

/// The index in [`MARKS`] of the first mark between a token and the next word.
fn mark_after(text: &str, tokens: &Tokens, at: usize) -> Option<u32> {
    let place = tokens.places[at];
    let next =
        tokens.places.get(at + 1).filter(|next| next.start >= place.start && !next.marks.contains(Marks::ABSENT));
    if place.marks.contains(Marks::ABSENT) || next.is_some_and(|next| next.start < place.end) {
        return None;
    }
    let rest = &text[place.span().end..next.map_or(text.len(), |next| next.span().start)];
    let mut gap = &rest[..rest.find(char::is_alphanumeric).unwrap_or(rest.len())];
    if gap.starts_with('.') && is_abbreviation(text, place, gap) {
        gap = &gap[1..];
    }
    gap.chars().find_map(|c| MARKS.iter().position(|(_, forms)| forms.contains(c))).map(|index| index as u32)
}

/// Whether the full stop that `gap` starts with ends no sentence, as in "Dr. Eze" and "the U.S. market".
fn is_abbreviation(text: &str, place: Place, gap: &str) -> bool {
    let word = &text[place.span()];
    let next = text[place.span().end + gap.len()..].chars().next();
    let is_dotted = word.contains('.') && word.starts_with(char::is_alphabetic);
    let goes_on = gap[1..].starts_with([',', ';', ':', '?', '!']) || next.is_some_and(char::is_lowercase);
    place.marks.contains(Marks::TITLE) && next.is_some() || is_dotted && goes_on
}

/// Aligns and empties the two lists.
fn count_marks(
    aligner: &mut Aligner,
    reference: &mut Vec<u32>,
    hypothesis: &mut Vec<u32>,
    tally: &mut PunctuationTally,
) {
    if reference.is_empty() && hypothesis.is_empty() {
        return;
    }
    let mut ops = Vec::new();
    aligner.align(reference, hypothesis, &mut ops);
    tally.counts += Counts::of(&ops);
    for (mark, &op) in reference.drain(..).zip(ops.iter().filter(|&&op| op != Op::Insert)) {
        tally.marks[mark as usize][0] += 1;
        tally.marks[mark as usize][2] += u64::from(op == Op::Hit);
    }
    hypothesis.drain(..).for_each(|mark| tally.marks[mark as usize][1] += 1);
}

fn count_capitals(reference: &str, hypothesis: &str, tally: &mut PunctuationTally) {
    fn cases(word: &str) -> impl Iterator<Item = bool> {
        word.chars().filter(|c| c.is_lowercase() || c.is_uppercase()).map(char::is_uppercase)
    }
    if cases(reference).next().is_some() && cases(hypothesis).next().is_some() {
        tally.words[0] += 1;
        tally.words[1] += u64::from(cases(reference).any(|upper| upper));
        tally.words[2] += u64::from(cases(reference).ne(cases(hypothesis)));
    }
}
