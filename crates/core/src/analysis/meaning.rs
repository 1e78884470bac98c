//! The part of severity that a sentence model gives.

use std::fmt::Debug;
use std::ops::Range;
use std::panic::RefUnwindSafe;

use foldhash::HashMap;

use crate::compare::Aligned;
use crate::text::{Tokens, Vocabulary};
use crate::{Kind, Op, is_unspaced};

const POINTS: f64 = 2.8;
/// A longer row is cut into passages, since such models read little at once and average an error away in much.
const MAX_PASSAGE_WORDS: usize = 40;
const MAX_PASSAGE_LETTERS: usize = 120;

/// A model that gives texts of like meaning vectors of like direction.
pub trait SentenceModel: Debug + Send + Sync + RefUnwindSafe {
    /// The model and its revision, for the signature.
    fn name(&self) -> &str;

    /// A vector of length 1, which depends on nothing but `text`.
    fn embed(&self, text: &str) -> Vec<f32>;
}

pub(super) struct Meaning<'a> {
    model: &'a dyn SentenceModel,
    by_word: bool,
    /// Of this row, whose reference serves every system.
    known: HashMap<String, Vec<f32>>,
}

impl<'a> Meaning<'a> {
    pub(super) fn new(model: &'a dyn SentenceModel, by_word: bool) -> Self {
        Self { model, by_word, known: HashMap::default() }
    }

    pub(super) fn start_row(&mut self) {
        self.known.clear();
    }

    /// Each passage with an error adds the root of its length times its cosine distance.
    pub(super) fn points(&mut self, aligned: &Aligned, vocabulary: &Vocabulary) -> f64 {
        let units = aligned.reference.len();
        let passages = units.div_ceil(if self.by_word { MAX_PASSAGE_WORDS } else { MAX_PASSAGE_LETTERS }).max(1);
        let mut steps = aligned.steps().peekable();
        let mut said = 0..0;
        let mut written = 0..0;
        let mut sum = 0.0;
        for passage in 1..=passages {
            said = said.end..units * passage / passages;
            written.start = written.end;
            let mut has_error = false;
            while let Some(step) = steps.next_if(|step| step.reference < said.end || passage == passages) {
                written.end += usize::from(step.op != Op::Delete);
                has_error |= step.op != Op::Hit;
            }
            if has_error {
                let one = self.text(&aligned.reference, said.clone(), vocabulary);
                let other = self.text(&aligned.hypothesis, written.clone(), vocabulary);
                sum += (self.distance([one, other]) * said.len().max(1) as f64).sqrt();
            }
        }
        POINTS * sum
    }

    /// The normalised words without fillers, so that a system's capitals and punctuation change nothing.
    fn text(&self, tokens: &Tokens, range: Range<usize>, vocabulary: &Vocabulary) -> String {
        let mut text = String::new();
        let mut last_start = None;
        for at in range.filter(|&at| tokens.places[at].kind != Kind::Filler) {
            let unit = vocabulary.text(tokens.ids[at]).trim();
            let start = Some(tokens.places[at].start);
            let starts_word = self.by_word || last_start != start;
            let is_closed_up = text.is_empty() || (text.ends_with(is_unspaced) && unit.starts_with(is_unspaced));
            if !unit.is_empty() {
                text.extend([if starts_word && !is_closed_up { " " } else { "" }, unit]);
                last_start = start;
            }
        }
        text
    }

    fn distance(&mut self, texts: [String; 2]) -> f64 {
        if texts[0] == texts[1] {
            return 0.0;
        }
        if texts.iter().any(String::is_empty) {
            return 1.0;
        }
        for text in &texts {
            self.known.entry(text.clone()).or_insert_with(|| self.model.embed(text));
        }
        let products = self.known[&texts[0]].iter().zip(&self.known[&texts[1]]).map(|(a, b)| f64::from(a * b));
        (1.0 - products.sum::<f64>()).clamp(0.0, 1.0)
    }
}
