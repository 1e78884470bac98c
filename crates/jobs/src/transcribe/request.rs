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
    /// As it was spoken; a pipe, as it comes
    RealTime,
    /// As fast as it can be transcribed, with no draft left out
    Fast,
}

#[derive(Args, Clone, Debug)]
pub struct Options {
    /// Audio files, folders of them, or manifests: tables with an audio_filepath column; - reads a pipe
    #[arg(required = true, value_name = "AUDIO")]
    pub inputs: Vec<PathBuf>,
    /// Write here; a run that was interrupted goes on. A folder, for the subtitles of several files
    #[arg(short, long, alias = "out", value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to write [default: as the ending of -o says, else jsonl]
    #[arg(long, value_parser = one_of::<Format>())]
    pub format: Option<Format>,
    /// Start afresh, and replace whatever the output holds
    #[arg(long, requires = "output")]
    pub overwrite: bool,
    /// Names and terms to bias the search toward, one a line; a `terms` column adds to them
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// A manifest's column of ids, where it has no usual name
    #[arg(long, value_name = "NAME")]
    pub id_column: Option<String>,
    /// Do only every Nth recording, from the Ith on; `merge` joins the rows
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print drafts and final lines as the audio comes, as live captions would show them
    #[arg(long)]
    pub stream: bool,
    /// How fast --stream takes the audio
    #[arg(long, value_name = "HOW", default_value = "real-time", requires = "stream")]
    pub pace: Pace,
    /// The audio has no header: it is 16-bit little-endian mono at this rate
    #[arg(long, value_name = "HZ")]
    pub raw: Option<u32>,
    /// Give each channel of a recording a row of its own, as the two sides of a call
    #[arg(long, conflicts_with = "channel")]
    pub split_channels: bool,
    /// Any system in place of --model, as the keys of a plan's [[system]] on one line: 'worker = ["python3", "mine.py"]'.
    /// With --plan, the name of one
    #[cfg(feature = "bench")]
    #[arg(long, value_name = "KEYS|NAME", conflicts_with_all = OF_LOCAL_MODELS)]
    pub system: Option<String>,
    /// Take the system from this plan
    #[cfg(feature = "bench")]
    #[arg(long, value_name = "FILE", conflicts_with_all = OF_LOCAL_MODELS)]
    pub plan: Option<PathBuf>,
    #[command(flatten)]
    pub transcriber: TranscriberOptions,
}
