//! The weights of self-attention with relative positions, as in Transformer-XL.
//!
//! A score is (query + u) · key + (query + v) · distance. Here u is a bias of the query, so the second term is
//! (query + u) · distance + (v − u) · distance. The keys of all distances are computed once, with that as their bias.

use misheard_kernels::{Kernels, Matrix, Role, Rows, View};
use misheard_models::{Error, Norm, Weights};

use crate::config::{EPSILON, EncoderConfig};

pub(crate) struct Attention {
    pub norm: Norm,
    pub query_key_value: Matrix,
    pub distances: Matrix,
    pub out: Matrix,
}

/// A row of sines and cosines for each distance, from `reach` frames before the query to as many after it.
pub(crate) fn sinusoids(reach: usize, width: usize) -> Vec<f32> {
    let rates = Vec::from_iter((0..width).step_by(2).map(|at| 10_000_f32.powf(at as f32 / width as f32).recip()));
    let angles = (0..=2 * reach).flat_map(|row| rates.iter().map(move |rate| (reach as f32 - row as f32) * rate));
    angles.flat_map(|angle| [angle.sin(), angle.cos()]).collect()
}

impl Attention {
    pub fn load(weights: &Weights, layer: &str, config: &EncoderConfig, sinusoids: &[f32]) -> Result<Self, Error> {
        let width = config.hidden_size;
        let heads = config.num_attention_heads;
        let name = |part: &str| format!("{layer}.self_attn.{part}");
        let [query, key, value, out] = ["q_proj", "k_proj", "v_proj", "o_proj"].map(name);
        let [u, v, projection] = ["bias_u", "bias_v", "relative_k_proj.weight"].map(name);
        let bias = |name: &str| weights.values(name, &[heads, width / heads]);
        let mut query_key_value = weights.linear(&[&query, &key, &value], [width, width], Role::Bulk)?;
        weights.kernels.add(query_key_value.biases_mut(), &bias(&u)?);
        let span = sinusoids.len() / width;
        let distances =
            weights.derive(&[&projection, &u, &v], [heads * span, width / heads], Role::Attention, &|matrix| {
                let keys = project(
                    weights.kernels,
                    &weights.values(&projection, &[width, width])?,
                    View::new(sinusoids, width),
                );
                let mut difference = bias(&v)?;
                weights.kernels.add_multiple(&mut difference, &bias(&u)?, -1.0);
                fill(matrix, View::new(&keys, width), &difference);
                Ok(())
            })?;
        Ok(Self {
            norm: Norm::load(weights, &format!("{layer}.norm_self_att"), width, EPSILON)?,
            query_key_value,
            distances,
            out: weights.linear(&[&out], [width, width], Role::Bulk)?,
        })
    }
}

fn project(kernels: Kernels, weights: &[f32], inputs: View) -> Vec<f32> {
    let mut matrix = Matrix::new(kernels, Role::Exact, inputs.width, inputs.width);
    matrix.set(0, View::new(weights, inputs.width));
    let mut out = vec![0.0; inputs.values.len()];
    matrix.apply(inputs, &mut Rows::default(), &mut out);
    out
}

/// `keys` has a row for each distance, with all the heads side by side, as `difference` has.
fn fill(matrix: &mut Matrix, keys: View, difference: &[f32]) {
    let head_width = matrix.inputs();
    for (head, difference) in difference.chunks(head_width).enumerate() {
        let keys = keys.columns(head * head_width, head_width);
        matrix.set(head * keys.rows, keys);
        for (row, bias) in matrix.biases_mut()[head * keys.rows..][..keys.rows].iter_mut().enumerate() {
            *bias = keys.row(row).iter().zip(difference).map(|(key, difference)| key * difference).sum();
        }
    }
    matrix.scale((head_width as f32).sqrt().recip());
}
