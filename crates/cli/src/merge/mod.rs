//! `misheard merge`: each kind of part has a module that joins it.

mod hearings;
mod transcripts;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::merge::{self, PartKind};
use misheard_jobs::score::{self, Outputs};
use misheard_options::Rate;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score ref.txt hyp.txt --shard 1/2 --out parts/1
  misheard score ref.txt hyp.txt --shard 2/2 --out parts/2
  misheard merge parts/1 parts/2 --out run --html report.html

  misheard merge heard-1.jsonl heard-2.jsonl --out heard.jsonl";

/// Join the shards of a run into what one process would have given
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeOptions {
    /// What each --shard wrote, in any order: folders of `score` or `bench`, or JSON Lines of `transcribe`
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Save the run here. Transcripts go to this file, or to transcripts.jsonl in this folder
    #[arg(short, long, alias = "output", value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write a report that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if any system's rate is above this, given as 0.12 or 12%
    #[arg(long, value_name = "RATE")]
    fail_above: Option<Rate>,
}

pub(crate) fn run(options: &MergeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let kind = PartKind::of_all(&options.parts)?;
    // All parts are open at once, and the usual allowance is 1,024 files or less.
    let _ = rlimit::increase_nofile_limit(16_384);
    match kind {
        PartKind::Bench => hearings::merge(options, threads, json),
        PartKind::Scores => merge_scores(options, json),
        PartKind::Transcripts => transcripts::merge(options, json),
    }
}

fn merge_scores(options: &MergeOptions, json: bool) -> Result<Status> {
    let summary =
        merge::scores::run(&options.parts, &Outputs { run: options.out.clone(), html: options.html.clone() })?;
    output::summary(&summary, json)?;
    Ok(output::gate(options.fail_above.map(|limit| score::gate(&summary, limit))))
}
