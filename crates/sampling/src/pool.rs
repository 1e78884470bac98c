//! What is known of every clip before any is labelled.

/// Every clip keeps a distance for each pair, so memory grows with the square of this.
pub const MAX_SYSTEMS: usize = 20;
/// For clips of unknown length in a pool that tells no pace of its own.
const USUAL_WORDS_PER_SECOND: f64 = 2.5;
/// Hearing that nothing is said takes about half as long as typing what is.
const EFFORT_OF_SILENCE: f64 = 0.5;
/// On each side.
const NEIGHBOURS: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// The median over the systems that wrote anything.
    pub words: f64,
    /// The same in the unit that is scored.
    pub units: f64,
    pub seconds: Option<f64>,
    /// Whether it was cut from a longer recording.
    pub is_cut: bool,
    /// The units that the systems' own confidences expect to be wrong, where they give any.
    pub doubt: Option<f64>,
    /// The units and the letters of each system's output.
    pub lengths: Box<[[u32; 2]]>,
    /// The edit distance between the outputs of each of [`Pool::pairs`].
    pub distances: Box<[u32]>,
    /// The disagreement that it would have at the rate of its neighbours, which mostly share its speaker or recording.
    pub(crate) nearby: f64,
}

impl Clip {
    pub fn disagreement(&self) -> f64 {
        self.distances.iter().copied().map(f64::from).sum()
    }
}

pub struct Pool {
    pub systems: usize,
    pub clips: Vec<Clip>,
    /// `None` where no clip's length is known.
    pace: Option<f64>,
}

impl Pool {
    /// `clips` are in the order of their ids.
    pub(crate) fn new(systems: usize, mut clips: Vec<Clip>) -> Self {
        let mut sums = vec![[0.0; 2]];
        for clip in &clips {
            let [disagreement, units] = sums[sums.len() - 1];
            sums.push([disagreement + clip.disagreement(), units + clip.units]);
        }
        for (at, clip) in clips.iter_mut().enumerate() {
            let [from, to] = [at.saturating_sub(NEIGHBOURS), (at + NEIGHBOURS + 1).min(sums.len() - 1)];
            let disagreement = sums[to][0] - sums[from][0] - clip.disagreement();
            clip.nearby = clip.units * disagreement / (sums[to][1] - sums[from][1] - clip.units).max(1.0);
        }
        let timed = || clips.iter().filter_map(|clip| Some((clip.words, clip.seconds?)));
        let words: f64 = timed().map(|clip| clip.0).sum();
        let seconds: f64 = timed().map(|clip| clip.1).sum();
        let pace = (seconds > 0.0).then(|| if words > 0.0 { words / seconds } else { USUAL_WORDS_PER_SECOND });
        Self { systems, clips, pace }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        pairs(self.systems)
    }

    pub fn has_durations(&self) -> bool {
        self.pace.is_some()
    }

    /// A clip of unknown length is taken to be spoken at the pace of the others.
    pub fn minutes(&self, clip: &Clip) -> f64 {
        clip.seconds.unwrap_or_else(|| clip.words.max(1.0) / self.pace.unwrap_or(USUAL_WORDS_PER_SECOND)) / 60.0
    }

    /// What a clip takes of a budget in words. One with no words must still be listened to.
    pub fn charged_words(&self, clip: &Clip) -> f64 {
        let of_silence = || clip.seconds.unwrap_or(0.0) * USUAL_WORDS_PER_SECOND * EFFORT_OF_SILENCE;
        if clip.words > 0.0 { clip.words } else { of_silence().max(1.0) }
    }
}

pub(crate) fn pairs(systems: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..systems).flat_map(move |a| (a + 1..systems).map(move |b| (a, b)))
}

/// Zero of no values.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    if values.is_empty() { 0.0 } else { (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0 }
}
