//! Weighted ridge regression, with the residual that each row has when it is left out of the fit.

pub(crate) struct Regression<'a> {
    rows: &'a [Vec<f64>],
    /// How much each row's response moves each coefficient.
    influences: Vec<Vec<f64>>,
}

pub(crate) struct Fit {
    pub coefficients: Vec<f64>,
    pub residuals: Vec<f64>,
    pub left_out: Vec<f64>,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl<'a> Regression<'a> {
    /// Every penalty must be above zero.
    pub fn new(rows: &'a [Vec<f64>], weights: &[f64], penalties: &[f64]) -> Self {
        let mut normal = vec![vec![0.0; penalties.len()]; penalties.len()];
        for (at, line) in normal.iter_mut().enumerate() {
            line[at] = penalties[at];
            for (row, weight) in rows.iter().zip(weights) {
                line.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * row[at] * value);
            }
        }
        let inverse = invert(normal);
        let influence = |(row, weight): (&Vec<f64>, &f64)| inverse.iter().map(|line| weight * dot(line, row)).collect();
        Self { rows, influences: rows.iter().zip(weights).map(influence).collect() }
    }

    pub fn fit(&self, responses: &[f64]) -> Fit {
        let mut coefficients = vec![0.0; self.rows.first().map_or(0, Vec::len)];
        for (influence, response) in self.influences.iter().zip(responses) {
            coefficients.iter_mut().zip(influence).for_each(|(sum, value)| *sum += value * response);
        }
        let residuals = Vec::from_iter(self.rows.iter().zip(responses).map(|(row, it)| it - dot(row, &coefficients)));
        let leverages = self.rows.iter().zip(&self.influences).map(|(row, influence)| dot(row, influence));
        let left_out =
            residuals.iter().zip(leverages).map(|(residual, leverage)| residual / (1.0 - leverage)).collect();
        Fit { coefficients, residuals, left_out }
    }
}

/// Gauss–Jordan in place. A positive definite matrix needs no exchange of rows.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let mut pivot = std::mem::take(&mut matrix[at]);
        let divisor = std::mem::replace(&mut pivot[at], 1.0);
        pivot.iter_mut().for_each(|value| *value /= divisor);
        for line in matrix.iter_mut().filter(|line| !line.is_empty()) {
            let factor = std::mem::take(&mut line[at]);
            line.iter_mut().zip(&pivot).for_each(|(value, above)| *value -= factor * above);
        }
        matrix[at] = pivot;
    }
    matrix
}
