//! The multiply-and-add instruction of each processor, behind one trait.

#[cfg(target_arch = "aarch64")]
mod arm;
mod plain;
#[cfg(target_arch = "x86_64")]
mod x86;

use crate::tile::Job;
use crate::{Kernels, Path, Role};

/// What a 32-bit lane of inputs holds, and what it is multiplied by.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Format {
    /// One f32 by one f32.
    Float,
    /// Two bf16 by two bf16.
    Brain,
    /// Two i16 by two i8. Unlike `pmaddubsw`, which int8 libraries use before VNNI, it cannot saturate.
    Pairs,
    /// Four u8 by four i8.
    Quads,
}

impl Format {
    /// How many numbers a lane holds.
    pub(crate) const fn depth(self) -> usize {
        match self {
            Self::Float => 1,
            Self::Brain | Self::Pairs => 2,
            Self::Quads => 4,
        }
    }

    /// The size of the weights that one lane meets.
    pub(crate) const fn lane_bytes(self) -> usize {
        if matches!(self, Self::Pairs) { 2 } else { 4 }
    }
}

/// # Safety
/// Every function needs the processor features of its implementation.
pub(crate) trait Dot {
    const FORMAT: Format;
    const LANES: usize;
    type Sums: Copy;
    type Vector: Copy;

    unsafe fn zero() -> Self::Sums;
    /// Reads `LANES * FORMAT.lane_bytes()` bytes.
    unsafe fn load(weights: *const u8) -> Self::Vector;
    unsafe fn splat(inputs: u32) -> Self::Vector;
    unsafe fn dot(sums: Self::Sums, inputs: Self::Vector, weights: Self::Vector) -> Self::Sums;
    /// Writes `LANES` numbers.
    unsafe fn store(sums: Self::Sums, out: *mut f32);
}

/// The tile loop compiled for one instruction, and the layout that it reads.
#[derive(Clone, Copy)]
pub(crate) struct Engine {
    pub format: Format,
    /// Outputs in a panel.
    pub width: usize,
    run: unsafe fn(Job),
}

/// Implements `Dot` by five expressions of intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! instruction {
    (
        $name:ident: $format:ident, $lanes:literal lanes, $sums:ty, $vector:ty;
        zero = $zero:expr;
        load($weights:ident) = $load:expr;
        splat($inputs:ident) = $splat:expr;
        dot($so_far:ident, $a:ident, $b:ident) = $dot:expr;
        store($done:ident, $out:ident) = $store:expr;
    ) => {
        struct $name;

        // Each body is one call of intrinsics, under the contract of the trait.
        #[allow(unsafe_op_in_unsafe_fn)]
        impl Dot for $name {
            const FORMAT: Format = Format::$format;
            const LANES: usize = $lanes;
            type Sums = $sums;
            type Vector = $vector;

            #[inline(always)]
            unsafe fn zero() -> $sums {
                $zero
            }
            #[inline(always)]
            unsafe fn load($weights: *const u8) -> $vector {
                $load
            }
            #[inline(always)]
            unsafe fn splat($inputs: u32) -> $vector {
                $splat
            }
            #[inline(always)]
            unsafe fn dot($so_far: $sums, $a: $vector, $b: $vector) -> $sums {
                $dot
            }
            #[inline(always)]
            unsafe fn store($done: $sums, $out: *mut f32) {
                $store
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use instruction;

/// An engine whose tile is `$vectors` vectors wide.
macro_rules! engine {
    ($dot:ty, $vectors:literal $(, $features:literal)?) => {{
        $(#[target_feature(enable = $features)])?
        unsafe fn run(job: $crate::tile::Job) {
            // SAFETY: the features of the instruction are those of this function, which the caller vouches for.
            unsafe { $crate::tile::multiply::<$dot, $vectors>(job) }
        }
        Engine { format: <$dot>::FORMAT, width: <$dot>::LANES * $vectors, run }
    }};
}
use engine;

impl Engine {
    pub(crate) fn new(kernels: Kernels, role: Role) -> Self {
        match (kernels.path(), role) {
            (Path::F32, _) | (_, Role::Exact) => plain::float(),
            #[cfg(target_arch = "x86_64")]
            (Path::Sse2 | Path::Avx2 | Path::Avx512 | Path::Avx512Vnni | Path::Avx512Bf16, _) => {
                x86::fastest(kernels, role)
            }
            #[cfg(target_arch = "aarch64")]
            (Path::Neon, _) => arm::neon(),
            _ => plain::pairs(),
        }
    }

    /// The same arithmetic in plain Rust.
    #[cfg(test)]
    pub(crate) fn twin(format: Format) -> Self {
        match format {
            Format::Float => plain::float(),
            Format::Pairs => plain::pairs(),
            Format::Quads => engine!(plain::Quads, 4),
            Format::Brain => engine!(plain::Brain, 4),
        }
    }

    pub(crate) fn run(self, job: Job) {
        // SAFETY: an engine is made only from `Kernels`, whose features were detected.
        unsafe { (self.run)(job) }
    }
}
