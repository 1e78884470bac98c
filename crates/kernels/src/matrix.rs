//! Weights, quantised for each output and packed once in the order in which the tile reads them.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rayon::prelude::*;

use crate::dot::{Engine, Format};
use crate::elementwise::{bounds, nearest};
use crate::rows::{brain, convert};
use crate::tile::Job;
use crate::{Kernels, Role, Rows, View};

/// Below this many bytes of weights, waking another thread costs more than it saves.
const WORTH_SHARING: usize = 200_000;

/// Aligned, so that no load of a vector spans two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// `outputs` rows of `inputs` weights, and a bias for each.
pub struct Matrix {
    kernels: Kernels,
    engine: Engine,
    outputs: usize,
    inputs: usize,
    packed: Vec<CacheLine>,
    scales: Vec<f32>,
    /// The sum of each output's stored weights, which a row's floor is multiplied by.
    totals: Vec<f32>,
    biases: Vec<f32>,
}

impl Matrix {
    /// All zeros.
    pub fn new(kernels: Kernels, role: Role, outputs: usize, inputs: usize) -> Self {
        Self::with_engine(kernels, Engine::new(kernels, role), outputs, inputs)
    }

    pub(crate) fn with_engine(kernels: Kernels, engine: Engine, outputs: usize, inputs: usize) -> Self {
        assert!(outputs > 0 && inputs > 0);
        let padded = outputs.next_multiple_of(engine.width);
        let bytes = padded * inputs.div_ceil(engine.format.depth()) * engine.format.lane_bytes();
        let [scales, totals, biases] = [(); 3].map(|()| vec![0.0; padded]);
        let packed = vec![CacheLine::zeroed(); bytes.div_ceil(size_of::<CacheLine>())];
        Self { kernels, engine, outputs, inputs, packed, scales, totals, biases }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn biases_mut(&mut self) -> &mut [f32] {
        &mut self.biases[..self.outputs]
    }

    /// Multiplies the weights and the biases.
    pub fn scale(&mut self, factor: f32) {
        self.scales.iter_mut().chain(&mut self.biases).for_each(|value| *value *= factor);
    }

    /// Names the way in which matrices of this role are packed. One can take the bytes of another of the same shape
    /// and layout.
    pub fn layout(kernels: Kernels, role: Role) -> String {
        let engine = Engine::new(kernels, role);
        format!("{:?} by {}", engine.format, engine.width)
    }

    /// All that it holds, to store it or to read it back.
    pub fn bytes_mut(&mut self) -> [&mut [u8]; 4] {
        let [scales, totals, biases] =
            [&mut self.scales, &mut self.totals, &mut self.biases].map(|values| cast_slice_mut(values));
        [cast_slice_mut(&mut self.packed), scales, totals, biases]
    }

    /// The first output of the panel that has `output`.
    pub(crate) fn panel_start(&self, output: usize) -> usize {
        output - output % self.engine.width
    }

    pub(crate) fn format(&self) -> Format {
        self.engine.format
    }

    fn lanes(&self) -> usize {
        self.inputs.div_ceil(self.format().depth())
    }

    /// Where the first lane of an output is; the next ones follow a panel's width apart.
    fn first_lane(&self, output: usize) -> usize {
        let width = self.engine.width;
        output / width * width * self.lanes() + output % width
    }

    /// Sets the weights of the outputs from `first` on.
    pub fn set(&mut self, first: usize, weights: View) {
        assert!(weights.width == self.inputs && first + weights.rows <= self.outputs);
        let mut stored = vec![0_u32; self.inputs];
        self.kernels.vectorised(
            #[inline(always)]
            || {
                for index in 0..weights.rows {
                    self.set_output(first + index, weights.row(index), &mut stored);
                }
            },
        );
    }

    #[inline(always)]
    fn set_output(&mut self, output: usize, weights: &[f32], stored: &mut [u32]) {
        self.scales[output] = 1.0;
        match self.format() {
            Format::Float => convert(weights, stored, f32::to_bits),
            Format::Brain => convert(weights, cast_slice_mut(stored), brain),
            Format::Pairs | Format::Quads => {
                let (least, most) = bounds(weights);
                self.scales[output] = (most.max(-least) / 127.0).max(f32::MIN_POSITIVE);
                let per_step = self.scales[output].recip();
                let bytes = &mut cast_slice_mut(stored)[..weights.len()];
                convert(weights, bytes, |weight| nearest(weight * per_step) as i8);
                self.totals[output] = bytes.iter().map(|&byte| i32::from(byte)).sum::<i32>() as f32;
            }
        }
        match self.format().lane_bytes() {
            2 => self.scatter::<u16>(output, cast_slice(stored)),
            _ => self.scatter::<u32>(output, stored),
        }
    }

    #[inline(always)]
    fn scatter<T: Pod>(&mut self, output: usize, lanes: &[T]) {
        let first = self.first_lane(output);
        let count = self.lanes();
        let width = self.engine.width;
        let packed: &mut [T] = &mut cast_slice_mut(&mut self.packed)[first..];
        for (index, &lane) in lanes[..count].iter().enumerate() {
            packed[index * width] = lane;
        }
    }

    /// Adds one output's weights to `out`, so that a tied embedding is stored once.
    pub fn add_weights(&self, output: usize, out: &mut [f32]) {
        let format = self.format();
        let bytes = cast_slice::<_, u8>(&self.packed);
        let first = self.first_lane(output);
        let size = format.lane_bytes() / format.depth();
        for (input, out) in out[..self.inputs].iter_mut().enumerate() {
            let lane = first + input / format.depth() * self.engine.width;
            let stored = &bytes[lane * format.lane_bytes() + input % format.depth() * size..][..size];
            *out += match format {
                Format::Float => bytemuck::pod_read_unaligned(stored),
                Format::Brain => f32::from_bits(u32::from(bytemuck::pod_read_unaligned::<u16>(stored)) << 16),
                Format::Pairs | Format::Quads => f32::from(stored[0] as i8) * self.scales[output],
            };
        }
    }

    /// Each row of `inputs` times the weights, plus the biases, on this thread.
    pub fn apply(&self, inputs: View, rows: &mut Rows, out: &mut [f32]) {
        self.round(inputs, rows);
        self.multiply(rows, 0, &mut out.chunks_exact_mut(self.outputs).collect::<Vec<_>>());
    }

    /// The same, with the outputs shared among the threads of the current pool: for few rows.
    pub fn apply_shared(&self, inputs: View, rows: &mut Rows, out: &mut [f32]) {
        let parts = rayon::current_num_threads().min(size_of_val(&self.packed[..]) * 2 / WORTH_SHARING);
        if parts < 2 {
            return self.apply(inputs, rows, out);
        }
        self.round(inputs, rows);
        let share = self.outputs.div_ceil(parts).next_multiple_of(self.engine.width);
        let mut shares: Vec<Vec<_>> = (0..self.outputs.div_ceil(share)).map(|_| Vec::new()).collect();
        for row in out.chunks_exact_mut(self.outputs) {
            shares.iter_mut().zip(row.chunks_mut(share)).for_each(|(share, part)| share.push(part));
        }
        shares.par_iter_mut().enumerate().for_each(|(index, out)| self.multiply(rows, index * share, out));
    }

    fn round(&self, inputs: View, rows: &mut Rows) {
        assert_eq!(inputs.width, self.inputs);
        rows.fill(self.kernels, self.format(), inputs);
    }

    /// Fills each slice of `out` with one row's outputs from `first` on, which starts a panel.
    pub(crate) fn multiply(&self, rows: &Rows, first: usize, out: &mut [&mut [f32]]) {
        assert!(rows.roundings().len() == out.len() && rows.lanes_in_row() == self.lanes());
        let count = out.first().map_or(0, |row| row.len()).next_multiple_of(self.engine.width);
        let output_bytes = self.lanes() * self.format().lane_bytes();
        self.engine.run(Job {
            rows,
            panels: &cast_slice(&self.packed)[first * output_bytes..][..count * output_bytes],
            scales: &self.scales[first..],
            totals: &self.totals[first..],
            biases: &self.biases[first..],
            out,
        });
    }
}

#[cfg(test)]
mod tests;
