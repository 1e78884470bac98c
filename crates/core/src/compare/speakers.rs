//! cpWER and tcpWER: each speaker's words in one run, against the speaker of the other side that fits best.

use foldhash::HashMap;
use pathfinding::prelude::{Matrix, kuhn_munkres_min};

use super::{Aligned, Comparer};
use crate::error::RowError;
use crate::{Counts, Piece, Transcript};

/// Every pair of speakers is aligned, so the work grows with the square of this.
const MAX_SPEAKERS: usize = 100;

impl Comparer<'_> {
    pub(super) fn compare_by_speaker(
        &mut self,
        reference: &Transcript,
        hypothesis: &Transcript,
    ) -> Result<(), RowError> {
        if !reference.text.trim().is_empty() && reference.lines.iter().all(|line| line.speaker.is_empty()) {
            return Err(RowError::NoSpeakers);
        }
        let mut ref_side = by_speaker(reference);
        let mut hyp_side = by_speaker(hypothesis);
        let speakers = ref_side.len().max(hyp_side.len());
        if speakers > MAX_SPEAKERS {
            return Err(RowError::TooManySpeakers { speakers, limit: MAX_SPEAKERS });
        }
        ref_side.resize(speakers, Vec::new());
        hyp_side.resize(speakers, Vec::new());

        let mut errors = Matrix::new(speakers, speakers, 0i64);
        // One speaker a side leaves nothing to choose.
        for (row, column) in errors.keys().filter(|_| speakers > 1) {
            self.compare_pair(&ref_side[row], reference, &hyp_side[column], hypothesis)?;
            errors[(row, column)] = Counts::of(&self.aligned.ops).errors() as i64;
        }
        let mut all = Aligned::default();
        for (row, column) in kuhn_munkres_min(&errors).1.into_iter().enumerate() {
            self.compare_pair(&ref_side[row], reference, &hyp_side[column], hypothesis)?;
            all.reference.copy(&self.aligned.reference, 0..self.aligned.reference.len());
            all.hypothesis.copy(&self.aligned.hypothesis, 0..self.aligned.hypothesis.len());
            all.ops.extend(&self.aligned.ops);
        }
        self.aligned = all;
        Ok(())
    }

    fn compare_pair(
        &mut self,
        ref_side: &[Piece],
        reference: &Transcript,
        hyp_side: &[Piece],
        hypothesis: &Transcript,
    ) -> Result<(), RowError> {
        self.compare_parts(ref_side, reference, hyp_side, hypothesis)?;
        let Some(collar) = self.settings.collar else { return Ok(()) };
        self.forgive_spellings(reference, hypothesis);
        self.align_in_time(collar, reference, hypothesis)
    }

    fn compare_parts(
        &mut self,
        ref_side: &[Piece],
        reference: &Transcript,
        hyp_side: &[Piece],
        hypothesis: &Transcript,
    ) -> Result<(), RowError> {
        if self.needs_graph(reference, hypothesis) {
            return self.compare_readings(ref_side, reference, hyp_side, hypothesis);
        }
        let spans = |pieces: &[Piece]| pieces.iter().filter_map(Piece::first_span).collect::<Vec<_>>();
        self.tokenizer.units_of_spans(&reference.text, &spans(ref_side), &mut self.aligned.reference);
        self.tokenizer.units_of_spans(&hypothesis.text, &spans(hyp_side), &mut self.aligned.hypothesis);
        self.align_tokens();
        Ok(())
    }
}

/// The pieces of each speaker, in order. Text between lines goes with the line before it.
fn by_speaker(transcript: &Transcript) -> Vec<Vec<Piece>> {
    let lines = &transcript.lines;
    let mut speakers = Vec::<Vec<Piece>>::new();
    let mut places = HashMap::default();
    let mut give = |line: usize, piece: Piece| {
        let name = lines.get(line).map_or("", |line| line.speaker.as_str());
        let place = *places.entry(name).or_insert(speakers.len());
        speakers.resize_with(places.len(), Vec::new);
        speakers[place].push(piece);
    };
    for piece in super::lattice::pieces_of(transcript).iter() {
        let Some(mut span) = piece.first_span() else { continue };
        let mut line = lines.partition_point(|line| line.span.start <= span.start).saturating_sub(1);
        if !matches!(piece, Piece::Text(_)) {
            give(line, piece.clone());
            continue;
        }
        while let Some(next) = lines.get(line + 1).filter(|next| next.span.start < span.end) {
            give(line, Piece::Text(span.start..next.span.start));
            span.start = next.span.start;
            line += 1;
        }
        give(line, Piece::Text(span));
    }
    speakers
}
