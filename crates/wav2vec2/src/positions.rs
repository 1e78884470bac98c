//! The wide convolution that tells each frame where it is among its neighbours.

use misheard_kernels::{Activation, Kernels, Matrix, Role, Rows, View};
use misheard_models::{Error, Weights, head_slices, transposed};
use rayon::prelude::*;

use crate::config::Config;

const NAME: &str = "encoder.pos_conv_embed.conv";
/// Each is thousands of numbers wide.
const WINDOWS_AT_A_TIME: usize = 24;

pub(crate) struct Positions {
    kernels: Kernels,
    /// Each sees only its own channels.
    groups: Vec<Matrix>,
}

impl Positions {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let taps = config.num_conv_pos_embeddings;
        let channels = config.hidden_size / config.num_conv_pos_embedding_groups;
        let filters = filters(weights, [config.hidden_size, channels, taps])?;
        let biases = weights.biases(NAME, config.hidden_size)?;
        let group = |(filters, biases): (&[f32], &[f32])| {
            let mut matrix = Matrix::new(weights.kernels, Role::Bulk, channels, taps * channels);
            for (output, by_channel) in filters.chunks(channels * taps).enumerate() {
                matrix.set(output, View::new(&transposed(by_channel, taps), taps * channels));
            }
            matrix.biases_mut().copy_from_slice(biases);
            matrix
        };
        let groups =
            filters.par_chunks(channels * channels * taps).zip(biases.par_chunks(channels)).map(group).collect();
        Ok(Self { kernels: weights.kernels, groups })
    }

    pub fn add(&self, stream: &mut [f32]) {
        let channels = self.groups[0].outputs();
        let groups = head_slices(stream, self.groups.len() * channels, self.groups.len());
        groups.into_par_iter().zip(&self.groups).for_each(|(mut frames, matrix)| {
            let margin = vec![0.0; matrix.inputs() / channels / 2 * channels];
            let padded =
                [&margin[..], &frames.iter().flat_map(|frame| &**frame).copied().collect::<Vec<_>>(), &margin].concat();
            let windows = View { values: &padded, rows: frames.len(), width: matrix.inputs(), stride: channels };
            let mut rounded = Rows::default();
            for (index, frames) in frames.chunks_mut(WINDOWS_AT_A_TIME).enumerate() {
                let mut out = vec![0.0; frames.len() * channels];
                matrix.apply(windows.rows(index * WINDOWS_AT_A_TIME, WINDOWS_AT_A_TIME), &mut rounded, &mut out);
                self.kernels.activate(Activation::Gelu, &mut out);
                frames.iter_mut().zip(out.chunks(channels)).for_each(|(frame, out)| self.kernels.add(frame, out));
            }
        });
    }
}

/// They are stored as directions, and a length for each tap. PyTorch has had two names for those.
fn filters(weights: &Weights, shape: [usize; 3]) -> Result<Vec<f32>, Error> {
    let taps = shape[2];
    let [lengths, directions] = match weights.has(&format!("{NAME}.weight_g")) {
        true => ["weight_g", "weight_v"],
        false => ["parametrizations.weight.original0", "parametrizations.weight.original1"],
    };
    let lengths = weights.values(&format!("{NAME}.{lengths}"), &[1, 1, taps])?;
    let mut filters = weights.values(&format!("{NAME}.{directions}"), &shape)?;
    let mut squares = vec![0.0_f64; taps];
    for row in filters.chunks(taps) {
        squares.iter_mut().zip(row).for_each(|(square, &weight)| *square += f64::from(weight * weight));
    }
    let factors = Vec::from_iter(lengths.iter().zip(squares).map(|(length, square)| length / square.sqrt() as f32));
    for row in filters.chunks_mut(taps) {
        row.iter_mut().zip(&factors).for_each(|(weight, factor)| *weight *= factor);
    }
    Ok(filters)
}
