//! Turns recordings into transcripts, whole or as a stream.

mod destination;
mod remarks;
mod request;
mod stream;
mod task;
mod transcriber;
mod writer;

use std::ops::ControlFlow;
use std::path::Path;

use misheard_engine::{DEFAULT_MODEL, LIVE_MODEL, Loading, thread_count};
use misheard_formats::{Clip, read_clips, read_terms};
use misheard_options::no_terms;
use misheard_speech::Transcription;
use misheard_store::transcripts::short_hash;
use misheard_systems::{Input, Source, System};

use self::destination::Destination;
pub use self::destination::DestinationError;
pub use self::remarks::losses;
pub use self::request::{Options, Pace, Request};
use self::stream::Live;
use self::task::Task;
pub use self::transcriber::{Event, Failure, Transcriber, TranscriberOptions};
use self::writer::Writer;
pub use self::writer::{Failed, Outcome};
use crate::{Error, Progress, Sink};

pub fn run(request: &Request, sink: &dyn Sink) -> Result<Outcome, Error> {
    let options = &request.options;
    let (clips, warnings) = read_clips(&options.inputs, options.id_column.as_deref())?;
    warnings.iter().for_each(|warning| sink.warning(warning));
    let destination = Destination::new(request, &clips)?;
    let tasks = Task::all_of(&clips, options.shard);
    if !options.overwrite {
        destination.refuse_to_replace(&tasks)?;
    }
    let run = Run::load(request, &clips, sink)?;
    let mut writer = Writer::open(request, destination, &tasks, run.settings(), sink)?;
    let to_do = writer.resume()?;
    if options.stream {
        run.stream(&to_do, &mut writer)?
    } else {
        run.batch(&to_do, &mut writer)?
    }
    writer.finish()
}

/// The terms in `path`, with a warning if it holds none.
pub(crate) fn terms(path: Option<&Path>, sink: &dyn Sink) -> Result<Vec<String>, Error> {
    let terms = path.map(read_terms).transpose()?.unwrap_or_default();
    no_terms(path, &terms).inspect(|warning| sink.warning(warning));
    Ok(terms)
}

/// The model, with what this run asks of it.
struct Run<'a> {
    options: &'a Options,
    transcriber: Transcriber,
    terms: Vec<String>,
    sink: &'a dyn Sink,
}

impl<'a> Run<'a> {
    /// `clips` are those of all shards, so that every shard has the same settings.
    fn load(Request { options, threads, .. }: &'a Request, clips: &[Clip], sink: &'a dyn Sink) -> Result<Self, Error> {
        let terms = terms(options.terms.as_deref(), sink)?;
        if let [Clip { path, origin: None, .. }] = clips
            && path != Path::new("-")
        {
            // A mistyped name should not cost a download.
            std::fs::metadata(path).map_err(|error| Error::file(path, error))?;
        }
        let loading = Loading {
            default_model: if options.stream { LIVE_MODEL } else { DEFAULT_MODEL },
            has_terms: !terms.is_empty() || clips.iter().any(|clip| !clip.terms.is_empty()),
            threads: thread_count(*threads),
            downloads: &|file, done, size| sink.download(file, done, size),
        };
        let transcriber = Transcriber::load(options.transcriber.clone(), loading)?;
        let run = Self { options, transcriber, terms, sink };
        let model = &run.transcriber.model;
        model.check(&run.input(&Clip::default()).request)?;
        if options.stream {
            model.abilities().check_streaming().map_err(misheard_systems::Error::from)?;
        }
        Ok(run)
    }

    /// Everything that decides the words.
    fn settings(&self) -> serde_json::Value {
        let mut settings = self.transcriber.settings().clone();
        settings["terms"] = (!self.terms.is_empty()).then(|| short_hash(&self.terms.join("\n"))).into();
        settings["stream"] = self.options.stream.into();
        settings["channel"] = self.options.transcriber.channel.map(|channel| channel.0).into();
        settings["track"] = self.options.transcriber.track.map(|track| track.0).into();
        settings
    }

    fn input(&self, clip: &Clip) -> Input {
        let path = clip.path.clone();
        let source = match self.options.raw {
            Some(rate) => Source::Raw { path, rate },
            None => Source::File(path),
        };
        self.transcriber.input(&Clip { terms: [&self.terms[..], &clip.terms].concat(), ..clip.clone() }, source)
    }

    fn batch(&self, tasks: &[&Task<'_>], writer: &mut Writer<'_>) -> Result<(), Error> {
        let total = tasks.len() as u64;
        let mut done = 0;
        let mut seconds = 0.0;
        self.sink.progress(Progress::Transcribing { done: 0, total, seconds });
        let flow = self.transcriber.transcribe(&mut tasks.iter().map(|task| self.input(task.clip)), |event| {
            match event {
                Event::Seconds(more) => seconds += more,
                Event::Done(result) => {
                    if let Err(error) = pass_on(tasks[done], *result, writer) {
                        return ControlFlow::Break(error);
                    }
                    done += 1;
                }
            }
            self.sink.progress(Progress::Transcribing { done: done as u64, total, seconds });
            ControlFlow::Continue(())
        });
        self.sink.progress(Progress::Finished);
        flow.break_value().map_or(Ok(()), Err)
    }

    fn stream(&self, tasks: &[&Task<'_>], writer: &mut Writer<'_>) -> Result<(), Error> {
        let model = &self.transcriber.model;
        let live =
            Live { engine: &model.engine, pace: self.options.pace, shown: writer.hand_over_output(), sink: self.sink };
        for task in tasks {
            let reply = model.with_threads(|| live.run(self.input(task.clip))).map_err(Error::Output)?;
            pass_on(task, self.transcriber.accept(reply), writer)?;
        }
        Ok(())
    }
}

fn pass_on(task: &Task<'_>, result: Result<Transcription, Failure>, writer: &mut Writer<'_>) -> Result<(), Error> {
    let cause = match result {
        Ok(transcription) => return writer.add(task, &transcription),
        Err(Failure::System(cause)) => cause,
        Err(Failure::Damaged(damage)) => {
            format!("{}: {damage}; --allow-damaged transcribes the rest", task.clip.path.display())
        }
    };
    writer.add_failure(task, task.clip.error(cause).to_string());
    Ok(())
}
