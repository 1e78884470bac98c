//! The parts that every transformer has.

use misheard_kernels::{AttentionScratch, Head, Kernels, Matrix, Role, Rows, View};
use rayon::prelude::*;

use crate::{Error, Weights};

/// Rows that go through norm, projection, GELU and residual together, and so stay in cache.
pub const BLOCK: usize = 96;

/// Buffers that one thread uses again and again.
#[derive(Default)]
pub struct Scratch {
    pub rows: Rows,
    hidden: Vec<f32>,
    product: Vec<f32>,
}

impl Scratch {
    /// A few rows are shared among threads by output; more are taken to be one thread's block.
    pub fn project(&mut self, matrix: &Matrix, inputs: &[f32], out: &mut Vec<f32>) {
        let inputs = View::new(inputs, matrix.inputs());
        out.resize(inputs.rows * matrix.outputs(), 0.0);
        match inputs.rows < BLOCK / 2 {
            true => matrix.apply_shared(inputs, &mut self.rows, out),
            false => matrix.apply(inputs, &mut self.rows, out),
        }
    }

    /// Adds the product to `stream`.
    pub fn add_projection(&mut self, kernels: Kernels, matrix: &Matrix, inputs: &[f32], stream: &mut [f32]) {
        let mut product = std::mem::take(&mut self.product);
        self.project(matrix, inputs, &mut product);
        kernels.add(stream, &product);
        self.product = product;
    }
}

pub struct Norm {
    kernels: Kernels,
    gains: Vec<f32>,
    biases: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str, width: usize, epsilon: f32) -> Result<Self, Error> {
        // The first BERT checkpoints kept TensorFlow's names.
        let parts = if weights.has(&format!("{name}.gamma")) { ["gamma", "beta"] } else { ["weight", "bias"] };
        let [gains, biases] = parts.map(|part| weights.values(&format!("{name}.{part}"), &[width]));
        Ok(Self { kernels: weights.kernels, gains: gains?, biases: biases?, epsilon })
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; rows.len()];
        self.kernels.normalize(rows, &self.gains, &self.biases, self.epsilon, &mut out);
        out
    }
}

pub struct FeedForward {
    kernels: Kernels,
    widen: Matrix,
    narrow: Matrix,
}

impl FeedForward {
    pub fn load(weights: &Weights, names: [&str; 2], width: usize, hidden: usize, role: Role) -> Result<Self, Error> {
        Ok(Self {
            kernels: weights.kernels,
            widen: weights.linear(&names[..1], [hidden, width], role)?,
            narrow: weights.linear(&names[1..], [width, hidden], role)?,
        })
    }

    /// Adds what it makes of `inputs` to `stream`.
    pub fn add(&self, inputs: &[f32], stream: &mut [f32], scratch: &mut Scratch) {
        let mut hidden = std::mem::take(&mut scratch.hidden);
        scratch.project(&self.widen, inputs, &mut hidden);
        self.kernels.gelu(&mut hidden);
        scratch.add_projection(self.kernels, &self.narrow, &hidden, stream);
        scratch.hidden = hidden;
    }
}

/// For each head, its part of every row.
pub fn head_slices(rows: &mut [f32], width: usize, heads: usize) -> Vec<Vec<&mut [f32]>> {
    let mut slices: Vec<Vec<_>> = (0..heads).map(|_| Vec::with_capacity(rows.len() / width)).collect();
    for (index, part) in rows.chunks_exact_mut(width / heads).enumerate() {
        slices[index % heads].push(part);
    }
    slices
}

/// Every row attends to every row. A row of `projected` is its query, key and value.
pub fn self_attention(kernels: Kernels, projected: View, heads: usize, log_counts: &[f32], out: &mut [f32]) {
    let width = projected.width / 3;
    head_slices(out, width, heads).into_par_iter().enumerate().for_each(|(head, mut out)| {
        let [queries, keys, values] =
            [0, 1, 2].map(|part| projected.columns(part * width + head * width / heads, width / heads));
        let head = Head::new(kernels, Role::Attention, keys, values, log_counts);
        head.attend(queries, &mut AttentionScratch::default(), &mut out, |_, _, _| {});
    });
}
