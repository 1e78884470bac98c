//! `transcribe --stream`: drafts and final lines as the audio comes.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use misheard_audio::{Audio, AudioFacts, RATE};
use misheard_engine::Engine;
use misheard_speech::{Error, Latencies, Line, Stream, Transcription, Update, follow};
use misheard_systems::{Input, LocalModel, Reply};
use misheard_transcript::{Format, one_line, to_thousandths};
use serde::Serialize;

use super::Pace;
use crate::Sink;

/// Pieces that may wait: ten minutes, so that a pipe from a microphone is never left to overflow.
const MAX_WAITING: usize = 12_000;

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
    /// What to put out as it happens: events for JSON Lines, final lines for text.
    pub shown: Option<Format>,
    pub sink: &'a dyn Sink,
}

impl Live<'_> {
    /// Fails only where the sink takes no more.
    pub fn run(&self, input: Input) -> io::Result<Reply> {
        let mut display = Display {
            live: self,
            id: &input.id,
            offset: input.selection.offset,
            latencies: Latencies::default(),
            seq: 0,
            is_behind: false,
            is_row_open: false,
            written: Ok(()),
        };
        let is_paced = self.pace == Pace::RealTime && !input.source.is_standard_input();
        let result = self.transcribe(&input, is_paced, &mut display);
        display.written?;
        if display.is_row_open {
            self.sink.output(b"\n")?;
        }
        let latency = display.latencies.summary();
        if let Some((first, last)) = latency.first_draft.zip(latency.final_word).filter(|_| is_paced) {
            let taken_back = latency.taken_back.unwrap_or_default() * 100.0;
            self.sink.note(&format!(
                "medians: first draft {first:.2} s after speech starts, words final {last:.2} s after they end; \
                 {taken_back:.0}% of shown words were taken back"
            ));
        }
        Ok(Reply::from(result))
    }

    fn transcribe(&self, input: &Input, is_paced: bool, display: &mut Display<'_>) -> Result<Transcription, Error> {
        let audio = input.open()?;
        let name = audio.name().to_owned();
        let mut stream = Stream::new(&*self.engine.recognizer, &self.engine.voice, input.request.clone())
            .map_err(|error| error.in_recording(&name))?;
        let has_ended = if input.source.is_standard_input() { self.sink.end_of_audio() } else { Arc::default() };
        let (sender, pieces) = sync_channel(MAX_WAITING);
        let started = Instant::now();
        let reader = std::thread::spawn(move || feed(audio, &sender, is_paced.then_some(started), &has_ended));
        let show = |update| display.show(update, started.elapsed().as_secs_f64());
        follow(&mut stream, &pieces, self.pace == Pace::Fast, show).map_err(|error| error.in_recording(&name))?;
        // With nobody to show it to, a pipe is not waited for.
        if display.written.is_err() {
            return Ok(Transcription::default());
        }
        let unread = || misheard_audio::Error { path: name, cause: "the audio could not be read".into() };
        Ok(stream.finish(reader.join().map_err(|_| unread())??, input.selection.offset))
    }
}

/// Puts out the updates of one recording.
struct Display<'a> {
    live: &'a Live<'a>,
    id: &'a str,
    offset: f64,
    latencies: Latencies,
    seq: usize,
    is_behind: bool,
    /// The last row of text has no line end yet.
    is_row_open: bool,
    written: io::Result<()>,
}

impl Display<'_> {
    fn text_of(&mut self, line: &Line) -> String {
        let follows = std::mem::replace(&mut self.is_row_open, line.continued);
        let space = if follows && line.words.first().is_some_and(|first| !first.joined) { " " } else { "" };
        format!("{space}{}{}", one_line(&line.text), if line.continued { "" } else { "\n" })
    }

    fn show(&mut self, update: Update, at: f64) -> ControlFlow<()> {
        self.latencies.add(&update, at);
        let is_final = matches!(update, Update::Final(_));
        let (kind, line) = match update {
            Update::Behind(seconds) => {
                if !std::mem::replace(&mut self.is_behind, true) {
                    let warning = format!("{seconds:.0} s of audio or more are waiting; catching up without drafts");
                    self.live.sink.warning(&warning);
                }
                return ControlFlow::Continue(());
            }
            Update::Draft(line) => ("transcript.draft", line),
            Update::Final(line) => ("transcript.committed", line),
        };
        let line = &line.later_by(self.offset);
        let event = Event { r#type: kind, id: self.id, seq: self.seq, at: to_thousandths(at), line };
        let text = match self.live.shown {
            Some(Format::Jsonl) => serde_json::to_string(&event).expect("every key is a string") + "\n",
            Some(Format::Txt) if is_final => self.text_of(line),
            _ => String::new(),
        };
        self.seq += usize::from(is_final);
        self.is_behind &= is_final;
        self.written = self.live.sink.output(text.as_bytes());
        if self.written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

fn feed(
    mut audio: Audio,
    sender: &SyncSender<Vec<f32>>,
    pace_from: Option<Instant>,
    has_ended: &AtomicBool,
) -> Result<AudioFacts, misheard_audio::Error> {
    let mut samples = Vec::new();
    let mut sent = 0;
    while !has_ended.load(Relaxed) && audio.read(&mut samples)? {
        for piece in samples.chunks(LocalModel::PIECE) {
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
