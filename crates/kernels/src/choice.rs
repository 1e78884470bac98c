//! Which instructions do the work: chosen at run time, so that one binary runs everywhere.

use strum::{Display, EnumString, VariantArray, VariantNames};

/// What a user can ask for.
#[derive(Clone, Copy, Debug, Default, Display, EnumString, Eq, PartialEq, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Path {
    /// The fastest that this processor has.
    #[default]
    Auto,
    /// The fastest that needs no AVX-512.
    Portable,
    /// No quantising: the reference.
    F32,
    /// Int8 weights in plain Rust: the twin of the paths below, and the path of any other processor.
    Plain,
    Sse2,
    Neon,
    Avx2,
    Avx512,
    Avx512Vnni,
    Avx512Bf16,
}

/// A path that this processor can run. Holding one is the proof that the `unsafe` calls rely on.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Kernels(Path);

/// What a matrix is for, which decides how far its inputs may be rounded.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Role {
    /// Many rows at once, where arithmetic is the cost: inputs may be 8 bits wide.
    Bulk,
    /// Few rows, where reading the weights is the cost and 16-bit inputs come free.
    Fine,
    /// Keys and values that many rows attend to.
    Attention,
    /// So few weights that rounding would save nothing.
    Exact,
}

impl Kernels {
    /// `None` if this processor lacks the instructions.
    pub fn new(path: Path) -> Option<Self> {
        let slowest_first = Self::available().into_iter();
        match path {
            Path::Auto => slowest_first.last(),
            Path::Portable => slowest_first.rev().find(|kernels| !kernels.has_avx512()),
            _ => runs_here(path).then_some(Self(path)),
        }
    }

    /// Slowest first.
    pub fn available() -> Vec<Self> {
        <Path as VariantArray>::VARIANTS.iter().copied().filter(|&path| runs_here(path)).map(Self).collect()
    }

    pub fn path(self) -> Path {
        self.0
    }

    fn has_avx512(self) -> bool {
        matches!(self.0, Path::Avx512 | Path::Avx512Vnni | Path::Avx512Bf16)
    }

    /// Runs plain loops with this path's vector width. `work`, and what it calls, must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn vectorised<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl")]
            fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            if self.has_avx512() {
                // SAFETY: `runs_here` found these features before `self` was made.
                return unsafe { with_avx512(work) };
            }
            if self.0 == Path::Avx2 || (self.0 == Path::F32 && runs_here(Path::Avx2)) {
                // SAFETY: as above.
                return unsafe { with_avx2(work) };
            }
        }
        work()
    }
}

fn runs_here(path: Path) -> bool {
    match path {
        Path::F32 | Path::Plain => true,
        Path::Sse2 => cfg!(target_arch = "x86_64"),
        Path::Neon => cfg!(target_arch = "aarch64"),
        #[cfg(target_arch = "x86_64")]
        Path::Avx2 => is_x86_feature_detected!("avx2"),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512 => {
            is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512bw")
                && is_x86_feature_detected!("avx512dq")
                && is_x86_feature_detected!("avx512vl")
        }
        #[cfg(target_arch = "x86_64")]
        Path::Avx512Vnni => runs_here(Path::Avx512) && is_x86_feature_detected!("avx512vnni"),
        #[cfg(target_arch = "x86_64")]
        Path::Avx512Bf16 => runs_here(Path::Avx512Vnni) && is_x86_feature_detected!("avx512bf16"),
        _ => false,
    }
}
