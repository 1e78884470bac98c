//! Samples to one vector for each 20 ms, by a stack of convolutions.

use misheard_kernels::{Activation, Kernels, Matrix, Role, Rows, View};
use misheard_models::{Error, Norm, Weights};
use rayon::prelude::*;

use crate::config::{Config, EPSILON, ExtractorNorm};

/// Computed together. The first convolution's output for all the audio would take 6 MB a second.
const FRAMES_AT_A_TIME: usize = 16;

pub(crate) struct Extractor {
    kernels: Kernels,
    layers: Vec<Convolution>,
    group_norm: Option<GroupNorm>,
}

struct Convolution {
    matrix: Matrix,
    taps: usize,
    stride: usize,
    norm: Option<Norm>,
}

/// Gives each channel of the first convolution a set mean and spread over time.
struct GroupNorm {
    filters: Vec<f32>,
    gains: Vec<f32>,
    biases: Vec<f32>,
}

impl Extractor {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let name = |index: usize, part: &str| format!("feature_extractor.conv_layers.{index}.{part}");
        let layer = |index: usize| {
            let outputs = config.conv_dim[index];
            let taps = config.conv_kernel[index];
            let (channels, role) = if index == 0 { (1, Role::Exact) } else { (config.conv_dim[index - 1], Role::Bulk) };
            let norm = || Norm::load(weights, &name(index, "layer_norm"), outputs, EPSILON);
            Ok(Convolution {
                matrix: weights.convolution(&name(index, "conv"), [outputs, channels, taps], role)?,
                taps,
                stride: config.conv_stride[index],
                norm: (config.feat_extract_norm == ExtractorNorm::Layer).then(norm).transpose()?,
            })
        };
        let group_norm = || {
            let channels = config.conv_dim[0];
            Ok::<_, Error>(GroupNorm {
                filters: weights.values(&name(0, "conv.weight"), &[channels, 1, config.conv_kernel[0]])?,
                gains: weights.values(&name(0, "layer_norm.weight"), &[channels])?,
                biases: weights.values(&name(0, "layer_norm.bias"), &[channels])?,
            })
        };
        Ok(Self {
            kernels: weights.kernels,
            layers: (0..config.conv_dim.len()).into_par_iter().map(layer).collect::<Result<_, Error>>()?,
            group_norm: (config.feat_extract_norm == ExtractorNorm::Group).then(group_norm).transpose()?,
        })
    }

    /// Samples from one frame to the next.
    pub fn hop(&self) -> usize {
        self.layers.iter().map(|layer| layer.stride).product()
    }

    /// How many samples so many frames are made from.
    pub fn reach(&self, frames: usize) -> usize {
        self.layers.iter().rev().fold(frames, |count, layer| (count - 1) * layer.stride + layer.taps)
    }

    /// There must be samples for at least one frame.
    pub fn apply(&self, samples: &[f32]) -> Vec<f32> {
        let first = &self.layers[0];
        let normalised = self.group_norm.as_ref().map(|norm| norm.fold(self.kernels, first.windows(samples)));
        let width = self.layers[self.layers.len() - 1].matrix.outputs();
        let mut frames = vec![0.0; ((samples.len() - self.reach(1)) / self.hop() + 1) * width];
        frames.par_chunks_mut(FRAMES_AT_A_TIME * width).enumerate().for_each_init(
            Rows::default,
            |rounded, (piece, out)| {
                let mut rows =
                    samples[piece * FRAMES_AT_A_TIME * self.hop()..][..self.reach(out.len() / width)].to_vec();
                for (index, layer) in self.layers.iter().enumerate() {
                    let matrix = normalised.as_ref().filter(|_| index == 0).unwrap_or(&layer.matrix);
                    let windows = layer.windows(&rows);
                    let mut next = vec![0.0; windows.rows * matrix.outputs()];
                    matrix.apply(windows, rounded, &mut next);
                    rows = layer.norm.as_ref().map(|norm| norm.apply(&next)).unwrap_or(next);
                    self.kernels.activate(Activation::Gelu, &mut rows);
                }
                out.copy_from_slice(&rows);
            },
        );
        frames
    }
}

impl Convolution {
    fn windows<'a>(&self, values: &'a [f32]) -> View<'a> {
        let width = self.matrix.inputs();
        let stride = self.stride * width / self.taps;
        View { values, rows: (values.len() - width) / stride + 1, width, stride }
    }
}

impl GroupNorm {
    /// The first convolution and this normalisation as one matrix, for these windows of samples. A channel's mean and
    /// variance follow from those of the windows, so its values need never be held.
    fn fold(&self, kernels: Kernels, windows: View) -> Matrix {
        let taps = windows.width;
        let (means, covariances) = moments(windows);
        let mut matrix = Matrix::new(kernels, Role::Exact, self.gains.len(), taps);
        for (channel, filter) in self.filters.chunks(taps).enumerate() {
            let apply = |values: &[f64]| {
                filter.iter().zip(values).map(|(&weight, value)| f64::from(weight) * value).sum::<f64>()
            };
            let variance = apply(&Vec::from_iter(covariances.chunks(taps).map(apply)));
            let factor = self.gains[channel] / (variance.max(0.0) as f32 + EPSILON).sqrt();
            matrix.set(channel, View::new(&Vec::from_iter(filter.iter().map(|weight| weight * factor)), taps));
            matrix.biases_mut()[channel] = self.biases[channel] - apply(&means) as f32 * factor;
        }
        matrix
    }
}

/// The mean of each column, and the covariance of each pair.
fn moments(rows: View) -> (Vec<f64>, Vec<f64>) {
    let mut means = vec![0.0; rows.width];
    let mut covariances = vec![0.0; rows.width * rows.width];
    for row in (0..rows.rows).map(|index| rows.row(index)) {
        for ((&a, mean), products) in row.iter().zip(&mut means).zip(covariances.chunks_exact_mut(rows.width)) {
            let share = f64::from(a) / rows.rows as f64;
            *mean += share;
            products.iter_mut().zip(row).for_each(|(product, &b)| *product += share * f64::from(b));
        }
    }
    for (index, covariance) in covariances.iter_mut().enumerate() {
        *covariance -= means[index / rows.width] * means[index % rows.width];
    }
    (means, covariances)
}
