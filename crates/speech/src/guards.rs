//! Whether what a model wrote was speech. The evidence is the audio and the model's doubt, never the words.

use crate::Heard;
use crate::gate::Frame;
use crate::transcript::mean_confidence;
use crate::window::voiced_seconds;

pub(crate) fn is_speech(heard: &Heard, frames: &[Frame]) -> bool {
    let (confidence, voiced) = (mean_confidence(&heard.words), voiced_seconds(frames));
    if std::env::var_os("DBG").is_some() {
        eprintln!(
            "len {:.1} voiced {voiced:.1} words {} conf {confidence:.2} lp {:.2} ns {:.2} lang {} {:.2} {:?} {:.60}",
            frames.len() as f64 * 0.032,
            heard.words.len(),
            heard.mean_log_probability,
            heard.no_speech,
            heard.language,
            heard.language_confidence,
            heard.ending,
            crate::join_words(&heard.words)
        );
    }
    let says_nothing = !heard.words.iter().any(|word| word.text.chars().any(char::is_alphanumeric));
    let model_doubts = heard.no_speech > 0.6 && heard.mean_log_probability < -1.0;
    !(says_nothing || model_doubts)
}
