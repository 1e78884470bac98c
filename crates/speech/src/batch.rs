//! Many recordings, or one long one, on all threads. Results come in order, whatever the number of threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};

use misheard_audio::{Audio, AudioFacts, Error};

use crate::gate::{FRAME_SECONDS, Frame, Gate};
use crate::hear::{Outcome, hear};
use crate::lines::into_lines;
use crate::transcript::put_in_order;
use crate::window::{stretches, take_window};
use crate::{Cut, Recognizer, Request, Transcript, VoiceSettings, Why, join_words};

/// Each window being heard costs memory; beyond this many, threads share windows.
const MAX_WINDOWS: usize = 8;

pub struct Job {
    pub audio: Result<Audio, Error>,
    pub request: Request,
    /// Where the audio starts in its file, in seconds.
    pub offset: f64,
}

pub struct Pipeline<'a> {
    pub recognizer: &'a dyn Recognizer,
    pub voice: &'a VoiceSettings,
    pub threads: usize,
    /// Is told of each further stretch of audio that is done, in seconds.
    pub progress: &'a dyn Fn(f64),
}

enum Piece<T> {
    Window(T),
    End(Result<(AudioFacts, f64), Error>),
}

struct Window {
    name: String,
    frames: Vec<Frame>,
    request: Request,
}

type HeardWindow = (Vec<(f64, f64)>, Result<Outcome, Error>);

impl Pipeline<'_> {
    /// Gives `done` each job's result in turn, until it breaks off.
    pub fn run<B>(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        mut done: impl FnMut(Result<Transcript, Error>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self { recognizer, voice, threads, .. } = *self;
        let mut pieces = jobs.flat_map(|job| pieces(job, voice)).enumerate().fuse();
        // With few windows, as in one short file, each gets several threads.
        let mut first = Vec::new();
        let mut windows = 0;
        while windows < threads.min(MAX_WINDOWS) && first.len() < 100 {
            let Some(piece) = pieces.next() else { break };
            windows += usize::from(matches!(piece.1, Piece::Window(_)));
            first.push(piece);
        }
        let workers = windows.max(1);
        let pieces = &Mutex::new(first.into_iter().chain(pieces));
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for worker in 0..workers {
                let sender = sender.clone();
                let work = move || {
                    while let Some((number, piece)) = pieces.lock().ok().and_then(|mut pieces| pieces.next()) {
                        if sender.send((number, hear_piece(recognizer, piece))).is_err() {
                            break;
                        }
                    }
                };
                // A pool each: in a shared one, a thread that waits for help would take up another whole window.
                let pool = move || rayon::ThreadPoolBuilder::new().num_threads((threads + worker) / workers);
                scope.spawn(move || pool().build().expect("threads can be started").install(work));
            }
            drop(sender);
            let mut early = BTreeMap::new();
            let mut next = 0;
            let mut recording = Recording::default();
            for (number, piece) in results {
                early.insert(number, piece);
                while let Some(piece) = early.remove(&next) {
                    next += 1;
                    match piece {
                        Piece::Window(window) => (self.progress)(recording.add(window)),
                        Piece::End(end) => {
                            (self.progress)(
                                end.as_ref().map_or(0.0, |(audio, _)| (audio.seconds - recording.reached).max(0.0)),
                            );
                            done(std::mem::take(&mut recording).finish(end))?;
                        }
                    }
                }
            }
            ControlFlow::Continue(())
        })
    }
}

fn hear_piece(recognizer: &dyn Recognizer, piece: Piece<Window>) -> Piece<HeardWindow> {
    match piece {
        Piece::Window(Window { name, frames, request }) => {
            let outcome = hear(recognizer, &frames, 0, &request).map_err(|cause| Error { path: name, cause });
            Piece::Window((stretches(&frames).collect(), outcome))
        }
        Piece::End(end) => Piece::End(end),
    }
}

/// A job's windows, read as they are asked for, and then its end.
fn pieces(
    Job { mut audio, request, offset }: Job,
    voice: &VoiceSettings,
) -> impl Iterator<Item = Piece<Window>> + use<> {
    let mut gate = Gate::new(voice);
    let mut frames = Vec::new();
    let mut samples = Vec::new();
    let mut is_read = false;
    let mut next = move || {
        let audio = audio.as_mut().map_err(|error| error.clone())?;
        loop {
            if let Some(frames) = take_window(&mut frames, is_read) {
                return Ok(Piece::Window(Window { name: audio.name().to_owned(), frames, request: request.clone() }));
            } else if is_read {
                return Ok(Piece::End(Ok((audio.facts(), offset))));
            }
            is_read = !audio.read(&mut samples)?;
            if is_read { gate.finish(&mut frames)? } else { gate.push(&samples, &mut frames)? }
        }
    };
    let mut has_ended = false;
    std::iter::from_fn(move || {
        let piece = (!has_ended).then(|| next().unwrap_or_else(|error| Piece::End(Err(error))))?;
        has_ended = matches!(piece, Piece::End(_));
        Some(piece)
    })
}

#[derive(Default)]
pub(crate) struct Recording {
    pub outcome: Outcome,
    failure: Option<Error>,
    reached: f64,
}

impl Recording {
    /// Gives the seconds gained.
    pub fn add(&mut self, (stretches, outcome): HeardWindow) -> f64 {
        let before = self.reached;
        for (start, end) in stretches {
            self.pass_over(start);
            self.reached = end;
        }
        match outcome {
            Ok(outcome) => self.outcome.extend(outcome),
            Err(error) => self.failure = self.failure.take().or(Some(error)),
        }
        self.reached - before
    }

    fn pass_over(&mut self, until: f64) {
        if until > self.reached + FRAME_SECONDS / 100.0 {
            self.outcome.cut.push(Cut { start: self.reached, end: until, why: Why::NoVoice, text: String::new() });
        }
    }

    pub fn finish(mut self, end: Result<(AudioFacts, f64), Error>) -> Result<Transcript, Error> {
        let (audio, offset) = self.failure.take().map_or(end, Err)?;
        self.pass_over(audio.seconds);
        let Outcome { mut words, mut cut, languages } = self.outcome;
        put_in_order(&mut words, 0.0, audio.seconds);
        words.iter_mut().for_each(|word| word.shift(offset));
        cut.sort_by(|a, b| a.start.total_cmp(&b.start));
        cut.iter_mut().for_each(|cut| (cut.start, cut.end) = (cut.start + offset, cut.end.min(audio.seconds) + offset));
        let mut counts = BTreeMap::<String, usize>::new();
        languages.into_iter().for_each(|(language, words)| *counts.entry(language).or_default() += words);
        let language = counts.into_iter().max_by_key(|entry| entry.1).map(|entry| entry.0);
        Ok(Transcript { text: join_words(&words), segments: into_lines(&words), language, cut, audio })
    }
}
