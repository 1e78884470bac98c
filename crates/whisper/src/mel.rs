//! Whisper's features: the log of the power in mel bands, every 10 ms.

use std::f32::consts::PI;
use std::sync::Arc;

use misheard_audio::fft::{self, RealToComplex};

const SIZE: usize = 400;
pub(crate) const HOP: usize = 160;
const PADDED_LENGTH: usize = 480_000;

pub(crate) struct Mel {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    /// Each band's first bin, and its weights from there.
    filters: Vec<(usize, Vec<f32>)>,
}

/// Slaney's scale: linear to 1 kHz, logarithmic above.
fn hertz(mel: f64) -> f64 {
    if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0) }
}

impl Mel {
    pub fn new(bands: usize) -> Self {
        let top = 15.0 + 27.0 * 8_f64.ln() / 6.4_f64.ln();
        let filter = |band: usize| {
            let [low, peak, high] = [0, 1, 2].map(|edge| hertz(top * (band + edge) as f64 / (bands + 1) as f64));
            let bins = (low / 40.0).ceil() as usize..=((high / 40.0) as usize).min(SIZE / 2);
            let weight = |at: f64| ((at - low) / (peak - low)).min((high - at) / (high - peak)) * 2.0 / (high - low);
            (*bins.start(), bins.map(|bin| weight(bin as f64 * 40.0).max(0.0) as f32).collect())
        };
        Self {
            fft: fft::forward(SIZE),
            taper: (0..SIZE).map(|at| (PI * at as f32 / SIZE as f32).sin().powi(2)).collect(),
            filters: (0..bands).map(filter).collect(),
        }
    }

    /// The first `frames` rows for `samples` followed by silence up to 30 s.
    pub fn features(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let mut features = Vec::with_capacity(frames * self.filters.len());
        let mut frame = self.fft.make_input_vec();
        let mut spectrum = self.fft.make_output_vec();
        let mut scratch = self.fft.make_scratch_vec();
        for index in 0..frames {
            for (offset, (out, taper)) in frame.iter_mut().zip(&self.taper).enumerate() {
                // Both ends are mirrored.
                let at = (index * HOP + offset).abs_diff(SIZE / 2);
                *out = samples.get(at.min(2 * (PADDED_LENGTH - 1) - at)).map_or(0.0, |sample| sample * taper);
            }
            self.fft.process_with_scratch(&mut frame, &mut spectrum, &mut scratch).expect("the plan gave the sizes");
            features.extend(self.filters.iter().map(|(first, weights)| {
                let power: f32 =
                    weights.iter().zip(&spectrum[*first..]).map(|(weight, bin)| weight * bin.norm_sqr()).sum();
                power.max(1e-10).log10()
            }));
        }
        let floor = features.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        features.iter_mut().for_each(|feature| *feature = (feature.max(floor) + 4.0) / 4.0);
        features
    }
}
