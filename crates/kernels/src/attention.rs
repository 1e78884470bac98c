//! Attention as two products with a softmax between, over keys and values that are packed once.

use crate::elementwise::exponentiate;
use crate::{Kernels, Matrix, Role, Rows, View};

/// Queries at a time: their scores over 1,500 keys stay near the first-level cache.
const QUERIES: usize = 12;

/// The keys and values of one head.
pub struct Head {
    kernels: Kernels,
    keys: Matrix,
    values: Matrix,
}

#[derive(Default)]
pub struct AttentionScratch {
    rows: Rows,
    scores: Vec<f32>,
    relative_scores: Vec<f32>,
}

/// A key for each distance between two positions, whose score is added to that of the key at that distance.
#[derive(Clone, Copy)]
pub struct RelativeKeys<'a> {
    /// Of the head's role, and scaled already. Key `j` has for query `i` the output `own + j - i`.
    pub matrix: &'a Matrix,
    pub own: usize,
}

impl RelativeKeys<'_> {
    /// `rows` are the queries from `first` on, and `scores` has a row for each.
    fn add_scores(self, kernels: Kernels, rows: &Rows, first: usize, scores: &mut [f32], buffer: &mut Vec<f32>) {
        let queries = rows.roundings().len();
        let keys = scores.len() / queries;
        let start = self.matrix.panel_start(self.own - (first + queries - 1));
        let width = self.own - first + keys - start;
        buffer.resize(queries * width, 0.0);
        self.matrix.multiply(rows, start, &mut buffer.chunks_exact_mut(width).collect::<Vec<_>>());
        for (index, (scores, relative)) in scores.chunks_exact_mut(keys).zip(buffer.chunks_exact(width)).enumerate() {
            kernels.add(scores, &relative[self.own - first - index - start..]);
        }
    }
}

impl Head {
    /// A key whose `log_counts` is ln(n) weighs as n copies of itself; those past its end count once.
    pub fn new(kernels: Kernels, role: Role, keys: View, values: View, log_counts: &[f32]) -> Self {
        let count = keys.rows;
        let width = keys.width;
        let mut head = Self {
            kernels,
            keys: Matrix::new(kernels, role, count, width),
            values: Matrix::new(kernels, role, width, count),
        };
        // What all keys share cancels in the softmax, and would use up their eight bits.
        let mean = mean_row(keys);
        let scale = (width as f32).sqrt().recip();
        let mut buffer = Vec::with_capacity(count * width);
        for index in 0..count {
            buffer.extend(keys.row(index).iter().zip(&mean).map(|(key, mean)| (key - mean) * scale));
        }
        head.keys.set(0, View::new(&buffer, width));
        head.keys.biases_mut()[..log_counts.len()].copy_from_slice(log_counts);
        // Weights add up to 1, so what all values share comes back as a bias.
        let mean = mean_row(values);
        for index in 0..count {
            for (column, (value, mean)) in values.row(index).iter().zip(&mean).enumerate() {
                buffer[column * count + index] = value - mean;
            }
        }
        head.values.set(0, View::new(&buffer, count));
        head.values.biases_mut().copy_from_slice(&mean);
        head
    }

    /// Writes each query's result to its slice of `out`. `watch` sees its number, its weights and their sum.
    pub fn attend(
        &self,
        queries: View,
        scratch: &mut AttentionScratch,
        out: &mut [&mut [f32]],
        watch: impl FnMut(usize, &[f32], f32),
    ) {
        self.attend_with(queries, None, scratch, out, watch);
    }

    /// The same without a watcher. Unlike `attend` it is not generic, so it is compiled and optimised in this crate.
    pub fn attend_all(&self, queries: View, relative: Option<RelativeKeys>, out: &mut [&mut [f32]]) {
        self.attend_with(queries, relative, &mut AttentionScratch::default(), out, |_, _, _| {});
    }

    fn attend_with(
        &self,
        queries: View,
        relative: Option<RelativeKeys>,
        scratch: &mut AttentionScratch,
        out: &mut [&mut [f32]],
        mut watch: impl FnMut(usize, &[f32], f32),
    ) {
        let count = self.keys.outputs();
        let format = self.values.format();
        let AttentionScratch { rows, scores, relative_scores } = scratch;
        for (batch, out) in out.chunks_mut(QUERIES).enumerate() {
            scores.resize(out.len() * count, 0.0);
            self.keys.apply(queries.rows(batch * QUERIES, QUERIES), rows, scores);
            if let Some(relative) = relative {
                relative.add_scores(self.kernels, rows, batch * QUERIES, scores, relative_scores);
            }
            rows.start(format, out.len(), count);
            self.kernels.vectorised(
                #[inline(always)]
                || {
                    for (index, weights) in scores.chunks_exact_mut(count).enumerate() {
                        let total = exponentiate(weights);
                        rows.push(format, weights, (0.0, 1.0), total);
                        rows.scale_last(total.recip());
                        watch(batch * QUERIES + index, weights, total);
                    }
                },
            );
            self.values.multiply(rows, 0, out);
        }
    }
}

fn mean_row(rows: View) -> Vec<f32> {
    let mut sums = vec![0.0; rows.width];
    for index in 0..rows.rows {
        sums.iter_mut().zip(rows.row(index)).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().map(|sum| sum / rows.rows as f32).collect()
}
