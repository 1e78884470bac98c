//! `misheard bench`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::bench::{self, Options, Outcome, Report, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Example:
  misheard bench plan.toml --out study

A plan, whose paths start at its own folder:
  set = \"manifest.jsonl\"     # audio_filepath, and text or intent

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
        Outcome::Shard(done) => {
            let out = request.options.out.display();
            output::note(&format!("shard {} is in {out}; `misheard merge` scores them all", done.shard));
            output::result(&done, json, String::new).map(|()| Status::Done)
        }
    }
}

pub(crate) fn print_report(Report { summary, page }: &Report, json: bool) -> Result<Status> {
    output::remarks(&summary.notes, &summary.warnings);
    output::result(summary, json, || misheard_report::bench_terminal(summary))?;
    output::note(&format!("the report is {}", page.display()));
    Ok(Status::Done)
}
