//! Patterns in the errors that point to a cause.

use serde::{Deserialize, Serialize};

use crate::compare::Aligned;
use crate::summary::Finding;
use crate::{Counts, Op};

const EXAMPLE_ROWS: usize = 5;
/// Fewer errors than this are no pattern.
const MIN_ERRORS: u64 = 5;
const LONGEST_LOOP: usize = 12;
const MIN_REPEATS: usize = 3;

#[derive(Clone, Copy, strum::VariantArray)]
enum Signal {
    EdgeDeletions,
    Deletions,
    TextOnSilence,
    Loops,
    Insertions,
    Substitutions,
}

const SIGNALS: usize = <Signal as strum::VariantArray>::VARIANTS.len();

/// A row's errors under each [`Signal`].
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signals([u64; SIGNALS]);

impl Signals {
    pub(super) fn of(aligned: &Aligned, counts: &Counts) -> Self {
        let deleted = |op: &&Op| **op == Op::Delete;
        let leading = aligned.ops.iter().take_while(deleted).count();
        let trailing = aligned.ops.iter().rev().take_while(deleted).count();
        let mut signals = [0; SIGNALS];
        signals[Signal::EdgeDeletions as usize] = counts.deletions.min((leading + trailing) as u64);
        signals[Signal::Deletions as usize] = counts.deletions;
        signals[Signal::TextOnSilence as usize] = if counts.ref_len() == 0 { counts.insertions } else { 0 };
        signals[Signal::Loops as usize] = if counts.insertions as usize > MIN_REPEATS { looped(aligned) } else { 0 };
        signals[Signal::Insertions as usize] = counts.insertions;
        signals[Signal::Substitutions as usize] = counts.substitutions;
        Self(signals)
    }
}

/// The insertions that lie where the hypothesis says one thing again and again.
fn looped(aligned: &Aligned) -> u64 {
    let hypothesis = &aligned.hypothesis.ids;
    let mut in_loop = vec![false; hypothesis.len()];
    for period in 1..=LONGEST_LOOP.min(hypothesis.len() / MIN_REPEATS) {
        let mut start = 0;
        for end in period..=hypothesis.len() {
            if hypothesis.get(end) != Some(&hypothesis[end - period]) {
                if end - start >= (period * MIN_REPEATS).max(5) {
                    in_loop[start..end].fill(true);
                }
                start = end + 1 - period;
            }
        }
    }
    aligned.steps().filter(|step| step.op == Op::Insert && in_loop[step.hypothesis]).count() as u64
}

#[derive(Clone, Default)]
struct Evidence {
    errors: u64,
    rows: u64,
    /// The rows with the most, most first.
    examples: Vec<(u64, String)>,
}

/// One system's signals over all rows.
#[derive(Clone, Default)]
pub(crate) struct Patterns([Evidence; SIGNALS]);

impl Patterns {
    pub(crate) fn add(&mut self, id: &str, signals: &Signals) {
        for (evidence, errors) in self.0.iter_mut().zip(signals.0) {
            evidence.errors += errors;
            evidence.rows += u64::from(errors > 0);
            if errors > evidence.examples.get(EXAMPLE_ROWS - 1).map_or(0, |least| least.0) {
                let at = evidence.examples.partition_point(|example| example.0 >= errors);
                evidence.examples.insert(at, (errors, id.to_owned()));
                evidence.examples.truncate(EXAMPLE_ROWS);
            }
        }
    }

    /// The findings, largest first. Rows with no hypothesis play no part.
    pub(crate) fn findings(&self) -> Vec<Finding> {
        let errors = |signal: Signal| self.0[signal as usize].errors;
        let deletions = errors(Signal::Deletions);
        let insertions = errors(Signal::Insertions);
        let all = deletions + insertions + errors(Signal::Substitutions);
        let share = |signal: Signal| errors(signal) as f64 / all.max(1) as f64;
        let at_edges = share(Signal::EdgeDeletions) >= 0.15 && errors(Signal::EdgeDeletions) * 2 >= deletions;

        let mut found = Vec::new();
        for &signal in <Signal as strum::VariantArray>::VARIANTS {
            let enough = errors(signal) >= MIN_ERRORS;
            let (holds, code, what, text) = match signal {
                Signal::EdgeDeletions => (
                    enough && at_edges,
                    "edge_deletions",
                    "deletions at the start or end of a row",
                    "Speech is lost at the edges of rows, which points to voice detection cutting it off. Try a lower threshold or more padding.",
                ),
                Signal::Deletions => (
                    enough && !at_edges && share(signal) >= 0.4 && deletions >= 2 * insertions,
                    "deletions",
                    "deletions",
                    "Deletions pile up, which points to voice detection dropping quiet speech, or to a model that skips passages.",
                ),
                Signal::TextOnSilence => (
                    errors(signal) > 0,
                    "text_on_silence",
                    "insertions on empty references",
                    "Text was written where nobody spoke: silence or noise is being turned into words. Try voice detection before the model.",
                ),
                Signal::Loops => (
                    errors(signal) > MIN_REPEATS as u64 && share(signal) >= 0.01,
                    "repetition_loops",
                    "insertions inside repetitions",
                    "The model falls into repetition loops, as it does when given silence or noise.",
                ),
                Signal::Insertions => (
                    enough && share(signal) >= 0.35 && insertions >= 2 * deletions,
                    "insertions",
                    "insertions",
                    "Insertions pile up, which points to silence or background speech turned into text, or to references that leave words out.",
                ),
                Signal::Substitutions => (
                    enough && share(signal) >= 0.6,
                    "substitutions",
                    "substitutions",
                    "Most errors are one word heard as another, which points to the capture (microphone, noise, bandwidth) or to vocabulary that the model lacks.",
                ),
            };
            let Evidence { errors, rows, examples } = &self.0[signal as usize];
            if holds {
                let evidence = format!(
                    "{errors} of {all} errors ({:.0}%) are {what}, in {rows} row{}.",
                    100.0 * share(signal),
                    if *rows == 1 { "" } else { "s" }
                );
                let rows = examples.iter().map(|example| example.1.clone()).collect();
                found.push((errors, Finding { code: code.into(), text: text.into(), evidence, rows }));
            }
        }
        found.sort_by_key(|finding| std::cmp::Reverse(finding.0));
        found.into_iter().map(|finding| finding.1).collect()
    }
}
