//! The options that say how files are read, where they do not tell.

use std::path::PathBuf;

use clap::Args;
use misheard_formats::{Format, InputOptions, Training};

use crate::options::one_of;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct ReferenceOptions {
    /// The files' format, where they do not tell
    #[arg(long, value_name = "F", value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// The column that names each row
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// The column of references; repeat it for several right answers
    #[arg(long, value_name = "NAME")]
    ref_column: Vec<String>,
}

impl ReferenceOptions {
    pub(crate) fn input_options(&self) -> InputOptions {
        InputOptions {
            format: self.format,
            id_column: self.id_column.clone(),
            ref_columns: self.ref_column.clone(),
            ..InputOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct PairingOptions {
    #[command(flatten)]
    reference: ReferenceOptions,
    /// The hypotheses' format, if it is another
    #[arg(long, value_name = "F", value_parser = one_of::<Format>(), hide_possible_values = true)]
    hyp_format: Option<Format>,
    /// The column of hypotheses; repeat it for several systems
    #[arg(long, value_name = "NAME")]
    hyp_column: Vec<String>,
    /// The column of speakers, which intervals resample
    #[arg(long, value_name = "NAME")]
    speaker_column: Option<String>,
    /// A table of further columns, joined by id
    #[arg(long, value_name = "FILE")]
    meta: Option<PathBuf>,
}

impl PairingOptions {
    pub(crate) fn input_options(&self) -> InputOptions {
        InputOptions {
            hyp_format: self.hyp_format,
            hyp_columns: self.hyp_column.clone(),
            speaker_column: self.speaker_column.clone(),
            meta: self.meta.clone(),
            ..self.reference.input_options()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Training data")]
pub(crate) struct TrainingOptions {
    /// Training transcripts; tells the rows seen in them from the clean ones (repeatable)
    #[arg(long, value_name = "FILE")]
    train: Vec<PathBuf>,
    /// Their format, where they do not tell
    #[arg(long, value_name = "F", requires = "train", value_parser = one_of::<Format>(), hide_possible_values = true)]
    train_format: Option<Format>,
    /// Their column of ids
    #[arg(long, value_name = "NAME", requires = "train")]
    train_id_column: Option<String>,
    /// Their column of text
    #[arg(long, value_name = "NAME", requires = "train")]
    train_text_column: Option<String>,
}

impl TrainingOptions {
    pub(crate) fn training(&self) -> Training {
        Training {
            paths: self.train.clone(),
            format: self.train_format,
            id_column: self.train_id_column.clone(),
            text_column: self.train_text_column.clone(),
            hash_audio: Some(|path, span, only_opening| {
                misheard_audio::hash(path.as_ref(), span, only_opening).map_err(|error| error.to_string())
            }),
        }
    }
}
