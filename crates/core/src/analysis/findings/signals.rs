//! One row's errors by what may have caused them. An error that one cause explains is no sign of another.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::trials::Switch;
use crate::analysis::padded;
use crate::compare::Aligned;
use crate::{Counts, Op};

const MAX_LOOP_UNITS: usize = 12;
pub(super) const MIN_REPEATS: usize = 3;
pub(super) const CHANCE_SCALE: u64 = 1000;

/// Shards store them in this order.
#[derive(Clone, Copy, PartialEq, VariantArray)]
pub(super) enum Signal {
    EdgeDeletions,
    Deletions,
    TextOnSilence,
    Loops,
    Insertions,
    Substitutions,
    EmptyOutputs,
    SpokenPunctuation,
    Fillers,
    OtherScript,
    /// The deletions that would lie at an edge if they fell anywhere, times [`CHANCE_SCALE`].
    EdgeByChance,
    /// Every error, whatever its cause.
    All,
}

pub(super) const SIGNALS: usize = Signal::VARIANTS.len();

/// A row's errors under each [`Signal`].
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signals(#[serde(deserialize_with = "padded")] pub(super) [u64; SIGNALS]);

impl std::ops::Index<Signal> for Signals {
    type Output = u64;

    fn index(&self, signal: Signal) -> &u64 {
        &self.0[signal as usize]
    }
}

impl std::ops::IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut u64 {
        &mut self.0[signal as usize]
    }
}

impl Signals {
    #[inline(always)]
    pub(super) fn of(aligned: &Aligned, counts: &Counts) -> Self {
        let deleted = |op: &&Op| **op == Op::Delete;
        let leading = aligned.ops.iter().take_while(deleted).count();
        let trailing = aligned.ops.iter().rev().take_while(deleted).count();
        let gaps = counts.hits + counts.substitutions + 1;
        let mut signals = Self::default();
        signals[Signal::All] = counts.errors();
        signals[Signal::EdgeDeletions] = counts.deletions.min((leading + trailing) as u64);
        signals[Signal::EdgeByChance] = CHANCE_SCALE * counts.deletions * 2 / gaps.max(2);
        signals[Signal::Deletions] = counts.deletions;
        signals[Signal::Substitutions] = counts.substitutions;
        signals[Signal::Loops] = if counts.insertions as usize > MIN_REPEATS { looped(aligned) } else { 0 };
        if counts.ref_len() == 0 {
            signals[Signal::TextOnSilence] = counts.insertions;
        } else {
            signals[Signal::Insertions] = counts.insertions - signals[Signal::Loops];
        }
        signals
    }

    /// Moves the errors that are gone `under` a switch to its signal.
    pub(super) fn explain(&mut self, switch: Switch, before: &Self, under: &Self) {
        for signal in Signal::VARIANTS[..Signal::EmptyOutputs as usize].iter().copied().chain([Signal::EdgeByChance]) {
            self[signal] = self[signal].saturating_sub(before[signal].saturating_sub(under[signal]));
        }
        self[switch.signal()] = before[Signal::All].saturating_sub(under[Signal::All]);
    }

    /// Gives `cause` all the errors that no switch explains.
    pub(super) fn put_down_to(&mut self, cause: Signal) {
        let explained = self[Signal::SpokenPunctuation] + self[Signal::Fillers] + self[Signal::OtherScript];
        self[cause] += self[Signal::All].saturating_sub(explained);
        self.0[..Signal::EmptyOutputs as usize].fill(0);
        self[Signal::EdgeByChance] = 0;
    }
}

/// The insertions that lie where the hypothesis says one thing again and again.
fn looped(aligned: &Aligned) -> u64 {
    let hypothesis = &aligned.hypothesis.ids;
    let mut in_loop = vec![false; hypothesis.len()];
    for period in 1..=MAX_LOOP_UNITS.min(hypothesis.len() / MIN_REPEATS) {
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
