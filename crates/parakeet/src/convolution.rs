//! The convolution of a Conformer layer: a gate, a filter over time for each channel, and a projection.

use misheard_kernels::{Activation, Kernels, Matrix, Role};
use misheard_models::{Error, Norm, Scratch, Weights, transposed};

use crate::config::{EPSILON, EncoderConfig};

pub(crate) struct Convolution {
    kernels: Kernels,
    norm: Norm,
    value_and_gate: Matrix,
    /// For each tap, a weight for each channel. The batch normalisation is folded into these and the biases.
    taps: Vec<f32>,
    biases: Vec<f32>,
    out: Matrix,
}

impl Convolution {
    pub fn load(weights: &Weights, layer: &str, config: &EncoderConfig) -> Result<Self, Error> {
        let width = config.hidden_size;
        let name = |part: &str| format!("{layer}.conv.{part}");
        let mut filters = weights.values(&name("depthwise_conv.weight"), &[width, 1, config.conv_kernel_size])?;
        let mut biases = weights.biases(&name("depthwise_conv"), width)?;
        let of_norm = |part: &str| weights.values(&name(&format!("norm.{part}")), &[width]);
        let gains = of_norm("weight")?;
        let shifts = of_norm("bias")?;
        let means = of_norm("running_mean")?;
        let variances = of_norm("running_var")?;
        for (channel, filter) in filters.chunks_mut(config.conv_kernel_size).enumerate() {
            let factor = gains[channel] / (variances[channel] + EPSILON).sqrt();
            filter.iter_mut().for_each(|weight| *weight *= factor);
            biases[channel] = (biases[channel] - means[channel]) * factor + shifts[channel];
        }
        Ok(Self {
            kernels: weights.kernels,
            norm: Norm::load(weights, &format!("{layer}.norm_conv"), width, EPSILON)?,
            value_and_gate: weights.linear(&[&name("pointwise_conv1")], [2 * width, width], Role::Bulk)?,
            taps: transposed(&filters, config.conv_kernel_size),
            biases,
            out: weights.linear(&[&name("pointwise_conv2")], [width, width], Role::Bulk)?,
        })
    }

    /// The first half, in which each frame stands alone.
    pub fn gate(&self, block: &[f32], gated: &mut [f32], scratch: &mut Scratch) {
        let width = self.biases.len();
        let mut pairs = Vec::new();
        scratch.project(&self.value_and_gate, &self.norm.apply(block), &mut pairs);
        gated.fill(0.0);
        for (pair, out) in pairs.chunks_exact_mut(2 * width).zip(gated.chunks_exact_mut(width)) {
            let (values, gates) = pair.split_at_mut(width);
            self.kernels.activate(Activation::Sigmoid, gates);
            self.kernels.add_products(out, values, gates);
        }
    }

    /// Adds the second half to `block`, whose frames are those of `gated` from `first` on.
    pub fn add(&self, gated: &[f32], first: usize, block: &mut [f32], scratch: &mut Scratch) {
        let width = self.biases.len();
        let reach = self.taps.len() / width / 2;
        let mut filtered = self.biases.repeat(block.len() / width);
        for (frame, out) in (first..).zip(filtered.chunks_exact_mut(width)) {
            let taps = self.taps.chunks_exact(width).skip(reach.saturating_sub(frame));
            for (weights, inputs) in taps.zip(gated[frame.saturating_sub(reach) * width..].chunks_exact(width)) {
                self.kernels.add_products(out, weights, inputs);
            }
        }
        self.kernels.activate(Activation::Silu, &mut filtered);
        scratch.add_projection(self.kernels, &self.out, &filtered, block);
    }
}
