//! Whether what a model wrote was speech. The evidence is the audio and the model's doubt, never the words.
//!
//! The voice detector is the first guard, and passes most music. Each of these needs two signs, because speech in
//! noise, or in a language that the model knows badly, shows any one of them.

use crate::Heard;
use crate::gate::Frame;
use crate::window::voiced_seconds;

/// Slow speech has over one word a second.
const MIN_WORDS_A_SECOND: f64 = 0.6;

pub(crate) fn is_speech(heard: &Heard, frames: &[Frame]) -> bool {
    let voiced = voiced_seconds(frames);
    let count = heard.words.len() as f64;
    // The geometric mean, because an invented phrase is sure of all but its first word.
    let confidence = (heard.words.iter().map(|word| word.confidence.ln()).sum::<f64>() / count.max(1.0)).exp();
    let says_nothing = !heard.words.iter().any(|word| word.text.contains(char::is_alphanumeric));
    let model_hears_nobody = heard.no_speech > 0.5 && confidence < 0.3;
    // Holds for large-v3-turbo too, whose no-speech probability is always near zero.
    let too_few_words = count < MIN_WORDS_A_SECOND * voiced && (confidence < 0.3 || heard.language_confidence < 0.4);
    let no_voice = voiced == 0.0
        && (confidence < 0.5 || frames.iter().all(|frame| frame.samples.iter().all(|&sample| sample == 0.0)));
    !(says_nothing || model_hears_nobody || too_few_words || no_voice)
}
