//! Every path that this processor runs, and the twin of every path, against arithmetic in f64.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{Activation, AttentionScratch, Head, Path, RelativeKeys};

const CASES: usize = if cfg!(miri) { 2 } else { 40 };
const ROLES: [Role; 3] = [Role::Bulk, Role::Fine, Role::Attention];

fn numbers(random: &mut Xoshiro256PlusPlus, count: usize) -> Vec<f32> {
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

fn assert_close(found: &[f32], wanted: &[f64], tolerance: f64, what: impl std::fmt::Debug) {
    assert_eq!(found.len(), wanted.len());
    for (&found, wanted) in found.iter().zip(wanted) {
        assert!((f64::from(found) - wanted).abs() <= tolerance, "{what:?}: {found} is not {wanted}");
    }
}

fn product(kernels: Kernels, engine: Engine, weights: View, biases: &[f32], inputs: View) -> Vec<f32> {
    let mut matrix = Matrix::with_engine(kernels, engine, weights.rows, weights.width);
    matrix.set(0, weights);
    matrix.biases_mut().copy_from_slice(biases);
    let mut out = vec![f32::NAN; inputs.rows * weights.rows];
    matrix.apply(inputs, &mut Rows::default(), &mut out);
    out
}

fn plain() -> Kernels {
    Kernels::new(Path::Plain).unwrap()
}

#[test]
fn each_instruction_agrees_with_its_twin_and_each_twin_with_exact_arithmetic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..CASES {
        let rows = random.random_range(1..15);
        let outputs = random.random_range(1..140);
        let width = random.random_range(1..if cfg!(miri) { 12 } else { 100 });
        let [weights, biases, inputs] = [outputs * width, outputs, rows * width].map(|n| numbers(&mut random, n));
        let weights = View::new(&weights, width);
        let inputs = View::new(&inputs, width);
        let exact: Vec<f64> = (0..rows * outputs)
            .map(|at| dot(inputs.row(at / outputs), weights.row(at % outputs)) + f64::from(biases[at % outputs]))
            .collect();
        for format in [Format::Float, Format::Brain, Format::Pairs, Format::Quads] {
            let twin = product(plain(), Engine::twin(format), weights, &biases, inputs);
            let tolerance = if format == Format::Float { 1e-6 } else { 1e-2 };
            assert_close(&twin, &exact, tolerance * (width as f64).sqrt(), format);
            let twin: Vec<f64> = twin.into_iter().map(f64::from).collect();
            for (kernels, role) in Kernels::available().into_iter().flat_map(|k| ROLES.map(|role| (k, role))) {
                let engine = Engine::new(kernels, role);
                if engine.format == format {
                    let tolerance = if format == Format::Brain { 1e-4 } else { 0.0 };
                    assert_close(&product(kernels, engine, weights, &biases, inputs), &twin, tolerance, kernels);
                }
            }
        }
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn the_widest_rows_at_full_size_neither_saturate_nor_overflow() {
    let width = 5120;
    let mut inputs = vec![1.0; width];
    inputs[0] = -1.0;
    for (kernels, role) in Kernels::available().into_iter().flat_map(|k| ROLES.map(|role| (k, role))) {
        let weights = vec![-1.0; width];
        let engine = Engine::new(kernels, role);
        let found = product(kernels, engine, View::new(&weights, width), &[0.0], View::new(&inputs, width));
        assert_close(&found, &[-5118.0], 1.0, kernels);
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn threads_change_nothing_and_weights_can_be_read_back() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let weights = numbers(&mut random, 1001 * 515);
    let inputs = numbers(&mut random, 5 * 515);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (kernels, role) in Kernels::available().into_iter().flat_map(|k| ROLES.map(|role| (k, role))) {
        let mut matrix = Matrix::new(kernels, role, 1001, 515);
        matrix.set(0, View::new(&weights, 515));
        let mut alone = vec![0.0; 5 * 1001];
        let mut shared = vec![1.0; 5 * 1001];
        matrix.apply(View::new(&inputs, 515), &mut Rows::default(), &mut alone);
        pool.install(|| matrix.apply_shared(View::new(&inputs, 515), &mut Rows::default(), &mut shared));
        assert_eq!(alone, shared);
        let mut last = vec![0.0; 515];
        matrix.add_weights(1000, &mut last);
        assert_close(&last, &weights[1000 * 515..].iter().map(|&w| w.into()).collect::<Vec<_>>(), 0.004, kernels);
    }
}

fn exact_attention(query: &[f32], keys: View, values: View, copies: impl Fn(usize) -> f64) -> Vec<f64> {
    let weight = |key| (dot(query, keys.row(key)) / (query.len() as f64).sqrt()).exp() * copies(key);
    let total: f64 = (0..keys.rows).map(weight).sum();
    let mix = |column: usize| (0..keys.rows).map(|key| weight(key) * f64::from(values.row(key)[column])).sum::<f64>();
    (0..query.len()).map(|column| mix(column) / total).collect()
}

#[test]
fn attention_agrees_with_exact_arithmetic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..CASES / 2 {
        let most = if cfg!(miri) { 6 } else { 70 };
        let [rows, count, width] = [(); 3].map(|()| random.random_range(1..most));
        let queries: Vec<f32> = numbers(&mut random, rows * width).iter().map(|value| value * 4.0).collect();
        let pairs: Vec<f32> = numbers(&mut random, count * 2 * width).iter().map(|value| value + 3.0).collect();
        let queries = View::new(&queries, width);
        let both = View::new(&pairs, 2 * width);
        let keys = both.columns(0, width);
        let values = both.columns(width, width);
        let first_thrice = |key| if key == 0 { 3.0 } else { 1.0 };
        let exact: Vec<f64> =
            (0..rows).flat_map(|row| exact_attention(queries.row(row), keys, values, first_thrice)).collect();
        for kernels in Kernels::available() {
            let head = Head::new(kernels, Role::Attention, keys, values, &[3_f32.ln()]);
            let mut out = vec![0.0; rows * width];
            let mut slices: Vec<_> = out.chunks_mut(width).collect();
            head.attend(queries, &mut AttentionScratch::default(), &mut slices, |_, _, _| {});
            assert_close(&out, &exact, if kernels.path() == Path::F32 { 1e-5 } else { 0.02 }, kernels);
            kernels.attend_to_few(queries.row(0), &pairs.chunks(2 * width).collect::<Vec<_>>(), width, &mut out);
            assert_close(&out[..width], &exact_attention(queries.row(0), keys, values, |_| 1.0), 1e-4, kernels);
        }
    }
}

#[test]
fn attention_with_relative_keys_agrees_with_exact_arithmetic() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    for _ in 0..CASES / 2 {
        let [count, width, unused] = [(); 3].map(|()| random.random_range(1..if cfg!(miri) { 6 } else { 90 }));
        let own = unused + count - 1;
        let numbers = [count, count, count, own + count].map(|rows| numbers(&mut random, rows * width));
        let [queries, keys, values, relative] = numbers.each_ref().map(|values| View::new(values, width));
        let exact = (0..count).flat_map(|row| {
            let query = queries.row(row);
            exact_attention(query, keys, values, |key| dot(query, relative.row(own + key - row)).exp())
        });
        let exact: Vec<f64> = exact.collect();
        for kernels in Kernels::available() {
            let mut matrix = Matrix::new(kernels, Role::Attention, relative.rows, width);
            matrix.set(0, relative);
            let mut out = vec![0.0; count * width];
            let head = Head::new(kernels, Role::Attention, keys, values, &[]);
            let relative = RelativeKeys { matrix: &matrix, own };
            head.attend_all(queries, Some(relative), &mut out.chunks_mut(width).collect::<Vec<_>>());
            assert_close(&out, &exact, if kernels.path() == Path::F32 { 1e-5 } else { 0.04 }, kernels);
        }
    }
}

#[test]
fn activations_agree_with_their_definitions() {
    let inputs = Vec::from_iter((-400..=400).map(|step| step as f32 / 16.0));
    for activation in [Activation::Relu, Activation::Silu, Activation::Sigmoid, Activation::Tanh] {
        let exact = Vec::from_iter(inputs.iter().map(|&input| f64::from(input)).map(|x| match activation {
            Activation::Relu => x.max(0.0),
            Activation::Silu => x / (1.0 + (-x).exp()),
            Activation::Sigmoid => 1.0 / (1.0 + (-x).exp()),
            _ => x.tanh(),
        }));
        for kernels in Kernels::available() {
            let mut values = inputs.clone();
            kernels.activate(activation, &mut values);
            assert_close(&values, &exact, 5e-6, (kernels, activation));
        }
    }
}

#[test]
fn elementwise_functions_have_their_known_values() {
    for kernels in Kernels::available() {
        let mut values = [-30.0, -3.0, -1.0, 0.0, 0.5, 2.0, 30.0].repeat(5);
        kernels.activate(Activation::Gelu, &mut values);
        let known = [0.0, -0.004_049_694, -0.158_655_254, 0.0, 0.345_731_231, 1.954_499_736, 30.0];
        assert_close(&values, &known.repeat(5), 5e-7, kernels);
        let logits: Vec<f32> = (0..1100).map(|index| index as f32 / 100.0).chain([f32::NEG_INFINITY]).collect();
        let exact = logits.iter().map(|&logit| f64::from(logit).exp()).sum::<f64>().ln();
        assert_close(&[kernels.log_sum_exp(&logits)], &[exact], 1e-5, kernels);
        let mut out = [0.0; 34];
        kernels.normalize(&[1.0, 5.0].repeat(17), &[3.0; 34], &[1.0; 34], 0.0, &mut out);
        assert_close(&out, &[-2.0, 4.0].repeat(17), 1e-6, kernels);
    }
}
