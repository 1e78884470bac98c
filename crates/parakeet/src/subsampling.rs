//! Features to the encoder's frames, by convolutions that each halve both time and frequency.
//!
//! A row here is one moment: for each band, its channels.

use std::ops::Range;

use misheard_kernels::{Activation, Kernels, Matrix, Role, View};
use misheard_models::{Error, Scratch, Weights, transposed};
use rayon::prelude::*;

use crate::config::EncoderConfig;

const TAPS: usize = 9;
/// Computed together. The first convolution's output for all the audio would take 3 MB a second.
const FRAMES_AT_A_TIME: usize = 8;

pub(crate) struct Subsampling {
    kernels: Kernels,
    bands: usize,
    first: Matrix,
    later: Vec<Separable>,
    projection: Matrix,
}

/// Each channel is filtered alone, and then they are mixed.
struct Separable {
    /// For each tap, a weight for each channel.
    taps: Vec<f32>,
    biases: Vec<f32>,
    mix: Matrix,
}

impl Subsampling {
    pub fn load(weights: &Weights, config: &EncoderConfig) -> Result<Self, Error> {
        let channels = config.subsampling_conv_channels;
        let name = |index: u32| format!("encoder.subsampling.layers.{index}");
        let filters = |index| weights.values(&format!("{}.weight", name(index)), &[channels, 1, 3, 3]);
        let first_filters = filters(0)?;
        let mut first = Matrix::new(weights.kernels, Role::Exact, channels, TAPS);
        first.set(0, View::new(&first_filters, TAPS));
        first.biases_mut().copy_from_slice(&weights.biases(&name(0), channels)?);
        let separable = |level: u32| {
            Ok(Separable {
                taps: transposed(&filters(3 * level - 1)?, TAPS),
                biases: weights.biases(&name(3 * level - 1), channels)?,
                mix: weights.linear(&[&name(3 * level)], [channels, channels], Role::Fine)?,
            })
        };
        let later = (1..config.subsampling_factor.ilog2()).map(separable).collect::<Result<_, Error>>()?;
        let shape = [config.hidden_size, channels * config.num_mel_bins / config.subsampling_factor];
        let mut projection = weights.linear(&["encoder.subsampling.linear"], shape, Role::Fine)?;
        if config.scale_input {
            projection.scale((config.hidden_size as f32).sqrt());
        }
        Ok(Self { kernels: weights.kernels, bands: config.num_mel_bins, first, later, projection })
    }

    pub fn apply(&self, features: &[f32]) -> Vec<f32> {
        let level = 1 + self.later.len();
        let width = self.projection.outputs();
        let mut frames = vec![0.0; self.row_count(features, level) * width];
        let pieces = frames.par_chunks_mut(FRAMES_AT_A_TIME * width).enumerate();
        pieces.for_each_init(Scratch::default, |scratch, (piece, out)| {
            let first = piece * FRAMES_AT_A_TIME;
            let rows = self.rows(features, level, first..first + out.len() / width, scratch);
            let by_channel = rows.chunks(self.projection.inputs()).map(|row| transposed(row, self.first.outputs()));
            let by_channel = Vec::from_iter(by_channel).concat();
            self.projection.apply(View::new(&by_channel, self.projection.inputs()), &mut scratch.rows, out);
        });
        frames
    }

    fn row_count(&self, features: &[f32], level: usize) -> usize {
        (features.len() / self.bands).div_ceil(1 << level)
    }

    /// The `wanted` rows after `level` convolutions.
    fn rows(&self, features: &[f32], level: usize, wanted: Range<usize>, scratch: &mut Scratch) -> Vec<f32> {
        if level == 0 {
            return features[wanted.start * self.bands..wanted.end * self.bands].to_vec();
        }
        let needed = (2 * wanted.start).saturating_sub(1)..(2 * wanted.end).min(self.row_count(features, level - 1));
        let inputs = self.rows(features, level - 1, needed.clone(), scratch);
        let bands = self.bands >> (level - 1);
        let separable = level.checked_sub(2).map(|index| &self.later[index]);
        let matrix = separable.map_or(&self.first, |separable| &separable.mix);
        let mut filtered = vec![0.0; wanted.len() * bands / 2 * matrix.inputs()];
        for (index, out) in filtered.chunks_exact_mut(matrix.inputs()).enumerate() {
            let centre_row = 2 * (wanted.start + index / (bands / 2));
            let centre_band = 2 * (index % (bands / 2));
            // Past the edges lie zeros.
            let places = (0..TAPS).filter_map(|tap| {
                let row = (centre_row + tap / 3).checked_sub(1).filter(|row| needed.contains(row))?;
                let band = (centre_band + tap % 3).checked_sub(1)?;
                Some((tap, (row - needed.start) * bands + band))
            });
            let Some(Separable { taps, biases, .. }) = separable else {
                places.for_each(|(tap, place)| out[tap] = inputs[place]);
                continue;
            };
            out.copy_from_slice(biases);
            for (tap, place) in places {
                self.kernels.add_products(out, &taps[tap * biases.len()..], &inputs[place * biases.len()..]);
            }
        }
        let mut rows = Vec::new();
        scratch.project(matrix, &filtered, &mut rows);
        self.kernels.activate(Activation::Relu, &mut rows);
        rows
    }
}
