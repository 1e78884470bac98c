//! The estimates within the slices of one `--by`, and their changes from period to period.

use misheard_core::summary::{self, SliceDifference, SlicePeriod};
use misheard_core::{Period, correct_by_holm};
use misheard_sampling::summary::{Rate, Slice};
use misheard_sampling::{Difference, Estimates, Sums};
use misheard_store::Sample;

use super::THIN_CLIPS;
use super::figures::Figures;
use super::references::References;
use crate::pool::{PoolError, Slicing};

/// As in `score`, a period is set against up to this many of those before it together.
const BASELINE_PERIODS: usize = 4;

pub(super) struct Sliced {
    pub name: String,
    pub warnings: Vec<String>,
    values: Vec<String>,
    parts: Vec<Part>,
    /// For each slice, if it is a period.
    dates: Vec<Option<Dated>>,
}

/// One slice, or several together.
pub(super) struct Part {
    /// In the pool, if that has the column.
    clips: Option<usize>,
    pub members: Vec<usize>,
    labelled: usize,
    pub estimates: Estimates,
}

struct Dated {
    length: Period,
    number: u32,
    /// The periods before it that have labels.
    baseline: Option<Part>,
}

impl Part {
    fn is_thin(&self) -> bool {
        self.labelled < self.clips.map_or(THIN_CLIPS, |clips| clips.min(THIN_CLIPS))
    }
}

impl Sliced {
    /// By a column of the pool, or failing that by one that only the sample or its references have.
    pub fn new(by: &str, figures: &Figures<'_>, sample: &Sample, references: &References) -> Result<Self, PoolError> {
        let Figures { pool, observations, estimator, .. } = figures;
        let (slicing, is_of_pool) = match pool.slicing(by) {
            Ok(slicing) => (slicing, true),
            Err(_) => (slicing_of_sample(by, figures, sample, references)?, false),
        };
        let members = match is_of_pool {
            true => slicing.among(observations.iter().map(|observation| observation.selected.clip)),
            false => slicing.strata.members.clone(),
        };
        let part = |slices: &[usize]| {
            let clips = || slices.iter().flat_map(|&slice| &slicing.strata.members[slice]).copied();
            let sums = is_of_pool.then(|| Sums::of(&pool.measured, clips()));
            let members = Vec::from_iter(slices.iter().flat_map(|&slice| &members[slice]).copied());
            Part {
                clips: is_of_pool.then(|| clips().count()),
                labelled: members.iter().filter(|&&member| observations[member].counts.is_some()).count(),
                estimates: estimator.estimate(sums.as_ref(), &members),
                members,
            }
        };
        let parts = Vec::from_iter((0..members.len()).map(|slice| part(&[slice])));

        let mut earlier = Vec::<usize>::new();
        let dated = |slice: usize| {
            let (length, numbers) = slicing.periods.as_ref()?;
            let number = numbers[slice]?;
            let recent = &earlier[earlier.len().saturating_sub(BASELINE_PERIODS)..];
            let baseline = (!recent.is_empty()).then(|| part(recent));
            earlier.extend((parts[slice].labelled > 0).then_some(slice));
            Some(Dated { length: *length, number, baseline })
        };
        let dates = (0..parts.len()).map(dated).collect();
        Ok(Self { name: slicing.name, warnings: slicing.warnings, values: slicing.values, parts, dates })
    }

    pub fn of_system(&self, system: usize, rate: impl Fn(&Part) -> Rate) -> Vec<Slice> {
        let first = self.dates.iter().flatten().next().map_or(0, |dated| dated.number);
        let slice = |((value, part), dated): ((&String, &Part), &Option<Dated>)| Slice {
            value: value.clone(),
            clips: part.clips.map(|clips| clips as u64),
            labelled_clips: part.labelled as u64,
            figures: rate(part),
            thin: part.is_thin(),
            period: dated.as_ref().map(|Dated { length, number, baseline }| SlicePeriod {
                length: *length,
                start: length.start(*number).to_string(),
                index: number - first,
                change: baseline.as_ref().and_then(|baseline| change(system, baseline, part)).unwrap_or_default(),
            }),
        };
        let mut slices = Vec::from_iter(self.values.iter().zip(&self.parts).zip(&self.dates).map(slice));
        correct(slices.iter_mut().filter_map(|slice| Some(&mut slice.period.as_mut()?.change)));
        slices
    }

    pub fn of_pair(&self, pair: usize) -> Vec<SliceDifference> {
        let slice = |(value, part): (&String, &Part)| {
            let test = part.estimates.differences[pair].as_ref().map(|difference| test(difference, part.is_thin()));
            SliceDifference { value: value.clone(), test: test.unwrap_or_default() }
        };
        let mut slices = Vec::from_iter(self.values.iter().zip(&self.parts).map(slice));
        correct(slices.iter_mut().map(|slice| &mut slice.test));
        slices
    }
}

/// Its strata hold members of the sample, and not clips of the pool.
fn slicing_of_sample(
    by: &str,
    Figures { pool, observations, .. }: &Figures<'_>,
    sample: &Sample,
    references: &References,
) -> Result<Slicing, PoolError> {
    Slicing::new(by, |name| {
        let column = pool.columns.iter().position(|column| column == name)?;
        let cell = |member: usize| {
            let of_pool = pool.clips[observations[member].selected.clip].details().columns.get(column);
            let of_sample = sample.rows[member].columns.get(name).and_then(|value| value.as_str());
            let known = [of_pool.map(String::as_str), of_sample, Some(references.cell(member, column))];
            known.into_iter().flatten().find(|cell| !cell.is_empty()).unwrap_or_default()
        };
        Some(Vec::from_iter((0..observations.len()).map(cell))).filter(|it| it.iter().any(|cell| !cell.is_empty()))
    })
}

fn change(system: usize, earlier: &Part, later: &Part) -> Option<summary::Difference> {
    let change =
        Difference::between(earlier.estimates.rates[system].as_ref()?, later.estimates.rates[system].as_ref()?);
    Some(test(&change, earlier.is_thin() || later.is_thin()))
}

fn test(difference: &Difference, is_thin: bool) -> summary::Difference {
    let test = difference.test();
    summary::Difference { uncorrected_p_value: test.uncorrected_p_value.filter(|_| !is_thin), ..test }
}

fn correct<'a>(tests: impl Iterator<Item = &'a mut summary::Difference>) {
    correct_by_holm(tests.map(|test| (test.uncorrected_p_value, &mut test.p_value)));
}
