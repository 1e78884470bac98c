//! Which rows must go into the same set.

use std::collections::HashMap;
use std::hash::Hash;

use icu_normalizer::ComposingNormalizerBorrowed;
use misheard_core::Row;
use misheard_formats::AudioIndex;

/// Names that differ only in letter case or Unicode form are taken for one, since that can cause no leak.
pub(super) fn folded(name: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(name.trim()).to_lowercase()
}

/// A union-find forest over rows.
struct Links(Vec<usize>);

impl Links {
    fn root(&mut self, mut row: usize) -> usize {
        while self.0[row] != row {
            self.0[row] = self.0[self.0[row]];
            row = self.0[row];
        }
        row
    }

    /// Returns whether they were apart.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let roots = [self.root(one), self.root(other)];
        self.0[roots[0].max(roots[1])] = roots[0].min(roots[1]);
        roots[0] != roots[1]
    }

    /// Joins the rows that have the same key, and returns the first row with each.
    fn join_by<K: Eq + Hash>(&mut self, rows: &[Row], key: impl Fn(&Row) -> Option<K>) -> Vec<usize> {
        let mut known = HashMap::new();
        let mut firsts = Vec::new();
        for (number, key) in rows.iter().enumerate().filter_map(|(number, row)| Some((number, key(row)?))) {
            let first = *known.entry(key).or_insert(number);
            firsts.extend((first == number).then_some(number));
            self.join(first, number);
        }
        firsts
    }
}

pub(super) struct Linked {
    /// The rows of each cluster that cannot be parted, in order.
    pub clusters: Vec<Vec<usize>>,
    /// The rows that only their audio ties to an earlier one.
    pub copies: u64,
}

pub(super) fn link(rows: &[Row], shared_prompts: bool, audio: &mut AudioIndex) -> Linked {
    let mut links = Links((0..rows.len()).collect());
    let named = |name: &str| Some(folded(name)).filter(|name| !name.is_empty());
    let path = |row: &Row| Some(row.facts.audio.clone()).filter(|path| !path.is_empty());
    links.join_by(rows, |row| named(&row.id));
    links.join_by(rows, |row| named(&row.facts.speaker));
    links.join_by(rows, |row| named(&row.facts.recording));
    links.join_by(rows, path);

    let start = |row: &Row| row.facts.audio_span.map(|span| span.0.to_bits());
    let distinct = links.join_by(rows, |row| Some((path(row)?, start(row))));
    let mut copies = 0;
    audio.add(&Vec::from_iter(distinct.iter().map(|&row| (row, &rows[row].facts))), |row, earlier| {
        copies += u64::from(earlier.iter().filter(|&&other| links.join(row, other)).count() > 0);
    });

    // A common sentence would tie all speakers together, so among theirs such rows are dropped instead.
    let is_free = |row: &Row| !shared_prompts && row.facts.speaker.is_empty() && row.facts.recording.is_empty();
    links.join_by(rows, |row| named(&row.reference.text).filter(|_| is_free(row)));

    let mut clusters = vec![Vec::new(); rows.len()];
    (0..rows.len()).for_each(|row| clusters[links.root(row)].push(row));
    clusters.retain(|cluster| !cluster.is_empty());
    Linked { clusters, copies }
}
