//! The options that say how voice commands are judged.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use misheard_core::Settings;
use misheard_core::commands::{Rules, Success};
use misheard_formats::{CommandOptions, InputOptions, Lines};
use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};
use serde::Deserialize;

use crate::{Confidence, Error, PairingOptions, TextOptions, crossed, one_of};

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
    /// What a correct command needs [default: the frozen rule, else required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    pub success: Option<Success>,
    /// Read the predictions as transcripts, and understand them with this hassil grammar
    #[arg(long, value_name = "FILE")]
    pub grammar: Option<PathBuf>,
    /// Count a prediction whose confidence is under this as a rejection
    #[arg(long, value_name = "CONFIDENCE")]
    pub reject_below: Option<Confidence>,
    /// A column that holds a slot, though it is not named slot_NAME (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Input")]
    pub slot_column: Vec<String>,
}

impl RuleOptions {
    /// Reads the grammar, if there is one. `success` is the rule that applies, which a lock may have decided.
    pub fn rules(&self, settings: Settings, success: Success) -> Result<(Rules, Option<Grammar>), Error> {
        let grammar = self.grammar.as_deref().map(|path| read_grammar(path, &settings)).transpose()?;
        let given = self.reject_below.map(|confidence| confidence.0);
        let reject_below = given.or(grammar.as_ref().map(|_| DEFAULT_REJECT_BELOW));
        let digest = grammar.as_ref().map(|grammar| grammar.digest().to_string());
        Ok((Rules { settings, success, reject_below, grammar: digest }, grammar))
    }

    pub fn reading(&self, input: InputOptions) -> CommandOptions {
        CommandOptions { input, slot_columns: self.slot_column.clone() }
    }
}

fn read_grammar(path: &Path, settings: &Settings) -> Result<Grammar, misheard_formats::Error> {
    Grammar::parse(&Lines::open(path)?.whole()?, settings.language.as_deref()).map_err(|error| {
        misheard_formats::Error::File { path: path.display().to_string(), line: error.line, cause: error.cause }
    })
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct JudgingOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RuleOptions,
    /// Give figures for each value of a column; A,B crosses two (repeatable)
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pairing: PairingOptions,
    /// What to do with a label that has no prediction; it is always reported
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
