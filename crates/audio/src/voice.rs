//! How likely each 32 ms of audio is to hold a voice.

use std::path::Path;
use std::sync::Arc;

use rten::{Model, NodeId, Value};

use crate::{Error, RATE, contained};

/// Samples that get one verdict.
pub const FRAME: usize = 512;
/// Samples of the frame before, which Silero 5 and later expect in front.
const SILERO_CONTEXT: usize = 64;

/// The built-in detector misses a faint voice, so it hears audio raised to this level, by at most [`MAX_GAIN`].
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
    Silero { model: Arc<Silero>, heard: Vec<f32>, states: Vec<Vec<f32>> },
}

/// Silero's exports differ in how the state of the network is named and shaped.
struct Silero {
    name: String,
    hash: String,
    model: Model,
    input: NodeId,
    rate: Option<NodeId>,
    context: usize,
    states: Vec<(NodeId, [usize; 3])>,
}

impl VoiceModel {
    /// A Silero model of version 4, 5 or 6, in ONNX.
    pub fn silero(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| Error::new(&name, error))?;
        let refusal = |cause| Error::new(&name, format!("not a Silero voice detector in ONNX ({cause})"));
        let model = Self(Some(Arc::new(contained(|| Silero::new(&name, bytes)).map_err(refusal)?)));
        model.detector().voice(&[0.0; FRAME]).map_err(|error| refusal(error.cause))?;
        Ok(model)
    }

    /// For the record of a run.
    pub fn name(&self) -> String {
        self.0.as_ref().map_or("earshot".into(), |silero| format!("silero:{}", silero.hash))
    }

    pub fn detector(&self) -> Detector {
        Detector(match &self.0 {
            None => Kind::BuiltIn { detector: earshot::Detector::default_boxed(), level: 0.0 },
            Some(model) => Kind::Silero {
                heard: vec![0.0; model.context + FRAME],
                states: model.states.iter().map(|(_, shape)| vec![0.0; shape.iter().product()]).collect(),
                model: Arc::clone(model),
            },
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
            Kind::Silero { model, heard, states } => {
                heard.drain(..FRAME);
                heard.extend(frame);
                contained(|| model.run(heard, states).map_err(|error| error.to_string()))
                    .map_err(|cause| Error::new(&model.name, cause))
            }
        }
    }
}

impl Silero {
    fn new(name: &str, bytes: Vec<u8>) -> Result<Self, String> {
        let hash = blake3::hash(&bytes).to_hex()[..16].to_owned();
        let model = Model::load(bytes).map_err(|error| error.to_string())?;
        let find = |name| model.find_node(name).filter(|node| model.input_ids().contains(node));
        let input = find("input").ok_or("it has no input named \"input\"")?;
        let rate = find("sr");
        let (context, states) = match (find("state"), find("h").zip(find("c"))) {
            (Some(state), _) => (SILERO_CONTEXT, vec![(state, [2, 1, 128])]),
            (None, Some((h, c))) if rate.is_some() => (0, vec![(h, [2, 1, 64]), (c, [2, 1, 64])]),
            (None, Some((h, c))) => (SILERO_CONTEXT, vec![(h, [1, 1, 128]), (c, [1, 1, 128])]),
            (None, None) => return Err("it has no input named \"state\", or \"h\" and \"c\"".into()),
        };
        Ok(Self { name: name.to_owned(), hash, model, input, rate, context, states })
    }

    fn run(&self, heard: &[f32], states: &mut [Vec<f32>]) -> Result<f32, Box<dyn std::error::Error>> {
        let mut inputs = vec![(self.input, Value::from_shape([1, heard.len()], heard.to_vec())?.into())];
        for (&(node, shape), state) in self.states.iter().zip(&*states) {
            inputs.push((node, Value::from_shape(shape, state.clone())?.into()));
        }
        if let Some(node) = self.rate {
            inputs.push((node, Value::from_shape([], vec![RATE as i32])?.into()));
        }
        let mut outputs = self.model.run(inputs, self.model.output_ids(), None)?.into_iter();
        let mut next = || -> Result<Vec<f32>, Box<dyn std::error::Error>> {
            let output = outputs.next().ok_or("it has too few outputs")?;
            Ok(output.into_tensor::<f32>().ok_or("an output is not f32")?.into_data())
        };
        let voice = *next()?.first().ok_or("its output is empty")?;
        for state in states {
            *state = next()?;
        }
        Ok(voice)
    }
}
