//! What `transcribe` is asked for.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use misheard_options::one_of;
use misheard_store::Shard;
use misheard_transcript::Format;

use super::TranscriberOptions;

/// A system's own keys say these.
#[cfg(feature = "bench")]
const OF_LOCAL_MODELS: [&str; 13] = [
    "model",
    "beams",
    "no_repeat_ngram",
    "max_new_tokens",
    "prompt",
    "padding",
    "kernels",
    "vad",
    "vad_threshold",
    "vad_lead",
    "vad_tail",
    "vad_model",
    "stream",
];

#[derive(Clone, Debug)]
pub struct Request {
    pub options: Options,
    /// Rows that no file takes go into the result, and nothing to [`Sink::output`](crate::Sink::output).
    pub collects_rows: bool,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Pace {
    RealTime,
    Fast,
}

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// Audio files, folders of them, or manifests (tables with an `audio_filepath` column); `-` reads a pipe
    #[arg(required = true, value_name = "AUDIO")]
    pub inputs: Vec<PathBuf>,
    /// The file to write, or a folder for the subtitles of several recordings. An interrupted run resumes from it
    /// [default: standard output]
    #[arg(short, long, alias = "out", value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The output format [default: by the extension of --output, else jsonl]
    #[arg(long, value_parser = one_of::<Format>())]
    pub format: Option<Format>,
    /// Replace the output file instead of resuming
    #[arg(long, requires = "output")]
    pub overwrite: bool,
    /// A file of names and terms, one on each line, to bias recognition toward. A manifest's `terms` column adds to
    /// them
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// The manifest's column of ids [default: found by its name]
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// Transcribe only every Nth recording, starting at the Ith. `misheard merge` joins the results
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print drafts and final lines as the audio arrives, as live captions would show them
    #[arg(long)]
    pub stream: bool,
    /// How fast --stream reads the audio: in `real-time`, or as `fast` as it can be transcribed with no draft skipped
    #[arg(long, value_name = "HOW", default_value = "real-time", requires = "stream")]
    pub pace: Pace,
    /// Read the audio as headerless 16-bit little-endian mono samples at this rate
    #[arg(long, value_name = "HZ")]
    pub raw: Option<u32>,
    /// Transcribe each channel as a separate row, such as the two sides of a call
    #[arg(long, conflicts_with = "channel")]
    pub split_channels: bool,
    /// Use another kind of system instead of --model, given as the keys of a plan's `[[system]]` on one line, such as
    /// `'worker = ["python3", "mine.py"]'`. With --plan, give the name of a system in that plan
    #[cfg(feature = "bench")]
    #[arg(long, value_name = "KEYS|NAME", conflicts_with_all = OF_LOCAL_MODELS)]
    pub system: Option<String>,
    /// Use a system from this plan
    #[cfg(feature = "bench")]
    #[arg(long, value_name = "FILE", conflicts_with_all = OF_LOCAL_MODELS)]
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub transcriber: TranscriberOptions,
}
