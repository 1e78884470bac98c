//! The options of `misheard score`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use misheard_core::{Costs, Settings, Weights, built_in_lexicon};
use misheard_formats::InputOptions;

use crate::options::{Shard, TextOptions, confidence, crossed, no_terms, one_of, rate};
use crate::reading::{PairingOptions, TrainingOptions};

const EXAMPLES: &str = "Examples:
  misheard score reference.txt old.txt new.txt
  misheard score results.csv --by accent --html report.html
  misheard score calls.stm calls.ctm --costs sclite --normalize none";
const HEAVIEST: f64 = 1000.0;

/// Score transcripts against their references, and explain the errors
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "misheard score [OPTIONS] REF HYP...\n       misheard score [OPTIONS] TABLE")]
pub(crate) struct ScoreOptions {
    /// The references, then one file or folder per system; or one table with both. - is standard input
    #[arg(value_name = "FILES", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    input: ReadingOptions,
    #[command(flatten)]
    text: TextOptions,
    #[command(flatten)]
    alignment: AlignmentOptions,
    #[command(flatten)]
    analysis: AnalysisOptions,
    #[command(flatten)]
    pub training: TrainingOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputOptions {
    /// Counts and rates only: no intervals, no error analysis
    #[arg(long, conflicts_with_all = ["by", "train", "dialect", "lexicon", "terms", "weight", "hide_below", "error_target"])]
    brief: bool,
    /// Print the N rows with most errors, aligned; `all` prints every row in order
    #[arg(long, value_name = "N", value_parser = count_or_all, conflicts_with = "json")]
    pub show: Option<usize>,
    /// Print the row with this id, aligned (repeatable)
    #[arg(long, value_name = "ID", conflicts_with = "json")]
    pub row: Vec<String>,
    /// Write a report that works offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Save the run, with every row's alignment, for `compare` and your own scripts
    #[arg(short, long, alias = "output", value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Score only every Nth row, from the Ith on, and save them in --out as a part for `merge`
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["html", "fail_above", "row"])]
    pub shard: Option<Shard>,
    /// Exit with 1 if any system's rate is above this, given as 0.12 or 12%
    #[arg(long, value_name = "RATE", value_parser = rate)]
    pub fail_above: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Missing {
    Delete,
    Error,
    Skip,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
struct ReadingOptions {
    #[command(flatten)]
    pairing: PairingOptions,
    /// What to do with a reference that has no hypothesis; it is always reported
    #[arg(long, value_name = "HOW", default_value = "delete")]
    missing: Missing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Speakers {
    Cp,
}

#[derive(Args)]
#[command(next_help_heading = "Alignment")]
struct AlignmentOptions {
    /// The prices of errors; sclite also folds letter case
    #[arg(long, default_value_t, value_parser = one_of::<Costs>())]
    costs: Costs,
    /// Score each speaker's words against the best-fitting speaker (cpWER)
    #[arg(long, value_name = "HOW")]
    speakers: Option<Speakers>,
    /// Let "ice cream" and "icecream" agree
    #[arg(long)]
    compounds: bool,
    /// Read { a / b / @ } and (optional) words in any format; trn, STM and CTM always have the former
    #[arg(long)]
    alternatives: bool,
    /// Let (words in brackets) be left out, as sclite's -D does
    #[arg(long)]
    optional_words: bool,
    /// Let "fi-" agree with "fine", as sclite's -F does
    #[arg(long)]
    fragments: bool,
    /// Ignore the spoken forms that lie beside an .nlp reference
    #[arg(long)]
    no_spoken_forms: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Analysis")]
struct AnalysisOptions {
    /// Give figures for each value of a column; A,B crosses two (repeatable)
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// Measure dialect handling with a built-in lexicon: pcm, for Nigerian Pidgin and English
    #[arg(long, value_name = "TAG")]
    dialect: Option<String>,
    /// The same with your own table of kind,ref_word,hyp_word (repeatable)
    #[arg(long, value_name = "FILE")]
    lexicon: Vec<PathBuf>,
    /// Names and terms, one a line
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Set the weight of a kind of error, or of near-miss, as in name=3 (repeatable)
    #[arg(long, value_name = "KIND=W", value_delimiter = ',', value_parser = weight)]
    weight: Vec<(String, f64)>,
    /// Show what hiding lines under this confidence costs [default: 0.6]
    #[arg(long, value_name = "CONFIDENCE", value_parser = confidence)]
    hide_below: Option<f64>,
    /// Find the confidence threshold that keeps the shown lines under this error rate
    #[arg(long, value_name = "RATE", value_parser = rate)]
    error_target: Option<f64>,
}

fn count_or_all(text: &str) -> Result<usize, String> {
    if text == "all" { Ok(usize::MAX) } else { text.parse().map_err(|_| "give a number of rows, or all".into()) }
}

fn weight(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as name=3")?;
    Weights::default()
        .by_name(name)
        .ok_or("the weights are name, number, negation, date, filler, function, content and near-miss")?;
    let value = value.parse().ok().filter(|value| (0.0..=HEAVIEST).contains(value));
    Ok((name.to_owned(), value.ok_or(format!("a weight is a number from 0 to {HEAVIEST}"))?))
}

impl ScoreOptions {
    pub(crate) fn settings(&self) -> Result<Settings> {
        let Self { alignment, analysis, .. } = self;
        let mut lexicon = match &analysis.dialect {
            Some(dialect) => built_in_lexicon(dialect).ok_or_else(|| {
                anyhow!("the only built-in dialect is pcm; give a lexicon for {dialect} with --lexicon")
            })?,
            None => Vec::new(),
        };
        for path in &analysis.lexicon {
            lexicon.extend(misheard_formats::read_lexicon(path)?);
        }
        let mut weights = Weights::default();
        for (name, value) in &analysis.weight {
            weights.by_name(name).into_iter().for_each(|weight| *weight = *value);
        }
        let markup = [
            (alignment.alternatives, "alternatives"),
            (alignment.optional_words, "optional"),
            (alignment.no_spoken_forms, "no-spoken-forms"),
        ];
        Ok(Settings {
            text: self.text.settings()?,
            language: self.text.lang.clone(),
            costs: alignment.costs,
            compounds: alignment.compounds,
            fragments: alignment.fragments,
            permute_speakers: alignment.speakers.is_some(),
            skip_missing: self.input.missing == Missing::Skip,
            markup: markup.into_iter().filter_map(|(on, name)| on.then_some(name)).collect(),
            brief: self.output.brief,
            slices: crossed(&analysis.by),
            lexicon,
            terms: analysis.terms.as_deref().map(misheard_formats::read_terms).transpose()?.unwrap_or_default(),
            weights,
            hide_below: analysis.hide_below,
            error_target: analysis.error_target,
            ..Settings::default()
        })
    }

    /// Every file or folder that is read.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let meta = self.input.pairing.input_options().meta;
        let training = self.training.training().paths;
        let lists = self.analysis.lexicon.iter().chain(&self.analysis.terms).chain(self.text.files());
        self.paths.iter().chain(&meta).chain(&training).chain(lists).cloned().collect()
    }

    /// Warnings of lists that were given and add nothing to `settings`.
    pub(crate) fn idle_lists(&self, settings: &Settings) -> Vec<String> {
        let AnalysisOptions { dialect, lexicon, terms, .. } = &self.analysis;
        let built_in = dialect.as_deref().and_then(built_in_lexicon).map_or(0, |pairs| pairs.len());
        let no_pairs = |path: &PathBuf| {
            format!("{}: no pair is marked faithful or normalization, so --lexicon does nothing", path.display())
        };
        let lexicons = lexicon.iter().filter(|_| settings.lexicon.len() == built_in).map(no_pairs);
        lexicons.chain(no_terms(terms.as_deref(), &settings.terms)).collect()
    }

    pub(crate) fn input_options(&self, settings: &Settings) -> InputOptions {
        let Self { input, alignment, .. } = self;
        InputOptions {
            refuse_missing: input.missing == Missing::Error,
            columns: self.training.training().columns_to_read(settings.columns()),
            alternatives: alignment.alternatives,
            optional_words: alignment.optional_words || alignment.alternatives,
            no_spoken_forms: alignment.no_spoken_forms,
            whole_recordings: settings.permute_speakers,
            ..input.pairing.input_options()
        }
    }
}
