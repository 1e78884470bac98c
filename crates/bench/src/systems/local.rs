//! A Whisper model in this process.

use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
use misheard_audio::{Audio, AudioFacts, RATE, to_wav};
use misheard_core::bench::{FailureKind, Setup};
use misheard_engine::{Downloads, Engine, USUAL_MODEL, thread_pool};
use misheard_speech::{Job, Pipeline, Recognizer, Request, Stream, Transcript, VoiceSettings};
use serde_json::json;

use super::{Listener, setup_of};
use crate::hearing::{Manner, Reply, Update};
use crate::plan::Local;

/// Samples that a microphone hands over together.
const PIECE: usize = RATE / 20;

pub struct Model {
    engine: Engine,
    setup: Setup,
    pool: rayon::ThreadPool,
}

impl Model {
    pub fn load(local: &Local, planned: Setup, threads: usize, downloads: &Downloads) -> Result<Self> {
        let loaded = local.located()?.load(USUAL_MODEL, local.bias_terms, threads, downloads.clone());
        let engine = loaded.map_err(|error| local.model_place().fault(error))?;
        let mut setup = setup_of(&engine.settings);
        // The model as the plan writes it, so that the two can move together.
        setup.extend(
            planned.into_iter().filter(|(name, _)| ["model", "version", "bias_terms"].contains(&name.as_str())),
        );
        Ok(Self { engine, setup, pool: thread_pool(threads)? })
    }

    fn voice(&self, manner: Manner) -> VoiceSettings {
        match manner {
            Manner::Swept(threshold) => VoiceSettings { is_on: true, threshold, ..self.engine.voice.clone() },
            _ => self.engine.voice.clone(),
        }
    }

    fn batch(&self, samples: &[f32], request: Request, voice: &VoiceSettings) -> Result<Reply, String> {
        let job = Job { audio: Audio::from_bytes("audio", to_wav(samples)), request, offset: 0.0 };
        let threads = self.pool.current_num_threads();
        let pipeline = Pipeline { recognizer: &self.engine.whisper, voice, threads, progress: &|_| {} };
        let started = Instant::now();
        let heard = pipeline.run([job].into_iter(), ControlFlow::Break).break_value().ok_or("there was no result")?;
        Ok(reply(heard.map_err(|error| error.cause)?, started.elapsed().as_secs_f64(), Vec::new()))
    }

    /// The clock follows the audio while the model is idle and the wall while it works, so nothing has to sleep.
    fn stream(&self, samples: &[f32], request: Request) -> Result<Reply, String> {
        let mut stream = Stream::new(&self.engine.whisper, &self.engine.voice, request);
        let mut now = 0.0_f64;
        let mut work = 0.0;
        let mut given = 0;
        let mut updates = Vec::new();
        while given < samples.len() || stream.is_due() {
            let next = samples.len().min(given + PIECE);
            let arrival = next as f64 / RATE as f64;
            let started = Instant::now();
            let must_hear = stream.is_due() && (given == samples.len() || arrival > now || stream.is_full());
            let news = if must_hear {
                stream.step()?
            } else {
                stream.push(&samples[given..next]).map_err(|error| error.cause)?;
                if next == samples.len() {
                    stream.end().map_err(|error| error.cause)?;
                }
                given = next;
                now = now.max(arrival);
                Vec::new()
            };
            let spent = started.elapsed().as_secs_f64();
            now = now + spent;
            work = work + spent;
            updates.extend(news.into_iter().filter_map(|update| match update {
                misheard_speech::Update::Draft(line) => Some(Update { at: now, is_final: false, words: line.words }),
                misheard_speech::Update::Final(line) => Some(Update { at: now, is_final: true, words: line.words }),
                misheard_speech::Update::Behind(_) => None,
            }));
        }
        let facts = AudioFacts { seconds: samples.len() as f64 / RATE as f64, ..AudioFacts::default() };
        Ok(reply(stream.transcript(facts, 0.0).map_err(|error| error.cause)?, work, updates))
    }
}

fn reply(Transcript { text, segments, cut, language, .. }: Transcript, work: f64, updates: Vec<Update>) -> Reply {
    let segments = segments.iter().map(|line| json!(line)).collect();
    Reply { text: Some(text), language, segments, cut: Some(cut), updates, work, ..Reply::default() }
}

impl Listener for Model {
    fn settings(&self, manner: Manner) -> Setup {
        let mut setup = self.setup.clone();
        let voice = self.voice(manner);
        setup.extend([("vad".into(), voice.is_on.to_string()), ("vad_threshold".into(), voice.threshold.to_string())]);
        setup
    }

    fn check(&self, request: &Request) -> Result<(), String> {
        self.engine.whisper.check(request)
    }

    fn hear(&self, _: &str, samples: &[f32], request: Request, manner: Manner) -> Reply {
        let heard = match manner {
            Manner::Streaming => self.pool.install(|| self.stream(samples, request)),
            _ => self.batch(samples, request, &self.voice(manner)),
        };
        heard.unwrap_or_else(|cause| Reply::failed(FailureKind::Error, cause))
    }
}
