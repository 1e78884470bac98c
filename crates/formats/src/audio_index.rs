//! Finds the test rows that have a training row's audio, under whatever name or lossless format.

use std::collections::HashMap;

use misheard_core::{Facts, Row};

use crate::error::Tally;

/// Hashes the decoded samples of a file, or of a span of it in seconds. `true` asks for only their opening.
pub type HashAudio = fn(&str, Option<(f64, f64)>, bool) -> Result<String, Box<dyn std::error::Error>>;

pub(crate) struct AudioIndex<'a> {
    rows: &'a [Row],
    hash: Option<HashAudio>,
    /// Only openings are decoded until two are alike, so a large training set is little more than opened.
    by_opening: Option<HashMap<String, Vec<usize>>>,
    wholes: HashMap<usize, Option<String>>,
    unread: Tally,
}

impl<'a> AudioIndex<'a> {
    pub fn new(rows: &'a [Row], hash: Option<HashAudio>) -> Self {
        Self { rows, hash, by_opening: None, wholes: HashMap::new(), unread: Tally::default() }
    }

    /// `None` where either side has no audio to compare.
    pub fn find(&mut self, training: &Row) -> Option<Vec<usize>> {
        let hash = self.hash.filter(|_| !training.facts.audio.is_empty())?;
        let unread = &mut self.unread;
        let mut hash_of = |facts: &Facts, opening| {
            let hash =
                Some(&facts.audio).filter(|path| !path.is_empty()).map(|path| hash(path, facts.audio_span, opening))?;
            hash.inspect_err(|cause| unread.add(&cause.to_string())).ok()
        };
        let by_opening = self.by_opening.get_or_insert_with(|| {
            let mut by_opening = HashMap::<_, Vec<_>>::new();
            for (index, row) in self.rows.iter().enumerate() {
                hash_of(&row.facts, true)
                    .into_iter()
                    .for_each(|opening| by_opening.entry(opening).or_default().push(index));
            }
            by_opening
        });
        let opening = (!by_opening.is_empty()).then(|| hash_of(&training.facts, true))??;
        let mut alike = by_opening.get(&opening).cloned().unwrap_or_default();
        if !alike.is_empty() {
            let whole = Some(hash_of(&training.facts, false)?);
            alike.retain(|&index| {
                *self.wholes.entry(index).or_insert_with(|| hash_of(&self.rows[index].facts, false)) == whole
            });
        }
        Some(alike)
    }

    pub fn warning(&self) -> Option<String> {
        self.unread.message("audio", ["file", "files"], "could not be read, and so not compared")
    }
}
