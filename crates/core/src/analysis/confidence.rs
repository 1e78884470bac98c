//! Whether a recogniser's confidences tell its right words from its wrong ones.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::names::word_at;
use crate::compare::Aligned;
use crate::summary::{Confidence, Hiding, ReliabilityBin};
use crate::text::Marks;
use crate::{Counts, Op, Transcript, is_default, ratio};

const DEFAULT_THRESHOLD: f64 = 0.6;
const BINS: u32 = 10;
/// Confidences are kept in ten-millionths. As in sclite, NCE keeps them one step from 0 and 1.
const STEPS: u32 = 10_000_000;

fn level(confidence: f64) -> u32 {
    (confidence.clamp(0.0, 1.0) * f64::from(STEPS)).round() as u32
}

fn value(level: u32) -> f64 {
    f64::from(level) / f64::from(STEPS)
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RowConfidence {
    /// Each word's confidence, and whether it was right.
    #[serde(default, skip_serializing_if = "is_default")]
    words: Vec<(u32, bool)>,
    words_without: u64,
    /// The lines that have a confidence, and their steps.
    #[serde(default, skip_serializing_if = "is_default")]
    lines: Vec<(u32, Counts)>,
}

impl RowConfidence {
    pub(super) fn read(&mut self, aligned: &Aligned, hypothesis: Option<&Transcript>) {
        self.words.clear();
        self.lines.clear();
        self.words_without = aligned.hypothesis.len() as u64;
        let Some(hypothesis) = hypothesis.filter(|text| !text.words.is_empty() || !text.lines.is_empty()) else {
            return;
        };

        let line_at =
            |start: usize| hypothesis.lines.partition_point(|line| line.span.start <= start).saturating_sub(1);
        let mut counts = vec![Counts::default(); hypothesis.lines.len().max(1)];
        // A deletion has no word of its own, and goes with the line of the word before it.
        let mut line = 0;
        for step in aligned.steps() {
            if let Some(place) = step.hypothesis().map(|at| aligned.hypothesis.places[at]) {
                if !place.marks.contains(Marks::ABSENT) {
                    line = line_at(place.start as usize);
                }
                let confidence = word_at(hypothesis, &place).and_then(|word| word.confidence);
                self.words.extend(confidence.map(|confidence| (level(confidence), step.op == Op::Hit)));
            }
            counts[line] += Counts::of(&[step.op]);
        }
        self.words_without -= self.words.len() as u64;

        let mut sums = vec![(0.0, 0u32); counts.len()];
        for word in &hypothesis.words {
            if let Some(confidence) = word.confidence {
                let sum = &mut sums[line_at(word.span.start)];
                *sum = (sum.0 + confidence, sum.1 + 1);
            }
        }
        for (line, (counts, (sum, words))) in counts.into_iter().zip(sums).enumerate() {
            let own = hypothesis.lines.get(line).and_then(|line| line.confidence);
            self.lines.extend(
                own.or((words > 0).then(|| sum / f64::from(words))).map(|confidence| (level(confidence), counts)),
            );
        }
    }
}

/// One system's words and lines by confidence.
#[derive(Clone, Default)]
pub(crate) struct Confidences {
    /// The wrong and the right words.
    words: BTreeMap<u32, [u64; 2]>,
    words_without: u64,
    lines: BTreeMap<u32, (u64, Counts)>,
}

impl Confidences {
    pub(crate) fn add(&mut self, row: &RowConfidence) {
        self.words_without += row.words_without;
        for &(level, right) in &row.words {
            self.words.entry(level).or_default()[usize::from(right)] += 1;
        }
        for &(level, counts) in &row.lines {
            let lines = self.lines.entry(level).or_default();
            lines.0 += 1;
            lines.1 += counts;
        }
    }

    /// `all` is the system's counts, lines without a confidence included: those are never hidden.
    pub(crate) fn figures(&self, all: Counts, threshold: Option<f64>, error_target: Option<f64>) -> Option<Confidence> {
        self.lines.first_key_value()?;
        let [wrong, right] = [0, 1].map(|side| self.words.values().map(|words| words[side]).sum::<u64>());
        let reliability = self.reliability();
        let miscalibrated =
            reliability.iter().map(|bin| bin.words as f64 * (bin.mean_confidence - bin.share_right).abs());
        let curve: Vec<Hiding> = (0..=100).map(|hundredths| self.hiding(f64::from(hundredths) / 100.0, all)).collect();
        let has_both = wrong > 0 && right > 0;
        Some(Confidence {
            nce: has_both.then(|| self.nce(wrong as f64, right as f64)),
            ece: (wrong + right > 0).then(|| miscalibrated.sum::<f64>() / (wrong + right) as f64),
            auroc: has_both.then(|| self.ranked_pairs() / (wrong as f64 * right as f64)),
            words: wrong + right,
            words_without_confidence: self.words_without,
            reliability,
            hiding: self.hiding(threshold.unwrap_or(DEFAULT_THRESHOLD), all),
            error_target,
            meets_target: error_target
                .and_then(|target| curve.iter().find(|point| point.risk.is_some_and(|risk| risk <= target)).copied()),
            curve,
        })
    }

    fn nce(&self, wrong: f64, right: f64) -> f64 {
        let bits = |wrong: f64, right: f64, chance: f64| -right * chance.log2() - wrong * (1.0 - chance).log2();
        let told = self
            .words
            .iter()
            .map(|(&level, words)| bits(words[0] as f64, words[1] as f64, value(level.clamp(1, STEPS - 1))));
        1.0 - told.sum::<f64>() / bits(wrong, right, right / (wrong + right))
    }

    /// The pairs of a right and a wrong word in which the right one is surer. A tie counts half.
    fn ranked_pairs(&self) -> f64 {
        let mut pairs = 0.0;
        let mut wrong_below = 0.0;
        for &[wrong, right] in self.words.values() {
            pairs += right as f64 * (wrong_below + wrong as f64 / 2.0);
            wrong_below += wrong as f64;
        }
        pairs
    }

    fn reliability(&self) -> Vec<ReliabilityBin> {
        let mut bins = [(0, 0, 0.0); BINS as usize];
        for (&level, &[wrong, right]) in &self.words {
            let bin = &mut bins[(level / (STEPS / BINS)).min(BINS - 1) as usize];
            *bin = (bin.0 + wrong + right, bin.1 + right, bin.2 + value(level) * (wrong + right) as f64);
        }
        let filled = |(words, right, sum)| {
            Some(ReliabilityBin { words, share_right: ratio(right, words)?, mean_confidence: sum / words as f64 })
        };
        bins.into_iter().filter_map(filled).collect()
    }

    fn hiding(&self, threshold: f64, all: Counts) -> Hiding {
        let mut lines_hidden = 0;
        let mut hidden = Counts::default();
        for &(lines, counts) in self.lines.range(..level(threshold)).map(|entry| entry.1) {
            lines_hidden += lines;
            hidden += counts;
        }
        let shown = all.ref_len() - hidden.ref_len();
        Hiding {
            threshold,
            lines: self.lines.values().map(|lines| lines.0).sum(),
            lines_hidden,
            errors_hidden: hidden.errors(),
            right_words_hidden: hidden.hits,
            coverage: ratio(shown, all.ref_len()),
            risk: ratio(all.errors() - hidden.errors(), shown),
        }
    }
}
