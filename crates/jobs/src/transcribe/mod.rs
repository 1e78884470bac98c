//! Turns recordings into transcripts, whole or as a stream.

mod destination;
mod external;
#[cfg(feature = "bench")]
mod planned;
mod remarks;
mod request;
mod stream;
mod task;
mod transcriber;
mod writer;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use misheard_engine::{DEFAULT_MODEL, LIVE_MODEL, Loading, thread_count};
use misheard_formats::{Clip, read_clips, read_terms};
use misheard_options::no_terms;
use misheard_speech::Transcription;
use misheard_store::transcripts::short_hash;
use misheard_systems::{self as systems, Input, Mode, Source, System, dispatch};
use misheard_transcript::Format;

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
    let (mut clips, warnings) = read_clips(&options.inputs, options.id_column.as_deref())?;
    warnings.iter().for_each(|warning| sink.warning(warning));
    if options.split_channels {
        clips = clips.iter().flat_map(Clip::sides).collect();
    }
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

/// What turns the audio into words.
enum Recognizer {
    Local(Box<Transcriber>),
    /// Only a plan's keys describe one.
    #[cfg_attr(not(feature = "bench"), expect(dead_code))]
    Other {
        system: Box<dyn System>,
        concurrency: usize,
    },
}

/// The recogniser, with what this run asks of it.
struct Run<'a> {
    options: &'a Options,
    /// Those of `options`, with what a plan says in place of the flags.
    transcribing: TranscriberOptions,
    recognizer: Recognizer,
    terms: Vec<String>,
    sink: &'a dyn Sink,
}

impl<'a> Run<'a> {
    /// `clips` are those of all shards, so that every shard has the same settings.
    fn load(request: &'a Request, clips: &[Clip], sink: &'a dyn Sink) -> Result<Self, Error> {
        let Request { options, threads, .. } = request;
        let terms = terms(options.terms.as_deref(), sink)?;
        if let [Clip { path, origin: None, .. }] = clips
            && path != Path::new("-")
        {
            // A mistyped name should not cost a download.
            std::fs::metadata(path).map_err(|error| Error::file(path, error))?;
        }
        #[cfg(feature = "bench")]
        let (transcribing, other) = planned::choose(request, sink)?;
        #[cfg(not(feature = "bench"))]
        let (transcribing, other) = (options.transcriber.clone(), None);
        let loading = Loading {
            default_model: if options.stream { LIVE_MODEL } else { DEFAULT_MODEL },
            has_terms: !terms.is_empty() || clips.iter().any(|clip| !clip.terms.is_empty()),
            streams: options.stream,
            threads: thread_count(*threads),
            downloads: &|file, done, size| sink.download(file, done, size),
        };
        let recognizer = match other {
            Some(other) => other,
            None => Recognizer::Local(Box::new(Transcriber::load(transcribing.clone(), loading)?)),
        };
        let run = Self { options, transcribing, recognizer, terms, sink };
        match &run.recognizer {
            Recognizer::Local(local) => local.model.check(&run.input(&Clip::default()).request)?,
            // A row's language may become an argument of a command.
            Recognizer::Other { system, .. } => clips.iter().try_for_each(|clip| {
                system.check(&run.transcribing.engine.request(clip.language.as_ref(), run.terms.clone()))
            })?,
        }
        if options.stream {
            run.system().abilities().check_streaming().map_err(misheard_systems::Error::from)?;
        }
        Ok(run)
    }

    fn system(&self) -> &dyn System {
        match &self.recognizer {
            Recognizer::Local(local) => &local.model,
            Recognizer::Other { system, .. } => &**system,
        }
    }

    /// Everything that decides the words.
    fn settings(&self) -> serde_json::Value {
        let mut settings = match &self.recognizer {
            Recognizer::Local(local) => local.settings().clone(),
            Recognizer::Other { system, .. } => {
                let mut settings = serde_json::json!(system.setup(Mode::Batch));
                settings["lang"] = self.transcribing.engine.lang.clone().into();
                settings
            }
        };
        settings["terms"] = (!self.terms.is_empty()).then(|| short_hash(&self.terms.join("\n"))).into();
        settings["stream"] = self.options.stream.into();
        settings["channel"] = self.transcribing.channel.map(|channel| channel.0).into();
        settings["track"] = self.transcribing.track.map(|track| track.0).into();
        settings
    }

    fn input(&self, clip: &Clip) -> Input {
        let path = clip.path.clone();
        let source = match self.options.raw {
            Some(rate) => Source::Raw { path, rate },
            None => Source::File(path),
        };
        let takes_terms = matches!(self.recognizer, Recognizer::Local(_)) || self.system().abilities().biasing;
        let terms = if takes_terms { [&self.terms[..], &clip.terms].concat() } else { Vec::new() };
        self.transcribing.input(&Clip { terms, ..clip.clone() }, source)
    }

    fn batch(&self, tasks: &[&Task<'_>], writer: &mut Writer<'_>) -> Result<(), Error> {
        let total = tasks.len() as u64;
        let mut done = 0;
        let mut seconds = 0.0;
        let mut written = Ok(());
        let format = writer.format();
        self.sink.progress(Progress::Transcribing { done: 0, total, seconds });
        // A journal takes rows as they come, so that none is lost to a stop. Any other output needs them in order.
        let mut waiting = BTreeMap::new();
        let mut report = |more_seconds: f64, result: Option<(usize, Result<Transcription, Failure>)>| {
            seconds += more_seconds;
            waiting.extend(result);
            while let Some(next) = waiting.first_entry().filter(|next| writer.has_journal() || *next.key() == done) {
                let (at, result) = next.remove_entry();
                let outcome = pass_on(tasks[at], result, writer);
                written = std::mem::replace(&mut written, Ok(())).and(outcome);
                done += 1;
            }
            self.sink.progress(Progress::Transcribing { done: done as u64, total, seconds });
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut inputs = tasks.iter().map(|task| self.input(task.clip));
        let loaded = match &self.recognizer {
            Recognizer::Local(local) => {
                let mut positions = 0..;
                Ok(local.transcribe(&mut inputs, |event| match event {
                    Event::Seconds(seconds) => report(seconds, None),
                    Event::Done(result) => report(0.0, positions.next().zip(Some(*result))),
                }))
            }
            Recognizer::Other { system, concurrency } => {
                dispatch(&**system, *concurrency, inputs.enumerate(), |event| match event {
                    systems::Event::Seconds(seconds) => report(seconds, None),
                    systems::Event::Reply(at, reply) => {
                        let seconds = reply.audio.as_ref().map_or(0.0, |facts| facts.seconds);
                        let clip = tasks[at].clip;
                        let result = self.accept_external(*reply, clip, format);
                        report(seconds, Some((at, result.map_err(|failure| failure.of(clip)))))
                    }
                })
            }
        };
        self.sink.progress(Progress::Finished);
        loaded.map_err(Error::from).and(written)
    }

    fn accept_external(&self, reply: systems::Reply, clip: &Clip, format: Format) -> Result<Transcription, Failure> {
        let mut transcription = self.transcribing.accept(reply)?;
        external::complete(&mut transcription.transcript, clip.offset);
        external::loss_in(format, &transcription.transcript).map(Failure::System).map_or(Ok(transcription), Err)
    }

    fn stream(&self, tasks: &[&Task<'_>], writer: &mut Writer<'_>) -> Result<(), Error> {
        let Recognizer::Local(local) = &self.recognizer else { return self.batch(tasks, writer) };
        let model = &local.model;
        let live =
            Live { engine: &model.engine, pace: self.options.pace, shown: writer.hand_over_output(), sink: self.sink };
        for task in tasks {
            let input = self.input(task.clip);
            let reply = model.with_threads(|| live.run(input)).map_err(Error::Output)?;
            pass_on(task, self.transcribing.accept(reply), writer)?;
        }
        Ok(())
    }
}

fn pass_on(task: &Task<'_>, result: Result<Transcription, Failure>, writer: &mut Writer<'_>) -> Result<(), Error> {
    let cause = match result {
        Ok(mut transcription) => {
            if let Some(side) = task.clip.channel.filter(|channel| channel.is_shared) {
                transcription.transcript.lines.iter_mut().for_each(|line| line.channel = side.number.try_into().ok());
            }
            return writer.add(task, &transcription);
        }
        Err(Failure::System(cause)) => cause,
        Err(Failure::Damaged(damage)) => {
            format!("{}: {damage}; --allow-damaged transcribes the rest", task.clip.path.display())
        }
    };
    writer.add_failure(task, task.clip.error(cause).to_string());
    Ok(())
}
