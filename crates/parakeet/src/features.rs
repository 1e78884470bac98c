//! Parakeet's features: the log of the power in mel bands every 10 ms, with each band scaled to its own spread.

use std::f32::consts::PI;
use std::sync::Arc;

use misheard_audio::RATE;
use misheard_audio::fft::{self, RealToComplex};
use misheard_models::{Checkpoint, Error, MelBands};
use rayon::prelude::*;
use serde::Deserialize;

use crate::config::EPSILON;

pub(crate) const HOP: usize = 160;
const FFT_SIZE: usize = 512;
const TAPER_LENGTH: usize = 400;
/// Added before the logarithm.
const MIN_POWER: f32 = 1.0 / (1 << 24) as f32;

#[derive(Deserialize)]
#[serde(default)]
struct Settings {
    sampling_rate: usize,
    hop_length: usize,
    n_fft: usize,
    win_length: usize,
    preemphasis: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sampling_rate: RATE,
            hop_length: HOP,
            n_fft: FFT_SIZE,
            win_length: TAPER_LENGTH,
            preemphasis: Some(0.97),
        }
    }
}

pub(crate) struct Features {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    bands: MelBands,
    preemphasis: f32,
}

impl Features {
    pub fn read(checkpoint: &Checkpoint, bands: usize) -> Result<Self, Error> {
        let (Settings { sampling_rate, hop_length, n_fft, win_length, preemphasis }, file) =
            checkpoint.feature_settings()?;
        if [sampling_rate, hop_length, n_fft, win_length] != [RATE, HOP, FFT_SIZE, TAPER_LENGTH] {
            let cause = "only a sampling_rate of 16000, hop_length 160, n_fft 512 and win_length 400 are supported";
            return Err(checkpoint.error_in(file, cause));
        }
        Ok(Self {
            fft: fft::forward(FFT_SIZE),
            taper: (0..TAPER_LENGTH).map(|at| (PI * at as f32 / (TAPER_LENGTH - 1) as f32).sin().powi(2)).collect(),
            bands: MelBands::new(bands, FFT_SIZE),
            preemphasis: preemphasis.unwrap_or(0.0),
        })
    }

    /// A row of bands for each whole hop. There must be at least two.
    pub fn compute(&self, samples: &[f32]) -> Vec<f32> {
        let margin = [0.0; TAPER_LENGTH / 2];
        let before = [0.0].iter().chain(samples);
        let emphasised = samples.iter().zip(before).map(|(sample, before)| sample - self.preemphasis * before);
        let padded = Vec::from_iter(margin.into_iter().chain(emphasised).chain(margin));
        let mut features = vec![0.0; samples.len() / HOP * self.bands.count()];
        let buffers = || (self.fft.make_input_vec(), self.fft.make_output_vec(), self.fft.make_scratch_vec());
        let rows = features.par_chunks_mut(self.bands.count()).enumerate();
        rows.for_each_init(buffers, |(frame, spectrum, scratch), (index, row)| {
            // The power does not depend on where the zeros around the taper are.
            frame[TAPER_LENGTH..].fill(0.0);
            for ((out, sample), taper) in frame.iter_mut().zip(&padded[index * HOP..]).zip(&self.taper) {
                *out = sample * taper;
            }
            self.fft.process_with_scratch(frame, spectrum, scratch).expect("the plan gave the sizes");
            for (out, power) in row.iter_mut().zip(self.bands.powers(|bin| spectrum[bin].norm_sqr())) {
                *out = (power + MIN_POWER).ln();
            }
        });
        standardise_columns(&mut features, self.bands.count());
        features
    }
}

fn standardise_columns(values: &mut [f32], width: usize) {
    let rows = (values.len() / width) as f64;
    for column in 0..width {
        let numbers = || values[column..].iter().step_by(width).map(|&value| f64::from(value));
        let mean = numbers().sum::<f64>() / rows;
        let variance = numbers().map(|value| (value - mean).powi(2)).sum::<f64>() / (rows - 1.0);
        let per_spread = (variance.sqrt() as f32 + EPSILON).recip();
        values[column..].iter_mut().step_by(width).for_each(|value| *value = (*value - mean as f32) * per_spread);
    }
}
