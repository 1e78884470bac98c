//! The pool that `sample` draws from and `estimate` speaks of: every clip, with each system's output.

mod cutting;
mod details;
mod options;
mod recordings;
mod slices;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use misheard_core::{TextSettings, slice_value};
use misheard_formats::{InputReport, Tally, remedy_for_column};
use misheard_sampling::summary::Next;
use misheard_sampling::{Output, Outputs, Pool, Selected, measure};
use misheard_store::{IdsDigest, Sample, SampledPool};

pub(crate) use self::details::Details;
pub use self::options::PoolOptions;
pub(crate) use self::options::Sources;
pub(crate) use self::slices::{Slicing, columns_of};
use crate::Error;

/// Why the hypotheses cannot be the pool, or are not the sample's.
#[derive(Debug, thiserror::Error)]
pub enum PoolError {
    #[error("give the systems' outputs for the whole pool: a file or folder for each, or the folder of a bench")]
    NoHypotheses,
    #[error("{}: the folder of a bench holds all its systems; give it alone", .0.display())]
    BenchAmongOthers(PathBuf),
    #[error("{0} systems are over the limit of {max} for a sample; give fewer", max = misheard_sampling::MAX_SYSTEMS)]
    TooManySystems(usize),
    #[error("{system} has no id in common with {first}: its ids look like {own:?}, and the other's like {other:?}")]
    NoSharedIds { system: String, first: String, own: String, other: String },
    #[error("there is no column {0:?} with a value for any clip; {remedy}", remedy = remedy_for_column(.0))]
    NoColumn(String),
    #[error("{0} lasts over a week by its times or its duration, which must be in seconds")]
    TooLong(String),
    #[error("the sample holds parts of {recording}, and {system} gives no times by which to find their words")]
    NoTimes { recording: String, system: String },
    #[error(
        "{sample} was drawn from {drawn} recordings, but the hypotheses cover {given}{which}; give each system's \
         output for that whole pool, and for nothing else"
    )]
    OtherPool { sample: String, drawn: usize, given: usize, which: &'static str },
    #[error("{0}; give the outputs for the pool that it was drawn from")]
    NotInPool(String),
}

/// What can be drawn: a recording, or a part of a long one.
pub(crate) struct Clip {
    pub id: String,
    /// By system. `None` where one gave nothing.
    pub outputs: Vec<Option<Output>>,
    /// Boxed, since a pool of plain text has none.
    details: Option<Box<Details>>,
    pub is_cut: bool,
}

impl Clip {
    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(details::NONE)
    }
}

pub(crate) struct Transcribed {
    pub systems: Vec<String>,
    pub clips: Vec<Clip>,
    pub measured: Pool,
    /// The names of [`Details::columns`].
    pub columns: Vec<String>,
    pub identity: SampledPool,
    pub cut_recordings: u64,
    /// Whether these systems would have had recordings cut elsewhere than the sample has them.
    pub is_cut_otherwise: bool,
    pub report: InputReport,
}

pub(crate) struct Reading<'a> {
    pub sources: &'a Sources,
    pub columns: Vec<String>,
    pub text: &'a TextSettings,
    /// One that was drawn from this pool, with its path.
    pub sample: Option<(&'a Sample, &'a Path)>,
    pub threads: Option<usize>,
}

impl Reading<'_> {
    pub fn read(self) -> Result<Transcribed, Error> {
        let mut report = InputReport::default();
        let files = self.sources.files(&mut report)?;
        let input = self.sources.input_options(details::with_own_columns(&self.columns));
        let recordings = recordings::read(&files.systems, &input, &mut report)?;
        let systems = Vec::from_iter(files.systems.into_iter().map(|system| system.name));
        let count = recordings.len();
        let ids = IdsDigest::of(recordings.iter().map(|recording| recording.id.as_str()));
        if let Some((Sample { origin: Some(origin), .. }, path)) = self.sample
            && origin.pool.ids != ids
        {
            let drawn = origin.pool.recordings;
            let which = if drawn == count { " with other ids" } else { "" };
            return Err(PoolError::OtherPool { sample: path.display().to_string(), drawn, given: count, which }.into());
        }

        let mut describer = details::Describer::new(&files.tables, self.sources.audio.as_deref(), &input, &mut report)?;
        let mut cutter = cutting::Cutter::new(&systems, self.sample.map(|(sample, _)| sample));
        let mut clips = Vec::with_capacity(count);
        for mut recording in recordings {
            let details = describer.describe(&recording.id, recording.facts.take())?;
            cutter.add(recording, details, &mut clips)?;
        }
        describer.finish(&mut report);
        report.warnings.extend(cutter.warnings());

        let outputs = clips.iter().map(|clip: &Clip| Outputs {
            by_system: &clip.outputs,
            language: self.sources.lang.as_deref().or(clip.details().language.as_deref()),
            seconds: clip.details().seconds,
            is_cut: clip.is_cut,
        });
        let threads = misheard_core::thread_count(self.threads);
        Ok(Transcribed {
            measured: measure(systems.len(), &Vec::from_iter(outputs), self.text, threads)?,
            identity: SampledPool { recordings: count, ids, clips: clips.len() },
            cut_recordings: cutter.cut,
            is_cut_otherwise: cutter.is_cut_otherwise,
            columns: self.columns,
            systems,
            clips,
            report,
        })
    }
}

impl Transcribed {
    /// The place in the pool of each row of `sample`.
    pub fn locate(&self, sample: &Sample, path: &Path) -> Result<Vec<Selected>, PoolError> {
        let mut places: HashMap<_, _> = sample.rows.iter().map(|row| (slice_value(&row.id), None)).collect();
        for (at, clip) in self.clips.iter().enumerate() {
            places.get_mut(clip.id.as_str()).into_iter().for_each(|place| *place = Some(at));
        }
        let mut absent = Tally::default();
        let mut selected = Vec::new();
        for row in &sample.rows {
            match places[&slice_value(&row.id)] {
                Some(clip) => selected.push(Selected { clip, probability: row.probability }),
                None => absent.add(&row.id),
            }
        }
        let fault = absent.message(&path.display().to_string(), ["clip", "clips"], "that no system has");
        fault.map_or(Ok(selected), |fault| Err(PoolError::NotInPool(fault)))
    }

    /// Fails if no clip has a value in one of the columns that `by` crosses.
    pub fn slicing(&self, by: &str) -> Result<Slicing, PoolError> {
        let cells = |name: &str| {
            let at = self.columns.iter().position(|column| column == name).expect("every column of --by was read");
            let cells = self.clips.iter().map(|clip| clip.details().columns.get(at).map_or("", String::as_str));
            Some(Vec::from_iter(cells)).filter(|cells| cells.iter().any(|cell| !cell.is_empty()))
        };
        Slicing::new(by, cells)
    }
}

/// A command that a shell takes as it is.
pub(crate) fn next_command<Word: AsRef<str>>(words: impl IntoIterator<Item = Word>) -> Next {
    let quoted = |word: Word| shlex::try_quote(word.as_ref()).unwrap_or_default().into_owned();
    Next { first: None, command: format!("misheard {}", Vec::from_iter(words.into_iter().map(quoted)).join(" ")) }
}
