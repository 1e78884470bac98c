//! What a reader must know about the figures of this run.

use super::method::{Method, UsedLanguage};
use super::switches::SidesSeen;
use super::worker::Results;
use crate::analysis::unchecked::UncheckedTotals;
use crate::summary::Unchecked;
use crate::{ErrorKind, Normalizer, Row, Summary};

/// What the rows showed.
#[derive(Default)]
pub(super) struct Seen {
    rows: u64,
    empty_references: u64,
    skipped_empty: u64,
    unspaced: u64,
    without_names: u64,
    unchecked: UncheckedTotals,
    alternatives: u64,
    pub underscored: bool,
    pub terms: bool,
    sides: SidesSeen,
}

impl Seen {
    pub(super) fn add(&mut self, row: &Row, results: &Results) {
        self.rows += 1;
        self.sides.add(row);
        self.empty_references +=
            u64::from(results.scored.iter().any(|scored| !scored.skipped && scored.counts.ref_len() == 0));
        let systems = results.scored.iter().zip(&row.hypotheses);
        self.skipped_empty +=
            systems.filter(|(scored, hypothesis)| scored.skipped && !hypothesis.missing).count() as u64;
        self.unspaced += u64::from(results.unspaced);
        if let Some((found, _)) = results.found.iter().zip(&results.scored).find(|system| !system.1.skipped) {
            self.without_names += u64::from(!found.shows_names);
            self.unchecked.add(found.unchecked.with(Unchecked::Names, !found.shows_names));
        }
        self.alternatives += u64::from(!row.reference.pieces.is_empty());
        self.underscored |= results.underscored;
        self.terms |= !row.facts.terms.is_empty();
    }

    pub(super) fn explain(&self, method: &Method, summary: &mut Summary) {
        let rows = self.rows;
        let languages = |lacks: fn(&UsedLanguage) -> bool| {
            let codes =
                Vec::from_iter(method.languages.iter().filter(|used| lacks(used)).map(|used| used.code.as_str()));
            Some(codes.join(", ")).filter(|codes| !codes.is_empty())
        };
        let normalizer = method.asked.normalize;
        let analysed = !method.asked.brief;
        if analysed {
            summary.not_looked_for = self.unchecked.figures();
        }
        let is_lesser = |kind: &&ErrorKind| !method.asked.critical.contains(kind);
        let lesser = Vec::from_iter(method.asked.weights.own.keys().filter(is_lesser).map(ErrorKind::as_str));
        let notes = [
            (analysed && !lesser.is_empty()).then(|| format!("these kinds of your own are not critical: {}; --critical makes one so", lesser.join(", "))),
            summary.unit.contains("syllable").then(|| "Vietnamese is written in syllables, so the unit is the syllable, not the word".into()),
            self.underscored.then(|| "syllables joined by underscores in the reference count as one word; any others are one unit each".into()),
            (self.empty_references > 0).then(|| format!("empty references ({} of {rows}) add their insertions, and have no rate of their own", self.empty_references)),
            (self.alternatives > 0).then(|| format!("where a reference has more than one right reading ({} of {rows}), N is the length of the one that fits each hypothesis best", self.alternatives)),
            languages(|used| !used.has_numbers).filter(|_| normalizer == Normalizer::Standard).map(|codes| format!("no number rules for {codes}: a number in words differs from the same in digits")),
            languages(|used| !used.has_word_lists).filter(|_| analysed).map(|codes| format!("no word lists for {codes}: negations, dates, fillers and function words count as content; add lists with --words")),
            (analysed && self.without_names > 0).then(|| format!("{} of {rows} references cannot show names (no telling capitals or tags), so names there count as content; list them with --terms", self.without_names)),
            (analysed && rows > 0 && summary.resampling.is_none()).then(|| "one row gives no interval".into()),
        ];
        summary.notes.extend(notes.into_iter().flatten());

        let is_mostly_unspaced = self.unspaced * 5 > rows;
        let warnings = [
            (self.skipped_empty > 0).then(|| format!("empty hypotheses were left out ({} over all systems), which flatters a system that gives up on hard rows", self.skipped_empty)),
            is_mostly_unspaced.then(|| format!("words were counted, but {} of {rows} references are written without spaces, so whole phrases count as one word; give --lang, or --unit char, mixed or dictionary", self.unspaced)),
            summary.unit.contains('+').then(|| format!("rows of different languages are counted in different units ({}) and pooled; see them apart with --by lang", summary.unit)),
            languages(|used| !["en", "pcm"].contains(&used.code.as_str())).filter(|_| normalizer == Normalizer::Whisper).map(|codes| format!("the whisper normaliser is for English, and removes accents that matter in {codes}")),
        ];
        summary.warnings.extend(warnings.into_iter().flatten());
        self.sides.explain(method, summary);
    }
}
