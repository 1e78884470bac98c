//! `misheard merge`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use misheard_jobs::merge::{self, PartKind};
use misheard_jobs::score::{self, Outputs};
use misheard_options::Rate;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score ref.txt hyp.txt --shard 1/2 --out parts/1
  misheard score ref.txt hyp.txt --shard 2/2 --out parts/2
  misheard merge parts/1 parts/2 --out run --html report.html

  misheard merge part-1.jsonl part-2.jsonl --out transcripts.jsonl";

/// Merge the shards of a run that was split with --shard
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct MergeArguments {
    /// The output of every shard, in any order: folders from `score` or `bench`, or JSON Lines files from `transcribe`
    #[arg(value_name = "PART", required = true)]
    parts: Vec<PathBuf>,
    /// Save the merged run in this folder. Transcripts are written to this file, or to transcripts.jsonl if it is a
    /// folder
    #[arg(short, long, alias = "output", value_name = "PATH", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Write the report as one HTML page, which works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write every table of the report to an .xlsx file, or to a folder of CSV files
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    tables: Option<PathBuf>,
    /// Exit with status 1 if any system's error rate is above this, given as 0.12 or 12%
    #[arg(long, value_name = "RATE", help_heading = "Output")]
    fail_above: Option<Rate>,
}

pub(crate) fn run(options: &MergeArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let kind = PartKind::of_all(&options.parts)?;
    ensure!(options.tables.is_none() || kind == PartKind::Scores, "--tables needs the parts of `score`");
    // All parts are open at once, and the usual allowance is 1,024 files or less.
    let _ = rlimit::increase_nofile_limit(16_384);
    match kind {
        PartKind::Bench => merge_benches(options, threads, json),
        PartKind::Scores => merge_scores(options, json),
        PartKind::Transcripts => merge_transcripts(options, json),
    }
}

fn merge_scores(options: &MergeArguments, json: bool) -> Result<Status> {
    let summary = merge::scores::run(
        &options.parts,
        &Outputs { run: options.out.clone(), html: options.html.clone(), tables: options.tables.clone() },
    )?;
    output::summary(&summary, json)?;
    Ok(output::gate(options.fail_above.map(|limit| score::gate(&summary, limit))))
}

fn merge_transcripts(options: &MergeArguments, json: bool) -> Result<Status> {
    ensure!(
        options.html.is_none() && options.fail_above.is_none(),
        "--html and --fail-above need scores; merge the transcripts first, then score them"
    );
    let outcome = merge::transcripts::run(&options.parts, options.out.as_deref())?;
    output::result(&outcome, json, || output::rows(outcome.transcripts.as_deref()))?;
    if let Some(file) = &outcome.file {
        output::note(&format!("recordings written to {}: {}", file.display(), outcome.recordings));
    }
    Ok(Status::Done)
}

#[cfg(feature = "bench")]
fn merge_benches(options: &MergeArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let Some(out) = &options.out else {
        anyhow::bail!("merging the parts of a bench needs --out, the folder to write to")
    };
    ensure!(options.html.is_none(), "the report of a bench is report.html in --out; leave --html out");
    ensure!(
        options.fail_above.is_none(),
        "--fail-above does not apply to a bench; run `misheard score` with it on the bench's transcripts"
    );
    let report = merge::benches::run(&options.parts, out, threads, &crate::terminal::Terminal::default())?;
    crate::bench::print_report(&report, json)
}

#[cfg(not(feature = "bench"))]
fn merge_benches(_: &MergeArguments, _: Option<usize>, _: bool) -> Result<Status> {
    Err(crate::missing::feature("merging the parts of a bench", "bench"))
}
