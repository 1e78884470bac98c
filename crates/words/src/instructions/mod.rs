//! Choosing vector instructions at run time.
//!
//! The loops over a block have a fixed length and no branch, so the compiler turns them into vector instructions on any
//! processor. Only the steps of [`Lanes`] differ, and each kernel is compiled once more for AVX2 and for AVX-512.

#[cfg(target_arch = "x86_64")]
mod x86;

use crate::parts::{Around, Parts};

pub(crate) const BLOCK: usize = 64;

/// For each byte of a block, 0 or 0xFF.
type Flags = [u8; BLOCK];

pub(crate) trait Lanes: Copy {
    /// A bit for each flag.
    fn gather(self, flags: &Flags) -> u64;

    /// Writes the positions of the set `bits`, each plus `start`, at the head of `out`. The rest may be overwritten.
    #[inline(always)]
    fn positions(self, mut bits: u64, start: u32, out: &mut [u32; BLOCK]) {
        // Whole groups leave fewer branches to be guessed.
        for group in out.as_chunks_mut::<8>().0 {
            for position in group {
                *position = start + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }

    /// As [`Parts::mark`]. It may mark more in a word that has other bytes than letters.
    #[inline(always)]
    fn mark_parts(self, parts: &Parts, around: &Around, block: &mut [u8; BLOCK]) {
        parts.mark(around, block);
    }

    /// A bit for each byte of a block that `holds`.
    #[inline(always)]
    fn bits(self, holds: impl Fn(usize) -> bool) -> u64 {
        let mut flags = [0; BLOCK];
        for (at, flag) in flags.iter_mut().enumerate() {
            *flag = if holds(at) { 0xFF } else { 0 };
        }
        self.gather(&flags)
    }
}

/// Work that is compiled for each set of instructions, so its `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;

    fn run(self, lanes: impl Lanes) -> Self::Output;
}

#[derive(Clone, Copy)]
struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    fn gather(self, flags: &Flags) -> u64 {
        /// Of each byte this keeps another bit, and multiplying by `ONES` adds them up in the top byte.
        const DIAGONAL: u64 = 0x8040_2010_0804_0201;
        const ONES: u64 = u64::MAX / 255;
        let eights =
            flags.as_chunks().0.iter().map(|&eight| (u64::from_le_bytes(eight) & DIAGONAL).wrapping_mul(ONES) >> 56);
        eights.enumerate().fold(0, |bits, (at, eight)| bits | eight << (8 * at))
    }
}

#[derive(Clone, Copy, Debug)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions(Set);

impl Instructions {
    /// The slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            (Set::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, x86::has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, x86::has_avx512()),
        ];
        sets.into_iter().filter(|set| set.1).map(|set| Self(set.0))
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Set::Portable))
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Set::Portable => run_portable(kernel),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` gives this set only where the processor has it.
            Set::Avx2 => unsafe { x86::run_avx2(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Set::Avx512 => unsafe { x86::run_avx512(kernel) },
        }
    }
}

/// Asks the processor to bring `value` into its cache, and does not wait for that.
#[inline(always)]
pub fn prefetch<T>(#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))] value: &T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(BLOCK) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every such processor has the instruction, which reads nothing and takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset)) };
    }
}

#[inline(never)]
fn run_portable<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Portable)
}
