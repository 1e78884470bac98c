//! The regression estimator of each system's errors, and of the reference's length.
//!
//! A labelled clip's residual comes from a fit without that clip, so its prediction does not depend on whether it was
//! drawn. That removes the bias which the usual regression estimator has in small samples.

use crate::predictors::{self, Predictors, Sums};
use crate::ratio::{Difference, Ratio, Residual};
use crate::regression::{Fit, Regression, dot};
use crate::{Pool, Selected};

/// Response rates are reckoned in about this many classes of disagreement.
const RESPONSE_CLASSES: usize = 5;
/// The labelled clips that a class needs.
const LEAST_IN_CLASS: usize = 8;

/// A clip of the sample.
#[derive(Clone, Debug)]
pub struct Observation {
    pub selected: Selected,
    /// Each system's errors and N. `None` where the clip was skipped.
    pub counts: Option<Vec<[u64; 2]>>,
    disagreement: f64,
}

impl Observation {
    pub fn new(pool: &Pool, selected: Selected, counts: Option<Vec<[u64; 2]>>) -> Self {
        Self { selected, counts, disagreement: pool.clips[selected.clip].disagreement() }
    }
}

/// Of the pool, or of a slice of it.
pub struct Estimates {
    /// `None` where no labelled clip has a unit.
    pub rates: Vec<Option<Ratio>>,
    /// For each of [`Pool::pairs`].
    pub differences: Vec<Option<Difference>>,
}

pub struct Estimator<'a> {
    pool: &'a Pool,
    predictors: &'a Predictors,
    sample: &'a [Observation],
    /// For each clip of the sample, its place among the labelled ones.
    places: Vec<Option<usize>>,
    /// Of each system's errors and N.
    fits: Vec<[Fit; 2]>,
}

/// A labelled member of the sample, its counts, and its probability of being drawn and labelled.
type Respondent<'a> = (usize, &'a [[u64; 2]], f64);

/// The labelled among `members`. They stand in for the skipped ones of about the same disagreement, since it is the
/// hard clips that people give up on.
fn respondents<'a>(sample: &'a [Observation], members: &[usize]) -> Vec<Respondent<'a>> {
    let is_labelled = |member: &usize| sample[*member].counts.is_some();
    let mut ordered = members.to_vec();
    ordered.sort_by(|&a, &b| sample[a].disagreement.total_cmp(&sample[b].disagreement));
    let mut left = members.iter().copied().filter(is_labelled).count();
    let wanted = (left / RESPONSE_CLASSES).max(LEAST_IN_CLASS);
    let mut respondents = Vec::with_capacity(left);
    let mut class = Vec::new();
    for alike in ordered.chunk_by(|&a, &b| sample[a].disagreement == sample[b].disagreement) {
        class.extend(alike);
        let labelled = class.iter().copied().filter(is_labelled).count();
        if alike.last() == ordered.last() || (labelled >= wanted && left - labelled >= LEAST_IN_CLASS) {
            let weight = |member: usize| 1.0 / sample[member].selected.probability;
            let all: f64 = class.iter().copied().map(weight).sum();
            let response_rate = class.iter().copied().filter(is_labelled).map(weight).sum::<f64>() / all;
            respondents.extend(class.drain(..).filter_map(|member| {
                let Observation { selected, counts, .. } = &sample[member];
                Some((member, counts.as_deref()?, selected.probability * response_rate))
            }));
            left -= labelled;
        }
    }
    respondents.sort_by_key(|respondent| respondent.0);
    respondents
}

impl<'a> Estimator<'a> {
    pub fn new(pool: &'a Pool, predictors: &'a Predictors, sample: &'a [Observation]) -> Self {
        let all = Vec::from_iter(0..sample.len());
        let labelled = respondents(sample, &all);
        let mut places = vec![None; sample.len()];
        labelled.iter().enumerate().for_each(|(place, &(member, ..))| places[member] = Some(place));

        let clip = |member: usize| &pool.clips[sample[member].selected.clip];
        let rows = Vec::from_iter(labelled.iter().map(|&(member, ..)| predictors::of_clip(pool, clip(member))));
        // By the design, this is about the inverse of a clip's variance. A clip that was certain stands for no other.
        let weight = |&(member, _, p): &Respondent<'_>| (1.0 / p - 1.0).powi(2) / pool.charged_words(clip(member));
        let mut weights = Vec::from_iter(labelled.iter().map(weight));
        let mean = weights.iter().sum::<f64>() / weights.len() as f64;
        weights.iter_mut().filter(|_| mean > 0.0).for_each(|weight| *weight /= mean);
        let regression = Regression::new(&rows, &weights, &predictors.penalties);
        let fit = |system: usize, count: usize| {
            let guess = predictors.first_guesses[system][count];
            let responses = labelled.iter().zip(&rows).map(|((_, it, _), row)| it[system][count] as f64 - row[guess]);
            regression.fit(&Vec::from_iter(responses))
        };
        let fits = (0..pool.systems).map(|system| [fit(system, 0), fit(system, 1)]).collect();
        Self { pool, predictors, sample, places, fits }
    }

    /// Of the part of the pool that holds these `members` of the sample. Without its `sums`, as for a column that only
    /// the labelled clips have, the clips are only weighted.
    pub fn estimate(&self, sums: Option<&Sums>, members: &[usize]) -> Estimates {
        let labelled = respondents(self.sample, members);
        let rate = |system: usize| match sums {
            Some(sums) => self.regressed(system, sums, &labelled),
            None => weighted_ratio(self.sample, members, |_, counts| counts[system]),
        };
        let rates = Vec::from_iter((0..self.pool.systems).map(rate));
        let difference = |(pair, (a, b)): (usize, (usize, usize))| {
            let distance =
                |member: usize| f64::from(self.pool.clips[self.sample[member].selected.clip].distances[pair]);
            let differing = labelled.iter().filter(|&&(member, ..)| distance(member) > 0.0).count();
            let unlabelled = match sums {
                Some(sums) => sums.distances[pair] - labelled.iter().map(|it| distance(it.0)).sum::<f64>(),
                None => labelled.iter().map(|it| distance(it.0) * (1.0 / it.2 - 1.0)).sum(),
            };
            Some(Difference::of(rates[a].as_ref()?, rates[b].as_ref()?, differing, unlabelled))
        };
        Estimates { differences: self.pool.pairs().enumerate().map(difference).collect(), rates }
    }

    fn regressed(&self, system: usize, sums: &Sums, labelled: &[Respondent<'_>]) -> Option<Ratio> {
        let place = |member: usize| self.places[member].expect("it is labelled");
        let seen = [0, 1].map(|count| labelled.iter().map(|(_, it, _)| it[system][count]).sum::<u64>() as f64);
        let unlabelled = (sums.clips - labelled.len()) as f64;
        let [errors, units] = [0, 1].map(|count| {
            let Fit { coefficients, residuals, left_out } = &self.fits[system][count];
            let predicted =
                sums.predictors[self.predictors.first_guesses[system][count]] + dot(&sums.predictors, coefficients);
            let correction = |&(member, _, probability): &(usize, _, f64)| {
                residuals[place(member)] + (1.0 / probability - 1.0) * left_out[place(member)]
            };
            let total = predicted + labelled.iter().map(correction).sum::<f64>();
            if unlabelled > 0.0 { total.max(seen[count]) } else { seen[count] }
        });
        let value = (seen[1] > 0.0).then(|| errors / units)?;
        let [of_errors, of_units] = &self.fits[system];
        let residual = |&(member, _, probability): &(usize, _, f64)| {
            let excess = of_errors.left_out[place(member)] - value * of_units.left_out[place(member)];
            Residual { probability, value: excess / units }
        };
        Some(Ratio {
            value,
            units,
            seen: seen[0] / units,
            stands_for: unlabelled / labelled.len() as f64,
            residuals: labelled.iter().map(residual).collect(),
        })
    }
}

/// The ratio of two totals that nothing predicts, with each clip weighted by the inverse of its probability. `counts`
/// gives a labelled member's part in them.
pub fn weighted_ratio(
    sample: &[Observation],
    members: &[usize],
    counts: impl Fn(usize, &[[u64; 2]]) -> [u64; 2],
) -> Option<Ratio> {
    let labelled = respondents(sample, members).into_iter();
    let labelled = Vec::from_iter(labelled.map(|(member, all, p)| (counts(member, all).map(|it| it as f64), p)));
    let [errors, units] = [0, 1].map(|at| labelled.iter().map(|(counts, p)| counts[at] / p).sum::<f64>());
    let value = (units > 0.0).then(|| errors / units)?;
    let residual = |&([part, whole], probability): &([f64; 2], f64)| {
        let others = 1.0 - whole / probability / units;
        let excess = (part - value * whole) / units;
        // As the rate without this clip would leave it.
        Residual { probability, value: if others > 1e-9 { excess / others } else { excess } }
    };
    Some(Ratio {
        value,
        units,
        seen: labelled.iter().map(|(counts, _)| counts[0]).sum::<f64>() / units,
        stands_for: labelled.iter().map(|(_, p)| 1.0 / p - 1.0).sum::<f64>() / labelled.len() as f64,
        residuals: labelled.iter().map(residual).collect(),
    })
}
