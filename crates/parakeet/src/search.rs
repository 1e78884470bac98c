//! Beam search over tokens. With one beam and no terms it is the greedy search of the original.
//!
//! Each step takes the likeliest duration at no cost: durations that differ by a frame mostly spell the same words, and
//! would only crowd other spellings out. The beams that are furthest behind go first, so that all stay close in time.

use std::rc::Rc;

use misheard_kernels::Kernels;
use misheard_models::Scratch;
use misheard_speech::{Bias, TermProgress};

use crate::config::Config;
use crate::transducer::{State, Transducer};
use crate::vocabulary::Vocabulary;

/// In natural logarithms. A beam this far behind the best is given up.
const MAX_LAG: f32 = 10.0;

pub(crate) struct Search<'a> {
    pub kernels: Kernels,
    pub config: &'a Config,
    pub transducer: &'a Transducer,
    pub vocabulary: &'a Vocabulary,
    pub bias: &'a Bias,
    pub beams: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Emission {
    pub token: u32,
    pub frame: usize,
    pub duration: usize,
    /// The model's own, without any bonus.
    pub log_probability: f32,
}

#[derive(Clone)]
struct Beam {
    frame: usize,
    emissions: Rc<Vec<Emission>>,
    total: f32,
    progress: TermProgress,
    state: Rc<State>,
    /// The last token, until the predictor has had it. Most beams are dropped before that.
    pending: Option<u32>,
}

impl Beam {
    fn score(&self) -> f32 {
        self.total + self.progress.bonus()
    }

    fn has_same_future(&self, other: &Self) -> bool {
        self.frame == other.frame
            && self.emissions.iter().map(|it| it.token).eq(other.emissions.iter().map(|it| it.token))
    }
}

impl Search<'_> {
    pub fn run(&self, frames: &[Vec<f32>]) -> Vec<Emission> {
        let scratch = &mut Scratch::default();
        let state = Rc::new(self.transducer.start(self.config.blank_token_id, scratch));
        let progress = TermProgress::default();
        let mut beams = vec![Beam { frame: 0, emissions: Rc::default(), total: 0.0, progress, state, pending: None }];
        while let Some(frame) = beams.iter().map(|beam| beam.frame).min().filter(|&frame| frame < frames.len()) {
            let (mut behind, mut next): (Vec<_>, Vec<_>) = beams.into_iter().partition(|beam| beam.frame == frame);
            let steps = behind
                .iter_mut()
                .filter_map(|beam| beam.pending.take().map(|token| (Rc::make_mut(&mut beam.state), token)));
            self.transducer.advance(&mut Vec::from_iter(steps), scratch);
            let logits =
                self.transducer.join(&frames[frame], &Vec::from_iter(behind.iter().map(|beam| &*beam.state)), scratch);
            for (beam, logits) in behind.iter().zip(logits.chunks(logits.len() / behind.len())) {
                self.extend(beam, logits, &mut next);
            }
            beams = self.prune(next);
        }
        let final_score = |beam: &Beam| beam.total + self.bias.final_bonus(beam.progress);
        let best = beams.into_iter().max_by(|a, b| final_score(a).total_cmp(&final_score(b)));
        best.map(|beam| Rc::unwrap_or_clone(beam.emissions)).unwrap_or_default()
    }

    fn extend(&self, beam: &Beam, logits: &[f32], next: &mut Vec<Beam>) {
        let Config { vocab_size, blank_token_id, durations, max_symbols_per_step, .. } = self.config;
        let (logits, of_durations) = logits.split_at(*vocab_size);
        let duration = self.kernels.largest(of_durations, 1).first().map_or(1, |&best| durations[best as usize]);
        let normaliser = self.kernels.log_sum_exp(logits);
        let mut tokens = self.kernels.largest(logits, self.beams);
        let Some(least) = tokens.first().map(|&best| logits[best as usize] - MAX_LAG) else { return };
        tokens.extend(self.bias.favoured(beam.progress));
        tokens.retain(|&token| logits[token as usize] >= least);
        tokens.sort_unstable();
        tokens.dedup();
        let at_this_frame = beam.emissions.iter().rev().take_while(|it| it.frame == beam.frame).count();
        for token in tokens {
            let log_probability = logits[token as usize] - normaliser;
            let must_move = token == *blank_token_id || at_this_frame + 1 >= *max_symbols_per_step;
            let frame = beam.frame + duration.max(must_move.into());
            let mut longer = Beam { frame, total: beam.total + log_probability, ..beam.clone() };
            if token != *blank_token_id {
                Rc::make_mut(&mut longer.emissions).push(Emission {
                    token,
                    frame: beam.frame,
                    duration,
                    log_probability,
                });
                longer.progress = self.bias.after(beam.progress, token, self.vocabulary.continues_word(token));
                longer.pending = Some(token);
            }
            next.push(longer);
        }
    }

    /// Ways to the same tokens add up; else a token whose frame is in doubt would lose to leaving it out.
    fn prune(&self, mut candidates: Vec<Beam>) -> Vec<Beam> {
        candidates.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let least = candidates.first().map_or(0.0, Beam::score) - MAX_LAG;
        let mut beams = Vec::<Beam>::new();
        for candidate in candidates.into_iter().take_while(|candidate| candidate.score() >= least) {
            if let Some(twin) = beams.iter_mut().find(|beam| beam.has_same_future(&candidate)) {
                twin.total += (candidate.total - twin.total).exp().ln_1p();
            } else if beams.len() < self.beams {
                beams.push(candidate);
            }
        }
        beams
    }
}
