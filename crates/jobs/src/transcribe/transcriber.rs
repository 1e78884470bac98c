//! A loaded model, for the command and for Python.

use std::ops::ControlFlow;

use clap::Args;
use misheard_audio::Selection;
use misheard_core::bench::Setup;
use misheard_engine::{EngineOptions, Loading};
use misheard_formats::Clip;
use misheard_options::Bounded;
use misheard_speech::Transcription;
use misheard_systems::{Batch, Input, LocalModel, Mode, Progress, Reply, Source, System};
use serde::Deserialize;

use crate::Error;

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct TranscriberOptions {
    /// Transcribe only this channel, counting from 1 [default: all channels, mixed]
    #[arg(long, value_name = "N")]
    pub channel: Option<Bounded<u8, 1, 255>>,
    /// Transcribe this audio track, counting from 1 [default: the file's default track]
    #[arg(long, value_name = "N")]
    pub track: Option<Bounded<u8, 1, 255>>,
    /// Transcribe the readable part of a file that is truncated or has gaps, instead of failing it
    #[arg(long)]
    pub allow_damaged: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub engine: EngineOptions,
}

impl TranscriberOptions {
    /// `clip`, with the audio of `source` in place of its path. The option's channel wins over the row's.
    pub(super) fn input(&self, clip: &Clip, source: Source) -> Input {
        let own = clip.selection();
        let channel = self.channel.map(|channel| channel.0.into()).or(own.channel);
        Input {
            id: clip.id.clone(),
            source,
            selection: Selection { channel, track: self.track.map(|track| track.0.into()), ..own },
            request: self.engine.request(clip.language.as_ref(), clip.terms.clone()),
        }
    }

    pub(super) fn accept(&self, reply: Reply) -> Result<Transcription, Failure> {
        let transcription = reply.into_transcription().map_err(|failure| Failure::System(failure.message))?;
        match transcription.audio.damage.clone().filter(|_| !self.allow_damaged) {
            Some(damage) => Err(Failure::Damaged(damage)),
            None => Ok(transcription),
        }
    }
}

pub struct Transcriber {
    options: TranscriberOptions,
    pub(super) model: LocalModel,
}

pub enum Event {
    /// So many more seconds of audio are done.
    Seconds(f64),
    /// The result of the next recording.
    Done(Box<Result<Transcription, Failure>>),
}

/// Why a recording has no transcript.
pub enum Failure {
    /// In words that name the recording.
    System(String),
    /// What is wrong with the audio, where the options do not allow that.
    Damaged(String),
}

impl Failure {
    /// A system that was sent only samples cannot name their file.
    pub(super) fn of(self, clip: &Clip) -> Self {
        let path = clip.path.display().to_string();
        match self {
            Self::System(cause) if !cause.contains(&path) => Self::System(format!("{path}: {cause}")),
            named => named,
        }
    }
}

impl Transcriber {
    pub fn load(options: TranscriberOptions, loading: Loading<'_>) -> Result<Self, Error> {
        let model = LocalModel::load(&options.engine, loading, Setup::new())?;
        model.check(&options.engine.request(None, Vec::new()))?;
        Ok(Self { options, model })
    }

    /// Those of the model and its search.
    pub fn settings(&self) -> &serde_json::Value {
        &self.model.engine.settings
    }

    pub fn input(&self, clip: &Clip, source: Source) -> Input {
        self.options.input(clip, source)
    }

    /// Reports each recording in turn, until `report` breaks off.
    pub fn transcribe<B>(&self, batch: Batch<'_>, mut report: impl FnMut(Event) -> ControlFlow<B>) -> ControlFlow<B> {
        let mut flow = ControlFlow::Continue(());
        let _ = self.model.transcribe(batch, Mode::Batch, &mut |progress| {
            flow = report(match progress {
                Progress::Seconds(seconds) => Event::Seconds(seconds),
                Progress::Reply(reply) => Event::Done(Box::new(self.options.accept(*reply))),
            });
            if flow.is_break() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow
    }
}
