//! The mel bands of a power spectrum at 16 kHz, as librosa makes them by default.

const NYQUIST: f64 = 8000.0;

pub struct MelBands {
    /// Each band's first bin, and its weights from there.
    filters: Vec<(usize, Vec<f32>)>,
}

/// Slaney's scale: linear to 1 kHz, logarithmic above.
fn hertz(mel: f64) -> f64 {
    if mel < 15.0 { mel * 200.0 / 3.0 } else { 1000.0 * 6.4_f64.powf((mel - 15.0) / 27.0) }
}

impl MelBands {
    pub fn new(bands: usize, fft_size: usize) -> Self {
        let top = 15.0 + 27.0 * (NYQUIST / 1000.0).ln() / 6.4_f64.ln();
        let spacing = 2.0 * NYQUIST / fft_size as f64;
        let filter = |band: usize| {
            let [low, peak, high] = [0, 1, 2].map(|edge| hertz(top * (band + edge) as f64 / (bands + 1) as f64));
            let bins = (low / spacing).ceil() as usize..=((high / spacing) as usize).min(fft_size / 2);
            let weight = |at: f64| ((at - low) / (peak - low)).min((high - at) / (high - peak)) * 2.0 / (high - low);
            (*bins.start(), bins.map(|bin| weight(bin as f64 * spacing).max(0.0) as f32).collect())
        };
        Self { filters: (0..bands).map(filter).collect() }
    }

    pub fn count(&self) -> usize {
        self.filters.len()
    }

    /// The power in each band, from that in each bin.
    pub fn powers(&self, bin: impl Fn(usize) -> f32) -> impl Iterator<Item = f32> {
        self.filters
            .iter()
            .map(move |(first, weights)| weights.iter().zip(*first..).map(|(weight, at)| weight * bin(at)).sum())
    }
}
