//! The lengths of the systems' outputs, and how far they are from each other.

use foldhash::HashMap;
use misheard_align::Aligner;
use misheard_core::{Error, Normalize, TextSettings, Transcript, Unit, check_language_count, is_unspaced};

use crate::pool::{Clip, Pool, median, pairs};

/// The aligner keeps a table as long as the vocabulary.
const MAX_VOCABULARY: usize = 1 << 20;

/// What one system wrote for a clip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub text: Box<str>,
    /// The mean over its words.
    pub confidence: Option<f32>,
}

impl Output {
    pub fn of(transcript: &Transcript) -> Self {
        let of_words = mean(transcript.words.iter().filter_map(|word| Some((word.confidence?, 1.0))));
        let of_lines = || mean(transcript.lines.iter().filter_map(|it| Some((it.confidence?, it.span.len() as f64))));
        Self { text: transcript.text.as_str().into(), confidence: of_words.or_else(of_lines).map(|it| it as f32) }
    }
}

/// Of values with their weights.
pub(crate) fn mean(values: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (sum, weights) = values.fold((0.0, 0.0), |(sum, all), (value, weight)| (sum + value * weight, all + weight));
    (weights > 0.0).then(|| sum / weights)
}

/// A clip as the systems transcribed it.
pub struct Outputs<'a> {
    /// `None` where a system gave nothing.
    pub by_system: &'a [Option<Output>],
    pub language: Option<&'a str>,
    pub seconds: Option<f64>,
    pub is_cut: bool,
}

/// `clips` are in the order of their ids.
pub fn measure(systems: usize, clips: &[Outputs<'_>], text: &TextSettings, threads: usize) -> Result<Pool, Error> {
    let share = clips.len().div_ceil(threads.max(1)).max(1024);
    std::thread::scope(|scope| {
        let workers = Vec::from_iter(clips.chunks(share).map(|clips| {
            scope.spawn(move || {
                let mut measurer = Measurer::new(systems, text);
                clips.iter().map(|clip| measurer.measure(clip)).collect::<Result<Vec<_>, _>>()
            })
        }));
        let mut measured = Vec::with_capacity(clips.len());
        for worker in workers {
            measured.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(Pool::new(systems, measured))
    })
}

struct Normalizers {
    scored: Normalize,
    /// A budget is in words even where characters are scored.
    words: Normalize,
}

struct Measurer<'a> {
    settings: &'a TextSettings,
    languages: HashMap<Option<&'a str>, Normalizers>,
    vocabulary: HashMap<Box<str>, u32>,
    aligner: Aligner,
    /// By system.
    units: Vec<Vec<u32>>,
}

impl<'a> Measurer<'a> {
    fn new(systems: usize, settings: &'a TextSettings) -> Self {
        Self {
            settings,
            languages: HashMap::default(),
            vocabulary: HashMap::default(),
            aligner: Aligner::default(),
            units: vec![Vec::new(); systems],
        }
    }

    fn measure(&mut self, clip: &Outputs<'a>) -> Result<Clip, Error> {
        if !self.languages.contains_key(&clip.language) {
            check_language_count(self.languages.len() + 1)?;
            let by_dictionary = TextSettings { unit: Unit::Dictionary, ..self.settings.clone() };
            let scored = Normalize::new(self.settings, clip.language)?;
            let words = Normalize::new(&by_dictionary, clip.language)?;
            self.languages.insert(clip.language, Normalizers { scored, words });
        }
        if self.vocabulary.len() > MAX_VOCABULARY {
            self.vocabulary.clear();
        }
        let Self { languages, vocabulary, aligner, units, .. } = self;
        let normalizers = languages.get_mut(&clip.language).expect("it was added above");
        let text = |system: usize| clip.by_system[system].as_ref().map_or("", |output| &output.text);

        let mut lengths = vec![[0; 2]; units.len()];
        for system in 0..units.len() {
            let (earlier, rest) = units.split_at_mut(system);
            if let Some(same) = (0..system).find(|&other| text(other) == text(system)) {
                rest[0].clone_from(&earlier[same]);
                lengths[system] = lengths[same];
                continue;
            }
            rest[0].clear();
            let mut letters = 0;
            for unit in normalizers.scored.units(text(system)) {
                let next = vocabulary.len() as u32;
                let known = vocabulary.get(unit).copied();
                rest[0].push(known.unwrap_or_else(|| *vocabulary.entry(unit.into()).or_insert(next)));
                letters += if unit.is_ascii() { unit.len() } else { unit.chars().count() };
            }
            lengths[system] = [rest[0].len() as u32, letters as u32];
        }

        let writers = || (0..lengths.len()).filter(|&system| lengths[system][0] > 0);
        let length = |system: usize| f64::from(lengths[system][0]);
        let usual = median(&mut Vec::from_iter(writers().map(length)));
        let are_words = normalizers.scored.unit() == Unit::Word
            && writers().all(|system| text(system).is_ascii() || !text(system).chars().any(is_unspaced));
        let words = |system: usize| normalizers.words.units(text(system)).count() as f64;
        let doubt = |system: usize| {
            let confidence = clip.by_system[system].as_ref()?.confidence?;
            Some((f64::from(1.0 - confidence.clamp(0.0, 1.0)) * length(system), 1.0))
        };
        Ok(Clip {
            words: if are_words { usual } else { median(&mut Vec::from_iter(writers().map(words))) },
            units: usual,
            seconds: clip.seconds,
            is_cut: clip.is_cut,
            doubt: mean(writers().filter_map(doubt)),
            distances: pairs(units.len()).map(|(a, b)| aligner.distance(&units[a], &units[b]) as u32).collect(),
            lengths: lengths.into(),
            nearby: 0.0,
        })
    }
}
