//! The layers, through the crate's public calls.

mod growing;
mod script;
mod stored;
mod terms;

use misheard_correct::{Corrector, HypothesisWord};

/// `terms` are parted by `|`.
fn corrector(terms: &str, script: &str, language: &str) -> Corrector {
    Corrector::new(&Vec::from_iter(terms.split('|').map(str::to_owned)), script, Some(language), None)
}

fn hypothesis(text: &str, confidence: Option<f64>) -> Vec<HypothesisWord<'_>> {
    text.split_whitespace().map(|text| HypothesisWord { text, confidence }).collect()
}
