//! Chooses the clips of a pool that are worth labelling.

mod recognise;
mod summary;

use std::path::{Path, PathBuf};

use clap::Args;
use misheard_options::TextOptions;
use misheard_sampling::summary::Sampled;
use misheard_sampling::{Budget, Design, Round, Selected};
use misheard_store::{Sample, SampleOrigin, SampleRound, SampleRow, refuse_to_overwrite, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::recognise::bias_warning;
pub use crate::pool::{PoolError, PoolOptions};
use crate::pool::{Reading, Sources, Transcribed, columns_of};
use crate::{Error, json_lines};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A file or folder for each system, or the folder of a bench. Empty takes those of the sample that is extended.
    pub hypotheses: Vec<PathBuf>,
    pub options: Options,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The size of the sample, in words. Give either this or --budget-minutes
    #[arg(long, value_name = "N")]
    pub budget_words: Option<u64>,
    /// The size of the sample, in minutes of audio. This needs the clips' durations, from a bench, --audio or --meta
    #[arg(long, value_name = "M")]
    pub budget_minutes: Option<f64>,
    /// Draw up to 30 clips for each value of this column, using about half of the budget (repeatable). `A,B` crosses
    /// two columns, and `date:week` groups dates
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// Keep the clips of this earlier sample, and spend the budget on more
    #[arg(long, value_name = "FILE")]
    pub extend: Option<PathBuf>,
    /// The random seed. The same seed and pool give the same sample
    #[arg(long, value_name = "N", default_value_t)]
    pub seed: u64,
    /// The JSON Lines file to write the sample to [default: the file of --extend, else standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pool: PoolOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: TextOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum SampleError {
    #[error("give one budget, above zero: --budget-words N or --budget-minutes M")]
    NoBudget,
    #[error(
        "a budget in minutes needs the clips' lengths; give --audio DIR, a manifest with durations as --meta FILE, \
         or --budget-words N"
    )]
    NoDurations,
    #[error("the budget is too small: an estimate needs at least two clips, and it covers {clips}{causes}")]
    TooSmall { clips: usize, causes: String },
    #[error("{}: a sample is JSON Lines; give it a name that ends in .jsonl", .0.display())]
    NotJsonLines(PathBuf),
    #[error("{}: misheard did not draw this sample, so it cannot work out the probabilities of a larger one", .0.display())]
    Foreign(PathBuf),
    #[error("{}: it joins the samples of several pools; extend one of them, and join them again", .0.display())]
    Joined(PathBuf),
    #[error(
        "{}: its recordings were cut by the times of other outputs or audio; extend it from those that it was drawn from",
        .0.display()
    )]
    CutOtherwise(PathBuf),
}

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Drawn {
    #[serde(flatten)]
    pub summary: Sampled,
    /// The sample, where no file took it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<Vec<Value>>,
}

impl Options {
    fn budget(&self) -> Result<Budget, SampleError> {
        let budget = match (self.budget_words, self.budget_minutes) {
            (Some(words), None) => Some(Budget::Words(words as f64)),
            (None, minutes) => minutes.map(Budget::Minutes),
            _ => None,
        };
        budget.filter(|budget| budget.amount() > 0.0 && budget.amount().is_finite()).ok_or(SampleError::NoBudget)
    }

    fn destination(&self) -> Option<&Path> {
        self.out.as_deref().or(self.extend.as_deref())
    }
}

pub fn run(Request { hypotheses, options, threads }: &Request) -> Result<Drawn, Error> {
    let budget = options.budget()?;
    let earlier = options.extend.as_deref().map(|path| Sample::read(path).map(|sample| (sample, path))).transpose()?;
    let earlier = earlier.as_ref().map(|(sample, path)| (sample, *path));
    let origin = earlier.map(|(sample, path)| origin_to_extend(sample, path)).transpose()?;
    let sources = Sources::new(hypotheses, &options.pool, options.text.lang.as_deref(), origin.map(|it| &it.sources));
    if let Some(out) = &options.out {
        refuse_to_overwrite(out, &Vec::from_iter(sources.paths().chain(options.text.files().map(Path::to_owned))))?;
        if out
            .extension()
            .is_some_and(|it| !["jsonl", "ndjson", "json"].iter().any(|known| it.eq_ignore_ascii_case(known)))
        {
            return Err(SampleError::NotJsonLines(out.clone()).into());
        }
    }

    // A column of an earlier round keeps its floor.
    let mut rounds = origin.map(|origin| origin.rounds.clone()).unwrap_or_default();
    let mut by = Vec::new();
    for column in rounds.iter().flat_map(|round| &round.by).chain(&options.by) {
        by.extend((!by.contains(column)).then(|| column.clone()));
    }
    let text = options.text.settings()?;
    let reading =
        Reading { sources: &sources, columns: columns_of(&by), text: &text, sample: earlier, threads: *threads };
    let pool = reading.read()?;
    if matches!(budget, Budget::Minutes(_)) && !pool.measured.has_durations() {
        return Err(SampleError::NoDurations.into());
    }
    if let Some(((_, path), origin)) = earlier.zip(origin)
        && (pool.is_cut_otherwise || pool.identity != origin.pool)
    {
        return Err(SampleError::CutOtherwise(path.into()).into());
    }
    let kept = earlier.map(|(sample, path)| pool.locate(sample, path)).transpose()?.unwrap_or_default();

    let slicings = by.iter().map(|by| pool.slicing(by)).collect::<Result<Vec<_>, _>>()?;
    rounds.push(SampleRound { budget, by: by.clone(), seed: options.seed });
    let as_drawn = |round: &SampleRound| {
        let used = by.iter().zip(&slicings).filter(|(by, _)| round.by.contains(by));
        Round { budget: round.budget, strata: used.map(|(_, slicing)| &slicing.strata).collect() }
    };
    let design = Design::new(&pool.measured, &Vec::from_iter(rounds.iter().map(as_drawn)));
    let selected = design.draw(&kept, options.seed);
    if selected.len() < pool.clips.len().min(2) {
        // Such as that long recordings could not be cut.
        let causes = pool.report.warnings.iter().flat_map(|warning| ["; ", warning.as_str()]).collect();
        return Err(SampleError::TooSmall { clips: selected.len(), causes }.into());
    }

    let sample = Sample {
        rows: selected.iter().map(|&selected| row(&pool, selected, sources.lang.as_deref())).collect(),
        origin: Some(SampleOrigin { pool: pool.identity.clone(), sources: sources.to_remember(), rounds }),
    };
    let draw =
        summary::Draw { options, budget, design: &design, slicings: &slicings, selected: &selected, kept: kept.len() };
    let mut summary = draw.summary(&pool);
    let rows = sample.to_json(options.destination());
    let Some(out) = options.destination() else { return Ok(Drawn { summary, rows: Some(rows) }) };
    summary.warnings.extend(lost_sample(out, &sample));
    write_atomically(out, json_lines(&rows).as_bytes())?;
    Ok(Drawn { summary, rows: None })
}

fn origin_to_extend<'a>(sample: &'a Sample, path: &Path) -> Result<&'a SampleOrigin, SampleError> {
    match &sample.origin {
        None => Err(SampleError::Foreign(path.into())),
        Some(origin) if origin.is_joined() => Err(SampleError::Joined(path.into())),
        Some(origin) => Ok(origin),
    }
}

/// It holds no system's text, so that whoever types it is not swayed.
fn row(pool: &Transcribed, Selected { clip, probability }: Selected, language: Option<&str>) -> SampleRow {
    let clip = &pool.clips[clip];
    let details = clip.details();
    let by = pool.columns.iter().zip(&details.columns).filter(|(name, _)| !SampleRow::KEYS.contains(&name.as_str()));
    let mut columns = serde_json::Map::from_iter(by.map(|(name, value)| (name.clone(), value.as_str().into())));
    columns.extend(details.channel.clone().map(|channel| ("channel".into(), channel)));
    columns.extend(language.or(details.language.as_deref()).map(|language| ("lang".into(), language.into())));
    SampleRow {
        id: clip.id.clone(),
        audio_filepath: details.audio.clone(),
        offset: details.offset,
        duration: details.seconds,
        probability,
        columns,
    }
}

fn lost_sample(path: &Path, new: &Sample) -> Option<String> {
    let old = Sample::is_at(path).then(|| Sample::read(path).ok())??;
    let kept = foldhash::HashSet::from_iter(new.rows.iter().map(|row| &row.id));
    (!old.rows.iter().all(|row| kept.contains(&row.id))).then(|| {
        let round = old.origin.as_ref().and_then(|origin| origin.rounds.first());
        let seed = round.map(|round| format!(" (seed {})", round.seed)).unwrap_or_default();
        format!(
            "{} held another sample{seed}, whose labels cannot be used for this one; to add to a sample, give --extend",
            path.display()
        )
    })
}
