//! `misheard bench`.

mod options;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use misheard_bench::{Folder, Hearer, Judge, Plan, Progress, REPORT, SUMMARY, Set};
use misheard_core::summary::SCHEMA;
use misheard_engine::thread_count;
use misheard_report::{HtmlReport, bench_terminal};
use misheard_store::write_atomically;
use serde_json::json;

use crate::{Status, output};
use misheard_jobs::score::audio_link;
use misheard_store::Shard;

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
pub(crate) struct BenchOptions {
    /// The test set, systems and conditions, in TOML
    plan: PathBuf,
    /// The folder of the run and its report; only what it does not hold yet is heard
    #[arg(short, long, alias = "output", value_name = "DIR")]
    out: PathBuf,
    /// Score what the folder holds; no recogniser, key or audio is needed
    #[arg(long, conflicts_with_all = ["shard", "keep_audio"])]
    score_only: bool,
    /// Keep the audio of each condition, so that the report can play it
    #[arg(long)]
    keep_audio: bool,
    /// Hear only every Nth recording, from the Ith on; `merge` scores the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub(crate) fn run(options: &BenchOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let plan = Plan::read(&options.plan)?;
    let scoring = options::scoring(&plan)?;
    let set = Set::read(&plan, &scoring)?;
    let mut judge = Judge::new(&plan, &set, &scoring, threads)?;
    let out = &options.out;
    ensure!(!options.score_only || misheard_store::is_bench(out), "{}: there is no bench here to score", out.display());
    Folder::check(out, &plan)?;
    if options.shard.is_some() && out.join(REPORT).is_file() {
        output::warning("this shard removes the report of the whole bench here; run that again to get it back");
    }
    let hearer =
        (!options.score_only).then(|| Hearer::new(&plan, &set, &scoring, thread_count(threads), &output::downloads()));
    let hearer = hearer.transpose()?;
    if options.shard.is_none() {
        judge.load(&output::downloads())?;
    }

    let mut folder = Folder::open(out, &plan)?;
    let shard = options.shard;
    if let Some(hearer) = hearer {
        folder.begin(&plan, shard)?;
        let items =
            Vec::from_iter((0..set.items.len()).filter(|&row| options.shard.is_none_or(|shard| shard.holds(row))));
        let Progress { heard, reused, failed } = hear(&hearer, &items, &mut folder, options.keep_audio)?;
        output::note(&format!(
            "transcripts made now: {heard}, of which {failed} failed; made before or shared: {reused}"
        ));
        if let Some(part) = shard {
            folder.finish(&plan, shard)?;
            output::note(&format!("shard {part} is in {}; `misheard merge` scores them all", out.display()));
            let done = json!({ "schema": SCHEMA, "shard": shard, "heard": heard, "reused": reused, "failed": failed });
            return json
                .then(|| output::print_json(serde_json::to_string_pretty(&done)))
                .transpose()
                .map(|_| Status::Done);
        }
    }
    report(&plan, &judge, &folder, json)
}

/// Joins the folders of `bench --shard`, and scores them.
pub(crate) fn merge(
    plan: &Plan,
    parts: &[(&Path, Shard)],
    out: &Path,
    threads: Option<usize>,
    json: bool,
) -> Result<Status> {
    let scoring = options::scoring(plan)?;
    let set = Set::read(plan, &scoring)?;
    let mut judge = Judge::new(plan, &set, &scoring, threads)?;
    judge.load(&output::downloads())?;
    let mut folder = Folder::open(out, plan)?;
    folder.begin(plan, None)?;
    for (part, shard) in parts {
        let own = set.items.iter().enumerate().filter(|(row, _)| shard.holds(*row));
        let own = std::collections::HashSet::<&str>::from_iter(own.map(|(_, item)| &*item.clip.id));
        folder.absorb(part, |id| own.contains(id))?;
    }
    report(plan, &judge, &folder, json)
}

fn hear(hearer: &Hearer, items: &[usize], folder: &mut Folder, keeps_audio: bool) -> Result<Progress> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} transcripts{msg}, {eta} left")?;
    let bar = ProgressBar::new(hearer.hearings_a_row() * items.len() as u64);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    hearer.run(items, folder, keeps_audio, &|Progress { heard, reused, failed }| {
        bar.set_position(heard + reused);
        bar.set_message(if failed > 0 { format!(", {failed} failed") } else { String::new() });
    })
}

fn report(plan: &Plan, judge: &Judge, folder: &Folder, json: bool) -> Result<Status> {
    let systems = Vec::from_iter(plan.systems.iter().map(|system| system.name.clone()));
    let mut page = HtmlReport::new(&systems, &judge.columns());
    let path = folder.path.join(REPORT);
    let summary = judge.run(folder, &mut |row, scored| page.add(row, scored))?;
    let document = serde_json::to_string_pretty(&summary)?;
    write_atomically(&folder.path.join(SUMMARY), format!("{document}\n").as_bytes())?;
    write_atomically(&path, page.render_bench(&summary, plan.name(), &|audio| audio_link(audio, &path)).as_bytes())?;
    folder.finish(plan, None)?;
    output::remarks(&summary.notes, &summary.warnings);
    if json {
        output::print_json(Ok(document))?
    } else {
        output::print(&bench_terminal(&summary))?
    }
    output::note(&format!("the report is {}", path.display()));
    Ok(Status::Done)
}
