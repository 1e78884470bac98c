//! Repetition: forbidding it, and telling a loop from a speaker who repeats a word.

/// A loop is at least this many copies, and this many tokens in all. "No, no, no, no, no" is neither long enough.
const COPIES: usize = 4;
const TOKENS: usize = 32;

/// The tokens that would complete a run of `length` which `tokens` already has.
pub(crate) fn would_repeat(tokens: &[u32], length: usize) -> impl Iterator<Item = u32> {
    let tail = length.checked_sub(1).and_then(|kept| tokens.get(tokens.len().checked_sub(kept)?..));
    let runs = tail.into_iter().flat_map(move |tail| tokens.windows(length).filter(move |run| run.starts_with(tail)));
    runs.filter_map(|run| run.last().copied())
}

pub(crate) fn ends_in_loop(tokens: &[u32]) -> bool {
    (1..=tokens.len() / COPIES).any(|period| {
        let echoes = tokens.iter().rev().zip(tokens.iter().rev().skip(period)).take_while(|(a, b)| a == b).count();
        echoes + period >= TOKENS.max(COPIES * period)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_completes_an_earlier_run_is_forbidden() {
        let forbidden = |length| would_repeat(&[1, 2, 3, 1, 2, 4, 1, 2], length).collect::<Vec<_>>();
        assert_eq!(forbidden(3), [3, 4]);
        assert_eq!(forbidden(1).len(), 8);
        assert!([0, 4, 9, 100].iter().all(|&length| forbidden(length).is_empty()));
    }

    #[test]
    fn a_few_repeats_are_speech_and_many_are_a_loop() {
        assert!(!ends_in_loop(&[7, 8].repeat(8)));
        assert!(ends_in_loop(&[[1, 2, 3].as_slice(), &[7, 8].repeat(16)].concat()));
        let sentence: Vec<u32> = (0..12).collect();
        assert!(!ends_in_loop(&sentence.repeat(3)) && ends_in_loop(&sentence.repeat(4)));
    }
}
