//! The options that say how transcripts are scored.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use misheard_core::{Costs, LexiconPair, Settings, Weights, built_in_lexicon};
use misheard_formats::{InputOptions, Training};
use misheard_timed::Markup;
use serde::Deserialize;

use crate::{Confidence, Error, Key, List, PairingOptions, Rate, RuleOptions, TextOptions, TrainingOptions};
use crate::{ValueError, Weight, keys, no_terms, one_of};

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    #[default]
    Delete,
    Error,
    Skip,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Speakers {
    Cp,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ScoringOptions {
    /// What to do with a reference that has no hypothesis; it is always reported
    #[arg(long, value_name = "HOW", value_enum, default_value_t, help_heading = "Input")]
    pub missing: Missing,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: TextOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub alignment: AlignmentOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub analysis: AnalysisOptions,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Alignment")]
#[serde(default)]
pub struct AlignmentOptions {
    /// The prices of errors; sclite also folds letter case
    #[arg(long, default_value_t, value_parser = one_of::<Costs>())]
    pub costs: Costs,
    /// Score each speaker's words against the best-fitting speaker (cpWER)
    #[arg(long, value_name = "HOW")]
    pub speakers: Option<Speakers>,
    /// Let "ice cream" and "icecream" agree
    #[arg(long)]
    pub compounds: bool,
    /// Read { a / b / @ } and (optional) words in any format; trn, STM and CTM always have the former
    #[arg(long)]
    pub alternatives: bool,
    /// Let (words in brackets) be left out, as sclite's -D does
    #[arg(long)]
    pub optional_words: bool,
    /// Let "fi-" agree with "fine", as sclite's -F does
    #[arg(long)]
    pub fragments: bool,
    /// Ignore the spoken forms that lie beside an .nlp reference
    #[arg(long)]
    pub no_spoken_forms: bool,
}

// A brief run has no use for any of these, and refuses them.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Analysis")]
#[serde(default)]
pub struct AnalysisOptions {
    /// Give figures for each value of a column; A,B crosses two (repeatable)
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// Measure dialect handling with a built-in lexicon: pcm, for Nigerian Pidgin and English
    #[arg(long, value_name = "TAG")]
    pub dialect: Option<String>,
    /// The same with your own table of kind,ref_word,hyp_word (repeatable)
    #[arg(long, value_name = "FILE")]
    pub lexicon: Vec<List<(String, String, String)>>,
    /// Names and terms, one a line
    #[arg(long, value_name = "FILE")]
    pub terms: Option<List<String>>,
    /// Set the weight of a kind of error, or of near-miss, as in name=3 (repeatable)
    #[arg(long, value_name = "KIND=W", value_delimiter = ',')]
    pub weight: Vec<Weight>,
    /// Show what hiding lines under this confidence costs [default: 0.6]
    #[arg(long, value_name = "CONFIDENCE")]
    pub hide_below: Option<Confidence>,
    /// Find the confidence threshold that keeps the shown lines under this error rate
    #[arg(long, value_name = "RATE")]
    pub error_target: Option<Rate>,
}

/// The columns of each `--by`.
pub fn crossed(by: &[String]) -> Vec<Vec<String>> {
    by.iter().map(|by| by.split(',').map(|column| column.trim().to_owned()).collect()).collect()
}

impl ScoringOptions {
    /// Reads the lists.
    pub fn settings(&self) -> Result<Settings, Error> {
        let Self { alignment, analysis, .. } = self;
        let lexicon = analysis.lexicon()?;
        let mut weights = Weights::default();
        for Weight { name, value } in &analysis.weight {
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
            skip_missing: self.missing == Missing::Skip,
            markup: markup.into_iter().filter_map(|(on, name)| on.then_some(name)).collect(),
            slices: crossed(&analysis.by),
            lexicon,
            terms: analysis.terms.as_ref().map(List::terms).transpose()?.unwrap_or_default(),
            weights,
            hide_below: analysis.hide_below.map(|confidence| confidence.0),
            error_target: analysis.error_target.map(|rate| rate.0),
            ..Settings::default()
        })
    }

    /// The markup that references are read with.
    pub fn markup(&self) -> Markup {
        let AlignmentOptions { alternatives, optional_words, .. } = self.alignment;
        Markup { alternatives, optional_words: optional_words || alternatives }
    }

    /// How to read files for a run with these `settings`.
    pub fn input_options(&self, pairing: &PairingOptions, training: &Training, settings: &Settings) -> InputOptions {
        let Markup { alternatives, optional_words } = self.markup();
        InputOptions {
            refuse_missing: self.missing == Missing::Error,
            columns: training.columns_to_read(settings.columns()),
            alternatives,
            optional_words,
            no_spoken_forms: self.alignment.no_spoken_forms,
            whole_recordings: settings.permute_speakers,
            ..pairing.input_options()
        }
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let lexicons = self.analysis.lexicon.iter().filter_map(List::path);
        let terms = self.analysis.terms.as_ref().and_then(List::path);
        lexicons.chain(terms).chain(self.text.files()).map(Path::to_owned)
    }

    /// Warnings of files that were given and add nothing to `settings`.
    pub fn unused_lists(&self, settings: &Settings) -> Vec<String> {
        let AnalysisOptions { dialect, lexicon, terms, .. } = &self.analysis;
        let built_in = dialect.as_deref().and_then(built_in_lexicon).map_or(0, |pairs| pairs.len());
        let no_pairs = |path: &Path| {
            format!("{}: no pair is marked faithful or normalization, so --lexicon does nothing", path.display())
        };
        let lexicons = lexicon.iter().filter_map(List::path).filter(|_| settings.lexicon.len() == built_in);
        lexicons.map(no_pairs).chain(no_terms(terms.as_ref().and_then(List::path), &settings.terms)).collect()
    }
}

impl AnalysisOptions {
    /// The user's pairs come after the built-in ones.
    fn lexicon(&self) -> Result<Vec<LexiconPair>, Error> {
        let built_in = |dialect: &String| built_in_lexicon(dialect).ok_or_else(|| Error::Dialect(dialect.clone()));
        let mut pairs = self.dialect.as_ref().map(built_in).transpose()?.unwrap_or_default();
        for list in &self.lexicon {
            pairs.extend(list.read(misheard_formats::read_lexicon, lexicon_pair)?);
        }
        Ok(pairs)
    }
}

fn lexicon_pair((kind, reference, hypothesis): &(String, String, String)) -> Result<LexiconPair, Error> {
    const KINDS: [&str; 2] = ["faithful", "normalization"];
    let Some(kind) = KINDS.into_iter().find(|known| known.eq_ignore_ascii_case(kind)) else {
        return Err(Error::Entry { option: "lexicon", cause: ValueError::choice(&KINDS) });
    };
    Ok(LexiconPair { faithful: kind == "faithful", reference: reference.clone(), hypothesis: hypothesis.clone() })
}

/// The options of `score` and `commands` that stand at the top of a plan.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PlanOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub pairing: PairingOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub scoring: ScoringOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub training: TrainingOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RuleOptions,
}

impl PlanOptions {
    /// A bench makes its own hypotheses, and its references are the plain rows of a manifest.
    const UNUSED: &[&str] = &[
        "format",
        "hyp_format",
        "hyp_column",
        "missing",
        "speakers",
        "alternatives",
        "optional_words",
        "fragments",
        "no_spoken_forms",
    ];

    /// The keys that a plan may have.
    pub fn keys() -> Vec<Key> {
        keys::<Self>().into_iter().filter(|key| !Self::UNUSED.contains(&key.name())).collect()
    }
}
