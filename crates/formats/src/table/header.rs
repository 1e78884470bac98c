//! Finds the header among titles and other lines above it.

use super::names::{self, fold};
use crate::InputOptions;

/// How far down a header may be.
pub(crate) const HEADER_LINES: usize = 30;

/// The column names that mark a line as a header.
pub(crate) struct Known(Vec<String>);

impl Known {
    pub fn only(names: &[&str]) -> Self {
        Self(names.iter().map(|name| fold(name)).collect())
    }

    /// The usual names, and those that the options give.
    pub fn transcripts(options: &InputOptions) -> Self {
        use names::{AUDIO, END, HYPOTHESIS, ID, LANGUAGE, RECORDING, REFERENCE, SPEAKER, START, TEXT};
        let mut known =
            Self::only(&[ID, AUDIO, REFERENCE, HYPOTHESIS, TEXT, SPEAKER, RECORDING, LANGUAGE, START, END].concat());
        let given = options.wanted().chain(&options.id_column).chain(&options.ref_columns).chain(&options.hyp_columns);
        known.0.extend(options.id_column.iter().flat_map(|names| names.split(',')).map(fold));
        known.0.extend(given.map(|name| fold(name)));
        known
    }

    pub fn and(mut self, names: &[&str]) -> Self {
        self.0.extend(Self::only(names).0);
        self
    }

    pub fn count(&self, cells: &[String]) -> usize {
        cells.iter().filter(|cell| self.0.contains(&fold(cell)) || names::is_system(cell)).count()
    }

    /// The first candidate with the most known names, so that a title such as "Reference" is passed over.
    /// Where none has any, the first with several cells, so that an error can list them.
    pub(super) fn best<T>(&self, candidates: impl Iterator<Item = (T, Vec<String>)>) -> Option<(T, Vec<String>)> {
        let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
        candidates
            .filter(|(_, cells)| filled(cells) > 0)
            .min_by_key(|(_, cells)| std::cmp::Reverse((self.count(cells), filled(cells) > 1)))
    }
}
