//! tcpWER: two words agree only if they were said at about the same time. Words get their times as in meeteval.

use misheard_align::timed::{self, Token};

use super::{Aligned, Comparer};
use crate::Transcript;
use crate::error::RowError;
use crate::text::{Marks, Place, Tokens, Vocabulary};

/// A word's or a line's start and end.
type Times = (f64, f64);

impl Comparer<'_> {
    /// Aligns the readings of [`Self::aligned`] again, now within `collar` seconds.
    pub(super) fn align_in_time(
        &mut self,
        collar: f64,
        reference: &Transcript,
        hypothesis: &Transcript,
    ) -> Result<(), RowError> {
        let Aligned { reference: ref_side, hypothesis: hyp_side, .. } = &self.aligned;
        let vocabulary = self.tokenizer.vocabulary();
        let mut ref_tokens = timed_tokens(ref_side, reference, vocabulary).ok_or(RowError::NoTimes("reference"))?;
        let mut hyp_tokens = timed_tokens(hyp_side, hypothesis, vocabulary).ok_or(RowError::NoTimes("hypothesis"))?;
        // Only the middle of a hypothesis word counts, so that a system gains nothing by long words.
        for token in &mut hyp_tokens {
            let middle = token.start.midpoint(token.end);
            token.start = middle - collar;
            token.end = middle + collar;
        }
        // An optional word that was left out has a stand-in, which must stay its match.
        for step in self.aligned.steps() {
            let Some((ref_at, hyp_at)) = step.reference().zip(step.hypothesis()) else { continue };
            if is_absent(&hyp_side.places[hyp_at]) {
                hyp_tokens[hyp_at] = Token {
                    start: ref_tokens[ref_at].start - 1.0,
                    end: ref_tokens[ref_at].end + 1.0,
                    ..ref_tokens[ref_at]
                };
            } else if is_absent(&ref_side.places[ref_at]) {
                ref_tokens[ref_at] = Token {
                    start: hyp_tokens[hyp_at].start - 1.0,
                    end: hyp_tokens[hyp_at].end + 1.0,
                    ..hyp_tokens[hyp_at]
                };
            }
        }
        self.aligned.ops = timed::align(&ref_tokens, &hyp_tokens).map_err(|_| RowError::TooLargeForCollar)?;
        Ok(())
    }
}

fn is_absent(place: &Place) -> bool {
    place.marks.contains(Marks::ABSENT)
}

/// The tokens of one word or line share its time by their lengths in characters. `None` if a token has neither.
fn timed_tokens(tokens: &Tokens, transcript: &Transcript, vocabulary: &Vocabulary) -> Option<Vec<Token>> {
    let mut timed = Vec::from_iter(tokens.ids.iter().map(|&id| Token { id, start: 0.0, end: 0.0 }));
    let present = tokens.places.iter().enumerate().filter(|(_, place)| !is_absent(place));
    let holders: Vec<_> = present.map(|(at, place)| Some((at, holder(transcript, place)?))).collect::<Option<_>>()?;
    let length = |&(at, _): &(usize, _)| vocabulary.text(tokens.ids[at]).chars().count() as f64;
    for group in holders.chunk_by(|a, b| a.1 == b.1) {
        let (_, (start, end)) = group[0].1;
        let per_character = (end - start) / group.iter().map(length).sum::<f64>().max(1.0);
        let mut before = 0.0;
        for member in group {
            timed[member.0].start = start + per_character * before;
            before += length(member);
            timed[member.0].end = start + per_character * before;
        }
    }
    Some(timed)
}

/// Where the timed word that holds `place` starts in the text, and its times; or else those of its line.
fn holder(transcript: &Transcript, place: &Place) -> Option<(usize, Times)> {
    let Transcript { words, lines, .. } = transcript;
    let span = place.span();
    let from = words.partition_point(|word| word.span.end <= span.start);
    let inside = words[from..].iter().take_while(|word| word.span.start < span.end);
    let mut own = inside.filter_map(|word| Some((word.span.start, (word.start?, word.end.or(word.start)?))));
    if let Some(first) = own.next() {
        return Some(first);
    }
    let line = &lines[..lines.partition_point(|line| line.span.start <= span.start)].last()?;
    Some((line.span.start, line.start.zip(line.end)?))
}
