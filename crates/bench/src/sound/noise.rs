//! Generated noise.

use std::f32::consts::TAU;

use misheard_audio::RATE;
use misheard_audio::fft::{self, Complex};
use rand::RngExt;
use serde::Serialize;

/// 33 s. Made in the frequency domain, it repeats without a click.
const LENGTH: usize = 1 << 19;
/// Rumble below this would take up the power, and mask no speech.
const MIN_HZ: f32 = 50.0;

/// Its value is the power of the frequency by which the noise falls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Colour {
    White = 0,
    Pink = 1,
    Brown = 2,
}

pub fn generated(colour: Colour, seed: u64) -> Vec<f32> {
    let inverse = fft::inverse(LENGTH);
    let mut random = super::random(seed, "colour", "");
    let mut spectrum = inverse.make_input_vec();
    let mut samples = inverse.make_output_vec();
    for (bin, value) in spectrum.iter_mut().enumerate().take(LENGTH / 2) {
        let hertz = bin as f32 * RATE as f32 / LENGTH as f32;
        if hertz >= MIN_HZ {
            *value = Complex::from_polar(hertz.powf(-0.5 * f32::from(colour as u8)), TAU * random.random::<f32>());
        }
    }
    inverse.process(&mut spectrum, &mut samples).expect("the plan gave the sizes, and both ends are real");
    samples
}
