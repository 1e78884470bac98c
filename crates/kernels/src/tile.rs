//! The one loop that multiplies: up to six rows by one panel of weights, with every sum in a register.

use crate::dot::Dot;
use crate::rows::{Rounding, Rows};

const TILE_ROWS: usize = 6;
/// Bytes. The processor's own prefetching stops at each page, and decoding waits on memory.
const AHEAD: usize = 4096;
const WIDEST_PANEL: usize = 64;

/// Some panels of a matrix, all the rows, and where each row's products go.
pub(crate) struct Job<'a, 'out> {
    pub rows: &'a Rows,
    pub panels: &'a [u8],
    /// These three are padded to whole panels.
    pub scales: &'a [f32],
    pub totals: &'a [f32],
    pub biases: &'a [f32],
    pub out: &'a mut [&'out mut [f32]],
}

struct Panel<'a> {
    weights: &'a [u8],
    scales: &'a [f32],
    totals: &'a [f32],
    biases: &'a [f32],
    first_output: usize,
}

/// # Safety
/// The processor must have the features of `D`.
#[inline(always)]
pub(crate) unsafe fn multiply<D: Dot, const VECTORS: usize>(job: Job) {
    let width = D::LANES * VECTORS;
    let lanes = job.rows.lanes_in_row();
    for (index, weights) in job.panels.chunks_exact(lanes * width * D::FORMAT.lane_bytes()).enumerate() {
        let outputs = index * width..(index + 1) * width;
        let panel = Panel {
            weights,
            first_output: outputs.start,
            scales: &job.scales[outputs.clone()],
            totals: &job.totals[outputs.clone()],
            biases: &job.biases[outputs],
        };
        let tiles = job.rows.lanes().chunks(TILE_ROWS * lanes).zip(job.rows.roundings().chunks(TILE_ROWS));
        for ((inputs, roundings), out) in tiles.zip(job.out.chunks_mut(TILE_ROWS)) {
            // SAFETY: the caller vouches for the features.
            unsafe {
                match out.len() {
                    1 => tile::<D, 1, VECTORS>(inputs, roundings, &panel, out),
                    2 => tile::<D, 2, VECTORS>(inputs, roundings, &panel, out),
                    3 => tile::<D, 3, VECTORS>(inputs, roundings, &panel, out),
                    4 => tile::<D, 4, VECTORS>(inputs, roundings, &panel, out),
                    5 => tile::<D, 5, VECTORS>(inputs, roundings, &panel, out),
                    _ => tile::<D, TILE_ROWS, VECTORS>(inputs, roundings, &panel, out),
                }
            }
        }
    }
}

// Index loops over constant bounds are what the compiler unrolls into registers.
#[allow(clippy::needless_range_loop)]
#[inline(always)]
unsafe fn tile<D: Dot, const ROWS: usize, const VECTORS: usize>(
    inputs: &[u32],
    roundings: &[Rounding],
    panel: &Panel,
    out: &mut [&mut [f32]],
) {
    let width = D::LANES * VECTORS;
    let lanes = inputs.len() / ROWS;
    let vector_bytes = D::LANES * D::FORMAT.lane_bytes();
    assert!(panel.weights.len() == lanes * VECTORS * vector_bytes && width <= WIDEST_PANEL);
    let mut raw = [[std::mem::MaybeUninit::<f32>::uninit(); WIDEST_PANEL]; ROWS];
    // SAFETY: the caller vouches for the features. The assertion bounds the weights and `raw`, and `lanes` the inputs.
    unsafe {
        let mut sums = [[D::zero(); VECTORS]; ROWS];
        for lane in 0..lanes {
            let weights = panel.weights.as_ptr().add(lane * VECTORS * vector_bytes);
            for line in (0..VECTORS * vector_bytes).step_by(64) {
                prefetch(weights.wrapping_add(line + AHEAD));
            }
            let mut vectors = [D::splat(0); VECTORS];
            for vector in 0..VECTORS {
                vectors[vector] = D::load(weights.add(vector * vector_bytes));
            }
            for row in 0..ROWS {
                let input = D::splat(*inputs.get_unchecked(row * lanes + lane));
                for vector in 0..VECTORS {
                    sums[row][vector] = D::dot(sums[row][vector], input, vectors[vector]);
                }
            }
        }
        for row in 0..ROWS {
            for vector in 0..VECTORS {
                D::store(sums[row][vector], raw[row].as_mut_ptr().add(vector * D::LANES).cast());
            }
        }
    }
    for row in 0..ROWS {
        // SAFETY: the stores above filled the first `width` numbers.
        let raw = unsafe { std::slice::from_raw_parts(raw[row].as_ptr().cast::<f32>(), width) };
        let out = &mut out[row][panel.first_output..];
        // A whole panel has a constant length, and so no loop.
        match out.get_mut(..width) {
            Some(whole) => restore::<D>(raw, roundings[row], panel, whole),
            None => restore::<D>(raw, roundings[row], panel, out),
        }
    }
}

#[inline(always)]
fn prefetch(_address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch of any address is harmless.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T1);
    }
}

/// Undoes the scaling of the row and of each output, and adds the bias.
#[inline(always)]
fn restore<D: Dot>(raw: &[f32], Rounding { step, floor }: Rounding, panel: &Panel, out: &mut [f32]) {
    let count = out.len();
    let raw = &raw[..count];
    let scales = &panel.scales[..count];
    let totals = &panel.totals[..count];
    let biases = &panel.biases[..count];
    for index in 0..count {
        let mut sum = raw[index] * step;
        if D::FORMAT == crate::dot::Format::Quads {
            sum += floor * totals[index];
        }
        out[index] = sum * scales[index] + biases[index];
    }
}
