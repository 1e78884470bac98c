//! The options that say how files are read, where they do not tell.

use std::path::PathBuf;

use clap::Args;
use misheard_formats::{Format, InputOptions, Training};
use serde::Deserialize;

use crate::{Error, one_of};

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Input")]
#[serde(default)]
pub struct ReferenceOptions {
    /// The format of the input files [default: detected from each file]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>())]
    pub format: Option<Format>,
    /// The column that holds the id of each row [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// The column that holds the references. Repeat it for several right answers [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub ref_column: Vec<String>,
}

impl ReferenceOptions {
    pub fn input_options(&self) -> InputOptions {
        InputOptions {
            format: self.format,
            id_column: self.id_column.clone(),
            ref_columns: self.ref_column.clone(),
            ..InputOptions::default()
        }
    }
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Input")]
#[serde(default)]
pub struct PairingOptions {
    #[command(flatten)]
    #[serde(flatten)]
    pub reference: ReferenceOptions,
    /// The format of the hypotheses, if it differs from --format
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(), hide_possible_values = true)]
    pub hyp_format: Option<Format>,
    /// The column that holds the hypotheses. Repeat it for several systems [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub hyp_column: Vec<String>,
    /// The column that names the speaker. Intervals are computed by resampling speakers [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub speaker_column: Option<String>,
    /// A table with more columns, such as accent or date, that is joined to the rows by id
    #[arg(long, value_name = "FILE")]
    pub meta: Option<PathBuf>,
}

impl PairingOptions {
    pub fn input_options(&self) -> InputOptions {
        InputOptions {
            hyp_format: self.hyp_format,
            hyp_columns: self.hyp_column.clone(),
            speaker_column: self.speaker_column.clone(),
            meta: self.meta.clone(),
            ..self.reference.input_options()
        }
    }
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Training data")]
#[serde(default)]
pub struct TrainingOptions {
    /// A file of training transcripts. Test rows that overlap with it are reported apart from the clean ones
    /// (repeatable)
    #[arg(long, value_name = "FILE")]
    pub train: Vec<PathBuf>,
    /// The format of the training files, as for --format [default: detected from each file]
    #[arg(long, value_name = "FORMAT", value_parser = one_of::<Format>(), hide_possible_values = true)]
    pub train_format: Option<Format>,
    /// The column of the training files that holds the ids
    #[arg(long, value_name = "NAME")]
    pub train_id_column: Option<String>,
    /// The column of the training files that holds the text
    #[arg(long, value_name = "NAME")]
    pub train_text_column: Option<String>,
    /// Do not count a shared text as overlap, because all speakers read the same prompts
    #[arg(long)]
    pub shared_prompts: bool,
}

impl TrainingOptions {
    pub fn training(&self) -> Result<Training, Error> {
        let given = [
            ("train-format", self.train_format.is_some()),
            ("train-id-column", self.train_id_column.is_some()),
            ("train-text-column", self.train_text_column.is_some()),
            ("shared-prompts", self.shared_prompts),
        ];
        if let Some((option, _)) = given.into_iter().find(|&(_, is_given)| is_given && self.train.is_empty()) {
            return Err(Error::Needs { option, needed: "train" });
        }
        Ok(Training {
            paths: self.train.clone(),
            format: self.train_format,
            id_column: self.train_id_column.clone(),
            text_column: self.train_text_column.clone(),
            shared_prompts: self.shared_prompts,
            threads: None,
        })
    }
}
