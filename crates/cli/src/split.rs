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
  pip install 'misheard[train]'
  misheard train sets --model openai/whisper-small --lang en --out adapter";

/// Make train, dev and test sets that share no speaker, recording, text or audio
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct SplitArguments {
    /// The rows, with their text and, where known, their speaker and audio
    #[arg(value_name = "MANIFEST")]
    manifest: PathBuf,
    #[command(flatten)]
    options: SplitOptions,
}

/// Fine-tune a Whisper adapter on the sets of `split`; needs the Python package
#[derive(Args)]
#[command(after_help = TRAIN_EXAMPLE)]
pub(crate) struct TrainArguments {
    #[arg(hide = true, allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

pub(crate) fn run(arguments: SplitArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let SplitArguments { manifest, options } = arguments;
    let split = split::run(&Request { manifest, options, threads })?;
    output::remarks(&split.notes, &split.warnings);
    output::result(&split, json, || misheard_report::terminal_split(&split))?;
    Ok(Status::Done)
}

pub(crate) fn training_needs_python() -> anyhow::Error {
    anyhow!("training runs on PyTorch; install the Python package as misheard[train], and use its `misheard train`")
}
