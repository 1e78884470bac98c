//! `misheard bench`.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use misheard_core::bench::Summary;
use misheard_jobs::bench::{self, Options, Outcome, Report, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

/// About 5,000 words.
const USUAL_BUDGET_MINUTES: f64 = 30.0;
/// About 35 clips. With under 30, `sample` warns that the intervals are rough.
const LEAST_BUDGET_MINUTES: f64 = 6.0;
const EXAMPLES: &str = "Examples:
  misheard bench plan.toml --out study
  misheard bench plan.toml --out study --dry-run
  misheard bench calls/ --model openai/whisper-base --model openai/whisper-small --out study

A plan, whose paths start at its own folder:
  set = \"manifest.jsonl\"     # audio_filepath, and text or intent if you have them

  [[system]]
  model = \"openai/whisper-base\"

  [[system]]
  command = [\"./recognise\", \"{audio}\"]

  [[condition]]
  name = \"clean\"

  [[condition]]
  noise = \"pink\"
  snr = [15, 5]";

/// Run systems on your audio under conditions, and say which is best and what to fix first
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct BenchArguments {
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: BenchArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let request = Request { options: arguments.options, threads };
    match bench::run(&request, &Terminal::default())? {
        Outcome::Whole(report) => print_report(&report, json),
        Outcome::DryRun(found) => {
            output::remarks(&found.notes, &found.warnings);
            output::result(&found, json, || misheard_report::dry_run_terminal(&found)).map(|()| Status::Done)
        }
        Outcome::Shard(done) => {
            let out = request.options.out.unwrap_or_default();
            let out = out.display();
            output::note(&format!("shard {} is in {out}; `misheard merge` scores them all", done.shard));
            output::result(&done, json, String::new).map(|()| Status::Done)
        }
    }
}

pub(crate) fn print_report(Report { summary, page }: &Report, json: bool) -> Result<Status> {
    output::remarks(&summary.notes, &summary.warnings);
    output::result(summary, json, || misheard_report::bench_terminal(summary))?;
    output::note(&format!("the report is {}", page.display()));
    if summary.disagreement.is_some() {
        let next = next_command(summary, page.parent().unwrap_or(page));
        if json { output::note(&next) } else { output::print(&format!("{next}\n"))? }
    }
    Ok(Status::Done)
}

/// Only references can say which system is best, and `sample` chooses what to make them for.
fn next_command(summary: &Summary, folder: &Path) -> String {
    let seconds =
        summary.systems.iter().flat_map(|system| &system.modes).map(|mode| mode.audio_seconds).reduce(f64::max);
    let all = seconds.map(|seconds| seconds / 60.0 / summary.conditions.len() as f64);
    let wanted = all.map(|all| (all / 4.0).max(all.min(LEAST_BUDGET_MINUTES)));
    let minutes = wanted.unwrap_or(USUAL_BUDGET_MINUTES).ceil().clamp(1.0, USUAL_BUDGET_MINUTES);
    let folder = folder.to_string_lossy();
    let is_plain = folder.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c));
    let folder = if is_plain { folder.into_owned() } else { format!("'{}'", folder.replace('\'', r"'\''")) };
    format!("Next: misheard sample {folder} --budget-minutes {minutes} -o sample.jsonl")
}
