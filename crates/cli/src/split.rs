//! `misheard split`, and `misheard train` where the Python package does not take it over.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use misheard_jobs::split::{self, Request};
use misheard_options::SplitOptions;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard split manifest.jsonl --out sets --balance accent
  misheard split digits.csv --out sets --test 0.3 --dev 0 --shared-prompts";
const TRAIN_EXAMPLE: &str = "Example:
  pip install '.[train]'    # in the folder of misheard's source
  misheard train sets --model openai/whisper-small --lang en --out adapter";

/// Split a manifest into train, dev and test sets that do not overlap
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct SplitArguments {
    /// A table with the text of each row and, where known, its speaker and audio. The sets will share no speaker,
    /// recording, text or audio
    #[arg(value_name = "MANIFEST")]
    manifest: PathBuf,
    #[command(flatten)]
    options: SplitOptions,
}

/// Fine-tune Whisper on the sets made by `split` (needs the Python package)
#[derive(Args)]
#[command(after_help = TRAIN_EXAMPLE)]
pub(crate) struct TrainArguments {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

pub(crate) fn run(arguments: SplitArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let SplitArguments { manifest, options } = arguments;
    let split = split::run(&Request { manifest, options, threads })?;
    output::report(&split, json, [&split.notes, &split.warnings], || misheard_report::terminal_split(&split))?;
    Ok(Status::Done)
}

pub(crate) fn training_needs_python() -> anyhow::Error {
    anyhow!(
        "training needs PyTorch, which this program does not include; install the Python package with its extra, misheard[train], and run the `misheard train` that comes with it"
    )
}
