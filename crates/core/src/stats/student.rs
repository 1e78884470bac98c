//! Student's t distribution.

/// The 97.5% point of the normal distribution.
pub const Z: f64 = 1.959_964;
/// The series of [`two_tails`] has a term for every two degrees, and t has long been normal by here.
const MAX_FREEDOM: usize = 2000;

/// The 97.5% point. `freedom` is at least 1.
pub fn critical_t(freedom: usize) -> f64 {
    const FIRST: [f64; 3] = [12.706, 4.303, 3.182];
    let n = freedom as f64;
    // Fisher's series.
    let series = Z + 2.372_272 / n + 2.822_499 / n.powi(2) + 2.555_850 / n.powi(3) + 1.589_534 / n.powi(4);
    FIRST.get(freedom - 1).copied().unwrap_or(series)
}

/// The chance of a value further from zero than `t`, by the finite series in the cosine of `atan(t / √freedom)`.
pub fn two_tails(t: f64, freedom: usize) -> f64 {
    let freedom = freedom.min(MAX_FREEDOM);
    let angle = (t.abs() / (freedom as f64).sqrt()).atan();
    let cosine = angle.cos();
    let is_odd = freedom % 2 == 1;
    let mut term = if is_odd { cosine } else { 1.0 };
    let mut sum = 0.0;
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= cosine * cosine * (power + 1) as f64 / (power + 2) as f64;
    }
    let within = if is_odd { (angle + angle.sin() * sum) * std::f64::consts::FRAC_2_PI } else { angle.sin() * sum };
    (1.0 - within).clamp(f64::EPSILON, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tails_beyond_the_critical_point_hold_a_twentieth() {
        for freedom in [1, 2, 3, 4, 5, 10, 31, 500, 100_000] {
            let tails = two_tails(critical_t(freedom), freedom);
            assert!((tails - 0.05).abs() < 3e-4, "{freedom}: {tails}");
            assert_eq!(two_tails(0.0, freedom), 1.0);
        }
        assert!((two_tails(4.587, 10) - 0.001).abs() < 1e-6);
    }
}
