//! Faults of a recording that cost accuracy: a narrow band and clipping.

use std::sync::Arc;

use crate::RATE;
use crate::fft::{self, Complex, RealToComplex};

const SIZE: usize = 512;
/// Speech has 15 to 45 dB less power above the telephone band than in it.
const NARROW_BELOW: f64 = 3e-6;
/// µ-law peaks at 0.98 of full scale.
const FULL_SCALE: f32 = 0.975;

/// Power in the telephone band and above it.
pub(crate) struct Band {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    frame: Vec<f32>,
    spectrum: Vec<Complex<f32>>,
    low: f64,
    high: f64,
}

impl Band {
    pub fn new() -> Self {
        let fft = fft::forward(SIZE);
        let taper = (0..SIZE).map(|at| (std::f32::consts::PI * at as f32 / SIZE as f32).sin().powi(2)).collect();
        Self { spectrum: fft.make_output_vec(), fft, taper, frame: Vec::new(), low: 0.0, high: 0.0 }
    }

    pub fn add(&mut self, samples: &[f32]) {
        for sample in samples {
            self.frame.push(sample * self.taper[self.frame.len()]);
            if self.frame.len() == SIZE {
                self.fft.process(&mut self.frame, &mut self.spectrum).expect("the plan gave the sizes");
                let power = |from: usize, to: usize| {
                    f64::from(
                        self.spectrum[from * SIZE / RATE..to * SIZE / RATE].iter().map(Complex::norm_sqr).sum::<f32>(),
                    )
                };
                self.low += power(300, 3400);
                self.high += power(4500, 7500);
                self.frame.clear();
            }
        }
    }

    pub fn is_narrow(&self) -> bool {
        self.high < self.low * NARROW_BELOW
    }
}

/// Samples at full scale that follow another there: a single one is only a peak.
#[derive(Default)]
pub(crate) struct Clipping {
    flat: u64,
    all: u64,
}

impl Clipping {
    pub fn add(&mut self, interleaved: &[f32], channels: usize) {
        let pairs = interleaved.iter().zip(interleaved.iter().skip(channels));
        self.flat += pairs.filter(|&(a, b)| a.abs() >= FULL_SCALE && (a - b).abs() < 0.01).count() as u64;
        self.all += interleaved.len() as u64;
    }

    pub fn share(&self) -> f64 {
        self.flat as f64 / self.all.max(1) as f64
    }
}
