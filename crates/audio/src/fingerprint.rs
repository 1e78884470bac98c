//! Finds the same recording after lossy encoding, resampling, a change of gain or trimming.
//!
//! The method is that of Haitsma and Kalker (2002). Each frame gives 32 bits, which say whether the slope between two
//! neighbouring bands grew or shrank. A frame that two recordings share proposes how they line up, and they are the
//! same if few bits differ when lined up so. No pair is compared unless it shares a frame.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::{Audio, Error, RATE, fft};

const WINDOW: usize = 2048;
const HOP: usize = 128;
const BANDS: usize = 33;
/// In hertz. Every codec and the telephone keep this range.
const RANGE: (f32, f32) = (300.0, 2400.0);
/// Slopes are compared this many frames apart, and the index keeps one frame in as many.
const STRIDE: usize = 4;
/// A frame counts if it has this share of the energy of the loudest ones. The bits of a pause are only noise.
const LOUD_SHARE: f32 = 0.003;
/// A frame is also looked up with any of so many bits flipped, those that were nearest to the other value.
const UNSURE_BITS: usize = 4;
const MIN_SHARED_FRAMES: usize = 4;
/// A proposal is first tried on this many frames on each side of the one that made it.
const NEARBY_FRAMES: usize = 8;

#[derive(Clone, Copy)]
struct Frame {
    bits: u32,
    unsure: u32,
    energy: f32,
}

pub struct Fingerprint {
    frames: Vec<Frame>,
    loud_from: f32,
    loud_frames: usize,
    /// Of the decoded samples, for audio that is too short or too quiet for frames.
    hash: String,
}

impl Fingerprint {
    pub fn of(mut audio: Audio) -> Result<Self, Error> {
        let transform = fft::forward(WINDOW);
        let hann = |at: usize| (std::f32::consts::PI * at as f32 / WINDOW as f32).sin().powi(2);
        let window = Vec::from_iter((0..WINDOW).map(hann));
        let mut input = transform.make_input_vec();
        let mut spectrum = transform.make_output_vec();
        let mut scratch = transform.make_scratch_vec();
        let edges = band_edges();
        let mut earlier = VecDeque::new();
        let mut frames = Vec::new();
        let mut samples = Vec::new();
        let mut piece = Vec::new();
        while audio.read(&mut piece)? {
            samples.extend_from_slice(&piece);
            let mut done = 0;
            for part in samples.windows(WINDOW).step_by(HOP) {
                input.iter_mut().zip(part).zip(&window).for_each(|((value, sample), weight)| *value = sample * weight);
                transform.process_with_scratch(&mut input, &mut spectrum, &mut scratch).expect("the sizes are its own");
                let band = |at: usize| spectrum[edges[at]..edges[at + 1]].iter().map(|bin| bin.norm_sqr()).sum();
                earlier.push_back(Slopes::of(std::array::from_fn(band)));
                if earlier.len() > STRIDE {
                    frames.push(earlier[STRIDE].since(&earlier[0]));
                    earlier.pop_front();
                }
                done += HOP;
            }
            samples.drain(..done);
        }
        // The very loudest frames may be one bang.
        let mut energies = Vec::from_iter(frames.iter().map(|frame| frame.energy));
        energies.sort_unstable_by(f32::total_cmp);
        let loud_from = energies.get(energies.len() * 98 / 100).map_or(0.0, |loudest| loudest * LOUD_SHARE);
        let loud_frames = energies.iter().filter(|&&energy| energy > loud_from).count();
        Ok(Self { frames, loud_from, loud_frames, hash: audio.facts().hash })
    }

    fn loud(&self, at: usize) -> Option<&Frame> {
        self.frames.get(at).filter(|frame| frame.energy > self.loud_from)
    }

    /// How many of the `kept` frames face a loud one here when moved by `shift`, and the share of their bits that differ.
    fn differences(&self, kept: &[Kept], shift: isize) -> (usize, f32) {
        let facing = |kept: &Kept| Some(self.loud((kept.at as usize).checked_add_signed(shift)?)?.bits ^ kept.bits);
        let (frames, bits) =
            kept.iter().filter_map(facing).fold((0, 0), |sum, bits| (sum.0 + 1, sum.1 + bits.count_ones() as usize));
        (frames, bits as f32 / (32 * frames.max(1)) as f32)
    }

    /// Whether, moved by `shift`, `kept` is this recording over at least half of the shorter one.
    fn agrees(&self, kept: &[Kept], shift: isize) -> bool {
        let (frames, share) = self.differences(kept, shift);
        // Two takes of one word by one speaker can be much alike, so a short stretch must agree more closely.
        let allowed = 0.26 - 0.42 / (frames as f32).sqrt();
        frames >= MIN_SHARED_FRAMES && 2 * frames >= kept.len().min(self.loud_frames / STRIDE) && share < allowed
    }
}

/// The first bin of each band, evenly spaced in pitch, and the bin after the last.
fn band_edges() -> [usize; BANDS + 1] {
    let hertz = |at: usize| RANGE.0 * (RANGE.1 / RANGE.0).powf(at as f32 / BANDS as f32);
    std::array::from_fn(|at| (hertz(at) * WINDOW as f32 / RATE as f32).round() as usize)
}

/// The logarithm of each band's energy over the next one's, which gain does not change.
struct Slopes {
    slopes: [f32; BANDS - 1],
    energy: f32,
}

impl Slopes {
    fn of(bands: [f32; BANDS]) -> Self {
        let energy = bands.iter().sum::<f32>();
        let levels = bands.map(|band| (band + 1e-4 * energy / BANDS as f32 + 1e-12).ln());
        Self { slopes: std::array::from_fn(|at| levels[at] - levels[at + 1]), energy }
    }

    fn since(&self, earlier: &Self) -> Frame {
        let mut changes: [_; BANDS - 1] = std::array::from_fn(|at| (self.slopes[at] - earlier.slopes[at], 1u32 << at));
        let bits = changes.iter().filter(|change| change.0 > 0.0).map(|change| change.1).sum();
        changes.select_nth_unstable_by(UNSURE_BITS, |one, other| one.0.abs().total_cmp(&other.0.abs()));
        let unsure = changes[..UNSURE_BITS].iter().map(|change| change.1).sum();
        Frame { bits, unsure, energy: self.energy.min(earlier.energy) }
    }
}

struct Kept {
    at: u32,
    bits: u32,
}

/// A kept frame, in the list of those that have its bits.
struct Entry {
    recording: u32,
    frame: u32,
    next: Option<u32>,
}

/// Recordings, numbered from 0 in the order of their coming.
#[derive(Default)]
pub struct FingerprintIndex {
    recordings: Vec<Vec<Kept>>,
    by_bits: HashMap<u32, u32>,
    entries: Vec<Entry>,
    by_hash: HashMap<String, Vec<usize>>,
}

impl FingerprintIndex {
    pub fn add(&mut self, fingerprint: &Fingerprint) {
        let recording = self.recordings.len() as u32;
        let keep = |at: usize| Some(Kept { at: at as u32, bits: fingerprint.loud(at)?.bits });
        let kept = Vec::from_iter((0..fingerprint.frames.len()).step_by(STRIDE).filter_map(keep));
        for (frame, &Kept { bits, .. }) in (0..).zip(&kept) {
            let next = self.by_bits.get(&bits).copied();
            // A steady tone repeats its frames, and one of them is enough.
            if next.is_none_or(|last| self.entries[last as usize].recording != recording) {
                self.by_bits.insert(bits, self.entries.len() as u32);
                self.entries.push(Entry { recording, frame, next });
            }
        }
        self.by_hash.entry(fingerprint.hash.clone()).or_default().push(self.recordings.len());
        self.recordings.push(kept);
    }

    /// The recordings that are the same as this one, in order.
    pub fn find(&self, fingerprint: &Fingerprint) -> Vec<usize> {
        let mut found = HashSet::from_iter(self.by_hash.get(&fingerprint.hash).into_iter().flatten().copied());
        let mut refused = HashSet::default();
        for (at, frame) in (0..fingerprint.frames.len()).filter_map(|at| Some((at, fingerprint.loud(at)?))) {
            let flips = std::iter::successors(Some(frame.unsure), |flip| Some(flip.checked_sub(1)? & frame.unsure));
            for entry in flips.flat_map(|flip| self.with_bits(frame.bits ^ flip)) {
                let recording = entry.recording as usize;
                let kept = &self.recordings[recording];
                let middle = entry.frame as usize;
                let shift = at as isize - kept[middle].at as isize;
                let nearby = &kept[middle.saturating_sub(NEARBY_FRAMES)..kept.len().min(middle + NEARBY_FRAMES)];
                if found.contains(&recording)
                    || fingerprint.differences(nearby, shift).1 > 0.3
                    || refused.contains(&(recording, shift))
                {
                    continue;
                }
                match fingerprint.agrees(kept, shift) {
                    true => found.insert(recording),
                    false => refused.insert((recording, shift)),
                };
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    fn with_bits(&self, bits: u32) -> impl Iterator<Item = &Entry> {
        let entry = |number: Option<u32>| Some(&self.entries[number? as usize]);
        std::iter::successors(entry(self.by_bits.get(&bits).copied()), move |last| entry(last.next))
    }
}
