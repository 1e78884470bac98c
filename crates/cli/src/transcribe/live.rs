//! `transcribe --stream`: drafts and final lines as the audio comes.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use misheard_audio::{Audio, AudioFacts, Error, RATE};
use misheard_formats::Clip;
use misheard_speech::{Format, Latencies, Line, Recognizer, Request, Stream, Transcript, Update, Writer, follow};
use serde::Serialize;
use signal_hook::consts::SIGINT;

use crate::output;
use misheard_engine::Engine;

/// Samples that are passed on together.
const PIECE: usize = RATE / 20;
/// Pieces that may wait: ten minutes, so that a pipe from a microphone is never left to overflow.
const WAITING: usize = 12_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Pace {
    /// As it was spoken; a pipe, as it comes
    RealTime,
    /// As fast as it can be heard, with no draft left out
    Fast,
}

#[derive(Serialize)]
struct Event<'a> {
    r#type: &'static str,
    id: &'a str,
    seq: usize,
    /// Seconds since the audio began to come.
    at: f64,
    #[serde(flatten)]
    line: &'a Line,
}

pub(super) struct Live<'a> {
    pub engine: &'a Engine,
    pub pace: Pace,
    /// What to print as it happens: events for JSON Lines, final lines for text.
    pub shown: Option<Format>,
}

impl Live<'_> {
    pub fn run(&self, clip: &Clip, audio: Audio, request: Request) -> Result<Transcript> {
        self.engine.whisper.check(&request).map_err(|cause| Error { path: audio.name().to_owned(), cause })?;
        // Ctrl-C is how a microphone's pipe ends, so the first only ends the audio, and what was heard is saved.
        let is_stopped = Arc::new(AtomicBool::new(false));
        if clip.path == Path::new("-") {
            signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&is_stopped))?;
            signal_hook::flag::register(SIGINT, Arc::clone(&is_stopped))?;
        }
        let mut stream = Stream::new(&self.engine.whisper, &self.engine.voice, request);
        let (sender, pieces) = sync_channel(WAITING);
        let is_paced = self.pace == Pace::RealTime && clip.path != Path::new("-");
        let started = Instant::now();
        let reader = std::thread::spawn(move || feed(audio, &sender, is_paced.then_some(started), &is_stopped));
        let mut latencies = Latencies::default();
        let mut seq = 0;
        let mut is_behind = false;
        let mut written = Ok(());
        let tell = |update: Update| {
            let at = started.elapsed().as_secs_f64();
            latencies.add(&update, at);
            let (kind, line) = match &update {
                Update::Behind(seconds) => {
                    if !std::mem::replace(&mut is_behind, true) {
                        output::warning(&format!(
                            "{seconds:.0} s of audio or more are waiting; catching up without drafts"
                        ));
                    }
                    return ControlFlow::Continue(());
                }
                Update::Draft(line) => ("transcript.draft", line),
                Update::Final(line) => ("transcript.committed", line),
            };
            let line = &line.clone().later_by(clip.offset);
            let is_final = matches!(update, Update::Final(_));
            let text = match self.shown {
                Some(Format::Jsonl) => {
                    let event = Event { r#type: kind, id: &clip.id, seq, at: (at * 1000.0).round() / 1000.0, line };
                    serde_json::to_string(&event).unwrap_or_default() + "\n"
                }
                Some(Format::Txt) if is_final => Writer(std::slice::from_ref(line)).txt(),
                _ => String::new(),
            };
            seq = seq + usize::from(is_final);
            is_behind = is_behind && is_final;
            written = std::io::stdout().write_all(text.as_bytes());
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        follow(&mut stream, &pieces, self.pace == Pace::Fast, tell).map_err(anyhow::Error::msg)?;
        written?;
        let facts = reader.join().map_err(|_| anyhow!("the audio could not be read"))??;
        let latency = latencies.summary();
        if let Some((first, last)) = latency.first_draft.zip(latency.final_word).filter(|_| is_paced) {
            let taken_back = latency.taken_back.unwrap_or_default() * 100.0;
            output::note(&format!(
                "medians: first draft {first:.2} s after speech starts, words final {last:.2} s after they end; {taken_back:.0}% of shown words were taken back"
            ));
        }
        Ok(stream.transcript(facts, clip.offset)?)
    }
}

fn feed(
    mut audio: Audio,
    sender: &SyncSender<Vec<f32>>,
    pace_from: Option<Instant>,
    is_stopped: &AtomicBool,
) -> Result<AudioFacts, Error> {
    let mut samples = Vec::new();
    let mut sent = 0;
    while !is_stopped.load(Relaxed) && audio.read(&mut samples)? {
        for piece in samples.chunks(PIECE) {
            sent += piece.len();
            if let Some(started) = pace_from {
                std::thread::sleep(
                    Duration::from_secs_f64(sent as f64 / RATE as f64).saturating_sub(started.elapsed()),
                );
            }
            if sender.send(piece.to_vec()).is_err() {
                return Ok(audio.facts());
            }
        }
    }
    Ok(audio.facts())
}
