//! The options of `misheard transcribe`, and what they say of reading audio.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use misheard_audio::{Audio, Selection, wav_header};
use misheard_engine::EngineOptions;
use misheard_formats::Clip;
use misheard_speech::{Format, Transcript};

use super::live::Pace;
use misheard_options::one_of;
use misheard_store::Shard;

const EXAMPLES: &str = "Examples:
  misheard transcribe talk.mp3 -o talk.srt
  misheard transcribe manifest.jsonl --model openai/whisper-base -o base.jsonl
  misheard score manifest.jsonl base.jsonl";

/// Turn speech into timed words with confidences, with Whisper
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TranscribeOptions {
    /// Audio files, folders of them, or manifests: tables with an audio_filepath column; - reads a pipe
    #[arg(required = true, value_name = "AUDIO")]
    pub(super) inputs: Vec<PathBuf>,
    /// Write here; a run that was interrupted goes on. A folder, for the subtitles of several files
    #[arg(short, long, alias = "out", value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// What to write [default: as the ending of -o says, else jsonl]
    #[arg(long, value_parser = one_of::<Format>())]
    pub(super) format: Option<Format>,
    /// Start afresh, and replace whatever the output holds
    #[arg(long, requires = "output")]
    pub(super) overwrite: bool,
    /// Names and terms to lean toward, one a line; a `terms` column adds to them
    #[arg(long, value_name = "FILE")]
    pub(super) terms: Option<PathBuf>,
    /// A manifest's column of ids, where it has no usual name
    #[arg(long, value_name = "NAME")]
    pub(super) id_column: Option<String>,
    /// Do only every Nth recording, from the Ith on; `merge` joins the rows
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Hear only this channel, counting from 1 [default: all, mixed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub(super) channel: Option<u8>,
    /// Transcribe what is left of a file that is cut short or has gaps
    #[arg(long)]
    allow_damaged: bool,
    /// Print drafts and final lines as the audio comes, as live captions would show them
    #[arg(long)]
    pub(super) stream: bool,
    /// How fast --stream takes the audio
    #[arg(long, value_name = "HOW", default_value = "real-time", requires = "stream")]
    pub(super) pace: Pace,
    /// The audio has no header: it is 16-bit little-endian mono at this rate
    #[arg(long, value_name = "HZ")]
    raw: Option<u32>,
    #[command(flatten)]
    pub(super) engine: EngineOptions,
}

impl TranscribeOptions {
    pub(super) fn open(&self, clip: &Clip) -> Result<Audio, misheard_audio::Error> {
        let selection =
            Selection { offset: clip.offset, duration: clip.duration, channel: self.channel.map(usize::from) };
        let header = self.raw.map(|rate| wav_header(rate, None)).unwrap_or_default();
        if self.raw.is_some()
            && let Ok(file) = std::fs::File::open(&clip.path)
        {
            return Audio::from_stream(&clip.path.to_string_lossy(), Cursor::new(header).chain(file), selection);
        } else if clip.path != Path::new("-") {
            return Audio::open(&clip.path, selection);
        }
        Audio::from_stream("standard input", Cursor::new(header).chain(std::io::stdin()), selection)
    }

    pub(super) fn accept(
        &self,
        clip: &Clip,
        result: Result<Transcript, misheard_audio::Error>,
    ) -> Result<Transcript, String> {
        let transcript = result.map_err(|error| clip.fault(error))?;
        match transcript.audio.damage.as_ref().filter(|_| !self.allow_damaged) {
            Some(damage) => {
                Err(clip.fault(format!("{}: {damage}; --allow-damaged transcribes the rest", clip.path.display())))
            }
            None => Ok(transcript),
        }
    }
}
