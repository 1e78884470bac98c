//! The options that say how voice commands are judged.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use misheard_core::Settings;
use misheard_core::commands::{Rules, Success};
use misheard_core::summary::Frozen;
use misheard_formats::{CommandOptions, InputOptions, Lines};
use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};
use serde::Deserialize;

use crate::{Confidence, Error, PairingOptions, Rate, TextOptions, ValueError, crossed, one_of};

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum MissingPrediction {
    // `score` calls its default so.
    #[value(alias = "delete")]
    #[default]
    NoResponse,
    Error,
    Skip,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct RuleOptions {
    /// What a command needs to be correct: the `intent` alone, the intent and its `required-slots`, or an `exact` match
    /// of every slot [default: the rule in the lock, else required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    pub success: Option<Success>,
    /// A hassil grammar. The predictions are then read as transcripts, and the grammar finds their intents and slots
    #[arg(long, value_name = "FILE")]
    pub grammar: Option<PathBuf>,
    /// Count a prediction as rejected if its confidence is under this [default: the threshold in the lock, else 0.7
    /// with a grammar]
    #[arg(long, value_name = "CONFIDENCE")]
    pub reject_below: Option<Confidence>,
    /// Choose the threshold that keeps wrong actions within this share (0.01 or 1%) for half of the speakers, and test
    /// it on the other half
    #[arg(long, value_name = "RATE")]
    pub wrong_action_target: Option<Rate>,
    /// A column that holds a slot, although it is not named `slot_NAME` (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Input")]
    pub slot_column: Vec<String>,
}

impl RuleOptions {
    pub fn read_grammar(&self, language: Option<&str>) -> Result<Option<Grammar>, Error> {
        Ok(self.grammar.as_deref().map(|path| read_grammar(path, language)).transpose()?)
    }

    /// The threshold that was given, else the frozen one, else a grammar's default.
    pub fn threshold(&self, frozen: Option<&Frozen>) -> Option<f64> {
        let given = self.reject_below.map(|confidence| confidence.0);
        given
            .or_else(|| frozen?.reject_below.as_ref()?.as_f64())
            .or(self.grammar.as_ref().map(|_| DEFAULT_REJECT_BELOW))
    }

    /// `success` is the rule that applies, which the lock may have decided.
    pub fn rules(
        &self,
        settings: Settings,
        success: Success,
        grammar: Option<&Grammar>,
        frozen: Option<&Frozen>,
    ) -> Result<Rules, Error> {
        let target = self.wrong_action_target.map(|Rate(target)| target);
        if target.is_some_and(|target| target <= 0.0 || target >= 1.0) {
            return Err(Error::Value { option: "wrong-action-target", cause: ValueError::Target });
        }
        let grammar = grammar.map(|grammar| grammar.digest().to_owned());
        Ok(Rules { settings, success, reject_below: self.threshold(frozen), grammar, target })
    }

    pub fn reading(&self, input: InputOptions) -> CommandOptions {
        CommandOptions { input, slot_columns: self.slot_column.clone() }
    }
}

pub fn read_grammar(path: &Path, language: Option<&str>) -> Result<Grammar, misheard_formats::Error> {
    Grammar::parse(&Lines::open(path)?.whole()?, language).map_err(|error| misheard_formats::Error::File {
        path: path.display().to_string(),
        line: error.line,
        cause: error.cause,
    })
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct JudgingOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RuleOptions,
    /// Report each value of this column separately; `A,B` crosses two columns (repeatable)
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pairing: PairingOptions,
    /// What to do with a label that has no prediction: count it as `no-response`, stop with an `error`, or `skip` it.
    /// It is always reported
    #[arg(long, value_name = "HOW", value_enum, default_value_t, help_heading = "Input")]
    pub missing: MissingPrediction,
    #[command(flatten)]
    #[serde(flatten)]
    pub text: TextOptions,
}

impl JudgingOptions {
    /// Reads the lists.
    pub fn settings(&self) -> Result<Settings, Error> {
        Ok(Settings {
            text: self.text.settings()?,
            language: self.text.lang.clone(),
            skip_missing: self.missing == MissingPrediction::Skip,
            slices: crossed(&self.by),
            ..Settings::default()
        })
    }

    pub fn input_options(&self, settings: &Settings) -> InputOptions {
        let refuse_missing = self.missing == MissingPrediction::Error;
        InputOptions { columns: settings.columns(), refuse_missing, ..self.pairing.input_options() }
    }

    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.rules.grammar.iter().chain(&self.pairing.meta).cloned();
        own.chain(self.text.files().map(Path::to_owned))
    }
}
