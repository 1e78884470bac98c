//! `misheard transcribe`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::Error;
use misheard_jobs::transcribe::{self, Options, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard transcribe talk.mp3 -o talk.srt
  misheard transcribe manifest.jsonl --model openai/whisper-base -o base.jsonl
  misheard transcribe calls/ --system 'worker = [\"python3\", \"mine.py\"]' -o mine.jsonl
  misheard score manifest.jsonl base.jsonl";

/// Transcribe audio, with word times and confidences
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TranscribeArguments {
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: TranscribeArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let request = Request { options: arguments.options, collects_rows: json, threads };
    let outcome = match transcribe::run(&request, &Terminal::default()) {
        Err(Error::Output(error)) => return output::unless_closed(Err(error)).map(|()| Status::Done),
        outcome => outcome?,
    };
    output::result(&outcome, json, String::new)?;
    let failed = outcome.failed.len();
    let all = outcome.recordings;
    if failed > 0 && all > 1 {
        output::error(&format!("{failed} of {all} recordings could not be transcribed, and have no new row"));
    }
    Ok(if failed == 0 { Status::Done } else { Status::BadInput })
}
