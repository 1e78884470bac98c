//! The transformer over the extractor's frames, in its two arrangements of normalisation.

use misheard_kernels::{Activation, Kernels, Matrix, Role, View};
use misheard_models::{Error, FeedForward, Norm, Scratch, Weights, block_rows, self_attention};
use rayon::prelude::*;

use crate::config::{Config, EPSILON};
use crate::positions::Positions;

pub(crate) struct Encoder {
    kernels: Kernels,
    input_norm: Option<Norm>,
    projection: Matrix,
    positions: Positions,
    layers: Vec<Layer>,
    /// After the layers if they normalise their inputs, and else before them.
    norm: Norm,
    normalises_inputs: bool,
    heads: usize,
}

struct Layer {
    query_key_value: Matrix,
    attention_out: Matrix,
    attention_norm: Norm,
    feed_forward: FeedForward,
    final_norm: Norm,
    adapter: Option<(Norm, FeedForward)>,
}

impl Layer {
    fn load(weights: &Weights, config: &Config, index: usize) -> Result<Self, Error> {
        let width = config.hidden_size;
        let name = |part: &str| format!("encoder.layers.{index}.{part}");
        let [query, key, value, out] = ["q", "k", "v", "out"].map(|part| name(&format!("attention.{part}_proj")));
        let [widen, narrow] = ["feed_forward.intermediate_dense", "feed_forward.output_dense"].map(name);
        let adapter = |hidden: usize| {
            let narrow = weights.linear(&[&name("adapter_layer.linear_1")], [hidden, width], Role::Exact)?;
            let widen = weights.linear(&[&name("adapter_layer.linear_2")], [width, hidden], Role::Exact)?;
            let norm = Norm::load(weights, &name("adapter_layer.norm"), width, EPSILON)?;
            Ok::<_, Error>((norm, FeedForward::new(weights.kernels, narrow, Activation::Relu, widen)))
        };
        Ok(Self {
            query_key_value: weights.linear(&[&query, &key, &value], [width, width], Role::Bulk)?,
            attention_out: weights.linear(&[&out], [width, width], Role::Bulk)?,
            attention_norm: Norm::load(weights, &name("layer_norm"), width, config.layer_norm_eps)?,
            feed_forward: FeedForward::load(weights, [&widen, &narrow], width, config.intermediate_size, Role::Bulk)?,
            final_norm: Norm::load(weights, &name("final_layer_norm"), width, config.layer_norm_eps)?,
            adapter: config.adapter_attn_dim.filter(|_| config.do_stable_layer_norm).map(adapter).transpose()?,
        })
    }
}

impl Encoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let width = config.hidden_size;
        let inputs = config.conv_dim[config.conv_dim.len() - 1];
        let input_norm = || Norm::load(weights, "feature_projection.layer_norm", inputs, config.layer_norm_eps);
        let layers = (0..config.num_hidden_layers).into_par_iter().map(|index| Layer::load(weights, config, index));
        Ok(Self {
            kernels: weights.kernels,
            input_norm: config.feat_proj_layer_norm.unwrap_or(true).then(input_norm).transpose()?,
            projection: weights.linear(&["feature_projection.projection"], [width, inputs], Role::Exact)?,
            positions: Positions::load(weights, config)?,
            layers: layers.collect::<Result<_, _>>()?,
            norm: Norm::load(weights, "encoder.layer_norm", width, config.layer_norm_eps)?,
            normalises_inputs: config.do_stable_layer_norm,
            heads: config.num_attention_heads,
        })
    }

    pub fn encode(&self, frames: Vec<f32>) -> Vec<f32> {
        let width = self.projection.outputs();
        let frames = self.input_norm.as_ref().map(|norm| norm.apply(&frames)).unwrap_or(frames);
        let mut stream = Vec::new();
        Scratch::default().project(&self.projection, &frames, &mut stream);
        self.positions.add(&mut stream);
        if !self.normalises_inputs {
            stream = self.norm.apply(&stream);
        }
        let size = block_rows(stream.len() / width) * width;
        let mut projected = vec![0.0; 3 * stream.len()];
        let mut attended = vec![0.0; stream.len()];
        for layer in &self.layers {
            let blocks = stream.par_chunks(size).zip(projected.par_chunks_mut(3 * size));
            blocks.for_each_init(Scratch::default, |scratch, (block, out)| {
                let normalised = self.normalises_inputs.then(|| layer.attention_norm.apply(block));
                scratch.project_into(&layer.query_key_value, normalised.as_deref().unwrap_or(block), out);
            });
            self_attention(self.kernels, View::new(&projected, 3 * width), self.heads, &[], &mut attended);
            let blocks = stream.par_chunks_mut(size).zip(attended.par_chunks(size));
            blocks.for_each_init(Scratch::default, |scratch, (block, attended)| {
                scratch.add_projection(self.kernels, &layer.attention_out, attended, block);
                self.after_attention(layer, block, scratch);
            });
        }
        if self.normalises_inputs { self.norm.apply(&stream) } else { stream }
    }

    fn after_attention(&self, layer: &Layer, block: &mut [f32], scratch: &mut Scratch) {
        if self.normalises_inputs {
            layer.feed_forward.add(&layer.final_norm.apply(block), block, scratch);
            if let Some((norm, adapter)) = &layer.adapter {
                adapter.add(&norm.apply(block), block, scratch);
            }
        } else {
            let normalised = layer.attention_norm.apply(block);
            block.copy_from_slice(&normalised);
            layer.feed_forward.add(&normalised, block, scratch);
            block.copy_from_slice(&layer.final_norm.apply(block));
        }
    }
}
