//! The `misheard` command: arguments in, results out. The work is done by the jobs.
#![doc(hidden)]

mod audit;
mod bench;
mod commands;
mod compare;
mod completions;
mod correct;
mod freeze;
mod merge;
mod normalize;
mod output;
mod score;
mod serve;
mod terminal;
mod transcribe;

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::{Parser, Subcommand};

/// Scores speech recognition, and says which errors it makes, for whom and why.
#[derive(Parser)]
#[command(name = "misheard", version, max_term_width = 110)]
#[command(
    after_help = "Example:\n  misheard score reference.txt hypothesis.txt --html report.html\n\nExit status: 0 on success, 1 when a gate that you set fails, 2 on bad input or usage."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use; it never changes a score [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print one JSON document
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
    Transcribe(Box<transcribe::TranscribeOptions>),
    Serve(Box<serve::ServeOptions>),
    Correct(Box<correct::CorrectOptions>),
    Bench(bench::BenchOptions),
    Merge(merge::MergeOptions),
    Completions(completions::CompletionsArguments),
}

#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    GateFailed = 1,
    BadInput = 2,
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
        Command::Audit(options) => audit::run(*options, json),
        Command::Transcribe(options) => transcribe::run(&options, threads, json),
        Command::Serve(options) => serve::run(&options, threads, json),
        Command::Bench(options) => bench::run(&options, threads, json),
        Command::Correct(options) => correct::run(&options, threads, json),
        Command::Merge(options) => merge::run(&options, threads, json),
        Command::Completions(options) => completions::run(&options, json),
    };
    outcome.unwrap_or_else(|error| {
        output::error(&error.to_string());
        Status::BadInput
    }) as u8
}
