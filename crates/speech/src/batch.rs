//! Many recordings, or one long one, on all threads. Results come in order, whatever the number of threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SendError, Sender};

use misheard_audio::{Audio, AudioFacts};

use crate::chunk::take_chunk;
use crate::gate::{Frame, Gate};
use crate::lines::into_lines;
use crate::transcription::Collector;
use crate::{Chunk, Error, Hypothesis, Prefix, Recognizer, Request, Transcription, Utterance, VoiceSettings};

/// Each batch at work costs memory; beyond this many, threads share batches.
const MAX_WORKERS: usize = 8;
/// How far to read in search of work for all threads.
const MAX_LOOKAHEAD: usize = 100;

pub struct Job {
    pub audio: Result<Audio, misheard_audio::Error>,
    pub request: Request,
    /// Where the audio starts in its file, in seconds.
    pub offset: f64,
}

pub enum Progress {
    /// So many more seconds of audio are done.
    Seconds(f64),
    /// The result of the next job.
    Done(Box<Result<Transcription, Error>>),
}

pub struct Pipeline<'a> {
    pub recognizer: &'a dyn Recognizer,
    pub voice: &'a VoiceSettings,
    pub threads: usize,
}

/// A part of a job, with its number among those of all jobs.
type Numbered<T> = (usize, Piece<T>);

enum Piece<T> {
    Chunk(T),
    /// With the job's offset.
    End(Result<(AudioFacts, f64), Error>),
}

struct Waiting {
    name: String,
    frames: Vec<Frame>,
    request: Request,
}

struct Recognized {
    spans: Vec<(f64, f64)>,
    result: Result<Hypothesis, Error>,
}

impl Pipeline<'_> {
    pub fn transcribe(&self, job: Job) -> Result<Transcription, Error> {
        let flow = self.run([job].into_iter(), |progress| match progress {
            Progress::Seconds(_) => ControlFlow::Continue(()),
            Progress::Done(result) => ControlFlow::Break(*result),
        });
        flow.break_value().expect("every job has a result")
    }

    /// Runs until all is done, or `report` breaks off; then only the batches at work are finished.
    pub fn run<B>(
        &self,
        jobs: impl Iterator<Item = Job> + Send,
        report: impl FnMut(Progress) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let batch_size = self.recognizer.abilities().batch_size.max(1);
        let mut pieces = jobs.flat_map(|job| self.pieces(job)).enumerate().fuse();
        // With few chunks, as in one short file, each batch gets several threads.
        let mut first = Vec::new();
        let mut chunks = 0;
        while chunks < self.threads.min(MAX_WORKERS) * batch_size && first.len() < MAX_LOOKAHEAD {
            let Some(piece) = pieces.next() else { break };
            chunks += usize::from(matches!(piece.1, Piece::Chunk(_)));
            first.push(piece);
        }
        let workers = chunks.div_ceil(batch_size).max(1);
        let pieces = &Mutex::new(first.into_iter().chain(pieces));
        std::thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for worker in 0..workers {
                let sender = sender.clone();
                let work = move || self.work(pieces, batch_size, &sender);
                // A pool each: in a shared one, a thread that waits for help would take up another whole batch.
                let pool = move || rayon::ThreadPoolBuilder::new().num_threads((self.threads + worker) / workers);
                scope.spawn(move || pool().build().expect("threads can be started").install(work));
            }
            drop(sender);
            collect(results, report)
        })
    }

    /// Fails once nobody waits for the results.
    fn work(
        &self,
        pieces: &Mutex<impl Iterator<Item = Numbered<Waiting>>>,
        batch_size: usize,
        sender: &Sender<Numbered<Recognized>>,
    ) -> Result<(), SendError<()>> {
        let send = |number, piece| sender.send((number, piece)).map_err(|_| SendError(()));
        loop {
            let mut batch = Vec::new();
            if let Ok(mut pieces) = pieces.lock() {
                while batch.len() < batch_size {
                    match pieces.next() {
                        Some((number, Piece::Chunk(waiting))) => batch.push((number, waiting)),
                        Some((number, Piece::End(end))) => send(number, Piece::End(end))?,
                        None => break,
                    }
                }
            }
            if batch.is_empty() {
                return Ok(());
            }
            let utterances = Vec::from_iter(batch.iter().map(|(_, waiting)| Utterance {
                audio: Chunk(&waiting.frames),
                request: &waiting.request,
                prefix: Prefix::default(),
            }));
            let results = self.recognizer.recognize(&utterances);
            assert_eq!(results.len(), batch.len(), "a recogniser answers each utterance");
            for ((number, waiting), result) in batch.iter().zip(results) {
                let spans = Chunk(&waiting.frames).spans().collect();
                let result = result.map_err(|error| error.in_recording(&waiting.name));
                send(*number, Piece::Chunk(Recognized { spans, result }))?;
            }
        }
    }

    /// A job's chunks, read as they are asked for, and then its end.
    fn pieces(&self, Job { mut audio, request, offset }: Job) -> impl Iterator<Item = Piece<Waiting>> {
        let abilities = self.recognizer.abilities();
        let mut gate = Gate::new(self.voice);
        let mut frames = Vec::new();
        let mut samples = Vec::new();
        let mut is_read = false;
        let mut next = move || {
            let audio = audio.as_mut().map_err(|error| error.clone())?;
            abilities.check(&request).map_err(|error| error.in_recording(audio.name()))?;
            loop {
                if let Some(frames) = take_chunk(&mut frames, abilities.max_seconds, is_read) {
                    let name = audio.name().to_owned();
                    return Ok(Piece::Chunk(Waiting { name, frames, request: request.clone() }));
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
}

/// Puts the workers' results in order, and joins those of each recording.
fn collect<B>(
    results: Receiver<Numbered<Recognized>>,
    mut report: impl FnMut(Progress) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut early = BTreeMap::new();
    let mut next = 0;
    let mut collector = Collector::default();
    let mut failure = None;
    for (number, piece) in results {
        early.insert(number, piece);
        while let Some(piece) = early.remove(&next) {
            next += 1;
            let before = collector.reached;
            match piece {
                Piece::Chunk(Recognized { spans, result }) => {
                    let hypothesis = result.map_err(|error| failure.get_or_insert(error)).unwrap_or_default();
                    collector.add(spans, hypothesis);
                    report(Progress::Seconds(collector.reached - before))?;
                }
                Piece::End(end) => {
                    report(Progress::Seconds(
                        end.as_ref().map_or(0.0, |(audio, _)| (audio.seconds - before).max(0.0)),
                    ))?;
                    let whole = std::mem::take(&mut collector);
                    let end = failure.take().map_or(end, Err);
                    let result = end.map(|(audio, offset)| whole.finish(audio, offset, into_lines));
                    report(Progress::Done(Box::new(result)))?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}
