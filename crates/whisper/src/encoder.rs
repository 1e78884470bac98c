//! Audio to one vector for each 20 ms.
//!
//! Whisper pads every window to 30 s and depends on that padding: without it the decoder loops. But padded frames
//! differ only by position, so it is enough to encode every ninth, and to weight it nine times in attention.

use misheard_kernels::{Activation, Kernels, Matrix, Role, View};
use misheard_models::{BLOCK, Error, FeedForward, Norm, Scratch, Weights, self_attention};
use rayon::prelude::*;
use strum::{Display, EnumString, VariantNames};

use crate::config::{Config, EPSILON, POSITIONS};
use crate::mel::{HOP, Mel};

/// Frames of padding that are all encoded: those next to the audio, and those at the edge.
const WHOLE_AFTER_AUDIO: usize = 25;
const WHOLE_AT_END: usize = 8;
const THINNING: usize = 9;

/// How the silence that fills a window to 30 s is computed.
#[derive(Clone, Copy, Debug, Default, Display, EnumString, PartialEq, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Padding {
    /// Every ninth frame, weighted nine times.
    #[default]
    Thinned,
    /// Every frame, as in the original.
    Full,
}

pub(crate) struct Encoder {
    kernels: Kernels,
    mel: Mel,
    convolutions: [Matrix; 2],
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
    heads: usize,
}

struct Layer {
    attention_norm: Norm,
    query_key_value: Matrix,
    attention_out: Matrix,
    final_norm: Norm,
    feed_forward: FeedForward,
}

pub(crate) struct Encoded {
    pub rows: Vec<f32>,
    /// The log of each row's weight in attention.
    pub log_counts: Vec<f32>,
    /// The first this many rows are the audio.
    pub audio_frames: usize,
}

impl Encoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let width = config.d_model;
        let layer = |index| {
            let name = |part: &str| format!("encoder.layers.{index}.{part}");
            let [query, key, value, out] = ["q", "k", "v", "out"].map(|part| name(&format!("self_attn.{part}_proj")));
            Ok(Layer {
                attention_norm: Norm::load(weights, &name("self_attn_layer_norm"), width, EPSILON)?,
                query_key_value: weights.linear(&[&query, &key, &value], [width, width], Role::Bulk)?,
                attention_out: weights.linear(&[&out], [width, width], Role::Bulk)?,
                final_norm: Norm::load(weights, &name("final_layer_norm"), width, EPSILON)?,
                feed_forward: FeedForward::load(
                    weights,
                    [&name("fc1"), &name("fc2")],
                    width,
                    config.encoder_ffn_dim,
                    Role::Bulk,
                )?,
            })
        };
        Ok(Self {
            kernels: weights.kernels,
            convolutions: [
                weights.convolution("encoder.conv1", [width, config.num_mel_bins, 3], Role::Fine)?,
                weights.convolution("encoder.conv2", [width, width, 3], Role::Fine)?,
            ],
            mel: Mel::new(config.num_mel_bins),
            positions: weights.values("encoder.embed_positions.weight", &[POSITIONS, width])?,
            layers: (0..config.encoder_layers).into_par_iter().map(layer).collect::<Result<_, _>>()?,
            norm: Norm::load(weights, "encoder.layer_norm", width, EPSILON)?,
            heads: config.encoder_attention_heads,
        })
    }

    pub fn features(&self, samples: &[f32]) -> Vec<f32> {
        self.mel.features(samples, 2 * POSITIONS)
    }

    pub fn encode(&self, samples: &[f32], padding: Padding) -> Encoded {
        let width = self.positions.len() / POSITIONS;
        let audio_frames = samples.len().div_ceil(2 * HOP).clamp(1, POSITIONS);
        // Four frames after the audio, the convolutions give the same for each frame but the very last.
        let distinct = POSITIONS.min(audio_frames + 4);
        let features = self.mel.features(samples, 2 * distinct);
        let convolved = self.convolve(1, &self.convolve(0, &features));
        let frames = frames_to_encode(audio_frames, padding);
        let mut stream = Vec::with_capacity(frames.len() * width);
        for &(frame, _) in &frames {
            let row = if frame == POSITIONS - 1 { distinct - 1 } else { frame.min(distinct - 2) };
            let row = View::new(&convolved, width).row(row);
            let position = View::new(&self.positions, width).row(frame);
            stream.extend(row.iter().zip(position).map(|(value, position)| value + position));
        }
        drop(convolved);
        let log_counts: Vec<f32> = frames.iter().map(|&(_, count)| (count as f32).ln()).collect();
        let mut projected = vec![0.0; 3 * stream.len()];
        let mut attended = vec![0.0; stream.len()];
        for layer in &self.layers {
            let blocks = stream.par_chunks(BLOCK * width).zip(projected.par_chunks_mut(BLOCK * 3 * width));
            blocks.for_each_init(Scratch::default, |scratch, (block, out)| {
                layer.query_key_value.apply(
                    View::new(&layer.attention_norm.apply(block), width),
                    &mut scratch.rows,
                    out,
                );
            });
            self_attention(self.kernels, View::new(&projected, 3 * width), self.heads, &log_counts, &mut attended);
            let blocks = stream.par_chunks_mut(BLOCK * width).zip(attended.par_chunks(BLOCK * width));
            blocks.for_each_init(Scratch::default, |scratch, (block, attended)| {
                scratch.add_projection(self.kernels, &layer.attention_out, attended, block);
                layer.feed_forward.add(&layer.final_norm.apply(block), block, scratch);
            });
        }
        drop((projected, attended));
        Encoded { rows: self.norm.apply(&stream), log_counts, audio_frames }
    }

    /// Three rows at a time, with a row of zeros at each end. The second convolution takes every other step.
    fn convolve(&self, index: usize, rows: &[f32]) -> Vec<f32> {
        let matrix = &self.convolutions[index];
        let step = index + 1;
        let channels = matrix.inputs() / 3;
        let padded = [&vec![0.0; channels][..], rows, &vec![0.0; channels]].concat();
        let triples =
            View { values: &padded, rows: rows.len() / channels / step, width: 3 * channels, stride: step * channels };
        let mut out = vec![0.0; triples.rows * matrix.outputs()];
        out.par_chunks_mut(BLOCK * matrix.outputs()).enumerate().for_each_init(
            Scratch::default,
            |scratch, (block, out)| {
                matrix.apply(triples.rows(block * BLOCK, BLOCK), &mut scratch.rows, out);
                self.kernels.activate(Activation::Gelu, out);
            },
        );
        out
    }
}

/// The frames to encode, each with its weight.
fn frames_to_encode(audio_frames: usize, padding: Padding) -> Vec<(usize, usize)> {
    let thin_from = if padding == Padding::Full { POSITIONS } else { POSITIONS.min(audio_frames + WHOLE_AFTER_AUDIO) };
    let thin_until = thin_from.max(POSITIONS - WHOLE_AT_END);
    let thinned = (thin_from..thin_until).step_by(THINNING).map(|first| {
        let count = THINNING.min(thin_until - first);
        (first + count / 2, count)
    });
    (0..thin_from)
        .map(|frame| (frame, 1))
        .chain(thinned)
        .chain((thin_until..POSITIONS).map(|frame| (frame, 1)))
        .collect()
}
