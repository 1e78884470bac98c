//! The error rates of a whole pool, from the references of a sample of it.

mod figures;
mod references;
mod scoring;
mod slices;
mod verdict;

use std::path::PathBuf;

use clap::Args;
use misheard_core::summary::SCHEMA;
use misheard_core::{ErrorKind, Settings};
use misheard_formats::InputOptions;
use misheard_options::{AnalysisOptions, List, ScoringOptions, TextOptions};
use misheard_sampling::summary::{Amount, Estimated};
use misheard_sampling::{Observation, Predictors, Selected};
use misheard_store::{Lock, Sample, refuse_to_overwrite, write_atomically};
use serde::Deserialize;

use self::figures::Figures;
use self::references::References;
use self::slices::Sliced;
use crate::Error;
use crate::pool::{PoolOptions, Reading, Sources, columns_of};

/// With fewer labelled clips, an interval rests on too few errors.
pub(crate) const FEW_CLIPS: usize = 30;
/// With fewer, a slice is marked as thin.
pub(crate) const THIN_CLIPS: usize = 10;
/// Where skipped clips stand for more of the pool, how they differ from the others may matter.
const MUCH_SKIPPED: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub sample: PathBuf,
    pub references: PathBuf,
    /// A file or folder for each system, or the folder of a bench. Empty takes those that the sample was drawn from.
    pub hypotheses: Vec<PathBuf>,
    pub options: Options,
    pub html: Option<PathBuf>,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// Report each value of this column separately (repeatable). `A,B` crosses two columns, and a column of dates gives
    /// a trend [default: the columns that the sample was drawn by]
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// A file of names and terms, one on each line, whose errors count as errors in names
    #[arg(long, value_name = "FILE")]
    pub terms: Option<List<String>>,
    /// Count errors of this kind as critical too, such as a kind `drug` from --words (repeatable)
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub critical: Vec<ErrorKind>,
    /// The column that holds the references. Repeat it for several right answers [default: found by its name]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub ref_column: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pool: PoolOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: TextOptions,
}

#[derive(Debug, thiserror::Error)]
pub enum EstimateError {
    #[error(
        "{sample}: its probabilities imply a pool of about {implied:.0} clips, but the hypotheses cover {given}; \
         give each system's output for the whole pool that it was drawn from"
    )]
    OtherPool { sample: String, implied: f64, given: usize },
    #[error("{references}: no clip of the sample has a reference here; the sample's first id is {id:?}")]
    NoReferences { references: String, id: String },
}

pub fn run(request: &Request) -> Result<Estimated, Error> {
    let Request { options, threads, .. } = request;
    let sample = Sample::read(&request.sample)?;
    let origin = sample.origin.as_ref();
    let earlier = origin.map(|origin| &origin.sources);
    let sources = Sources::new(&request.hypotheses, &options.pool, options.text.lang.as_deref(), earlier);
    let analysis =
        AnalysisOptions { terms: options.terms.clone(), critical: options.critical.clone(), ..Default::default() };
    let scoring = ScoringOptions { text: options.text.clone(), analysis, ..ScoringOptions::default() };
    let inputs =
        Vec::from_iter([&request.sample, &request.references].map(PathBuf::clone).into_iter().chain(sources.paths()));
    if let Some(page) = &request.html {
        refuse_to_overwrite(page, &Vec::from_iter(inputs.iter().cloned().chain(scoring.files())))?;
    }
    let settings = Settings { language: sources.lang.clone(), ..scoring.settings()? };
    let sampled_by = origin.and_then(|origin| origin.rounds.last()).map(|round| &round.by);
    let by = sampled_by.filter(|_| options.by.is_empty()).unwrap_or(&options.by);

    let input = InputOptions {
        format: options.pool.format,
        id_column: options.pool.id_column.clone(),
        ref_columns: options.ref_column.clone(),
        ..InputOptions::default()
    };
    let frozen = Lock::check_references(&request.references, &input)?;
    let of_sample = Some((&sample, request.sample.as_path()));
    let reading = Reading {
        sources: &sources,
        columns: columns_of(by),
        text: &settings.text,
        sample: of_sample,
        threads: *threads,
    };
    let pool = reading.read()?;
    let selected = pool.locate(&sample, &request.sample)?;
    if origin.is_none() {
        check_size(&selected, pool.clips.len(), request)?;
    }
    let references = References::read(&request.references, &input, &pool, &selected)?;
    let scores = scoring::score(&pool, &selected, &references, &settings, *threads)?;

    let observation = |(&selected, scored): (&Selected, &Option<scoring::ScoredClip>)| {
        Observation::new(&pool.measured, selected, scored.as_ref().map(|scored| scored.counts.clone()))
    };
    let observations = Vec::from_iter(selected.iter().zip(&scores.clips).map(observation));
    let predictors = Predictors::of(&pool.measured);
    let figures = Figures::new(&pool, &observations, &predictors);
    let slices = by.iter().map(|by| Sliced::new(by, &figures, &sample, &references)).collect::<Result<Vec<_>, _>>()?;
    let labelled = Vec::from_iter(observations.iter().filter(|it| it.counts.is_some()).map(|it| it.selected.clip));

    let mut estimated = Estimated {
        schema: SCHEMA,
        signature: scores.summary.signature.clone(),
        unit: scores.summary.unit.clone(),
        measure: scores.summary.measure().0,
        frozen,
        pool: Amount::of(&pool.measured, 0..pool.clips.len()),
        sample: Amount::of(&pool.measured, selected.iter().map(|selected| selected.clip)),
        labelled: Amount::of(&pool.measured, labelled.iter().copied()),
        skipped: references.skipped(&pool, &selected),
        systems: figures.systems(&scores, &slices),
        comparisons: figures.comparisons(&slices),
        between_people: scoring::between_people(&pool, &selected, &references, &settings)?,
        verdict: verdict::verdict(&pool, &figures.whole, &labelled),
        not_looked_for: scores.summary.not_looked_for.clone(),
        next: None,
        notes: [&pool.report.notes[..], &references.report.notes, &scores.summary.notes].concat(),
        warnings: [&pool.report.warnings[..], &references.report.warnings, &scores.summary.warnings].concat(),
    };
    estimated.warnings.extend(scoring.unused_lists(&settings).into_iter().chain(doubts(&estimated)));
    estimated.warnings.extend(slices.into_iter().flat_map(|sliced| sliced.warnings));
    estimated.next = verdict::next(&estimated, request, &sample);
    if let Some(page) = &request.html {
        let inputs = Vec::from_iter(inputs.iter().map(|path| path.display().to_string()));
        write_atomically(page, misheard_report::estimate_html(&estimated, &inputs).as_bytes())?;
    }
    Ok(estimated)
}

/// A sample from another tool does not name its pool, but its weights add up to about the size of it.
fn check_size(selected: &[Selected], given: usize, request: &Request) -> Result<(), EstimateError> {
    let implied: f64 = selected.iter().map(|it| 1.0 / it.probability).sum();
    let variance: f64 = selected.iter().map(|it| (1.0 - it.probability) / it.probability.powi(2)).sum();
    if (implied - given as f64).abs() > 6.0 * variance.sqrt() + 0.5 {
        return Err(EstimateError::OtherPool { sample: request.sample.display().to_string(), implied, given });
    }
    Ok(())
}

fn doubts(Estimated { labelled, pool, skipped, .. }: &Estimated) -> Vec<String> {
    let few = (labelled.clips < pool.clips.min(FEW_CLIPS as u64))
        .then(|| format!("the intervals are rough, because fewer than {FEW_CLIPS} clips are labelled"));
    let many_skipped = (skipped.share > MUCH_SKIPPED).then(|| {
        format!(
            "skipped clips stand for {:.0}% of the pool, and are assumed to be like labelled ones of the same length and \
             disagreement; if they are harder, the true rates are higher",
            100.0 * skipped.share
        )
    });
    few.into_iter().chain(many_skipped).collect()
}
