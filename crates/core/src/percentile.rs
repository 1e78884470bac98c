//! Percentiles of measured times.

/// Values in order, to take percentiles of.
pub struct Percentiles(Vec<f64>);

impl Percentiles {
    /// `None` where there are no values.
    pub fn new(mut values: Vec<f64>) -> Option<Self> {
        values.sort_unstable_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// By nearest rank, so it is a value that was measured. `percent` is from 1 to 100.
    pub fn at(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::Percentiles;

    #[test]
    fn each_is_the_least_value_with_that_share_at_or_below_it() {
        let values = Percentiles::new((1..=20).rev().map(f64::from).collect()).unwrap();
        assert_eq!([1, 50, 95, 96, 100].map(|percent| values.at(percent)), [1.0, 10.0, 19.0, 20.0, 20.0]);
        assert!(Percentiles::new(Vec::new()).is_none());
    }
}
