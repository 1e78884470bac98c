//! The instructions of x86-64, from the oldest processor to AVX-512 with VNNI and BF16.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Dot, Engine, Format, engine, instruction};
use crate::{Kernels, Path, Role};

/// Six rows of sums fill 12 of 16 registers, or 24 of 32.
pub(super) fn fastest(kernels: Kernels, role: Role) -> Engine {
    match (kernels.path(), role) {
        (Path::Avx512Bf16, Role::Attention) => engine!(Bf16, 4, "avx512f,avx512bf16"),
        (Path::Avx512Vnni | Path::Avx512Bf16, Role::Bulk) => engine!(VnniQuads, 4, "avx512f,avx512vnni"),
        (Path::Avx512Vnni | Path::Avx512Bf16, _) => engine!(VnniPairs, 4, "avx512f,avx512bw,avx512vnni"),
        (Path::Avx512, _) => engine!(Avx512, 4, "avx512f,avx512bw"),
        (Path::Avx2, _) => engine!(Avx2, 2, "avx2"),
        _ => engine!(Sse2, 2),
    }
}

instruction! {
    Sse2: Pairs, 4 lanes, __m128i, __m128i;
    zero = _mm_setzero_si128();
    load(weights) = _mm_srai_epi16(_mm_unpacklo_epi8(_mm_setzero_si128(), _mm_loadl_epi64(weights.cast())), 8);
    splat(inputs) = _mm_set1_epi32(inputs as i32);
    dot(sums, a, b) = _mm_add_epi32(sums, _mm_madd_epi16(a, b));
    store(sums, out) = _mm_storeu_ps(out, _mm_cvtepi32_ps(sums));
}

instruction! {
    Avx2: Pairs, 8 lanes, __m256i, __m256i;
    zero = _mm256_setzero_si256();
    load(weights) = _mm256_cvtepi8_epi16(_mm_loadu_si128(weights.cast()));
    splat(inputs) = _mm256_set1_epi32(inputs as i32);
    dot(sums, a, b) = _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
    store(sums, out) = _mm256_storeu_ps(out, _mm256_cvtepi32_ps(sums));
}

instruction! {
    Avx512: Pairs, 16 lanes, __m512i, __m512i;
    zero = _mm512_setzero_si512();
    load(weights) = _mm512_cvtepi8_epi16(_mm256_loadu_si256(weights.cast()));
    splat(inputs) = _mm512_set1_epi32(inputs as i32);
    dot(sums, a, b) = _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
    store(sums, out) = _mm512_storeu_ps(out, _mm512_cvtepi32_ps(sums));
}

instruction! {
    VnniPairs: Pairs, 16 lanes, __m512i, __m512i;
    zero = Avx512::zero();
    load(weights) = Avx512::load(weights);
    splat(inputs) = Avx512::splat(inputs);
    dot(sums, a, b) = _mm512_dpwssd_epi32(sums, a, b);
    store(sums, out) = Avx512::store(sums, out);
}

instruction! {
    VnniQuads: Quads, 16 lanes, __m512i, __m512i;
    zero = Avx512::zero();
    load(weights) = _mm512_loadu_si512(weights.cast());
    splat(inputs) = Avx512::splat(inputs);
    dot(sums, a, b) = _mm512_dpbusd_epi32(sums, a, b);
    store(sums, out) = Avx512::store(sums, out);
}

instruction! {
    Bf16: Brain, 16 lanes, __m512, __m512i;
    zero = _mm512_setzero_ps();
    load(weights) = _mm512_loadu_si512(weights.cast());
    splat(inputs) = Avx512::splat(inputs);
    dot(sums, a, b) = _mm512_dpbf16_ps(sums, transmute::<__m512i, __m512bh>(a), transmute::<__m512i, __m512bh>(b));
    store(sums, out) = _mm512_storeu_ps(out, sums);
}
