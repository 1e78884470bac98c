//! Runs the systems of a plan under its conditions, and scores them.

use std::path::{Path, PathBuf};

use clap::Args;
use misheard_bench::{Evaluator, Folder, Plan, REPORT, Runner, SUMMARY, Scoring, Set};
use misheard_core::bench::Summary;
use misheard_core::summary::SCHEMA;
use misheard_engine::thread_count;
use misheard_report::HtmlReport;
use misheard_store::{Shard, is_bench, write_atomically, write_json};
use serde::Serialize;

use crate::score::audio_link;
use crate::{Error, Progress, Sink};

#[derive(Clone, Debug)]
pub struct Request {
    pub options: Options,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// The test set, systems and conditions, in TOML
    pub plan: PathBuf,
    /// The folder of the run and its report; only what it does not hold yet is transcribed
    #[arg(short, long, alias = "output", value_name = "DIR")]
    pub out: PathBuf,
    /// Score what the folder holds; no recogniser, key or audio is needed
    #[arg(long, conflicts_with_all = ["shard", "keep_audio"])]
    pub score_only: bool,
    /// Keep the audio of every row in every condition for the report to play, and not only that of the worst
    #[arg(long)]
    pub keep_audio: bool,
    /// Transcribe only every Nth recording, from the Ith on; `merge` scores the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

pub enum Outcome {
    Shard(ShardDone),
    Whole(Box<Report>),
}

/// Serialised, it is the `--json` document of a shard.
#[derive(Serialize)]
pub struct ShardDone {
    schema: u32,
    pub shard: Shard,
    #[serde(rename = "heard")]
    pub transcribed: u64,
    pub reused: u64,
    pub failed: u64,
}

pub struct Report {
    pub summary: Summary,
    /// Where its page is.
    pub page: PathBuf,
}

pub fn run(Request { options, threads }: &Request, sink: &dyn Sink) -> Result<Outcome, Error> {
    let Options { out, shard, .. } = options;
    let plan = Plan::read(&options.plan)?;
    let scoring = Scoring::read(&plan)?;
    let set = Set::read(&plan, &scoring)?;
    let mut evaluator = Evaluator::new(&plan, &set, &scoring, *threads)?;
    if options.score_only && !is_bench(out) {
        return Err(Error::file(out, "there is no bench here to score"));
    }
    Folder::check(out, &plan)?;
    if shard.is_some() && out.join(REPORT).is_file() {
        sink.warning("this shard removes the report of the whole bench here; run that again to get it back");
    }
    let downloads = &|file: &str, done, size| sink.download(file, done, size);
    let runner = (!options.score_only).then(|| Runner::new(&plan, &set, &scoring, thread_count(*threads), downloads));
    let runner = runner.transpose()?;
    if shard.is_none() {
        evaluator.load(downloads)?;
    }

    let mut folder = Folder::open(out, &plan)?;
    if let Some(runner) = runner {
        folder.begin(&plan, *shard)?;
        let items = Vec::from_iter((0..set.items.len()).filter(|&row| shard.is_none_or(|shard| shard.holds(row))));
        let total = runner.transcripts_per_item() * items.len() as u64;
        sink.progress(Progress::Benchmarking { done: 0, total, failed: 0 });
        let counts = runner.run(&items, &mut folder, options.keep_audio, &|so_far| {
            let done = so_far.transcribed + so_far.reused;
            sink.progress(Progress::Benchmarking { done, total, failed: so_far.failed });
        });
        sink.progress(Progress::Finished);
        let misheard_bench::Progress { transcribed, reused, failed } = counts?;
        sink.note(&format!(
            "transcripts made now: {transcribed}, of which {failed} failed; made before or shared: {reused}"
        ));
        if let Some(shard) = *shard {
            folder.finish(&plan, Some(shard))?;
            return Ok(Outcome::Shard(ShardDone { schema: SCHEMA, shard, transcribed, reused, failed }));
        }
    }
    Ok(Outcome::Whole(Box::new(report(&plan, &evaluator, &folder, options.keep_audio)?)))
}

/// Scores what `folder` holds, and writes its summary and page.
pub(crate) fn report(
    plan: &Plan,
    evaluator: &Evaluator<'_>,
    folder: &Folder,
    keeps_audio: bool,
) -> Result<Report, Error> {
    let systems = Vec::from_iter(plan.systems.iter().map(|system| system.name.clone()));
    let mut html = HtmlReport::new(&systems, &evaluator.columns());
    let page = folder.path.join(REPORT);
    let summary = evaluator.run(folder, &mut |row, scored| html.add(row, scored))?;
    write_json(&folder.path.join(SUMMARY), &summary)?;
    evaluator.save_audio(folder, &html.audio_of_bench(&summary), keeps_audio)?;
    let link = |audio: &str| if Path::new(audio).is_file() { audio_link(audio, &page) } else { String::new() };
    write_atomically(&page, html.render_bench(&summary, plan.name(), &link).as_bytes())?;
    folder.finish(plan, None)?;
    Ok(Report { summary, page })
}
