//! Features to one vector for each 80 ms.

use misheard_kernels::{Activation, Kernels, Role, View};
use misheard_models::{Error, FeedForward, Norm, Scratch, Weights, block_rows, relative_self_attention};
use rayon::prelude::*;

use crate::attention::{Attention, sinusoids};
use crate::config::{EPSILON, EncoderConfig};
use crate::convolution::Convolution;
use crate::subsampling::Subsampling;

pub(crate) struct Encoder {
    kernels: Kernels,
    subsampling: Subsampling,
    layers: Vec<Layer>,
    width: usize,
    heads: usize,
}

struct Layer {
    first_step: HalfStep,
    attention: Attention,
    convolution: Convolution,
    second_step: HalfStep,
    final_norm: Norm,
}

/// A feed-forward layer, of which half is added.
struct HalfStep {
    norm: Norm,
    feed_forward: FeedForward,
}

impl HalfStep {
    fn load(weights: &Weights, layer: &str, part: &str, config: &EncoderConfig) -> Result<Self, Error> {
        let width = config.hidden_size;
        let hidden = config.intermediate_size;
        let widen = weights.linear(&[&format!("{layer}.{part}.linear1")], [hidden, width], Role::Bulk)?;
        let mut narrow = weights.linear(&[&format!("{layer}.{part}.linear2")], [width, hidden], Role::Bulk)?;
        narrow.scale(0.5);
        Ok(Self {
            norm: Norm::load(weights, &format!("{layer}.norm_{part}"), width, EPSILON)?,
            feed_forward: FeedForward::new(weights.kernels, widen, Activation::Silu, narrow),
        })
    }

    fn add(&self, block: &mut [f32], scratch: &mut Scratch) {
        self.feed_forward.add(&self.norm.apply(block), block, scratch);
    }
}

impl Encoder {
    /// It will take up to `max_features` rows of features.
    pub fn load(weights: &Weights, config: &EncoderConfig, max_features: usize) -> Result<Self, Error> {
        let width = config.hidden_size;
        let subsampling = Subsampling::load(weights, config)?;
        let sinusoids = sinusoids(max_features.div_ceil(config.subsampling_factor), width);
        let layer = |index| {
            let name = &format!("encoder.layers.{index}");
            Ok(Layer {
                first_step: HalfStep::load(weights, name, "feed_forward1", config)?,
                attention: Attention::load(weights, name, config, &sinusoids)?,
                convolution: Convolution::load(weights, name, config)?,
                second_step: HalfStep::load(weights, name, "feed_forward2", config)?,
                final_norm: Norm::load(weights, &format!("{name}.norm_out"), width, EPSILON)?,
            })
        };
        let layers = (0..config.num_hidden_layers).into_par_iter().map(layer).collect::<Result<_, Error>>()?;
        Ok(Self { kernels: weights.kernels, subsampling, layers, width, heads: config.num_attention_heads })
    }

    /// Threads share the frames in blocks, and meet where a frame needs others: in attention and in the convolution.
    pub fn encode(&self, features: &[f32]) -> Vec<f32> {
        let Self { kernels, width, heads, .. } = *self;
        let mut stream = self.subsampling.apply(features);
        let rows = block_rows(stream.len() / width);
        let size = rows * width;
        let mut scratches = Vec::from_iter(stream.chunks(size).map(|_| Scratch::default()));
        let mut projected = vec![0.0; 3 * stream.len()];
        let mut attended = vec![0.0; stream.len()];
        let mut gated = vec![0.0; stream.len()];
        for Layer { first_step, attention, convolution, second_step, final_norm } in &self.layers {
            let blocks = (stream.par_chunks_mut(size), projected.par_chunks_mut(3 * size), &mut scratches);
            blocks.into_par_iter().for_each(|(block, out, scratch)| {
                first_step.add(block, scratch);
                scratch.project_into(&attention.query_key_value, &attention.norm.apply(block), out);
            });
            relative_self_attention(
                kernels,
                View::new(&projected, 3 * width),
                heads,
                &attention.distances,
                &mut attended,
            );
            let blocks =
                (stream.par_chunks_mut(size), attended.par_chunks(size), gated.par_chunks_mut(size), &mut scratches);
            blocks.into_par_iter().for_each(|(block, attended, gated, scratch)| {
                scratch.add_projection(kernels, &attention.out, attended, block);
                convolution.gate(block, gated, scratch);
            });
            stream.par_chunks_mut(size).zip(&mut scratches).enumerate().for_each(|(index, (block, scratch))| {
                convolution.add(&gated, index * rows, block, scratch);
                second_step.add(block, scratch);
                block.copy_from_slice(&final_norm.apply(block));
            });
        }
        stream
    }
}
