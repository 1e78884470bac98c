//! `misheard transcribe`.

mod destination;
mod journal;
mod live;
mod options;
mod remarks;
pub(crate) mod row;
mod sink;

use std::cell::Cell;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use misheard_engine::{Engine, LIVE_MODEL, USUAL_MODEL, thread_count, thread_pool};
use misheard_formats::{Clip, read_clips};
use misheard_speech::{Job, Pipeline, Recognizer, Request, Transcript};

use self::destination::Destination;
use self::live::Live;
pub(crate) use self::options::TranscribeOptions;
use self::row::Task;
use self::sink::Sink;
use crate::{Status, output};

pub(crate) fn run(options: &TranscribeOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let (clips, warnings) = read_clips(&options.inputs, options.id_column.as_deref())?;
    output::remarks(&[], &warnings);
    let destination = Destination::new(options, &clips, json)?;
    let tasks = Task::all_of(&clips, options.shard);
    if !options.overwrite {
        destination.refuse_to_replace(&tasks)?;
    }
    let hearing = Hearing::load(options, &clips, thread_count(threads))?;
    let mut sink = Sink::open(destination, &tasks, &hearing.engine.settings, options.overwrite, json)?;
    let to_do = sink.resume()?;
    match if options.stream { hearing.stream(&to_do, &mut sink) } else { hearing.batch(&to_do, &mut sink) } {
        Ok(()) => sink.finish(),
        Err(error) => output::unless_closed(Err(error.downcast()?)).map(|()| Status::Done),
    }
}

/// The model, with what this run asks of it.
struct Hearing<'a> {
    options: &'a TranscribeOptions,
    engine: Engine,
    terms: Vec<String>,
    threads: usize,
}

impl<'a> Hearing<'a> {
    /// `clips` are those of all shards, so that every shard has the same settings.
    fn load(options: &'a TranscribeOptions, clips: &[Clip], threads: usize) -> Result<Self> {
        let terms = output::terms(options.terms.as_deref())?;
        if let [Clip { path, origin: None, .. }] = clips
            && path != Path::new("-")
        {
            // A mistyped name should not cost a download.
            std::fs::metadata(path).map_err(|error| anyhow!("{}: {error}", path.display()))?;
        }
        let has_terms = !terms.is_empty() || clips.iter().any(|clip| !clip.terms.is_empty());
        let usual_model = if options.stream { LIVE_MODEL } else { USUAL_MODEL };
        let mut engine = options.engine.load(usual_model, has_terms, threads, output::downloads())?;
        engine.settings["terms"] = (!terms.is_empty()).then(|| row::hash(&terms.join("\n"))).into();
        engine.settings["stream"] = options.stream.into();
        engine.settings["channel"] = options.channel.into();
        let hearing = Self { options, engine, terms, threads };
        hearing.engine.whisper.check(&hearing.request(&Clip::default())).map_err(Error::msg)?;
        Ok(hearing)
    }

    fn request(&self, clip: &Clip) -> Request {
        self.options.engine.request(clip.language.as_ref(), [&self.terms[..], &clip.terms].concat())
    }

    fn batch(&self, tasks: &[&Task<'_>], sink: &mut Sink<'_>) -> Result<()> {
        let bar = progress_bar(tasks.len());
        let heard = Cell::new(0.0);
        let progress = |seconds: f64| {
            heard.set(heard.get() + seconds);
            bar.set_message(format!("{}:{:02} of audio heard", heard.get() as u64 / 60, heard.get() as u64 % 60));
        };
        let job =
            |clip: &Clip| Job { audio: self.options.open(clip), request: self.request(clip), offset: clip.offset };
        let mut waiting = tasks.iter();
        let done = |result| {
            bar.inc(1);
            let passed = waiting.next().map_or(Ok(()), |task| bar.suspend(|| self.pass_on(task, result, sink)));
            passed.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        let Engine { whisper, voice, .. } = &self.engine;
        let pipeline = Pipeline { recognizer: whisper, voice, threads: self.threads, progress: &progress };
        let flow = pipeline.run(tasks.iter().map(|task| job(task.clip)), done);
        bar.finish_and_clear();
        flow.break_value().map_or(Ok(()), Err)
    }

    fn stream(&self, tasks: &[&Task<'_>], sink: &mut Sink<'_>) -> Result<()> {
        let live = Live { engine: &self.engine, pace: self.options.pace, shown: sink.hand_over_standard_output() };
        let pool = thread_pool(self.threads)?;
        for task @ Task { clip, .. } in tasks {
            // Only a fault of the audio lets the other recordings go on.
            let result = match pool.install(|| live.run(clip, self.options.open(clip)?, self.request(clip))) {
                Ok(transcript) => Ok(transcript),
                Err(error) => Err(error.downcast()?),
            };
            self.pass_on(task, result, sink)?;
        }
        Ok(())
    }

    fn pass_on(
        &self,
        task: &Task<'_>,
        result: Result<Transcript, misheard_audio::Error>,
        sink: &mut Sink<'_>,
    ) -> Result<()> {
        match self.options.accept(task.clip, result) {
            Ok(transcript) => sink.add(task, &transcript)?,
            Err(cause) => sink.add_failure(task, &cause),
        }
        Ok(())
    }
}

fn progress_bar(recordings: usize) -> ProgressBar {
    let template =
        if recordings > 1 { "{bar:30} {pos}/{len}, {msg}, {eta} left" } else { "{spinner} {msg} in {elapsed}" };
    ProgressBar::new(recordings as u64)
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
}
