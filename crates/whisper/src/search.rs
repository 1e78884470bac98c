//! Beam search. With one beam it is greedy.

use misheard_kernels::Kernels;
use misheard_speech::{Bias, TermProgress};

use crate::Ending;
use crate::decoder::{Session, Steps};
use crate::repeats::{ends_in_loop, would_repeat};
use crate::vocabulary::Vocabulary;

pub(crate) struct Search<'a> {
    pub kernels: Kernels,
    pub vocabulary: &'a Vocabulary,
    pub bias: &'a Bias,
    pub beams: usize,
    pub no_repeat_ngram: usize,
    pub may_be_empty: bool,
    /// The most tokens, and what reaching them means.
    pub limit: (usize, Ending),
}

#[derive(Clone, Default)]
pub(crate) struct Beam {
    pub steps: Steps,
    /// The last is the end token, if the beam is complete.
    pub tokens: Vec<u32>,
    /// The model's own, without any bonus.
    pub log_probabilities: Vec<f32>,
    pub total: f32,
    progress: TermProgress,
}

struct Candidate {
    beam: usize,
    token: u32,
    log_probability: f32,
    progress: TermProgress,
    score: f32,
}

impl Beam {
    /// Per token, or the shortest would always win.
    fn rank(&self) -> f32 {
        (self.total + self.progress.bonus()) / self.tokens.len().max(1) as f32
    }
}

impl Search<'_> {
    /// `opening` are the tokens that follow `steps` and come before the text.
    pub fn run(&self, session: &mut Session, steps: Steps, opening: &[u32]) -> (Beam, Ending) {
        let mut live = vec![Beam { steps, ..Beam::default() }];
        let mut complete = Vec::<Beam>::new();
        let mut next = opening.to_vec();
        let cut_off = loop {
            let logits = session.advance(&mut live.iter_mut().map(|beam| &mut beam.steps).collect::<Vec<_>>(), &next);
            let rows = logits.chunks_mut(logits.len() / live.len()).zip(&live).enumerate();
            let mut candidates: Vec<_> =
                rows.flat_map(|(index, (row, beam))| self.candidates(index, beam, row)).collect();
            candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
            let earlier = std::mem::take(&mut live);
            for Candidate { beam, token, log_probability, progress, .. } in candidates {
                let mut beam = Beam { total: earlier[beam].total + log_probability, progress, ..earlier[beam].clone() };
                beam.tokens.push(token);
                beam.log_probabilities.push(log_probability);
                if token == self.vocabulary.end {
                    complete.push(beam)
                } else {
                    live.push(beam)
                }
                if live.len() == self.beams {
                    break;
                }
            }
            if complete.len() >= self.beams || live.is_empty() || self.is_settled(&complete, &live[0]) {
                break None;
            } else if ends_in_loop(&live[0].tokens) {
                break Some(Ending::Loop);
            } else if live[0].tokens.len() >= self.limit.0 {
                break Some(self.limit.1);
            }
            next = live.iter().filter_map(|beam| beam.tokens.last().copied()).collect();
        };
        match (complete.into_iter().max_by(|a, b| a.rank().total_cmp(&b.rank())), cut_off) {
            (Some(best), None) => (best, Ending::Complete),
            (Some(best), Some(_)) if best.rank() >= live[0].rank() => (best, Ending::Complete),
            _ => (live.into_iter().next().unwrap_or_default(), cut_off.unwrap_or(Ending::Loop)),
        }
    }

    /// The best live beam is so far behind a complete one that only a loop of sure tokens could lift its mean past it.
    fn is_settled(&self, complete: &[Beam], leader: &Beam) -> bool {
        complete.iter().any(|beam| beam.total + beam.progress.bonus() > leader.total + leader.progress.bonus() + 5.0)
    }

    fn candidates(&self, index: usize, beam: &Beam, logits: &mut [f32]) -> Vec<Candidate> {
        let logits = &mut logits[..=self.vocabulary.end as usize];
        self.vocabulary.suppressed.iter().for_each(|&token| logits[token as usize] = f32::NEG_INFINITY);
        let normaliser = self.kernels.log_sum_exp(logits);
        would_repeat(&beam.tokens, self.no_repeat_ngram).for_each(|token| logits[token as usize] = f32::NEG_INFINITY);
        // Whether there is speech at all is for the guards to say, which see more than the first token does.
        if beam.tokens.is_empty() && !self.may_be_empty {
            logits[self.vocabulary.end as usize] = f32::NEG_INFINITY;
            // As in the original: after a lone space, the end would come all the same.
            self.vocabulary.blank.iter().for_each(|&blank| logits[blank as usize] = f32::NEG_INFINITY);
        }
        // One more than the beams, in case the end token is among them.
        let mut tokens = self.kernels.largest(logits, self.beams + 1);
        tokens.extend(self.bias.favoured(beam.progress).filter(|&token| logits[token as usize] > normaliser - 15.0));
        tokens.sort_unstable();
        tokens.dedup();
        let candidate = |token: u32| {
            let continues_word = self.vocabulary.bytes(token).first().is_some_and(u8::is_ascii_alphanumeric);
            let log_probability = logits[token as usize] - normaliser;
            let progress = self.bias.after(beam.progress, token, continues_word);
            Candidate {
                beam: index,
                token,
                log_probability,
                progress,
                score: beam.total + log_probability + progress.bonus(),
            }
        };
        tokens.into_iter().map(candidate).collect()
    }
}
