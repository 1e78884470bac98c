//! A change of rate, in pieces, with no aliasing and no delay.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _};

pub struct Resampler {
    /// `None` where the rates are the same.
    filter: Option<Fft<f32>>,
    ratio: f64,
    waiting: Vec<f32>,
    filtered: Vec<f32>,
    to_skip: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    /// Neither rate may be zero.
    pub fn new(from: usize, to: usize) -> Self {
        let filter = (from != to).then(|| {
            let window = rubato::WindowFunction::BlackmanHarris2;
            Fft::new_custom(from, to, from.div_ceil(25), 1, 1, window, FixedSync::Both).expect("the rates are not zero")
        });
        Self {
            to_skip: filter.as_ref().map_or(0, Fft::output_delay),
            filtered: vec![0.0; filter.as_ref().map_or(0, Fft::output_frames_max)],
            filter,
            ratio: to as f64 / from as f64,
            waiting: Vec::new(),
            taken: 0,
            given: 0,
        }
    }

    /// Appends to `out` as much as is ready.
    pub fn push(&mut self, samples: &[f32], out: &mut Vec<f32>) {
        let Some(filter) = &mut self.filter else { return out.extend_from_slice(samples) };
        self.taken += samples.len() as u64;
        self.waiting.extend_from_slice(samples);
        let size = filter.input_frames_next();
        let room = self.filtered.len();
        for chunk in self.waiting.chunks_exact(size) {
            let input = InterleavedSlice::new(chunk, 1, size).expect("the chunk has that size");
            let mut output = InterleavedSlice::new_mut(&mut self.filtered, 1, room).expect("the buffer has that size");
            let (_, count) = filter.process_into_buffer(&input, &mut output, None).expect("the filter gave the sizes");
            let skipped = count.min(self.to_skip);
            self.to_skip -= skipped;
            self.given += (count - skipped) as u64;
            out.extend_from_slice(&self.filtered[skipped..count]);
        }
        self.waiting.drain(..self.waiting.len() / size * size);
    }

    /// Appends the rest.
    pub fn finish(mut self, out: &mut Vec<f32>) {
        let due = (self.taken as f64 * self.ratio).round() as u64;
        while self.given < due {
            self.push(&[0.0; 256], out);
        }
        out.truncate(out.len() - (self.given - due) as usize);
    }
}
