//! The steps of [`Lanes`] in AVX2 and in AVX-512.

use std::arch::x86_64::*;

use super::{Around, BLOCK, Flags, Kernel, Lanes, Parts};

const BYTE_POSITIONS: [u8; BLOCK] = {
    let mut positions = [0; BLOCK];
    let mut at = 0;
    while at < BLOCK {
        positions[at] = at as u8;
        at += 1;
    }
    positions
};

/// By byte, the positions of its set bits.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        let (byte, position) = (cell / 8, cell % 8);
        // The position of a bit that is not set is overwritten by the next.
        table[byte][(byte & !(usize::MAX << position)).count_ones() as usize] = position as u8;
        cell += 1;
    }
    table
};

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vbmi")
        && is_x86_feature_detected!("avx512vbmi2")
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Avx2)
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2")]
pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Avx512)
}

#[derive(Clone, Copy)]
struct Avx2;

impl Lanes for Avx2 {
    #[inline(always)]
    fn gather(self, flags: &Flags) -> u64 {
        let (low, high) = flags.split_at(BLOCK / 2);
        // SAFETY: only `run_avx2` makes this type. Each load takes its 32 bytes, and needs no alignment.
        let [low, high] = unsafe {
            [
                _mm256_movemask_epi8(_mm256_loadu_si256(low.as_ptr().cast())),
                _mm256_movemask_epi8(_mm256_loadu_si256(high.as_ptr().cast())),
            ]
        };
        u64::from(low.cast_unsigned()) | u64::from(high.cast_unsigned()) << 32
    }

    /// A loop over the set bits would end at a branch that cannot be guessed.
    #[inline(always)]
    fn positions(self, bits: u64, start: u32, out: &mut [u32; BLOCK]) {
        // SAFETY: only `run_avx2` makes this type. Each load takes the 8 bytes of its array. Seven bytes have at most
        // 56 bits, so the last store ends within `out`.
        unsafe {
            let mut free = out.as_mut_ptr();
            let mut first = _mm256_set1_epi32(start.cast_signed());
            for eight in bits.to_le_bytes() {
                let found = _mm256_cvtepu8_epi32(_mm_loadl_epi64(SET_BITS[usize::from(eight)].as_ptr().cast()));
                _mm256_storeu_si256(free.cast(), _mm256_add_epi32(found, first));
                free = free.add(eight.count_ones() as usize);
                first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
            }
        }
    }

    #[inline(always)]
    fn mark_parts(self, parts: &Parts, around: &Around, block: &mut [u8; BLOCK]) {
        for half in [0, BLOCK / 2] {
            // SAFETY: only `run_avx2` makes this type. Each load and the store take their bytes within their array.
            unsafe {
                macro_rules! fitting {
                    ($position:literal) => {{
                        let table = &parts.by_byte[$position];
                        let bytes = _mm256_loadu_si256(around[half + $position + 1..].as_ptr().cast());
                        let small = _mm256_or_si256(bytes, _mm256_set1_epi8(0x20));
                        // The entry of zero holds the parts that take any byte here.
                        let mut found = _mm256_set1_epi8(table[0].cast_signed());
                        // A shuffle looks up 16 letters. Any other byte gets its high bit, and so gives zero.
                        for first in [0x60, 0x70] {
                            let entries = _mm_loadu_si128(table[first as usize % BLOCK..].as_ptr().cast());
                            let offset = _mm256_xor_si256(small, _mm256_set1_epi8(first));
                            let index = _mm256_adds_epu8(offset, _mm256_set1_epi8(0x70));
                            let fits = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), index);
                            found = _mm256_or_si256(found, fits);
                        }
                        found
                    }};
                }
                let starts = _mm256_and_si256(_mm256_and_si256(fitting!(0), fitting!(1)), fitting!(2));
                let has_none = _mm256_cmpeq_epi8(starts, _mm256_setzero_si256());
                let marks = _mm256_andnot_si256(has_none, _mm256_set1_epi8(i8::MIN));
                let own = block[half..].as_mut_ptr().cast();
                _mm256_storeu_si256(own, _mm256_or_si256(_mm256_loadu_si256(own), marks));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512;

impl Lanes for Avx512 {
    #[inline(always)]
    fn gather(self, flags: &Flags) -> u64 {
        // SAFETY: only `run_avx512` makes this type. The load takes the 64 bytes, and needs no alignment.
        unsafe { _mm512_movepi8_mask(_mm512_loadu_si512(flags.as_ptr().cast())) }
    }

    #[inline(always)]
    fn mark_parts(self, parts: &Parts, around: &Around, block: &mut [u8; BLOCK]) {
        // SAFETY: only `run_avx512` makes this type. Each load and the store take 64 bytes within their array.
        unsafe {
            macro_rules! fitting {
                ($position:literal) => {{
                    let bytes = _mm512_loadu_si512(around[$position + 1..].as_ptr().cast());
                    // A blank or a mark may have the low bits of a letter, and is looked up as zero.
                    let bytes = _mm512_maskz_mov_epi8(_mm512_test_epi8_mask(bytes, _mm512_set1_epi8(0x40)), bytes);
                    _mm512_permutexvar_epi8(bytes, _mm512_loadu_si512(parts.by_byte[$position].as_ptr().cast()))
                }};
            }
            let starts = _mm512_test_epi8_mask(_mm512_and_si512(fitting!(0), fitting!(1)), fitting!(2));
            let marks = _mm512_maskz_mov_epi8(starts, _mm512_set1_epi8(i8::MIN));
            let marked = _mm512_or_si512(_mm512_loadu_si512(block.as_ptr().cast()), marks);
            _mm512_storeu_si512(block.as_mut_ptr().cast(), marked);
        }
    }

    #[inline(always)]
    fn positions(self, bits: u64, start: u32, out: &mut [u32; BLOCK]) {
        let [first, second, third, fourth] = out.as_chunks_mut::<16>().0 else { unreachable!() };
        // SAFETY: only `run_avx512` makes this type. The load and each store take the 64 bytes of their array.
        unsafe {
            let found = _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(BYTE_POSITIONS.as_ptr().cast()));
            let start = _mm512_set1_epi32(start.cast_signed());
            macro_rules! store {
                ($out:ident, $quarter:literal) => {
                    let widened = _mm512_cvtepu8_epi32(_mm512_extracti32x4_epi32::<$quarter>(found));
                    _mm512_storeu_si512($out.as_mut_ptr().cast(), _mm512_add_epi32(widened, start));
                };
            }
            store!(first, 0);
            store!(second, 1);
            if bits.count_ones() > 32 {
                store!(third, 2);
                store!(fourth, 3);
            }
        }
    }
}
