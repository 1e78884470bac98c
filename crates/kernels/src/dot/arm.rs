//! NEON, which every 64-bit Arm processor has.

use std::arch::aarch64::*;

use super::{Dot, Engine, Format, engine, instruction};

pub(super) fn neon() -> Engine {
    engine!(Neon, 2)
}

// The two products of a lane keep separate sums until the end, which saves an addition at each step.
instruction! {
    Neon: Pairs, 4 lanes, [int32x4_t; 2], int16x8_t;
    zero = [vdupq_n_s32(0); 2];
    load(weights) = vmovl_s8(vld1_s8(weights.cast()));
    splat(inputs) = vreinterpretq_s16_u32(vdupq_n_u32(inputs));
    dot(sums, a, b) = [vmlal_s16(sums[0], vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(sums[1], a, b)];
    store(sums, out) = vst1q_f32(out, vcvtq_f32_s32(vpaddq_s32(sums[0], sums[1])));
}
