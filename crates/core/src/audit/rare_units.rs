//! Candidates for a near text where every run of units is common, as in commands made from a few templates.
//!
//! Two texts within `d` edits leave at most `d` units of each unmatched. So the `k` rarest of their matched units are
//! among the `d + k` rarest of each, in the same order. A text is indexed under every such choice of `k`. In a template
//! the rarest units are the values of its slots, so texts that share a key are nearly always near.

use foldhash::HashMap;

use super::near::{UNITS_PER_EDIT, key_of};

/// `k` for 1 to 5 edits: as many as a text of that length must match, while it has at most 70 keys.
const KEY_UNITS: [usize; 5] = [4, 6, 5, 4, 3];

pub(super) struct RareUnitIndex {
    /// By unit, how often the indexed texts have it.
    counts: Vec<u32>,
    /// The texts of each key are a list through `entries`, which keeps a million keys small.
    firsts: HashMap<u64, u32>,
    /// A text and the next entry.
    entries: Vec<(u32, u32)>,
    has_edits: [bool; KEY_UNITS.len()],
}

const END: u32 = u32::MAX;

impl RareUnitIndex {
    pub fn new(texts: &[Vec<u32>]) -> Self {
        let mut counts = vec![0u32; texts.iter().flatten().max().map_or(0, |&unit| unit as usize + 1)];
        texts.iter().flatten().for_each(|&unit| counts[unit as usize] = counts[unit as usize].saturating_add(1));
        Self { counts, firsts: HashMap::default(), entries: Vec::new(), has_edits: Default::default() }
    }

    /// Returns false for a text that is too long for this index.
    pub fn add(&mut self, number: usize, text: &[u32]) -> bool {
        let edits = text.len() / UNITS_PER_EDIT;
        let Some(has_edits) = self.has_edits.get_mut(edits - 1) else { return false };
        *has_edits = true;
        for key in self.keys(text, edits) {
            let next = self.firsts.insert(key, self.entries.len() as u32).unwrap_or(END);
            self.entries.push((number as u32, next));
        }
        true
    }

    /// Shows `is_settled` each text that may be near `other`, and forgets those for which it returns true.
    pub fn search(&mut self, other: &[u32], mut is_settled: impl FnMut(usize) -> bool) {
        let fits = |edits: usize| {
            (edits * UNITS_PER_EDIT - edits..(edits + 1) * UNITS_PER_EDIT + edits).contains(&other.len())
        };
        let classes = (1..=KEY_UNITS.len()).filter(|&edits| self.has_edits[edits - 1] && fits(edits));
        for key in Vec::from_iter(classes.flat_map(|edits| self.keys(other, edits))) {
            let Some(first) = self.firsts.get_mut(&key) else { continue };
            let mut kept = END;
            let mut at = *first;
            while at != END {
                let (text, next) = self.entries[at as usize];
                match (is_settled(text as usize), kept) {
                    (false, _) => kept = at,
                    (true, END) => *first = next,
                    (true, _) => self.entries[kept as usize].1 = next,
                }
                at = next;
            }
        }
    }

    fn keys(&self, text: &[u32], edits: usize) -> Vec<u64> {
        let wanted = KEY_UNITS[edits - 1];
        let mut places = Vec::from_iter(0..text.len());
        places.sort_by_key(|&at| (self.counts.get(text[at] as usize).copied().unwrap_or(0), text[at]));
        places.truncate(edits + wanted);
        places.sort_unstable();
        let mut keys = Vec::new();
        choose(&Vec::from_iter(places.iter().map(|&at| text[at])), wanted, &mut vec![edits as u32], &mut keys);
        keys.sort_unstable();
        keys.dedup();
        keys
    }
}

/// Adds the key of `chosen` with each choice of `wanted` more from `units`.
fn choose(units: &[u32], wanted: usize, chosen: &mut Vec<u32>, keys: &mut Vec<u64>) {
    if wanted == 0 {
        return keys.push(key_of(chosen));
    }
    for first in 0..(units.len() + 1).saturating_sub(wanted) {
        chosen.push(units[first]);
        choose(&units[first + 1..], wanted - 1, chosen, keys);
        chosen.pop();
    }
}
