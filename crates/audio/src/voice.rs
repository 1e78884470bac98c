//! How likely each 32 ms of audio is to hold a voice.

use std::path::Path;
use std::sync::Arc;

use crate::Error;
use crate::silero::{Session, Silero};

/// Samples that get one probability.
pub const FRAME: usize = 512;

/// The built-in detector misses a faint voice, so it is given audio raised to this level, by at most [`MAX_GAIN`].
const USUAL_LEVEL: f32 = 0.05;
const MAX_GAIN: f32 = 30.0;
/// Per frame: the level that is remembered halves in 11 s.
const FADE: f32 = 0.998;

/// Makes a [`Detector`] for each recording. The default is built in.
#[derive(Clone, Default)]
pub struct VoiceModel(Option<Arc<Silero>>);

pub struct Detector(Kind);

enum Kind {
    BuiltIn { detector: Box<earshot::Detector>, level: f32 },
    Silero(Session),
}

impl VoiceModel {
    /// A Silero model of version 4, 5 or 6, in ONNX.
    pub fn silero(path: &Path) -> Result<Self, Error> {
        Ok(Self(Some(Silero::load(path)?)))
    }

    /// For the record of a run.
    pub fn name(&self) -> String {
        self.0.as_ref().map_or("earshot".into(), |silero| format!("silero:{}", silero.hash))
    }

    pub fn detector(&self) -> Detector {
        Detector(match &self.0 {
            None => Kind::BuiltIn { detector: earshot::Detector::default_boxed(), level: 0.0 },
            Some(silero) => Kind::Silero(Session::new(silero)),
        })
    }
}

impl Detector {
    /// From 0 to 1. Frames must come in order.
    pub fn voice(&mut self, frame: &[f32; FRAME]) -> Result<f32, Error> {
        match &mut self.0 {
            Kind::BuiltIn { detector, level } => {
                *level =
                    (frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME as f32).sqrt().max(*level * FADE);
                let gain = (USUAL_LEVEL / *level).clamp(1.0, MAX_GAIN);
                let frame = frame.map(|sample| (sample * gain).clamp(-1.0, 1.0));
                Ok(frame.chunks(FRAME / 2).map(|half| detector.predict_f32(half)).sum::<f32>() / 2.0)
            }
            Kind::Silero(session) => session.voice(frame),
        }
    }
}
