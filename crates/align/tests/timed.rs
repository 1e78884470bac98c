//! The banded aligner of timed tokens gives the very steps of its plain twin.

use misheard_align::timed::{Token, align, align_plainly};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Mostly in order of time, with jumps back and with tokens of no length.
fn tokens() -> impl Strategy<Value = Vec<Token>> {
    vec((0..4u32, -2..5i32, 0..7i32), 0..40).prop_map(|steps| {
        let mut time = 0;
        let token = |(id, step, length)| {
            time += step;
            Token { id, start: f64::from(time), end: f64::from(time + length) }
        };
        steps.into_iter().map(token).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_band_loses_nothing(reference in tokens(), hypothesis in tokens()) {
        prop_assert_eq!(align(&reference, &hypothesis).unwrap(), align_plainly(&reference, &hypothesis));
    }
}
