//! `misheard bench`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::bench::{self, Options, Outcome, Report, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard bench plan.toml --out study
  misheard bench plan.toml --out study --dry-run
  misheard bench calls/ --model openai/whisper-base --model openai/whisper-small --out study

A plan is a TOML file like this one. Its paths are relative to its own folder.
  set = \"manifest.jsonl\"     # has audio_filepath, and text or intent if you have them

  [[system]]
  model = \"openai/whisper-base\"

  [[system]]
  command = [\"./recognise\", \"{audio}\"]

  [[condition]]
  name = \"clean\"

  [[condition]]
  noise = \"pink\"
  snr = [15, 5]";

/// Run several systems on your audio, and report which is best and what to fix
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
            output::report(&found, json, [&found.notes, &found.warnings], || misheard_report::dry_run_terminal(&found))
                .map(|()| Status::Done)
        }
        Outcome::Shard(done) => {
            let out = request.options.out.unwrap_or_default();
            let out = out.display();
            output::note(&format!(
                "shard {} is in {out}; when all shards are done, `misheard merge` scores them",
                done.shard
            ));
            output::result(&done, json, String::new).map(|()| Status::Done)
        }
    }
}

pub(crate) fn print_report(report: &Report, json: bool) -> Result<Status> {
    let Report { summary, page } = report;
    output::report(summary, json, [&summary.notes, &summary.warnings], || misheard_report::bench_terminal(summary))?;
    output::note(&format!("the full report is in {}", page.display()));
    if summary.disagreement.is_some() {
        let next = misheard_report::next_in_words(&report.next_sample());
        if json { output::note(next.trim_end()) } else { output::next(Some(next), json)? }
    }
    Ok(Status::Done)
}
