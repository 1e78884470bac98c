//! Each instruction in plain Rust.

use std::array::from_fn;

use super::{Dot, Engine, Format, engine};

pub(super) fn float() -> Engine {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return engine!(Float, 2, "avx2");
    }
    engine!(Float, 1)
}

pub(super) fn pairs() -> Engine {
    engine!(Pairs, 1)
}

/// `$product` is what one lane adds to its sum.
macro_rules! plain {
    ($name:ident, $lanes:literal, $sum:ty, $weights:ty, $product:expr) => {
        pub(super) struct $name;

        impl Dot for $name {
            const FORMAT: Format = Format::$name;
            const LANES: usize = $lanes;
            type Sums = [$sum; $lanes];
            type Vector = [u32; $lanes];

            #[inline(always)]
            unsafe fn zero() -> Self::Sums {
                Default::default()
            }

            #[inline(always)]
            unsafe fn load(weights: *const u8) -> Self::Vector {
                // SAFETY: the caller gives that many bytes.
                let lanes = unsafe { weights.cast::<[$weights; $lanes]>().read_unaligned() };
                from_fn(|lane| lanes[lane].into())
            }

            #[inline(always)]
            unsafe fn splat(inputs: u32) -> Self::Vector {
                [inputs; $lanes]
            }

            #[inline(always)]
            unsafe fn dot(mut sums: Self::Sums, inputs: Self::Vector, weights: Self::Vector) -> Self::Sums {
                for lane in 0..$lanes {
                    sums[lane] += $product(inputs[lane], weights[lane]);
                }
                sums
            }

            #[inline(always)]
            unsafe fn store(sums: Self::Sums, out: *mut f32) {
                // SAFETY: the caller gives room for that many.
                unsafe { out.cast::<[f32; $lanes]>().write(sums.map(|sum| sum as _)) }
            }
        }
    };
}

plain!(Float, 8, f32, u32, |a, b| f32::from_bits(a) * f32::from_bits(b));
plain!(Pairs, 8, i32, u16, |a: u32, b: u32| {
    i32::from(a as i16) * i32::from(b as i8) + i32::from((a >> 16) as i16) * i32::from((b >> 8) as i8)
});
#[cfg(test)]
plain!(Quads, 16, i32, u32, |a: u32, b: u32| {
    (0..4).map(|byte| i32::from((a >> (8 * byte)) as u8) * i32::from((b >> (8 * byte)) as i8)).sum::<i32>()
});
#[cfg(test)]
plain!(Brain, 16, f32, u32, |a: u32, b: u32| {
    f32::from_bits(a << 16) * f32::from_bits(b << 16) + f32::from_bits(a >> 16 << 16) * f32::from_bits(b >> 16 << 16)
});
