//! Runs the systems of a plan under its conditions, and scores them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
pub use misheard_bench::{Draft, KeyGroup, key_groups};
use misheard_bench::{Evaluator, Folder, Host, Plan, REPORT, Runner, SUMMARY, Scoring, Set, dry_run};
use misheard_core::bench::{DryRun, Summary};
use misheard_core::summary::SCHEMA;
use misheard_engine::{DEFAULT_MODEL, LIVE_MODEL, thread_count};
use misheard_report::HtmlReport;
use misheard_sampling::summary::Next;
use misheard_store::{Shard, is_bench, write_atomically, write_json};
use misheard_systems::Functions;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::pool::next_command;
use crate::score::audio_link;
use crate::{Error, Progress, Sink};

/// About 5,000 words.
const USUAL_BUDGET_MINUTES: f64 = 30.0;
/// About 35 clips. With under 30, `sample` warns that the intervals are rough.
const LEAST_BUDGET_MINUTES: f64 = 6.0;

#[derive(Clone, Debug)]
pub struct Request {
    pub options: Options,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// A plan in TOML. Or a test set with no plan: a folder of audio, or a manifest with or without references
    #[arg(value_name = "PLAN|SET")]
    pub plan: PathBuf,
    /// The folder for the transcripts and the report. Running again transcribes only what is not there yet
    #[arg(short, long, alias = "output", value_name = "DIR", required_unless_present = "dry_run")]
    pub out: Option<PathBuf>,
    /// Print how many hours of audio each system would be sent and what they would cost, without sending anything
    #[arg(long, conflicts_with = "score_only")]
    pub dry_run: bool,
    /// Score the transcripts that are already in the folder. This needs no recogniser, API key or audio
    #[arg(long, conflicts_with_all = ["shard", "keep_audio"])]
    pub score_only: bool,
    /// Keep the audio of every row and condition for the report to play, instead of only the worst rows
    #[arg(long)]
    pub keep_audio: bool,
    /// Transcribe only every Nth recording, starting at the Ith. `misheard merge` then scores all the parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub without_plan: WithoutPlan,
}

/// What a plan would say of a set.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "With a test set instead of a plan")]
pub struct WithoutPlan {
    /// A local model to run (repeatable) [default: openai/whisper-base and openai/whisper-small]
    #[arg(long, value_name = "ID|DIR")]
    pub model: Vec<String>,
    /// Another kind of system to run, given as the keys of a plan's `[[system]]` on one line, such as `'transformers =
    /// "ID", batch = 4'` (repeatable)
    #[arg(long, value_name = "KEYS")]
    pub system: Vec<String>,
    /// The language, as a BCP 47 tag
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// Report each value of this column of the manifest separately (repeatable)
    #[arg(long, value_name = "COLUMN")]
    pub by: Vec<String>,
    /// Transcribe each channel of a recording separately, as a speaker of its own
    #[arg(long)]
    pub split_channels: bool,
}

impl WithoutPlan {
    fn plan(&self, set: &Path, sink: &dyn Sink) -> Result<Plan, Error> {
        let keys =
            |pairs: &[(&str, Value)]| Map::from_iter(pairs.iter().map(|(key, it)| ((*key).to_owned(), it.clone())));
        let name = set.to_string_lossy();
        let top = [
            // In a plan, `$` begins a variable.
            ("set", name.replace('$', "$$").into()),
            ("lang", self.lang.clone().into()),
            ("by", Some(self.by.clone()).filter(|by| !by.is_empty()).into()),
            ("split_channels", self.split_channels.then_some(true).into()),
        ];
        let mut draft = Draft::new("the command line", &keys(&top));
        let mut models = Vec::from_iter(self.model.iter().map(String::as_str));
        if models.is_empty() && self.system.is_empty() {
            models = vec![LIVE_MODEL, DEFAULT_MODEL];
            sink.note(&format!(
                "running {LIVE_MODEL} and {DEFAULT_MODEL}; choose other systems with --model or --system"
            ));
        }
        for model in models {
            draft.add("system", format!("--model {model}"), &keys(&[("model", model.into())]));
        }
        self.system.iter().try_for_each(|inline| draft.add_inline_system(inline))?;
        Ok(draft.into_plan()?)
    }
}

pub enum Outcome {
    DryRun(DryRun),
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

impl Report {
    /// Only references can say which system is best, and `sample` chooses what to make them for.
    pub fn next_sample(&self) -> Next {
        let Self { summary, page } = self;
        let seconds =
            summary.systems.iter().flat_map(|system| &system.modes).map(|mode| mode.audio_seconds).reduce(f64::max);
        let all = seconds.map(|seconds| seconds / 60.0 / summary.conditions.len() as f64);
        let wanted = all.map(|all| (all / 4.0).max(all.min(LEAST_BUDGET_MINUTES)));
        let minutes = wanted.unwrap_or(USUAL_BUDGET_MINUTES).ceil().clamp(1.0, USUAL_BUDGET_MINUTES);
        let folder = page.parent().unwrap_or(page).to_string_lossy();
        next_command(["sample", &folder, "--budget-minutes", &minutes.to_string(), "-o", "sample.jsonl"])
    }
}

pub fn run(Request { options, threads }: &Request, sink: &dyn Sink) -> Result<Outcome, Error> {
    let plan = if !Plan::is_at(&options.plan) {
        options.without_plan.plan(&options.plan, sink)?
    } else if options.without_plan == WithoutPlan::default() || !options.plan.exists() {
        Plan::read(&options.plan)?
    } else {
        return Err(Error::file(
            &options.plan,
            "a plan sets its own systems and options; write them in the plan, not as flags",
        ));
    };
    run_plan(plan, options, *threads, None, sink)
}

/// The same for a plan that is no file, whose systems may be `functions`.
pub fn run_plan(
    plan: Plan,
    options: &Options,
    threads: Option<usize>,
    functions: Option<&Functions>,
    sink: &dyn Sink,
) -> Result<Outcome, Error> {
    let Options { out, shard, .. } = options;
    let scoring = Scoring::read(&plan)?;
    let set = Set::read(&plan, &scoring)?;
    let mut evaluator = Evaluator::new(&plan, &set, &scoring, threads)?;
    let downloads = &|file: &str, done, size| sink.download(file, done, size);
    let host = Host { threads: thread_count(threads), downloads, functions, folder: out.as_deref() };
    let items = Vec::from_iter((0..set.items.len()).filter(|&row| shard.is_none_or(|shard| shard.holds(row))));
    let go_on = || if sink.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let Some(out) = out.as_ref().filter(|_| !options.dry_run) else {
        out.iter().try_for_each(|out| Folder::check(out, &plan))?;
        let found = dry_run(&plan, &set, &scoring, host, &items, &|done, seconds| {
            sink.progress(Progress::Transcribing { done, total: items.len() as u64, seconds });
            go_on()
        });
        sink.progress(Progress::Finished);
        let mut found = found?;
        found.notes.extend(
            out.is_none().then(|| {
                "without --out, this counts the whole plan, even the parts that an earlier run has done".into()
            }),
        );
        return Ok(Outcome::DryRun(found));
    };
    if options.score_only && !is_bench(out) {
        return Err(Error::file(out, "there is no bench here to score"));
    }
    Folder::check(out, &plan)?;
    if shard.is_some() && out.join(REPORT).is_file() {
        sink.warning(
            "this shard removes the report of the whole bench here; run the bench without --shard to get it back",
        );
    }
    let runner = (!options.score_only).then(|| Runner::new(&plan, &set, &scoring, host));
    let runner = runner.transpose()?;
    if shard.is_none() {
        evaluator.load(downloads)?;
    }

    let mut folder = Folder::open(out, &plan)?;
    if let Some(runner) = runner {
        folder.begin(&plan, *shard)?;
        let total = runner.transcripts_per_item() * items.len() as u64;
        sink.progress(Progress::Benchmarking { done: 0, total, failed: 0 });
        let counts = runner.run(&items, &mut folder, options.keep_audio, &|so_far| {
            let done = so_far.transcribed + so_far.reused;
            sink.progress(Progress::Benchmarking { done, total, failed: so_far.failed });
            go_on()
        });
        sink.progress(Progress::Finished);
        let misheard_bench::Progress { transcribed, reused, failed } = counts?;
        sink.note(&format!("new transcripts: {transcribed}, of which {failed} failed; reused: {reused}"));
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
