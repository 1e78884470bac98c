//! The `misheard` command: arguments in, results out. The work is done by the jobs.
#![doc(hidden)]

mod audit;
#[cfg(feature = "bench")]
mod bench;
mod commands;
mod compare;
mod completions;
#[cfg(feature = "transcribe")]
mod correct;
mod estimate;
mod freeze;
#[cfg(feature = "serve")]
mod label;
mod merge;
#[cfg(not(all(feature = "bench", feature = "serve")))]
mod missing;
mod normalize;
mod output;
mod sample;
mod score;
#[cfg(feature = "serve")]
mod serve;
mod split;
mod terminal;
#[cfg(feature = "transcribe")]
mod transcribe;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{CommandFactory, Parser, Subcommand};

const AFTER_HELP: &str = "Examples:
  misheard score reference.txt hypothesis.txt --html report.html    # you have transcripts
  misheard bench calls/ --out study                                 # you have only audio

Run `misheard COMMAND --help` for the options of a command. The exit status is 0 on success, 1 when
a limit such as --fail-above is exceeded, and 2 on bad input or usage.";

/// Find out which errors speech recognition makes, for whom, and why
#[derive(Parser)]
#[command(name = "misheard", version, max_term_width = 100)]
#[command(after_help = AFTER_HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The number of threads to use. It never changes a score [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the result as one JSON document
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Score(Box<score::ScoreArguments>),
    Normalize(normalize::NormalizeArguments),
    Compare(compare::CompareArguments),
    Commands(Box<commands::CommandsArguments>),
    Freeze(freeze::FreezeArguments),
    Audit(Box<audit::AuditArguments>),
    Split(Box<split::SplitArguments>),
    Train(split::TrainArguments),
    #[cfg(feature = "transcribe")]
    Transcribe(Box<transcribe::TranscribeArguments>),
    #[cfg(not(feature = "transcribe"))]
    Transcribe(missing::Missing),
    #[cfg(feature = "serve")]
    Serve(Box<serve::ServeArguments>),
    #[cfg(not(feature = "serve"))]
    Serve(missing::Missing),
    #[cfg(feature = "transcribe")]
    Correct(Box<correct::CorrectArguments>),
    #[cfg(not(feature = "transcribe"))]
    Correct(missing::Missing),
    #[cfg(feature = "bench")]
    Bench(Box<bench::BenchArguments>),
    #[cfg(not(feature = "bench"))]
    Bench(missing::Missing),
    Sample(Box<sample::SampleArguments>),
    #[cfg(feature = "serve")]
    Label(Box<label::LabelArguments>),
    #[cfg(not(feature = "serve"))]
    Label(missing::Missing),
    Estimate(Box<estimate::EstimateArguments>),
    Merge(merge::MergeArguments),
    Completions(completions::CompletionsArguments),
}

#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
}

/// Every command and flag, from which completions and the reference of options are made.
pub fn declaration() -> clap::Command {
    Arguments::command()
}

/// Runs the command, whose name is the first argument, and gives its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Arguments { command, threads, json } = Arguments::parse_from(arguments);
    let threads = threads.map(usize::from);
    let threads = threads.map(|threads| threads.min(misheard_core::MAX_THREADS));
    let outcome = match command {
        Command::Score(options) => score::run(*options, threads, json),
        Command::Normalize(options) => normalize::run(&options, json),
        Command::Compare(options) => compare::run(&options, json),
        Command::Commands(options) => commands::run(*options, threads, json),
        Command::Freeze(options) => freeze::run(options, json),
        Command::Audit(options) => audit::run(*options, threads, json),
        Command::Split(options) => split::run(*options, threads, json),
        Command::Train(_) => Err(split::training_needs_python()),
        #[cfg(feature = "transcribe")]
        Command::Transcribe(options) => transcribe::run(*options, threads, json),
        #[cfg(not(feature = "transcribe"))]
        Command::Transcribe(_) => Err(missing::feature("`misheard transcribe`", "transcribe")),
        #[cfg(feature = "serve")]
        Command::Serve(options) => serve::run(*options, threads, json),
        #[cfg(not(feature = "serve"))]
        Command::Serve(_) => Err(missing::feature("`misheard serve`", "serve")),
        #[cfg(feature = "serve")]
        Command::Label(options) => label::run(*options, json),
        #[cfg(not(feature = "serve"))]
        Command::Label(_) => Err(missing::feature("`misheard label`", "serve")),
        #[cfg(feature = "bench")]
        Command::Bench(options) => bench::run(*options, threads, json),
        #[cfg(not(feature = "bench"))]
        Command::Bench(_) => Err(missing::feature("`misheard bench`", "bench")),
        #[cfg(feature = "transcribe")]
        Command::Correct(options) => correct::run(*options, threads, json),
        #[cfg(not(feature = "transcribe"))]
        Command::Correct(_) => Err(missing::feature("`misheard correct`", "transcribe")),
        Command::Sample(options) => sample::run(*options, threads, json),
        Command::Estimate(options) => estimate::run(*options, threads, json),
        Command::Merge(options) => merge::run(&options, threads, json),
        Command::Completions(options) => completions::run(&options, json),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error.to_string());
        Status::BadInput
    }) as u8
}
