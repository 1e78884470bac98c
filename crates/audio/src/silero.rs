//! Silero's voice detector, from an ONNX file of the user's.

use std::path::Path;
use std::sync::Arc;

use rten::{Model, NodeId, Value};

use crate::error::{Panic, contained};
use crate::{Error, FRAME, RATE};

/// Samples of the frame before, which Silero 5 and later expect in front.
const CONTEXT: usize = 64;

#[derive(Debug, thiserror::Error)]
enum ModelError {
    #[error(transparent)]
    Load(#[from] rten::LoadError),
    #[error(transparent)]
    Run(#[from] rten::RunError),
    #[error("it has no input named {0}")]
    Input(&'static str),
    #[error("its outputs are not a probability and a state in f32")]
    Outputs,
    #[error(transparent)]
    Panic(#[from] Panic),
}

/// Silero's exports differ in how the state of the network is named and shaped.
pub(crate) struct Silero {
    name: String,
    pub hash: String,
    model: Model,
    input: NodeId,
    rate: Option<NodeId>,
    context: usize,
    states: Vec<(NodeId, [usize; 3])>,
}

/// The model, and what it remembers of one recording.
pub(crate) struct Session {
    silero: Arc<Silero>,
    window: Vec<f32>,
    states: Vec<Vec<f32>>,
}

impl Silero {
    pub fn load(path: &Path) -> Result<Arc<Self>, Error> {
        let name = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|error| Error::new(&name, error))?;
        let tried = contained(|| {
            let silero = Arc::new(Self::new(&name, bytes)?);
            Session::new(&silero).run().map(|_| silero)
        });
        tried.map_err(|cause| Error::new(&name, format!("not a Silero voice detector in ONNX ({cause})")))
    }

    fn new(name: &str, bytes: Vec<u8>) -> Result<Self, ModelError> {
        let hash = blake3::hash(&bytes).to_hex()[..16].to_owned();
        let model = Model::load(bytes)?;
        let find = |name| model.find_node(name).filter(|node| model.input_ids().contains(node));
        let input = find("input").ok_or(ModelError::Input(r#""input""#))?;
        let rate = find("sr");
        let (context, states) = match (find("state"), find("h").zip(find("c"))) {
            (Some(state), _) => (CONTEXT, vec![(state, [2, 1, 128])]),
            (None, Some((h, c))) if rate.is_some() => (0, vec![(h, [2, 1, 64]), (c, [2, 1, 64])]),
            (None, Some((h, c))) => (CONTEXT, vec![(h, [1, 1, 128]), (c, [1, 1, 128])]),
            (None, None) => return Err(ModelError::Input(r#""state", or "h" and "c""#)),
        };
        Ok(Self { name: name.to_owned(), hash, model, input, rate, context, states })
    }
}

impl Session {
    pub fn new(silero: &Arc<Silero>) -> Self {
        Self {
            window: vec![0.0; silero.context + FRAME],
            states: silero.states.iter().map(|(_, shape)| vec![0.0; shape.iter().product()]).collect(),
            silero: Arc::clone(silero),
        }
    }

    pub fn voice(&mut self, frame: &[f32; FRAME]) -> Result<f32, Error> {
        self.window.drain(..FRAME);
        self.window.extend(frame);
        contained(|| self.run()).map_err(|cause| Error::new(&self.silero.name, cause))
    }

    fn run(&mut self) -> Result<f32, ModelError> {
        let Silero { model, input, rate, states, .. } = &*self.silero;
        let tensor = |shape: &[usize], values: &[f32]| Value::from_shape(shape, values.to_vec()).ok();
        let mut inputs = vec![(*input, tensor(&[1, self.window.len()], &self.window))];
        inputs.extend(states.iter().zip(&self.states).map(|((node, shape), state)| (*node, tensor(shape, state))));
        inputs.extend(rate.map(|node| (node, Value::from_shape([], vec![RATE as i32]).ok())));
        // Only a state, which the model gave, can have the wrong size.
        let inputs = inputs.into_iter().map(|(node, value)| Ok((node, value.ok_or(ModelError::Outputs)?.into())));
        let outputs = model.run(inputs.collect::<Result<_, ModelError>>()?, model.output_ids(), None)?;
        let mut outputs = outputs.into_iter().map(|output| Some(output.into_tensor::<f32>()?.into_data()));
        let mut next = || outputs.next().flatten().ok_or(ModelError::Outputs);
        let voice = *next()?.first().ok_or(ModelError::Outputs)?;
        for state in &mut self.states {
            *state = next()?;
        }
        Ok(voice)
    }
}
