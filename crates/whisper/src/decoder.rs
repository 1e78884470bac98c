//! Tokens so far, and the audio, to the logits of the next token. All beams go through as one batch.

use std::sync::Arc;

use misheard_kernels::{AttentionScratch, Head, Kernels, Matrix, Role, View};
use misheard_models::{BLOCK, Error, FeedForward, Norm, Scratch, Weights, head_slices};
use rayon::prelude::*;

use crate::config::{Config, EPSILON};
use crate::encoder::Encoded;

pub(crate) struct Decoder {
    kernels: Kernels,
    embedding: Matrix,
    /// Where a fine-tune has untied it from the embedding.
    output: Option<Matrix>,
    positions: Vec<f32>,
    layers: Vec<Layer>,
    norm: Norm,
    heads: usize,
    alignment_heads: Vec<(usize, usize)>,
}

struct Layer {
    attention_norm: Norm,
    query_key_value: Matrix,
    attention_out: Matrix,
    audio_norm: Norm,
    audio_query: Matrix,
    audio_key_value: Matrix,
    audio_out: Matrix,
    final_norm: Norm,
    feed_forward: FeedForward,
}

/// What a token leaves for later ones. Beams that share a beginning share its steps, and nothing is copied.
pub(crate) struct Step {
    /// For each layer, the key and then the value.
    keys_and_values: Vec<f32>,
    /// For each alignment head, its weights over the audio.
    pub attention: Vec<Vec<f32>>,
}

pub(crate) type Steps = Vec<Arc<Step>>;

/// The decoder with one window in its ears.
pub(crate) struct Session<'a> {
    decoder: &'a Decoder,
    /// By layer.
    audio: Vec<Vec<Head>>,
    audio_frames: usize,
    scratch: Scratch,
    logits: Vec<f32>,
}

impl Decoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let width = config.d_model;
        let layer = |index| {
            let name = |part: &str| format!("decoder.layers.{index}.{part}");
            let norm = |part: &str| Norm::load(weights, &name(part), width, EPSILON);
            let linear = |attention: &str, parts: &[&str], role| {
                let names: Vec<_> = parts.iter().map(|part| name(&format!("{attention}.{part}_proj"))).collect();
                weights.linear(&names.iter().map(String::as_str).collect::<Vec<_>>(), [width, width], role)
            };
            Ok(Layer {
                attention_norm: norm("self_attn_layer_norm")?,
                query_key_value: linear("self_attn", &["q", "k", "v"], Role::Fine)?,
                attention_out: linear("self_attn", &["out"], Role::Fine)?,
                audio_norm: norm("encoder_attn_layer_norm")?,
                audio_query: linear("encoder_attn", &["q"], Role::Fine)?,
                audio_key_value: linear("encoder_attn", &["k", "v"], Role::Bulk)?,
                audio_out: linear("encoder_attn", &["out"], Role::Fine)?,
                final_norm: norm("final_layer_norm")?,
                feed_forward: FeedForward::load(
                    weights,
                    [&name("fc1"), &name("fc2")],
                    width,
                    config.decoder_ffn_dim,
                    Role::Fine,
                )?,
            })
        };
        let by_token = |name: &str| weights.linear(&[name], [config.vocab_size, width], Role::Fine);
        // Of tied tensors, a file holds either one or both.
        let has_own = weights.has("decoder.embed_tokens.weight");
        let has_output = weights.has("proj_out.weight");
        let (embedding, layers) = rayon::join(
            || by_token(if has_output && !has_own { "proj_out" } else { "decoder.embed_tokens" }),
            || (0..config.decoder_layers).into_par_iter().map(layer).collect::<Result<_, _>>(),
        );
        Ok(Self {
            kernels: weights.kernels,
            embedding: embedding?,
            output: (has_own && has_output).then(|| by_token("proj_out")).transpose()?,
            positions: weights.values("decoder.embed_positions.weight", &[config.max_target_positions, width])?,
            layers: layers?,
            norm: Norm::load(weights, "decoder.layer_norm", width, EPSILON)?,
            heads: config.decoder_attention_heads,
            alignment_heads: config.alignment_heads(),
        })
    }

    pub fn session(&self, encoded: Encoded) -> Session<'_> {
        let width = self.embedding.inputs();
        let mut projected = vec![0.0; 2 * encoded.rows.len()];
        let heads_of = |layer: &Layer| {
            let blocks = encoded.rows.par_chunks(BLOCK * width).zip(projected.par_chunks_mut(BLOCK * 2 * width));
            blocks.for_each_init(Scratch::default, |scratch, (block, out)| {
                layer.audio_key_value.apply(View::new(block, width), &mut scratch.rows, out);
            });
            let projected = View::new(&projected, 2 * width);
            let head_width = width / self.heads;
            let head = |head: usize| {
                let [keys, values] = [0, width].map(|first| projected.columns(first + head * head_width, head_width));
                Head::new(self.kernels, Role::Fine, keys, values, &encoded.log_counts)
            };
            (0..self.heads).into_par_iter().map(head).collect()
        };
        let audio = self.layers.iter().map(heads_of).collect();
        Session {
            decoder: self,
            audio,
            audio_frames: encoded.audio_frames,
            scratch: Scratch::default(),
            logits: Vec::new(),
        }
    }
}

impl Session<'_> {
    /// Adds to each sequence its share of `tokens`, and gives the logits that follow each one's last.
    pub fn advance(&mut self, sequences: &mut [&mut Steps], tokens: &[u32]) -> &mut [f32] {
        let decoder = self.decoder;
        let kernels = decoder.kernels;
        let width = decoder.embedding.inputs();
        let share = tokens.len() / sequences.len();
        let mut stream = Vec::new();
        let mut steps = Vec::new();
        for (row, &token) in tokens.iter().enumerate() {
            stream.extend_from_slice(
                View::new(&decoder.positions, width).row(sequences[row / share].len() + row % share),
            );
            decoder.embedding.add_weights(token as usize, &mut stream[row * width..]);
            steps.push(Step {
                keys_and_values: Vec::with_capacity(decoder.layers.len() * 2 * width),
                attention: Vec::new(),
            });
        }
        let mut projected = Vec::new();
        let mut attended = vec![0.0; stream.len()];
        for (index, layer) in decoder.layers.iter().enumerate() {
            self.scratch.project(&layer.query_key_value, &layer.attention_norm.apply(&stream), &mut projected);
            for (step, row) in steps.iter_mut().zip(projected.chunks(3 * width)) {
                step.keys_and_values.extend_from_slice(&row[width..]);
            }
            for (row, (projected, out)) in projected.chunks(3 * width).zip(attended.chunks_mut(width)).enumerate() {
                let earlier = sequences[row / share].iter().map(|step| &**step).chain(&steps[row - row % share..=row]);
                let earlier: Vec<_> =
                    earlier.map(|step| &step.keys_and_values[index * 2 * width..][..2 * width]).collect();
                kernels.attend_to_few(&projected[..width], &earlier, width / decoder.heads, out);
            }
            self.scratch.add_projection(kernels, &layer.attention_out, &attended, &mut stream);
            self.scratch.project(&layer.audio_query, &layer.audio_norm.apply(&stream), &mut projected);
            self.attend_to_audio(index, View::new(&projected, width), &mut attended, &mut steps);
            self.scratch.add_projection(kernels, &layer.audio_out, &attended, &mut stream);
            layer.feed_forward.add(&layer.final_norm.apply(&stream), &mut stream, &mut self.scratch);
        }
        steps.into_iter().enumerate().for_each(|(row, step)| sequences[row / share].push(Arc::new(step)));
        let last: Vec<f32> = stream.chunks(width).skip(share - 1).step_by(share).flatten().copied().collect();
        let output = decoder.output.as_ref().unwrap_or(&decoder.embedding);
        self.scratch.project(output, &decoder.norm.apply(&last), &mut self.logits);
        &mut self.logits
    }

    fn attend_to_audio(&self, layer: usize, queries: View, out: &mut [f32], steps: &mut [Step]) {
        let decoder = self.decoder;
        let audio_frames = self.audio_frames;
        let head_width = queries.width / decoder.heads;
        let heads = head_slices(out, queries.width, decoder.heads).into_par_iter().zip(&self.audio[layer]).enumerate();
        let attend = |scratch: &mut AttentionScratch, (index, (mut out, head)): (usize, (Vec<&mut [f32]>, &Head))| {
            let aligns = decoder.alignment_heads.contains(&(layer, index));
            let mut kept = Vec::new();
            head.attend(queries.columns(index * head_width, head_width), scratch, &mut out, |_, weights, _| {
                kept.extend(aligns.then(|| weights[..audio_frames].to_vec()));
            });
            kept
        };
        for kept in heads.map_init(AttentionScratch::default, attend).collect::<Vec<_>>() {
            steps.iter_mut().zip(kept).for_each(|(step, weights)| step.attention.push(weights));
        }
    }
}
