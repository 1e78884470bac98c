//! Scores speech recognition, and says which errors it makes.
//!
//! ```
//! let references = ["Gate nine is open.", "We can't stay."];
//! let hypotheses = ["gate 9 is open", "we can stay"];
//! assert_eq!(misheard::wer(&references, &hypotheses)?, Some(1.0 / 8.0));
//! # Ok::<(), misheard::Error>(())
//! ```
//!
//! [`score`] takes [`Options`] and gives the figures behind the rate:
//!
//! ```
//! use misheard::{Kind, Options};
//!
//! let references = ["We will meet in Ibadan at nine on Thursday"];
//! let hypotheses = ["We will meet in Abaddon at 9 on Tuesday"];
//! let score = misheard::score(&references, &hypotheses, &Options::default())?;
//! assert_eq!(score.counts().substitutions, 2);
//! assert_eq!((score.errors_of(Kind::Name), score.errors_of(Kind::Date)), (1, 1));
//! # Ok::<(), misheard::Error>(())
//! ```
//!
//! [`compare`] tests whether one system is better than another. With the feature `files`, `score_files` reads the
//! command's formats but for Parquet and `.xlsx`, and `compare_runs` reads saved runs.
//!
//! This crate is the whole supported interface. The `misheard-*` crates behind it are internal.

mod comparison;
#[cfg(feature = "files")]
mod files;
mod options;
mod pairs;

use std::sync::Arc;

pub use comparison::{Comparison, Difference};
#[cfg(feature = "files")]
pub use files::{FileError, compare_runs, score_files};
#[doc(inline)]
pub use misheard_core::{Counts, Error, Kind, Normalizer, Unit};
use misheard_core::{Normalize, Run, Summary, summary::Analysis};
pub use options::Options;

const ONLY_SYSTEM: &str = "hypotheses";

/// The word error rate of English `hypotheses` under the standard normaliser, pooled over all rows.
/// It is `None` where the references have no words.
///
/// # Errors
/// If the two lists differ in length.
pub fn wer(references: &[impl AsRef<str> + Sync], hypotheses: &[impl AsRef<str> + Sync]) -> Result<Option<f64>, Error> {
    Ok(count(references, hypotheses, &Options::default().unit(Unit::Word))?.rate())
}

/// As [`wer`], by character and without white space.
///
/// # Errors
/// If the two lists differ in length.
pub fn cer(references: &[impl AsRef<str> + Sync], hypotheses: &[impl AsRef<str> + Sync]) -> Result<Option<f64>, Error> {
    Ok(count(references, hypotheses, &Options::default().unit(Unit::Char))?.rate())
}

/// The counts alone, which is the fastest way to a rate.
///
/// # Errors
/// If the two lists differ in length, or the language tag is not valid.
pub fn count(
    references: &[impl AsRef<str> + Sync],
    hypotheses: &[impl AsRef<str> + Sync],
    options: &Options,
) -> Result<Counts, Error> {
    Ok(run(references, &[(ONLY_SYSTEM, hypotheses)], options, true)?.systems[0].totals.counts)
}

/// The counts, the kinds of error and an interval.
///
/// # Errors
/// If the two lists differ in length, or the language tag is not valid.
pub fn score(
    references: &[impl AsRef<str> + Sync],
    hypotheses: &[impl AsRef<str> + Sync],
    options: &Options,
) -> Result<Score, Error> {
    let summary = run(references, &[(ONLY_SYSTEM, hypotheses)], options, false)?;
    Ok(Score { summary: Arc::new(summary), system: 0 })
}

/// As [`score`] for each of the named `systems`, with a paired test of the difference between each two.
///
/// ```
/// let references = ["turn left", "stop here", "go on"];
/// let old = ["turn lift", "top here", "go on"];
/// let new = ["turn left", "stop here", "go on"];
/// let found = misheard::compare(&references, &[("old", &old), ("new", &new)], &misheard::Options::default())?;
/// assert_eq!(found.scores()[0].counts().errors(), 2);
/// assert_eq!(found.differences()[0].difference, Some(-2.0 / 6.0));
/// # Ok::<(), misheard::Error>(())
/// ```
///
/// # Errors
/// If there is no system, two have one name, the lists differ in length, or the language tag is not valid.
pub fn compare(
    references: &[impl AsRef<str> + Sync],
    systems: &[(&str, &[impl AsRef<str> + Sync])],
    options: &Options,
) -> Result<Comparison, Error> {
    if systems.is_empty() {
        return Err(Error::Usage("there is no system to compare".into()));
    }
    run(references, systems, options, false).map(Comparison::of)
}

/// The units of `text`, as they are compared.
///
/// ```
/// let units = misheard::normalize("Dr. Lindo paid $3.50.", &misheard::Options::default())?;
/// assert_eq!(units, ["doctor", "lindo", "paid", "3.50", "dollars"]);
/// # Ok::<(), misheard::Error>(())
/// ```
///
/// # Errors
/// If the language tag is not valid.
pub fn normalize(text: &str, options: &Options) -> Result<Vec<String>, Error> {
    let settings = &options.settings;
    let mut normalize = Normalize::new(&settings.text, settings.language.as_deref())?;
    Ok(normalize.units(text).map(str::to_owned).collect())
}

fn run(
    references: &[impl AsRef<str> + Sync],
    systems: &[(&str, &[impl AsRef<str> + Sync])],
    options: &Options,
    brief: bool,
) -> Result<Summary, Error> {
    let mut pairs = pairs::Pairs::new(references, systems)?;
    let settings = misheard_core::Settings { brief, ..options.settings.clone() };
    let threads = options.threads.or((references.len() < 2).then_some(1));
    let outcome = Run { settings: &settings, threads, keep_alignments: false }.score(&mut pairs, |_, _| Ok(()))?;
    Ok(outcome.summary)
}

/// What [`score`] found.
#[derive(Clone, Debug)]
pub struct Score {
    summary: Arc<Summary>,
    system: usize,
}

impl Score {
    /// The name of the system in a [`Comparison`].
    pub fn name(&self) -> &str {
        &self.summary.systems[self.system].name
    }

    /// Hits, substitutions, deletions and insertions over all rows, and the rates made of them.
    pub fn counts(&self) -> Counts {
        self.summary.systems[self.system].totals.counts
    }

    /// All that the figures depend on. Scores with different signatures do not compare.
    pub fn signature(&self) -> &str {
        &self.summary.signature
    }

    /// The ends of the rate's 95% interval, from resampling rows. One row has none.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.analysis()?.interval
    }

    /// The errors of one kind. Over all kinds they add up to [`Counts::errors`].
    pub fn errors_of(&self, kind: Kind) -> u64 {
        self.analysis().and_then(|analysis| analysis.kinds.get(&kind.into())).map_or(0, |figures| figures.errors)
    }

    /// The error rate with each error weighted by its kind.
    pub fn weighted_rate(&self) -> Option<f64> {
        self.analysis()?.weighted_rate
    }

    /// What may make the figures misleading, such as counting words in unspaced text.
    pub fn warnings(&self) -> &[String] {
        &self.summary.warnings
    }

    fn analysis(&self) -> Option<&Analysis> {
        self.summary.systems[self.system].analysis.as_ref()
    }
}
