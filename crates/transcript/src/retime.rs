//! The times and confidences of words that replace others.

use crate::to_thousandths;

/// What is known of one word besides its text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub confidence: Option<f64>,
}

/// A timing for each of the `new` words.
///
/// As many words as before keep theirs. Otherwise they share the time by their lengths, and have the least of the
/// old confidences, since a correction does not make the recogniser any surer.
pub fn retime(old: &[Timing], new: &[&str]) -> Vec<Timing> {
    if old.len() == new.len() {
        return old.to_vec();
    }
    let confidence = old.iter().filter_map(|word| word.confidence).reduce(f64::min);
    let span = old.first().and_then(|first| first.start).zip(old.last().and_then(|last| last.end));
    let length = |word: &&str| word.chars().count().max(1);
    let total = new.iter().map(length).sum::<usize>() as f64;
    let time = |passed: usize| span.map(|(start, end)| to_thousandths(start + (end - start) * passed as f64 / total));
    let mut passed = 0;
    let timing = |word| {
        let start = time(passed);
        passed += length(word);
        Timing { start, end: time(passed), confidence }
    };
    new.iter().map(timing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(start: f64, end: f64, confidence: f64) -> Timing {
        Timing { start: Some(start), end: Some(end), confidence: Some(confidence) }
    }

    #[test]
    fn words_keep_their_times_one_for_one_and_else_share_them_by_length() {
        let old = [timing(1.0, 1.2, 0.8), timing(1.5, 2.0, 0.4)];
        assert_eq!(retime(&old, &["a", "b"]), old);
        assert_eq!(retime(&old, &[""]), [timing(1.0, 2.0, 0.4)]);
        assert_eq!(retime(&old[1..], &["four", "a"]), [timing(1.5, 1.9, 0.4), timing(1.9, 2.0, 0.4)]);
        assert_eq!(retime(&[Timing::default()], &["a", "b"]), [Timing::default(); 2]);
    }
}
