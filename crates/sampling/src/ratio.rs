//! An estimated rate or difference, its interval, and what more labels would do to it.

use misheard_core::student::{critical_t, two_tails};
use misheard_core::summary::{self, Interval};

/// A gap of this many standard errors is found four times in five.
const DETECTABLE: f64 = 2.8;
/// With more labelled clips on which two systems differ, their residuals can be trusted to show the spread.
const FEW_DIFFERING: f64 = 8.0;

/// A labelled clip's part in the error of an estimate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Residual {
    /// Of being drawn and labelled.
    pub probability: f64,
    /// As a share of the estimate's denominator.
    pub value: f64,
}

impl Residual {
    fn variance(self) -> f64 {
        (1.0 - self.probability) * (self.value / self.probability).powi(2)
    }
}

/// Errors over units.
#[derive(Clone, Debug)]
pub struct Ratio {
    pub value: f64,
    /// The estimated denominator.
    pub units: f64,
    /// The part of `value` that the labelled clips' own errors make.
    pub(crate) seen: f64,
    /// How many unlabelled clips each labelled one stands for, on average.
    pub(crate) stands_for: f64,
    pub(crate) residuals: Vec<Residual>,
}

impl Ratio {
    /// A score interval: the variance is taken to grow with the rate, as it does for counts. So the interval leans
    /// upwards, and a sample with no error still leaves room for some.
    pub fn interval(&self) -> Option<Interval> {
        if self.stands_for == 0.0 {
            return Some([self.value; 2]);
        }
        let t = critical_t(freedom(&self.residuals)?);
        let variance = variance(&self.residuals);
        let one_error = self.one_error();
        let slope = (variance + one_error * one_error) / (self.value - self.seen + one_error);
        let shift = t * t * slope / 2.0;
        let half = (t * t * variance + shift * shift).sqrt();
        Some([(self.value + shift - half).max(self.seen), self.value + shift + half])
    }

    /// What the variance gains at the upper end of the interval.
    fn upward_variance(&self) -> f64 {
        let widened = || Some(((self.interval()?[1] - self.value) / critical_t(freedom(&self.residuals)?)).powi(2));
        widened().map_or(0.0, |widened| (widened - variance(&self.residuals)).max(0.0))
    }

    /// What one more error in a labelled clip would add.
    fn one_error(&self) -> f64 {
        self.stands_for / self.units
    }
}

/// One rate less another.
#[derive(Clone, Debug)]
pub struct Difference {
    pub value: f64,
    residuals: Vec<Residual>,
    /// What is added to the variance for errors of a sort that no labelled clip shows.
    unseen: f64,
    is_exact: bool,
}

impl Difference {
    /// System `b` less `a`, which differ on `differing` labelled clips, and by an edit distance of `unlabelled` on all others.
    pub(crate) fn of(a: &Ratio, b: &Ratio, differing: usize, unlabelled: f64) -> Self {
        let less = |(a, b): (&Residual, &Residual)| Residual { value: b.value - a.value, ..*a };
        // Near copies may differ on no labelled clip, whose residuals would then claim certainty. So one more clip
        // is supposed, in which the whole distance counts against one side.
        let clips = differing as f64 + 1.0;
        let unseen = (unlabelled / clips / a.units).powi(2) * (FEW_DIFFERING / clips).min(1.0);
        Self {
            value: b.value - a.value,
            residuals: a.residuals.iter().zip(&b.residuals).map(less).collect(),
            unseen,
            is_exact: a.stands_for == 0.0,
        }
    }

    /// `later` less `earlier`, which share no clip.
    pub fn between(earlier: &Ratio, later: &Ratio) -> Self {
        // A sample that missed the worst clips has a low rate and a low variance, and would show a false change.
        let lower = if later.value < earlier.value { later } else { earlier };
        Self {
            value: later.value - earlier.value,
            residuals: [&earlier.residuals[..], &later.residuals].concat(),
            unseen: lower.upward_variance(),
            is_exact: earlier.stands_for == 0.0 && later.stands_for == 0.0,
        }
    }

    pub fn interval(&self) -> Option<Interval> {
        if self.is_exact {
            return Some([self.value; 2]);
        }
        let half = critical_t(freedom(&self.residuals)?) * self.standard_error();
        Some([self.value - half, self.value + half])
    }

    /// Its p-value is not yet corrected for other tests.
    pub fn test(&self) -> summary::Difference {
        let uncorrected_p_value = if self.value == 0.0 {
            Some(1.0)
        } else if self.is_exact {
            Some(0.0)
        } else {
            freedom(&self.residuals).map(|freedom| two_tails(self.value / self.standard_error(), freedom))
        };
        summary::Difference {
            difference: Some(self.value),
            interval: self.interval(),
            p_value: None,
            uncorrected_p_value,
        }
    }

    fn standard_error(&self) -> f64 {
        (variance(&self.residuals) + self.unseen).sqrt()
    }

    /// The share of the unlabelled cost that would show a gap of this size four times in five, if every probability
    /// grew by one factor. `costs` are those of the labelled clips.
    pub fn share_to_settle(&self, costs: &[f64]) -> f64 {
        let grown = |residual: &Residual, factor: f64| (factor * residual.probability).min(1.0);
        let variance = |factor: f64| {
            let each = |it: &Residual| (1.0 / grown(it, factor) - 1.0) * it.value * it.value / it.probability;
            self.residuals.iter().map(each).sum::<f64>() + self.unseen / (factor * factor)
        };
        let added = |factor: f64| -> f64 {
            self.residuals.iter().zip(costs).map(|(it, cost)| (grown(it, factor) / it.probability - 1.0) * cost).sum()
        };
        let all = self.residuals.iter().map(|residual| 1.0 / residual.probability).fold(1.0, f64::max);
        let factors = std::iter::successors(Some(1.1), |factor| Some(factor * 1.02));
        let is_enough = |&factor: &f64| variance(factor) <= (self.value / DETECTABLE).powi(2);
        factors.take_while(|&factor| factor < all).find(is_enough).map_or(1.0, |factor| added(factor) / added(all))
    }
}

fn variance(residuals: &[Residual]) -> f64 {
    residuals.iter().map(|residual| residual.variance()).sum()
}

/// The degrees of freedom, which are fewer where a few clips hold most of the variance (Satterthwaite). One clip has
/// none.
fn freedom(residuals: &[Residual]) -> Option<usize> {
    let most = residuals.len().checked_sub(1).filter(|&most| most > 0)?;
    let squares: f64 = residuals.iter().map(|residual| residual.variance().powi(2)).sum();
    Some(if squares > 0.0 {
        ((3.0 * variance(residuals).powi(2) / squares).round() as usize).clamp(1, most)
    } else {
        most
    })
}
