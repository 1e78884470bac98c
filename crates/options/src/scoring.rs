//! The options that say how transcripts are scored.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use misheard_core::{Costs, ErrorKind, Hyphens, LexiconPair, Settings, TextSettings, Weights, built_in_lexicon};
use misheard_formats::{InputOptions, RepeatedIds, Training};
use misheard_timed::{Glm, Markup};
use serde::Deserialize;

use crate::{Confidence, Error, Key, List, PairingOptions, Rate, RuleOptions, TextOptions, TrainingOptions};
use crate::{Loading, ValueError, Weight, keys, no_terms, one_of};

/// In seconds. It is what meeteval's authors advise, and the CHiME challenges use.
const USUAL_COLLAR: f64 = 5.0;
const MAX_COLLAR: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    #[default]
    Delete,
    Error,
    Skip,
    SkipEmpty,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Speakers {
    Cp,
    Tcp,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ScoringOptions {
    /// What to do with a reference that has no hypothesis: `delete` counts its words as deletions, `error` stops,
    /// `skip` leaves it out, and `skip-empty` leaves out empty hypotheses too. It is always reported
    #[arg(long, value_name = "HOW", value_enum, default_value_t, help_heading = "Input")]
    pub missing: Missing,
    /// Use the `first` or the `last` row where a file repeats an id [default: stop with an error]
    #[arg(long, value_name = "WHICH", value_parser = one_of::<RepeatedIds>(), help_heading = "Input")]
    pub repeated_ids: Option<RepeatedIds>,
    /// A name for a system. Give it once for each system, in order [default: the name of its file or column]
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub name: Vec<String>,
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
    /// The costs used to align. `unit` makes every error cost 1. `sclite` uses 4 for a substitution and 3 for a
    /// deletion or insertion, and ignores letter case
    #[arg(long, default_value_t, value_parser = one_of::<Costs>())]
    pub costs: Costs,
    /// Count words given to the wrong speaker as errors: `cp` gives cpWER, and `tcp` gives tcpWER, which also uses
    /// their times
    #[arg(long, value_name = "HOW")]
    pub speakers: Option<Speakers>,
    /// With `--speakers tcp`, how many seconds a word may be from its time in the reference [default: 5]
    #[arg(long, value_name = "SECONDS")]
    pub collar: Option<f64>,
    /// Also score punctuation and capitals, separately from the words
    #[arg(long)]
    pub punctuation: bool,
    /// A NIST GLM file, whose rules are applied to both sides as csrfilt.sh does
    #[arg(long, value_name = "FILE")]
    pub glm: Option<List<String>>,
    /// Accept a compound written as one word or as two, such as "icecream" for "ice cream"
    #[arg(long)]
    pub compounds: bool,
    /// Read alternatives such as `{ a / b / @ }` and `(optional)` words in references of any format. Alternatives are
    /// always read in trn, STM and CTM
    #[arg(long)]
    pub alternatives: bool,
    /// Allow reference words in `(brackets)` to be left out, as `sclite -D` does
    #[arg(long)]
    pub optional_words: bool,
    /// Accept a whole word for a fragment, such as "fine" for "fi-", as `sclite -F` does
    #[arg(long)]
    pub fragments: bool,
    /// Ignore the spoken forms in the .norm.json file beside an .nlp reference
    #[arg(long)]
    pub no_spoken_forms: bool,
}

// A brief run has no use for any of these, and refuses them.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Analysis")]
#[serde(default)]
pub struct AnalysisOptions {
    /// Report each value of this column separately (repeatable). `A,B` crosses two columns. A column of dates gives a
    /// trend, and `date:day`, `date:week` or `date:month` sets its period
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// Measure how a dialect is handled, with a built-in lexicon. The only one is `pcm`, for Nigerian Pidgin
    #[arg(long, value_name = "TAG")]
    pub dialect: Option<String>,
    /// Measure how a dialect is handled, with your own table of `kind,ref_word,hyp_word` (repeatable)
    #[arg(long, value_name = "FILE")]
    pub lexicon: Vec<List<(String, String, String)>>,
    /// A file of names and terms, one on each line, whose errors are reported separately
    #[arg(long, value_name = "FILE")]
    pub terms: Option<List<String>>,
    /// Set the weight of a kind of error, or of `near-miss`, as in `name=3` (repeatable)
    #[arg(long, value_name = "KIND=W", value_delimiter = ',')]
    pub weight: Vec<Weight>,
    /// Count errors of this kind as critical too, such as a kind `drug` from --words (repeatable)
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    pub critical: Vec<ErrorKind>,
    /// Add a sentence model's measure of the change in meaning to severity. The model (480 MB) is downloaded on first
    /// use
    #[arg(long)]
    pub meaning: bool,
    /// Like --meaning, but with another sentence model, given as a Hugging Face id or a folder
    #[arg(long, value_name = "ID")]
    pub meaning_model: Option<String>,
    /// Report what would be hidden if lines with a confidence under this were not shown [default: 0.6]
    #[arg(long, value_name = "CONFIDENCE")]
    pub hide_below: Option<Confidence>,
    /// Find the confidence threshold at which the lines still shown stay under this error rate
    #[arg(long, value_name = "RATE")]
    pub error_target: Option<Rate>,
}

/// The columns of each `--by`.
pub fn crossed(by: &[String]) -> Vec<Vec<String>> {
    by.iter().map(|by| by.split(',').map(|column| column.trim().to_owned()).collect()).collect()
}

impl ScoringOptions {
    /// Reads the lists, and loads any model.
    pub fn settings(&self) -> Result<Settings, Error> {
        self.settings_with(Loading::default())
    }

    pub fn settings_with(&self, loading: Loading<'_>) -> Result<Settings, Error> {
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
        let text = self.text.settings()?;
        let glm = alignment.glm.as_ref().map(read_glm).transpose()?;
        let keeps_hyphens = text.hyphens != Hyphens::Split;
        Ok(Settings {
            // NIST's filter puts both sides in upper case.
            text: TextSettings { fold_case: glm.is_some(), ..text },
            glm: glm.as_ref().map(|glm| glm.source().to_owned()),
            mapping: glm.map(|glm| glm.mapping(keeps_hyphens, self.markup().optional_words)),
            collar: alignment.collar()?,
            punctuation: alignment.punctuation,
            language: self.text.lang.clone(),
            costs: alignment.costs,
            compounds: alignment.compounds,
            fragments: alignment.fragments,
            permute_speakers: alignment.speakers.is_some(),
            skip_missing: matches!(self.missing, Missing::Skip | Missing::SkipEmpty),
            skip_empty: self.missing == Missing::SkipEmpty,
            markup: markup.into_iter().filter_map(|(on, name)| on.then_some(name)).collect(),
            slices: crossed(&analysis.by),
            lexicon,
            terms: analysis.terms.as_ref().map(List::terms).transpose()?.unwrap_or_default(),
            weights,
            hide_below: analysis.hide_below.map(|confidence| confidence.0),
            error_target: analysis.error_target.map(|rate| rate.0),
            critical: analysis.critical.clone(),
            meaning: analysis.sentence_model(loading)?,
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
            system_names: self.name.clone(),
            repeated_ids: self.repeated_ids,
            ..pairing.input_options()
        }
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let lexicons = self.analysis.lexicon.iter().filter_map(List::path);
        let terms = self.analysis.terms.as_ref().and_then(List::path);
        let glm = self.alignment.glm.as_ref().and_then(List::path);
        lexicons.chain(terms).chain(glm).chain(self.text.files()).map(Path::to_owned)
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

impl AlignmentOptions {
    fn collar(&self) -> Result<Option<f64>, Error> {
        match (self.speakers, self.collar) {
            (Some(Speakers::Tcp), Some(seconds)) if !(0.0..=MAX_COLLAR).contains(&seconds) => {
                Err(Error::Value { option: "collar", cause: ValueError::Range { min: 0.0, max: MAX_COLLAR } })
            }
            (Some(Speakers::Tcp), seconds) => Ok(Some(seconds.unwrap_or(USUAL_COLLAR))),
            (_, Some(_)) => Err(Error::Needs { option: "collar", needed: "speakers tcp" }),
            (_, None) => Ok(None),
        }
    }
}

/// Its entries are the lines of a file.
fn read_glm(list: &List<String>) -> Result<Glm, Error> {
    match list {
        List::File(path) => Ok(misheard_formats::read_glm(path)?),
        List::Entries(lines) => {
            Glm::parse(&lines.iter().map(|line| format!("{line}\n")).collect::<String>()).map_err(Error::Glm)
        }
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
        "repeated_ids",
        "name",
        "speakers",
        "collar",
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
