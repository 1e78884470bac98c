//! A room and a telephone line.

use std::f64::consts::PI;

use misheard_audio::{RATE, fft};
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{amplitude, power, scale};

/// Samples before the first reflection: 5 ms.
const FIRST_REFLECTION: usize = RATE / 200;
const TELEPHONE_HZ: [f64; 2] = [300.0, 3400.0];
/// Taps on either side of a filter's middle.
const REACH: usize = 400;
const MU: f32 = 255.0;

/// The whole convolution, by overlap and add.
fn convolve(samples: &[f32], response: &[f32]) -> Vec<f32> {
    let size = (4 * response.len()).next_power_of_two();
    let forward = fft::forward(size);
    let inverse = fft::inverse(size);
    let spectrum_of = |samples: &[f32]| {
        let mut padded = forward.make_input_vec();
        let mut spectrum = forward.make_output_vec();
        padded[..samples.len()].copy_from_slice(samples);
        forward.process(&mut padded, &mut spectrum).expect("the plan gave the sizes");
        spectrum
    };
    let filter = spectrum_of(response);
    let step = size - response.len();
    let mut all = vec![0.0; samples.len() + response.len() - 1];
    let mut piece = inverse.make_output_vec();
    for (number, block) in samples.chunks(step).enumerate() {
        let mut product = Vec::from_iter(spectrum_of(block).iter().zip(&filter).map(|(a, b)| a * b / size as f32));
        inverse.process(&mut product, &mut piece).expect("the product of real signals' spectra is that of a real one");
        all[number * step..].iter_mut().zip(&piece).for_each(|(sum, part)| *sum += part);
    }
    all
}

/// The direct sound, and a diffuse tail of equal energy that falls by 60 dB in `seconds`. The tail is kept.
pub fn echo(samples: &[f32], seconds: f64, mut random: Xoshiro256PlusPlus) -> Vec<f32> {
    let length = seconds * RATE as f64;
    let tap = |at: usize| amplitude(-60.0 * at as f64 / length) as f32 * random.random_range(-1.0..1.0);
    let mut response = Vec::from_iter((0..length as usize).map(tap));
    response[..FIRST_REFLECTION].fill(0.0);
    let energy = power(&response) * response.len() as f64;
    scale(&mut response, (0.5 / energy).sqrt());
    response[0] = 0.5_f32.sqrt();
    convolve(samples, &response)
}

/// Keeps a band of frequencies, with no delay: a difference of two sincs under a Blackman window.
fn band(samples: &[f32], [low, high]: [f64; 2]) -> Vec<f32> {
    let tap = |at: usize| {
        let from_middle = at as f64 - REACH as f64;
        let phase = PI * at as f64 / REACH as f64;
        let below = |hertz: f64| match 2.0 * hertz / RATE as f64 {
            share if at == REACH => share,
            share => (PI * share * from_middle).sin() / (PI * from_middle),
        };
        ((below(high) - below(low)) * (0.42 - 0.5 * phase.cos() + 0.08 * (2.0 * phase).cos())) as f32
    };
    convolve(samples, &Vec::from_iter((0..=2 * REACH).map(tap)))[REACH..][..samples.len()].to_vec()
}

/// 300 to 3,400 Hz, sent as 8-bit µ-law at 8 kHz.
pub fn telephone(samples: &[f32]) -> Vec<f32> {
    let through_law = |sample: f32| {
        let code = ((MU * sample.abs().min(1.0)).ln_1p() / MU.ln_1p() * 127.0).round();
        ((code / 127.0 * MU.ln_1p()).exp_m1() / MU).copysign(sample)
    };
    let mut line = band(samples, TELEPHONE_HZ);
    for (at, sample) in line.iter_mut().enumerate() {
        *sample = if at % 2 == 0 { 2.0 * through_law(*sample) } else { 0.0 };
    }
    band(&line, [0.0, 3700.0])
}
