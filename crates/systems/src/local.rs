//! A model in this process.

use std::ops::ControlFlow;
use std::time::Instant;

use misheard_audio::{AudioFacts, RATE};
use misheard_core::bench::Setup;
use misheard_engine::{Engine, EngineOptions, Loading, thread_pool};
use misheard_speech::{self as speech, Abilities, Job, Pipeline, Request, Stream, VoiceSettings};

use crate::input::one_by_one;
use crate::{Batch, Error, Input, Mode, Progress, Reply, Report, System, Update, setup_of};

pub struct LocalModel {
    pub engine: Engine,
    setup: Setup,
    pool: rayon::ThreadPool,
}

impl LocalModel {
    /// Samples that a microphone hands over together.
    pub const PIECE: usize = RATE / 20;

    /// `planned` is added to the setup, and wins over the engine's own settings.
    pub fn load(options: &EngineOptions, loading: Loading<'_>, planned: Setup) -> Result<Self, Error> {
        let engine = Engine::load(options, loading)?;
        let mut setup = setup_of(&engine.settings);
        setup.extend(planned);
        Ok(Self { engine, setup, pool: thread_pool(loading.threads)? })
    }

    /// Runs `work` with all of the model's threads to hand, as the steps of a stream need.
    pub fn with_threads<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    fn voice(&self, mode: Mode) -> VoiceSettings {
        match mode {
            Mode::Swept(threshold) => VoiceSettings { is_on: true, threshold, ..self.engine.voice.clone() },
            Mode::Batch | Mode::Streaming => self.engine.voice.clone(),
        }
    }

    fn run_batch(&self, batch: Batch<'_>, voice: &VoiceSettings, report: Report<'_>) -> ControlFlow<()> {
        let jobs =
            batch.map(|input| Job { audio: input.open(), offset: input.selection.offset, request: input.request });
        let pipeline =
            Pipeline { recognizer: &*self.engine.recognizer, voice, threads: self.pool.current_num_threads() };
        let mut since = Instant::now();
        pipeline.run(jobs, |progress| match progress {
            speech::Progress::Seconds(seconds) => report(Progress::Seconds(seconds)),
            speech::Progress::Done(result) => {
                let work = std::mem::replace(&mut since, Instant::now()).elapsed().as_secs_f64();
                report(Progress::Reply(Box::new(Reply { work, ..Reply::from(*result) })))
            }
        })
    }

    /// The clock follows the audio while the model is idle and the wall while it works, so nothing has to sleep.
    fn stream(&self, input: &Input, samples: &[f32]) -> Result<Reply, speech::Error> {
        let mut stream = Stream::new(&*self.engine.recognizer, &self.engine.voice, input.request.clone())?;
        let mut now = 0.0_f64;
        let mut work = 0.0;
        let mut given = 0;
        let mut updates = Vec::new();
        while given < samples.len() || stream.is_due() {
            let next = samples.len().min(given + Self::PIECE);
            let arrival = next as f64 / RATE as f64;
            let started = Instant::now();
            let must_step = stream.is_due() && (given == samples.len() || arrival > now || stream.is_full());
            let news = if must_step {
                stream.step()?
            } else {
                stream.push(&samples[given..next])?;
                if next == samples.len() {
                    stream.end()?;
                }
                given = next;
                now = now.max(arrival);
                Vec::new()
            };
            let spent = started.elapsed().as_secs_f64();
            now += spent;
            work += spent;
            updates.extend(news.into_iter().filter_map(|update| match update {
                speech::Update::Draft(line) => Some(Update { at: now, is_final: false, words: line.words }),
                speech::Update::Final(line) => Some(Update { at: now, is_final: true, words: line.words }),
                speech::Update::Behind(_) => None,
            }));
        }
        let facts = AudioFacts { seconds: samples.len() as f64 / RATE as f64, ..AudioFacts::default() };
        Ok(Reply { updates, work, ..Reply::from(Ok(stream.finish(facts, input.selection.offset))) })
    }
}

impl System for LocalModel {
    fn abilities(&self) -> &Abilities {
        self.engine.recognizer.abilities()
    }

    fn setup(&self, mode: Mode) -> Setup {
        let mut setup = self.setup.clone();
        let voice = self.voice(mode);
        setup.extend([("vad".into(), voice.is_on.to_string()), ("vad_threshold".into(), voice.threshold.to_string())]);
        setup
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        Ok(self.engine.recognizer.check(request)?)
    }

    fn transcribe(&self, batch: Batch<'_>, mode: Mode, report: Report<'_>) -> ControlFlow<()> {
        if mode != Mode::Streaming {
            return self.run_batch(batch, &self.voice(mode), report);
        }
        one_by_one(batch, report, |input, samples| {
            self.with_threads(|| self.stream(input, samples)).unwrap_or_else(|error| Reply::from(Err(error)))
        })
    }
}
