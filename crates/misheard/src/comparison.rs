use std::sync::Arc;

use misheard_core::Summary;

use crate::Score;

/// The figures of one or more systems on the same references.
#[derive(Clone, Debug)]
pub struct Comparison {
    scores: Vec<Score>,
    differences: Vec<Difference>,
    summary: Arc<Summary>,
}

/// How two systems differ, by a paired test on the rows that both have.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The name of one system.
    pub a: String,
    /// The name of the other.
    pub b: String,
    /// The rate of `b` less that of `a`, so it is negative where `b` is better.
    pub difference: Option<f64>,
    /// The ends of the difference's 95% interval.
    pub interval: Option<[f64; 2]>,
    /// How often chance alone would give so large a difference, corrected for the number of pairs.
    pub p_value: Option<f64>,
}

impl Comparison {
    pub(crate) fn of(summary: Summary) -> Self {
        let summary = Arc::new(summary);
        let scores = (0..summary.systems.len()).map(|system| Score { summary: summary.clone(), system }).collect();
        let differences = summary.comparisons.iter().map(|pair| Difference {
            a: pair.a.clone(),
            b: pair.b.clone(),
            difference: pair.difference,
            interval: pair.interval,
            p_value: pair.p_value,
        });
        Self { scores, differences: differences.collect(), summary }
    }

    /// One for each system, in the order given.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// One for each two systems.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// How the input was read, and what the figures cannot show.
    pub fn notes(&self) -> &[String] {
        &self.summary.notes
    }

    /// What may make the figures misleading, such as references that have no hypothesis.
    pub fn warnings(&self) -> &[String] {
        &self.summary.warnings
    }
}
