//! What scoring by speaker and scoring punctuation add to a run, and what its reader must then be told.

use super::method::Method;
use crate::error::RowError;
use crate::punctuation::{PunctuationScorer, PunctuationTally};
use crate::{Hypothesis, Normalizer, Row, Summary, Transcript};

/// Rev's format keeps the `%` of "12%" in its punctuation column. `None` if the row has no such sign.
#[inline]
pub(super) fn with_percent_signs(row: &Row) -> Option<Row> {
    if has_no_words(row) || sides(row).all(|side| percent_signs(side) == 0) {
        return None;
    }
    Some(rewritten(row, |side, _| side.with_percent_signs().unwrap_or_else(|| side.clone())))
}

/// `rewrite` is told whether it has the reference.
pub(super) fn rewritten(row: &Row, rewrite: impl Fn(&Transcript, bool) -> Transcript) -> Row {
    let hypothesis =
        |one: &Hypothesis| Hypothesis { missing: one.missing, transcript: rewrite(&one.transcript, false) };
    let hypotheses = row.hypotheses.iter().map(hypothesis).collect();
    Row { id: row.id.clone(), reference: rewrite(&row.reference, true), hypotheses, facts: row.facts.clone() }
}

/// Adds a tally for each system to `tallies`.
pub(super) fn score_punctuation(
    scorer: &mut PunctuationScorer,
    row: &Row,
    skip_missing: bool,
    tallies: &mut Vec<PunctuationTally>,
) -> Result<(), RowError> {
    for hypothesis in &row.hypotheses {
        tallies.push(match hypothesis.missing {
            true if skip_missing => PunctuationTally::default(),
            true => scorer.score(&row.reference, &Transcript::default())?,
            false => scorer.score(&row.reference, &hypothesis.transcript)?,
        });
    }
    Ok(())
}

fn sides(row: &Row) -> impl Iterator<Item = &Transcript> {
    [&row.reference].into_iter().chain(row.hypotheses.iter().map(|hypothesis| &hypothesis.transcript))
}

/// Whether its format tells nothing of single words, as most do not.
#[inline]
fn has_no_words(row: &Row) -> bool {
    row.reference.words.is_empty() && row.hypotheses.iter().all(|hypothesis| hypothesis.transcript.words.is_empty())
}

fn percent_signs(transcript: &Transcript) -> u64 {
    transcript.words.iter().filter(|word| word.punctuation.contains('%')).count() as u64
}

fn has_several_speakers(transcript: &Transcript) -> bool {
    transcript.lines.windows(2).any(|pair| pair[0].speaker != pair[1].speaker)
}

/// What the rows showed of one side.
#[derive(Clone, Default)]
struct SideSeen {
    percent_signs: u64,
    /// Rows in which it has words of one speaker, and the reference of several.
    single_speaker_rows: u64,
}

/// The reference, then each system.
#[derive(Default)]
pub(super) struct SidesSeen {
    sides: Vec<SideSeen>,
    conversations: u64,
}

impl SidesSeen {
    pub(super) fn add(&mut self, row: &Row) {
        let is_conversation = has_several_speakers(&row.reference);
        if !is_conversation && has_no_words(row) {
            return;
        }
        self.conversations += u64::from(is_conversation);
        self.sides.resize(row.hypotheses.len() + 1, SideSeen::default());
        for (seen, side) in self.sides.iter_mut().zip(sides(row)) {
            seen.percent_signs += percent_signs(side);
            seen.single_speaker_rows +=
                u64::from(is_conversation && !side.text.is_empty() && !has_several_speakers(side));
        }
    }

    pub(super) fn explain(&self, method: &Method, summary: &mut Summary) {
        let (measure, _) = summary.measure();
        let mut warnings = Vec::new();
        let names = ["the reference"].into_iter().chain(summary.systems.iter().map(|system| system.name.as_str()));
        for (name, seen) in names.zip(&self.sides) {
            if method.asked.by_speaker && seen.single_speaker_rows > 0 {
                warnings.push(format!(
                    "{name} has only one speaker in {} of the {} recordings that have several, so {measure} counts the \
                     others' words both as lost and as inserted; turn on its diarisation, or score without --speakers",
                    seen.single_speaker_rows, self.conversations
                ));
            }
            if method.asked.normalize != Normalizer::Standard && seen.percent_signs > 0 {
                warnings.push(format!(
                    "{name} has a % in the punctuation column of its .nlp files {} times; only --normalize standard scores it",
                    seen.percent_signs
                ));
            }
        }
        let undictated =
            Vec::from_iter(method.languages.iter().filter(|used| used.lacks_mark_names).map(|used| &*used.code));
        if !undictated.is_empty() {
            let codes = undictated.join(", ");
            warnings.push(format!("no names of punctuation marks are known for {codes}, so --spoken-punctuation does nothing there; --replace can drop them"));
        }
        let scored = || summary.systems.iter().filter_map(|system| system.punctuation.as_ref().zip(system.capitals));
        if scored().any(|(punctuation, _)| punctuation.ref_len == 0) {
            warnings.push("the references have no punctuation, so every mark of a hypothesis counts as wrong".into());
        }
        if scored().any(|(_, capitals)| capitals.errors > 0 && [0, capitals.words].contains(&capitals.capitalised)) {
            warnings
                .push("the references are in one letter case, so they cannot show whether capitals are right".into());
        }
        summary.warnings.extend(warnings);
        if method.asked.by_speaker {
            summary.notes.push(format!(
                "the rate is {measure}: a word given to the wrong speaker is an error, though it may be the right word"
            ));
        }
    }
}
