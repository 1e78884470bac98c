//! The options of `split`.

use std::path::PathBuf;

use clap::Args;

use crate::ReferenceOptions;

#[derive(Args, Clone, Debug)]
pub struct SplitOptions {
    /// The folder to write train.jsonl, dev.jsonl, test.jsonl and dropped.jsonl to
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// The share of the rows to put in the test set
    #[arg(long, value_name = "SHARE", default_value_t = 0.2)]
    pub test: f64,
    /// The share of the rows to put in the dev set, which chooses between checkpoints. It may be 0
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    pub dev: f64,
    /// Put each value of this column in every set, and give training rows a weight that favours the rare values.
    /// Several columns are crossed (repeatable)
    #[arg(long, value_name = "COLUMN", value_delimiter = ',')]
    pub balance: Vec<String>,
    /// Put this speaker in the test set (repeatable)
    #[arg(long, value_name = "SPEAKER")]
    pub hold_out: Vec<String>,
    /// How strongly the weights favour small groups, from 0 (not at all) to 1 (all groups weigh the same)
    #[arg(long, value_name = "X", default_value_t = 0.5)]
    pub weight_exponent: f64,
    /// Allow the sets to share texts, because all speakers read the same prompts
    #[arg(long)]
    pub shared_prompts: bool,
    /// The random seed. The same seed gives the same split
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Replace sets that are already in the folder
    #[arg(long)]
    pub overwrite: bool,
    /// The language, as a BCP 47 tag or a name [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    #[command(flatten)]
    pub reference: ReferenceOptions,
    /// The column that names the speaker [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub speaker_column: Option<String>,
    /// A table with more columns, such as accent or date, that is joined to the rows by id
    #[arg(long, value_name = "FILE")]
    pub meta: Option<PathBuf>,
}

impl SplitOptions {
    pub fn file(&self, set: &str) -> PathBuf {
        self.out.join(format!("{set}.jsonl"))
    }
}
