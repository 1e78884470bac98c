//! The functions between the products, as plain loops that the compiler vectorises.
//!
//! Sums keep sixteen fixed lanes and nothing is fused, so every path gives the same bits.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::Kernels;

const LANES: usize = 16;
/// Adding this leaves the nearest whole number in the low bits.
const ROUNDER: f32 = 12_582_912.0;

/// For sizes under 2^22. A cast would saturate, which does not vectorise.
#[inline(always)]
pub(crate) fn nearest(value: f32) -> i32 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Joins what `each` makes of every value.
#[inline(always)]
fn reduce(values: &[f32], start: f32, each: impl Fn(f32) -> f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], each(chunk[lane]));
        }
    }
    // Without the barrier the compiler narrows the loop above to suit the last few joins.
    let lanes = std::hint::black_box(lanes);
    let four: [f32; 4] =
        std::array::from_fn(|at| join(join(lanes[at], lanes[at + 4]), join(lanes[at + 8], lanes[at + 12])));
    rest.iter().fold(join(join(four[0], four[2]), join(four[1], four[3])), |so_far, &value| join(so_far, each(value)))
}

#[inline(always)]
fn sum(values: &[f32], each: impl Fn(f32) -> f32) -> f32 {
    reduce(values, 0.0, each, |a, b| a + b)
}

#[inline(always)]
fn largest(values: &[f32]) -> f32 {
    reduce(values, f32::NEG_INFINITY, |value| value, larger)
}

#[inline(always)]
pub(crate) fn bounds(values: &[f32]) -> (f32, f32) {
    (reduce(values, f32::INFINITY, |value| value, |a, b| if a < b { a } else { b }), largest(values))
}

/// e to a power of at most 0, within 1e-6; never under 1e-26, so that nothing after it turns subnormal and slow.
#[inline(always)]
fn exp(power: f32) -> f32 {
    let twos = larger(power, -60.0) * LOG2_E;
    let whole = twos + ROUNDER;
    let x = twos - (whole - ROUNDER);
    let near_one = 1.0 + x * (LN_2 + x * (0.240_222_42 + x * (0.055_507_33 + x * (0.009_671_51 + x * 0.001_326_47))));
    f32::from_bits(near_one.to_bits().wrapping_add(whole.to_bits() << 23))
}

/// Makes scores into weights of which the largest is 1, and gives their sum.
#[inline(always)]
pub(crate) fn exponentiate(scores: &mut [f32]) -> f32 {
    let most = largest(scores);
    for score in scores.iter_mut() {
        *score = exp(*score - most);
    }
    sum(scores, |weight| weight)
}

/// By the error function of Abramowitz and Stegun, 7.1.26.
#[inline(always)]
fn gelu(value: f32) -> f32 {
    let x = value.abs() * FRAC_1_SQRT_2;
    let t = 1.0 / (1.0 + 0.327_591_1 * x);
    let series = t * (0.254_829_6 + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    larger(value, 0.0) - 0.5 * value.abs() * series * exp(-x * x)
}

#[inline(always)]
fn sigmoid(value: f32) -> f32 {
    let small = exp(-value.abs());
    (if value < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

#[inline(always)]
fn replace(values: &mut [f32], each: impl Fn(f32) -> f32) {
    for value in values {
        *value = each(*value);
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Activation {
    Gelu,
    Relu,
    Silu,
    Sigmoid,
    Tanh,
}

#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let (a, a_rest) = a.as_chunks::<LANES>();
    let (b, b_rest) = b.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).fold(sum(&lanes, |lane| lane), |so_far, (a, b)| so_far + a * b)
}

impl Kernels {
    pub fn activate(self, activation: Activation, values: &mut [f32]) {
        self.vectorised(
            #[inline(always)]
            || match activation {
                Activation::Gelu => replace(values, gelu),
                Activation::Relu => replace(values, |value| larger(value, 0.0)),
                Activation::Silu => replace(values, |value| value * sigmoid(value)),
                Activation::Sigmoid => replace(values, sigmoid),
                Activation::Tanh => replace(values, |value| 2.0 * sigmoid(2.0 * value) - 1.0),
            },
        );
    }

    /// Adds the product of `a` and `b`, number by number.
    pub fn add_products(self, values: &mut [f32], a: &[f32], b: &[f32]) {
        self.vectorised(
            #[inline(always)]
            || {
                for ((value, a), b) in values.iter_mut().zip(a).zip(b) {
                    *value += a * b;
                }
            },
        );
    }

    pub fn add_multiple(self, values: &mut [f32], more: &[f32], factor: f32) {
        self.vectorised(
            #[inline(always)]
            || {
                for (value, more) in values.iter_mut().zip(more) {
                    *value += more * factor;
                }
            },
        );
    }

    pub fn are_finite(self, values: &[f32]) -> bool {
        self.vectorised(
            #[inline(always)]
            || values.iter().fold(true, |so_far, value| so_far & value.is_finite()),
        )
    }

    /// Where the `count` largest finite values are, the largest first.
    pub fn largest(self, values: &[f32], count: usize) -> Vec<u32> {
        let mut best = Vec::<u32>::with_capacity(count + 1);
        let mut bar = f32::NEG_INFINITY;
        for (block, chunk) in values.chunks(64).enumerate() {
            // Without a branch, the test of a whole block is vectorised.
            if !chunk.iter().fold(false, |any, &value| any | (value > bar)) {
                continue;
            }
            for (index, &value) in (block as u32 * 64..).zip(chunk) {
                if value > bar {
                    best.insert(best.partition_point(|&kept| values[kept as usize] >= value), index);
                    best.truncate(count);
                    bar = best.get(count - 1).map_or(bar, |&last| values[last as usize]);
                }
            }
        }
        best
    }

    pub fn add(self, values: &mut [f32], more: &[f32]) {
        self.vectorised(
            #[inline(always)]
            || {
                for (value, more) in values.iter_mut().zip(more) {
                    *value += more;
                }
            },
        );
    }

    /// Layer normalisation of each row.
    pub fn normalize(self, rows: &[f32], gains: &[f32], biases: &[f32], epsilon: f32, out: &mut [f32]) {
        let width = gains.len();
        self.vectorised(
            #[inline(always)]
            || {
                for (row, out) in rows.chunks_exact(width).zip(out.chunks_exact_mut(width)) {
                    let mean = sum(row, |value| value) / width as f32;
                    let variance = sum(row, |value| (value - mean) * (value - mean)) / width as f32;
                    let per_spread = (variance + epsilon).sqrt().recip();
                    for (((out, value), gain), bias) in out.iter_mut().zip(row).zip(gains).zip(biases) {
                        *out = (value - mean) * per_spread * gain + bias;
                    }
                }
            },
        );
    }

    /// What to take from a logit to make it a log-probability.
    pub fn log_sum_exp(self, logits: &[f32]) -> f32 {
        self.vectorised(
            #[inline(always)]
            || {
                let most = largest(logits);
                let mut weights = [0.0; 1024];
                let mut total = 0.0;
                for chunk in logits.chunks(weights.len()) {
                    crate::rows::convert(chunk, &mut weights, |logit| exp(logit - most));
                    total += sum(&weights[..chunk.len()], |weight| weight);
                }
                most + total.ln()
            },
        )
    }

    /// Attention of one row to a few others, unrounded. Each of `earlier` is a key and then a value, of all heads.
    pub fn attend_to_few(self, query: &[f32], earlier: &[&[f32]], head_width: usize, out: &mut [f32]) {
        let width = query.len();
        let scale = (head_width as f32).sqrt().recip();
        let mut weights = vec![0.0; earlier.len()];
        self.vectorised(
            #[inline(always)]
            || {
                for (head, (query, out)) in query.chunks(head_width).zip(out.chunks_mut(head_width)).enumerate() {
                    let first = head * head_width;
                    for (weight, pair) in weights.iter_mut().zip(earlier) {
                        *weight = dot(query, &pair[first..][..head_width]) * scale;
                    }
                    let share = exponentiate(&mut weights).recip();
                    out.fill(0.0);
                    for (weight, pair) in weights.iter().zip(earlier) {
                        for (out, value) in out.iter_mut().zip(&pair[width + first..]) {
                            *out += weight * share * value;
                        }
                    }
                }
            },
        );
    }
}
