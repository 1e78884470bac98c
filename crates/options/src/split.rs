//! The options of `split`.

use std::path::PathBuf;

use clap::Args;

use crate::ReferenceOptions;

#[derive(Args, Clone, Debug)]
pub struct SplitOptions {
    /// The folder for train.jsonl, dev.jsonl, test.jsonl and dropped.jsonl
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The share of the rows for testing
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    pub test: f64,
    /// The share of the rows for choosing between checkpoints
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    pub dev: f64,
    /// Put each value of this column in every set, and weight its train rows; several are crossed (repeatable)
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    pub balance: Vec<String>,
    /// Put this speaker in the test set (repeatable)
    #[arg(long, value_name = "SPEAKER")]
    pub hold_out: Vec<String>,
    /// How far weights lift small groups: 0 not at all, 1 until all groups weigh the same
    #[arg(long, value_name = "X", default_value_t = 0.5)]
    pub weight_exponent: f64,
    /// All speakers read the same prompts, so the sets may share their texts
    #[arg(long)]
    pub shared_prompts: bool,
    /// Another seed gives another split
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Replace the sets that the folder holds
    #[arg(long)]
    pub overwrite: bool,
    /// The language, as a BCP 47 tag [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    #[command(flatten)]
    pub reference: ReferenceOptions,
    /// The column of speakers
    #[arg(long, value_name = "NAME")]
    pub speaker_column: Option<String>,
    /// A table of further columns, joined by id
    #[arg(long, value_name = "FILE")]
    pub meta: Option<PathBuf>,
}

impl SplitOptions {
    pub fn file(&self, set: &str) -> PathBuf {
        self.out.join(format!("{set}.jsonl"))
    }
}
