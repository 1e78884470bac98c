//! The parts that every transformer has.

use misheard_kernels::{Activation, Head, Kernels, Matrix, RelativeKeys, Role, Rows, View};
use rayon::prelude::*;

use crate::{Error, Weights};

/// Rows that go through norm, projection, GELU and residual together, and so stay in cache.
pub const BLOCK: usize = 96;

/// The rows of a block, such that each thread of the pool gets as many blocks and reads the weights seldom.
pub fn block_rows(rows: usize) -> usize {
    let blocks = rows.div_ceil(2 * BLOCK).max(1).next_multiple_of(rayon::current_num_threads());
    rows.div_ceil(blocks).next_multiple_of(16).max(BLOCK / 2)
}

/// Rows of `width` numbers become columns.
pub fn transposed(values: &[f32], width: usize) -> Vec<f32> {
    let mut out = Vec::with_capacity(values.len());
    (0..width).for_each(|column| out.extend(values.chunks_exact(width).map(|row| row[column])));
    out
}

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
        out.resize(inputs.len() / matrix.inputs() * matrix.outputs(), 0.0);
        self.project_into(matrix, inputs, out);
    }

    pub fn project_into(&mut self, matrix: &Matrix, inputs: &[f32], out: &mut [f32]) {
        let inputs = View::new(inputs, matrix.inputs());
        match inputs.rows < BLOCK / 2 {
            _ if inputs.rows == 0 => {}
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
    activation: Activation,
    narrow: Matrix,
}

impl FeedForward {
    pub fn new(kernels: Kernels, widen: Matrix, activation: Activation, narrow: Matrix) -> Self {
        Self { kernels, widen, activation, narrow }
    }

    /// The usual one, with GELU.
    pub fn load(weights: &Weights, names: [&str; 2], width: usize, hidden: usize, role: Role) -> Result<Self, Error> {
        let widen = weights.linear(&names[..1], [hidden, width], role)?;
        let narrow = weights.linear(&names[1..], [width, hidden], role)?;
        Ok(Self::new(weights.kernels, widen, Activation::Gelu, narrow))
    }

    /// Adds what it makes of `inputs` to `stream`.
    pub fn add(&self, inputs: &[f32], stream: &mut [f32], scratch: &mut Scratch) {
        let mut hidden = std::mem::take(&mut scratch.hidden);
        scratch.project(&self.widen, inputs, &mut hidden);
        self.kernels.activate(self.activation, &mut hidden);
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
    attend(kernels, projected, heads, log_counts, None, out);
}

/// The same, with keys for distances too. For each head in turn, `distances` has a key for each position from some
/// number before the query to as many after it.
pub fn relative_self_attention(kernels: Kernels, projected: View, heads: usize, distances: &Matrix, out: &mut [f32]) {
    assert!(projected.rows <= distances.outputs() / heads / 2 + 1, "the input is within the model's longest");
    attend(kernels, projected, heads, &[], Some(distances), out);
}

fn attend(
    kernels: Kernels,
    projected: View,
    heads: usize,
    log_counts: &[f32],
    distances: Option<&Matrix>,
    out: &mut [f32],
) {
    let width = projected.width / 3;
    head_slices(out, width, heads).into_par_iter().enumerate().for_each(|(head, mut out)| {
        let [queries, keys, values] =
            [0, 1, 2].map(|part| projected.columns(part * width + head * width / heads, width / heads));
        let relative = distances.map(|matrix| {
            let span = matrix.outputs() / heads;
            RelativeKeys { matrix, own: head * span + span / 2 }
        });
        Head::new(kernels, Role::Attention, keys, values, log_counts).attend_all(queries, relative, &mut out);
    });
}
