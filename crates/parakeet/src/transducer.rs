//! The predictor, an LSTM over the tokens so far, and the joint network that meets it with a frame of the encoder.

use misheard_kernels::{Activation, Kernels, Matrix, Role, View};
use misheard_models::{Error, Scratch, Weights};

use crate::config::Config;

pub(crate) struct Transducer {
    kernels: Kernels,
    width: usize,
    embedding: Vec<f32>,
    layers: Vec<Lstm>,
    of_tokens: Matrix,
    of_audio: Matrix,
    /// The logits of the tokens, and then those of the durations.
    head: Matrix,
}

/// Each gives the input, forget, cell and output gates, in that order.
struct Lstm {
    from_input: Matrix,
    from_hidden: Matrix,
}

/// The predictor after some tokens.
#[derive(Clone)]
pub(crate) struct State {
    /// These two have a row for each layer.
    hidden: Vec<f32>,
    cells: Vec<f32>,
    prediction: Vec<f32>,
}

impl Transducer {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let width = config.decoder_hidden_size;
        let embedding = weights.values("decoder.embedding.weight", &[config.vocab_size, width])?;
        let gates = |part: &str, layer: usize| {
            let mut matrix =
                weights.matrix(&[&format!("decoder.lstm.weight_{part}_l{layer}")], [4 * width, width], Role::Fine)?;
            matrix
                .biases_mut()
                .copy_from_slice(&weights.values(&format!("decoder.lstm.bias_{part}_l{layer}"), &[4 * width])?);
            Ok::<_, Error>(matrix)
        };
        let layer = |index| Ok(Lstm { from_input: gates("ih", index)?, from_hidden: gates("hh", index)? });
        Ok(Self {
            kernels: weights.kernels,
            width,
            embedding,
            layers: (0..config.num_decoder_layers).map(layer).collect::<Result<_, Error>>()?,
            of_tokens: weights.linear(&["decoder.decoder_projector"], [width, width], Role::Fine)?,
            of_audio: weights.linear(&["encoder_projector"], [width, config.encoder_config.hidden_size], Role::Fine)?,
            head: weights.linear(&["joint.head"], [config.vocab_size + config.durations.len(), width], Role::Fine)?,
        })
    }

    /// The encoder's frames, as the joint network takes them.
    pub fn project_audio(&self, encoded: &[f32]) -> Vec<Vec<f32>> {
        let mut frames = Vec::new();
        Scratch::default().project(&self.of_audio, encoded, &mut frames);
        frames.chunks(self.width).map(<[f32]>::to_vec).collect()
    }

    /// The blank stands for the start of the text.
    pub fn start(&self, blank: u32, scratch: &mut Scratch) -> State {
        let zeros = vec![0.0; self.layers.len() * self.width];
        let mut state = State { hidden: zeros.clone(), cells: zeros, prediction: vec![0.0; self.width] };
        self.advance(&mut [(&mut state, blank)], scratch);
        state
    }

    /// Gives each state its next token, as one batch.
    pub fn advance(&self, steps: &mut [(&mut State, u32)], scratch: &mut Scratch) {
        let Self { kernels, width, .. } = *self;
        let embedding = View::new(&self.embedding, width);
        let mut rows = Vec::from_iter(steps.iter().flat_map(|&(_, token)| embedding.row(token as usize)).copied());
        let mut gates = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            let own = index * width..(index + 1) * width;
            let hidden = Vec::from_iter(steps.iter().flat_map(|(state, _)| &state.hidden[own.clone()]).copied());
            scratch.project(&layer.from_input, &rows, &mut gates);
            scratch.add_projection(kernels, &layer.from_hidden, &hidden, &mut gates);
            for (((state, _), gates), row) in
                steps.iter_mut().zip(gates.chunks_mut(4 * width)).zip(rows.chunks_mut(width))
            {
                self.update(gates, &mut state.cells[own.clone()], row);
                state.hidden[own.clone()].copy_from_slice(row);
            }
        }
        let mut predictions = Vec::new();
        scratch.project(&self.of_tokens, &rows, &mut predictions);
        for ((state, _), prediction) in steps.iter_mut().zip(predictions.chunks(width)) {
            state.prediction.copy_from_slice(prediction);
        }
    }

    fn update(&self, gates: &mut [f32], cells: &mut [f32], hidden: &mut [f32]) {
        use Activation::{Sigmoid, Tanh};
        for (gate, activation) in gates.chunks_mut(self.width).zip([Sigmoid, Sigmoid, Tanh, Sigmoid]) {
            self.kernels.activate(activation, gate);
        }
        let [input, forget, new, output] = [0, 1, 2, 3].map(|gate| View::new(gates, self.width).row(gate));
        cells.iter_mut().zip(forget).for_each(|(cell, forget)| *cell *= forget);
        self.kernels.add_products(cells, input, new);
        hidden.copy_from_slice(cells);
        self.kernels.activate(Tanh, hidden);
        hidden.iter_mut().zip(output).for_each(|(hidden, output)| *hidden *= output);
    }

    /// A row of logits for each state, at one frame.
    pub fn join(&self, frame: &[f32], states: &[&State], scratch: &mut Scratch) -> Vec<f32> {
        let mut sums = frame.repeat(states.len());
        for (sum, state) in sums.chunks_mut(self.width).zip(states) {
            self.kernels.add(sum, &state.prediction);
        }
        self.kernels.activate(Activation::Relu, &mut sums);
        let mut logits = Vec::new();
        scratch.project(&self.head, &sums, &mut logits);
        logits
    }
}
