//! The best label for each frame, with a bonus for spelling a term. Without terms it is the likeliest of each frame.
//!
//! Frames do not depend on each other, so two paths with the same last label and the same place in a term have the same
//! future, and only the better is kept. That makes the search all but exact.

use misheard_kernels::{Kernels, View};
use misheard_speech::{Bias, TermProgress};

use crate::vocabulary::Vocabulary;

const MAX_PATHS: usize = 32;
/// In natural logarithms. A label this far below the likeliest is not tried.
const MAX_LAG: f32 = 12.0;

#[derive(Clone, Copy)]
struct Path {
    /// Its place among the paths of the frame before.
    parent: usize,
    label: Option<u32>,
    total: f32,
    progress: TermProgress,
}

impl Path {
    fn score(&self) -> f32 {
        self.total + self.progress.bonus()
    }
}

/// `frames` has a row of log-probabilities for each.
pub(crate) fn best_labels(kernels: Kernels, frames: View, vocabulary: &Vocabulary, bias: &Bias) -> Vec<u32> {
    // The first word has no space before it, and a term does.
    let progress = vocabulary
        .space()
        .map_or_else(TermProgress::default, |space| bias.after(TermProgress::default(), space, false));
    let mut history = vec![vec![Path { parent: 0, label: None, total: 0.0, progress }]];
    for frame in (0..frames.rows).map(|index| frames.row(index)) {
        let mut labels = kernels.largest(frame, MAX_PATHS);
        let Some(least) = labels.first().map(|&best| frame[best as usize] - MAX_LAG) else { return Vec::new() };
        labels.retain(|&label| frame[label as usize] >= least);
        let mut candidates = Vec::new();
        for (parent, path) in history[history.len() - 1].iter().enumerate() {
            candidates.extend(labels.iter().map(|&label| {
                let text = vocabulary.text(label);
                let progress = match text.is_empty() || path.label == Some(label) {
                    true => path.progress,
                    false => bias.after(path.progress, label, text.starts_with(char::is_alphanumeric)),
                };
                Path { parent, label: Some(label), total: path.total + frame[label as usize], progress }
            }));
        }
        candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut paths = Vec::<Path>::new();
        for candidate in candidates {
            let is_twin = |path: &Path| path.label == candidate.label && path.progress.is_at(candidate.progress);
            if paths.len() < MAX_PATHS && !paths.iter().any(is_twin) {
                paths.push(candidate);
            }
        }
        history.push(paths);
    }
    let final_score = |path: &Path| path.total + bias.final_bonus(path.progress);
    let last = history[history.len() - 1].iter().enumerate();
    let mut at = last.rev().max_by(|a, b| final_score(a.1).total_cmp(&final_score(b.1))).map_or(0, |(at, _)| at);
    let mut labels = Vec::new();
    for paths in history.iter().rev() {
        labels.extend(paths[at].label);
        at = paths[at].parent;
    }
    labels.reverse();
    labels
}

#[cfg(test)]
mod tests {
    use misheard_kernels::Path as KernelPath;
    use misheard_models::Checkpoint;

    use super::*;

    /// Each frame is a label, or a label and its rival, which is `lag` less likely. `_` is the blank.
    fn search(frames: &str, lag: f32, terms: &[&str]) -> String {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/base");
        let vocabulary = Vocabulary::read(&Checkpoint::find(folder, &crate::MODEL_TYPES, None).unwrap(), 15).unwrap();
        let terms = Vec::from_iter(terms.iter().map(|&term| term.to_owned()));
        let bias = Bias::new(&terms, 1.0, &|spelling| Ok(vocabulary.encode(spelling))).unwrap();
        let frames = Vec::from_iter(frames.split(' ').flat_map(|frame| {
            "_...|ABCDEFGHIJ".chars().map(move |label| frame.find(label).map_or(-50.0, |rank| -lag * rank as f32))
        }));
        let labels = best_labels(Kernels::new(KernelPath::Auto).unwrap(), View::new(&frames, 15), &vocabulary, &bias);
        labels.chunk_by(u32::eq).map(|run| vocabulary.text(run[0])).collect()
    }

    #[test]
    fn a_term_wins_only_where_it_is_plausible_and_whole() {
        let frames = "B AE D D | _ B AE _ D | B AE D G E | A _ A";
        assert_eq!(search(frames, 2.0, &[]), "BAD BAD BADGE AA");
        assert_eq!(search(frames, 2.0, &["bed", "béd"]), "BED BED BADGE AA");
        assert_eq!(search(frames, 6.0, &["bed"]), "BAD BAD BADGE AA");
        assert_eq!(search("A | B AE D", 2.0, &["a-bed!"]), "A BED");
        assert_eq!(search("A | B AE", 2.0, &["bed"]), "A BA");
    }
}
