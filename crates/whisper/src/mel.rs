//! Whisper's features: the log of the power in mel bands, every 10 ms.

use std::f32::consts::PI;
use std::sync::Arc;

use misheard_audio::fft::{self, RealToComplex};
use misheard_models::MelBands;

const SIZE: usize = 400;
pub(crate) const HOP: usize = 160;
const PADDED_LENGTH: usize = 480_000;

pub(crate) struct Mel {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    bands: MelBands,
}

impl Mel {
    pub fn new(bands: usize) -> Self {
        Self {
            fft: fft::forward(SIZE),
            taper: (0..SIZE).map(|at| (PI * at as f32 / SIZE as f32).sin().powi(2)).collect(),
            bands: MelBands::new(bands, SIZE),
        }
    }

    /// The first `frames` rows for `samples` followed by silence up to 30 s.
    pub fn features(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let mut features = Vec::with_capacity(frames * self.bands.count());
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
            features.extend(self.bands.powers(|bin| spectrum[bin].norm_sqr()).map(|power| power.max(1e-10).log10()));
        }
        let floor = features.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        features.iter_mut().for_each(|feature| *feature = (feature.max(floor) + 4.0) / 4.0);
        features
    }
}
