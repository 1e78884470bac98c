//! `misheard transcribe`.

mod journal;
mod live;
mod sink;

use std::io::{Cursor, Read};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Result, anyhow};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use misheard_audio::{Audio, Selection, wav_header};
use misheard_io::{Clip, read_clips, read_terms};
use misheard_speech::{Format, Job, Pipeline, Recognizer, Transcript, Why};
use serde_json::json;

use self::journal::InputHashes;
use self::live::{Live, Pace};
use self::sink::Sink;
use crate::options::{Shard, one_of};
use crate::{Status, output};
use misheard_engine::{EngineOptions, LIVE_MODEL, USUAL_MODEL, thread_count};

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
    inputs: Vec<PathBuf>,
    /// Write here; a run that was interrupted goes on. A folder, for the subtitles of several files
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: as the ending of -o says, else jsonl]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// Start afresh, whatever the output holds
    #[arg(long, requires = "output")]
    overwrite: bool,
    /// Names and terms to lean toward, one a line; a `terms` column adds to them
    #[arg(long, value_name = "FILE")]
    terms: Option<PathBuf>,
    /// Do only every Nth recording, from the Ith on
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Hear only this channel, counting from 1 [default: all, mixed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    channel: Option<u8>,
    /// Transcribe what is left of a file that is cut short or has gaps
    #[arg(long)]
    allow_damaged: bool,
    /// Print drafts and final lines as the audio comes, as live captions would show them
    #[arg(long)]
    stream: bool,
    /// How fast --stream takes the audio
    #[arg(long, value_name = "HOW", default_value = "real-time", requires = "stream")]
    pace: Pace,
    /// The audio has no header: it is 16-bit little-endian mono at this rate
    #[arg(long, value_name = "HZ")]
    raw: Option<u32>,
    #[command(flatten)]
    engine: EngineOptions,
}

pub(crate) fn run(options: &TranscribeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let (all, warnings) = read_clips(&options.inputs)?;
    output::remarks(&[], &warnings);
    let terms = options.terms.as_deref().map(read_terms).transpose()?.unwrap_or_default();
    let (threads, has_terms) =
        (thread_count(threads), !terms.is_empty() || all.iter().any(|clip| !clip.terms.is_empty()));
    let mut sink = Sink::new(options, &all, json)?;
    let mine = all.iter().enumerate().filter(|&(row, _)| options.shard.is_none_or(|shard| shard.holds(row)));
    let clips: Vec<&Clip> = mine.map(|(_, clip)| clip).collect();
    if let [Clip { path, origin: None, .. }] = &all[..]
        && path != Path::new("-")
    {
        // A mistyped name should not cost a download.
        std::fs::metadata(path).map_err(|error| anyhow!("{}: {error}", path.display()))?;
    }

    let mut engine = options.engine.load(
        if options.stream { LIVE_MODEL } else { USUAL_MODEL },
        has_terms,
        threads,
        output::downloads(),
    )?;
    engine.settings["terms"] = (!terms.is_empty()).then(|| journal::hash(&terms.join("\n"))).into();
    engine.settings["stream"] = options.stream.into();
    engine.settings["channel"] = options.channel.into();
    let request = |clip: &Clip| options.engine.request(clip.language.as_ref(), [&terms[..], &clip.terms].concat());
    engine.whisper.check(&request(&Clip::default())).map_err(anyhow::Error::msg)?;
    let mut hashes = InputHashes::default();
    let to_do = sink.resume(&engine.settings, &clips, &mut hashes)?;

    let job = |clip: &&Clip| Job { audio: options.open(clip), request: request(clip), offset: clip.offset };
    let bar = if options.stream { ProgressBar::hidden() } else { progress_bar(to_do.len()) };
    let shown = options.stream.then(|| sink.hand_over_standard_output()).flatten();
    let heard = std::cell::Cell::new(0.0);
    let progress = |seconds: f64| {
        heard.set(heard.get() + seconds);
        bar.set_message(format!("{}:{:02} of audio heard", heard.get() as u64 / 60, heard.get() as u64 % 60));
    };
    let pipeline = Pipeline { recognizer: &engine.whisper, voice: &engine.voice, threads, progress: &progress };
    let (mut waiting, mut failed, mut remarks) = (to_do.iter(), Vec::new(), Remarks::default());
    let mut done = |result| {
        let Some(clip) = waiting.next() else { return ControlFlow::Continue(()) };
        bar.inc(1);
        bar.suspend(|| match options.accept(clip, result) {
            Ok(transcript) => {
                remarks.add(&clip.id, &transcript);
                sink.add(clip, &transcript, &engine.settings, &mut hashes)
                    .map_or_else(ControlFlow::Break, ControlFlow::Continue)
            }
            Err(cause) => {
                output::error(&cause);
                failed.push(json!({ "id": clip.id, "error": cause }));
                ControlFlow::Continue(())
            }
        })
    };
    let flow = if options.stream {
        let (live, pool) = (
            Live { engine: &engine, pace: options.pace, shown },
            rayon::ThreadPoolBuilder::new().num_threads(threads).build()?,
        );
        to_do.iter().try_for_each(|clip| match pool.install(|| live.run(clip, options.open(clip)?, request(clip))) {
            Ok(transcript) => done(Ok(transcript)),
            Err(error) => error.downcast().map_or_else(ControlFlow::Break, |error| done(Err(error))),
        })
    } else {
        pipeline.run(to_do.iter().map(job), done)
    };
    bar.finish_and_clear();
    if let ControlFlow::Break(error) = flow {
        return error.downcast().map(|error| output::unless_closed(Err(error)).map(|()| Status::Done))?;
    }
    remarks.say();
    sink.finish(&clips, &engine.settings, &failed)?;
    if !failed.is_empty() && clips.len() > 1 {
        output::error(&format!(
            "{} of {} recordings could not be transcribed, and have no new row",
            failed.len(),
            clips.len()
        ));
    }
    Ok(if failed.is_empty() { Status::Done } else { Status::BadInput })
}

impl TranscribeOptions {
    fn open(&self, clip: &Clip) -> Result<Audio, misheard_audio::Error> {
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

    fn accept(&self, clip: &Clip, result: Result<Transcript, misheard_audio::Error>) -> Result<Transcript, String> {
        let transcript = result.map_err(|error| clip.fault(error))?;
        match transcript.audio.damage.as_ref().filter(|_| !self.allow_damaged) {
            Some(damage) => {
                Err(clip.fault(format!("{}: {damage}; --allow-damaged transcribes the rest", clip.path.display())))
            }
            None => Ok(transcript),
        }
    }
}

fn progress_bar(recordings: usize) -> ProgressBar {
    let template =
        if recordings > 1 { "{bar:30} {pos}/{len}, {msg}, {eta} left" } else { "{spinner} {msg} in {elapsed}" };
    ProgressBar::new(recordings as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}

/// What to tell of the recordings, once for each kind of thing.
#[derive(Default)]
struct Remarks([Vec<String>; 6]);

impl Remarks {
    const KINDS: [(&str, &str); 6] = [
        ("note", "narrow-band audio, as on a telephone, which costs accuracy"),
        ("note", "clipped audio"),
        ("note", "no speech found"),
        ("warning", "damaged audio"),
        ("warning", "speech lost to --max-new-tokens"),
        ("warning", "a stretch on which the model only repeated itself was left out"),
    ];

    fn add(&mut self, id: &str, Transcript { audio, cut, text, .. }: &Transcript) {
        let has = |why| cut.iter().any(|cut| cut.why == why);
        let applies = [
            audio.narrow_band,
            audio.is_clipped(),
            text.is_empty(),
            audio.damage.is_some(),
            has(Why::TokenLimit),
            has(Why::Loop),
        ];
        self.0.iter_mut().zip(applies).filter(|pair| pair.1).for_each(|(ids, _)| ids.push(id.to_owned()));
    }

    fn say(&self) {
        for (ids, (label, what)) in self.0.iter().zip(Self::KINDS).filter(|pair| !pair.0.is_empty()) {
            let more = if ids.len() > 5 { format!(" and {} more", ids.len() - 5) } else { String::new() };
            let colour = if label == "note" { AnsiColor::Cyan } else { AnsiColor::Yellow };
            output::say(label, colour, &format!("{what}: {}{more}", ids[..ids.len().min(5)].join(", ")));
        }
    }
}
