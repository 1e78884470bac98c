//! The estimates of each system and pair: in all, by slice and by kind.

use misheard_core::ErrorKind;
use misheard_sampling::summary::{Comparison, Gap, Rate, System};
use misheard_sampling::{Difference, Estimates, Estimator, Observation, Predictors, Ratio, weighted_ratio};

use super::scoring::Scores;
use super::slices::{Part, Sliced};
use crate::pool::Transcribed;

pub(super) struct Figures<'a> {
    pub pool: &'a Transcribed,
    pub observations: &'a [Observation],
    pub estimator: Estimator<'a>,
    pub whole: Estimates,
    /// Every member of the sample.
    all: Vec<usize>,
}

impl<'a> Figures<'a> {
    pub fn new(pool: &'a Transcribed, observations: &'a [Observation], predictors: &'a Predictors) -> Self {
        let estimator = Estimator::new(&pool.measured, predictors, observations);
        let all = Vec::from_iter(0..observations.len());
        Self { pool, observations, whole: estimator.estimate(Some(&predictors.whole), &all), estimator, all }
    }

    pub fn systems(&self, scores: &Scores, slices: &[Sliced]) -> Vec<System> {
        let critical = &scores.summary.critical_kinds;
        let system = |(system, name): (usize, &String)| {
            let of_kind = |member: usize, kind: &ErrorKind| {
                let mut kinds = scores.clips[member].iter().flat_map(|scored| &scored.kinds[system]);
                kinds.find(|it| it.0 == *kind).map_or([0; 2], |it| it.1)
            };
            let is_critical = |member: usize| critical.iter().any(|kind| of_kind(member, kind)[0] > 0);
            let of_part =
                |part: &Part| self.rate(part.estimates.rates[system].as_ref(), &part.members, |_, it| it[system]);
            System {
                name: name.clone(),
                figures: self.rate(self.whole.rates[system].as_ref(), &self.all, |_, counts| counts[system]),
                missing: self.pool.clips.iter().filter(|clip| clip.outputs[system].is_none()).count() as u64,
                kinds: critical.iter().map(|kind| (*kind, self.weighted(|member| of_kind(member, kind)))).collect(),
                critical_clips: as_share(self.weighted(|member| [is_critical(member).into(), 1])),
                slices: slices.iter().map(|sliced| (sliced.name.clone(), sliced.of_system(system, of_part))).collect(),
            }
        };
        self.pool.systems.iter().enumerate().map(system).collect()
    }

    pub fn comparisons(&self, slices: &[Sliced]) -> Vec<Comparison> {
        let comparison = |(pair, (a, b)): (usize, (usize, usize))| Comparison {
            a: self.pool.systems[a].clone(),
            b: self.pool.systems[b].clone(),
            gap: gap(&self.whole.differences[pair]),
            slices: slices.iter().map(|sliced| (sliced.name.clone(), sliced.of_pair(pair))).collect(),
        };
        self.pool.measured.pairs().enumerate().map(comparison).collect()
    }

    fn weighted(&self, counts: impl Fn(usize) -> [u64; 2]) -> Rate {
        let ratio = weighted_ratio(self.observations, &self.all, |member, _| counts(member));
        self.rate(ratio.as_ref(), &self.all, |member, _| counts(member))
    }

    fn rate(&self, ratio: Option<&Ratio>, members: &[usize], counts: impl Fn(usize, &[[u64; 2]]) -> [u64; 2]) -> Rate {
        let labelled = || members.iter().filter_map(|&it| Some(counts(it, self.observations[it].counts.as_ref()?)));
        Rate {
            rate: ratio.map(|ratio| ratio.value),
            interval: ratio.and_then(Ratio::interval),
            labelled_errors: labelled().map(|counts| counts[0]).sum(),
            labelled_ref_len: labelled().map(|counts| counts[1]).sum(),
        }
    }
}

fn as_share(figures: Rate) -> Rate {
    Rate { interval: figures.interval.map(|ends| ends.map(|end| end.min(1.0))), ..figures }
}

pub(super) fn gap(difference: &Option<Difference>) -> Gap {
    Gap {
        difference: difference.as_ref().map(|it| it.value),
        interval: difference.as_ref().and_then(Difference::interval),
    }
}
