//! `misheard merge`: each kind of part has a module that joins it.

mod hearings;
mod scores;
mod transcripts;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use misheard_formats::Parts;

use crate::Status;
use crate::options::rate;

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
    #[arg(long, value_name = "RATE", value_parser = rate)]
    fail_above: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Scores,
    Transcripts,
    #[strum(to_string = "a bench")]
    Bench,
}

impl Kind {
    fn of(part: &Path) -> Result<Self> {
        let name = part.display();
        if !part.metadata().map_err(|error| anyhow!("{name}: {error}"))?.is_dir() {
            Ok(Self::Transcripts)
        } else if Parts::is_part(part) {
            Ok(Self::Scores)
        } else if misheard_bench::Manifest::is_in(part) {
            Ok(Self::Bench)
        } else {
            bail!("{name}: this folder is not a part; give the folders that --shard I/N --out wrote")
        }
    }
}

pub(crate) fn run(options: &MergeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let first = &options.parts[0];
    let kind = Kind::of(first)?;
    for part in &options.parts[1..] {
        let other = Kind::of(part)?;
        if other != kind {
            bail!("{} holds {kind} and {} holds {other}; merge one kind at a time", first.display(), part.display());
        }
    }
    // All parts are open at once, and the usual allowance is 1,024 files or less.
    let _ = rlimit::increase_nofile_limit(16_384);
    match kind {
        Kind::Bench => hearings::merge(options, threads, json),
        Kind::Scores => scores::merge(options, json),
        Kind::Transcripts => transcripts::merge(options, json),
    }
}
