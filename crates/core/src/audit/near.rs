//! Finds which of many texts lie within a few edits of another, without comparing each.
//!
//! An edit spoils at most one of a text's disjoint runs of units. So if `d` edits are allowed and `d + k` runs are
//! indexed, a near text holds `k` of them whole, each within `d` of its place. Only such texts are aligned, and
//! none is missed. The rarest runs are chosen, since a set of commands repeats the same phrases in every row.
//! A text with no rare runs goes to the index of rare units instead.

use foldhash::HashMap;
use misheard_align::Aligner;

use super::rare_units::RareUnitIndex;

/// One edit is allowed for every so many units of the indexed text.
pub(super) const UNITS_PER_EDIT: usize = 5;
const LONGEST_RUN: usize = 3;
/// Runs no commoner than this are indexed even where they are not needed, as each spares alignments.
const RARE: u32 = 3;
/// A text whose rarest runs are commoner than this would be met by a fixed share of all searches.
const COMMON: u32 = 32;
const COUNTERS: usize = 1 << 22;

struct Posting {
    text: u32,
    start: u32,
    text_length: u32,
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    runs_needed: u32,
    /// The runs met in the search numbered `search`.
    runs_met: u32,
    search: u64,
    found: bool,
}

pub(super) struct NearIndex {
    texts: Vec<Vec<u32>>,
    candidates: Vec<Candidate>,
    postings: HashMap<u64, Vec<Posting>>,
    by_rare_units: RareUnitIndex,
    searches: u64,
    aligner: Aligner,
}

/// Runs with equal keys only cost an alignment more.
fn extend_key(key: u64, unit: u32) -> u64 {
    (key ^ u64::from(unit)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

pub(super) fn key_of(run: &[u32]) -> u64 {
    run.iter().fold(0, |key, &unit| extend_key(key, unit))
}

impl NearIndex {
    pub fn new(texts: Vec<Vec<u32>>) -> Self {
        Self::with_limit(texts, COMMON)
    }

    fn with_limit(texts: Vec<Vec<u32>>, common: u32) -> Self {
        let mut by_rare_units = RareUnitIndex::new(&texts);
        let mut counts = vec![0u32; texts.iter().map(|text| text.len() * 16).sum::<usize>().clamp(1, COUNTERS)];
        let slots = counts.len() as u64;
        let counter = |run: &[u32]| (key_of(run) % slots) as usize;
        for run in texts.iter().flat_map(|text| (1..=LONGEST_RUN).flat_map(|length| text.windows(length))) {
            counts[counter(run)] = counts[counter(run)].saturating_add(1);
        }
        let mut candidates = vec![Candidate::default(); texts.len()];
        let mut postings: HashMap<u64, Vec<Posting>> = HashMap::default();
        for (number, text) in texts.iter().enumerate().filter(|(_, text)| text.len() >= UNITS_PER_EDIT) {
            let (length, starts) = rarest_runs(text, |run| counts[counter(run)]);
            let is_common = starts.iter().any(|&start| counts[counter(&text[start..start + length])] > common);
            if is_common && by_rare_units.add(number, text) {
                continue;
            }
            candidates[number].runs_needed = (starts.len() - text.len() / UNITS_PER_EDIT) as u32;
            for start in starts {
                let posting = Posting { text: number as u32, start: start as u32, text_length: text.len() as u32 };
                postings.entry(key_of(&text[start..start + length])).or_default().push(posting);
            }
        }
        Self { texts, candidates, postings, by_rare_units, searches: 0, aligner: Aligner::default() }
    }

    /// Calls `found` with the number of each text that is near `other` and was not found before.
    pub fn search(&mut self, other: &[u32], mut found: impl FnMut(usize)) {
        self.searches += 1;
        self.by_rare_units.search(other, |number| {
            let candidate = &mut self.candidates[number];
            let text = &self.texts[number];
            let edits = text.len() / UNITS_PER_EDIT;
            let is_new = !candidate.found && std::mem::replace(&mut candidate.search, self.searches) != self.searches;
            if is_new && text.len().abs_diff(other.len()) <= edits && self.aligner.distance(text, other) <= edits {
                candidate.found = true;
                found(number);
            }
            candidate.found
        });
        for start in 0..other.len() {
            let mut key = 0;
            for &unit in other[start..].iter().take(LONGEST_RUN) {
                key = extend_key(key, unit);
                let Some(postings) = self.postings.get_mut(&key) else { continue };
                postings.retain(|posting| {
                    let number = posting.text as usize;
                    let length = posting.text_length as usize;
                    let edits = length / UNITS_PER_EDIT;
                    if length.abs_diff(other.len()) > edits || start.abs_diff(posting.start as usize) > edits {
                        return true;
                    }
                    let candidate = &mut self.candidates[number];
                    if candidate.search != self.searches {
                        candidate.search = self.searches;
                        candidate.runs_met = 0;
                    }
                    candidate.runs_met = candidate.runs_met.saturating_add(1);
                    if !candidate.found
                        && candidate.runs_met == candidate.runs_needed
                        && self.aligner.distance(&self.texts[number], other) <= edits
                    {
                        candidate.found = true;
                        found(number);
                    }
                    !candidate.found
                });
            }
        }
    }
}

/// The length and starts of the disjoint runs to index: more of them than there may be edits.
fn rarest_runs(text: &[u32], count: impl Fn(&[u32]) -> u32) -> (usize, Vec<usize>) {
    let needed = text.len() / UNITS_PER_EDIT + 1;
    let of_length = |length: usize| {
        let mut runs = Vec::from_iter(text.chunks_exact(length).map(&count).zip((0..).step_by(length)));
        runs.sort_unstable();
        // Of two runs that are as rare here, the shorter is far commoner elsewhere.
        let cost = runs.get(..needed)?.iter().map(|run| u64::from(run.0)).sum::<u64>() << (2 * (LONGEST_RUN - length));
        runs.truncate(runs.partition_point(|run| run.0 <= RARE).max(needed));
        Some((cost, length, Vec::from_iter(runs.into_iter().map(|run| run.1))))
    };
    let best = (1..=LONGEST_RUN).filter_map(of_length).min_by_key(|choice| choice.0);
    best.map(|(_, length, starts)| (length, starts)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]
        #[test]
        fn it_finds_what_aligning_every_pair_finds(
            texts in (2u32..40).prop_flat_map(|units| vec(vec(0..units, 0..30), 1..8)),
            edits in vec((0usize..30, 0usize..2, vec(0u32..5, 0..2)), 0..7),
            common in 0u32..4,
        ) {
            let mut other = texts[0].clone();
            for (at, removed, added) in edits {
                other.splice(at.min(other.len())..(at + removed).min(other.len()), added);
            }
            let is_near = |text: &[u32]| {
                text.len() >= UNITS_PER_EDIT && Aligner::default().distance(text, &other) <= text.len() / UNITS_PER_EDIT
            };
            let expected = Vec::from_iter((0..texts.len()).filter(|&number| is_near(&texts[number])));
            let mut index = NearIndex::with_limit(texts, common);
            let mut found = Vec::new();
            for _ in 0..2 {
                index.search(&other, |number| found.push(number));
            }
            found.sort_unstable();
            prop_assert_eq!(found, expected);
        }
    }
}
