//! Whether what Whisper wrote was speech. The evidence is the audio and the model's doubt, never the words.
//!
//! The voice detector is the first guard, and passes most music. Each of these needs two signs, because speech in
//! noise, or in a language that the model knows badly, shows any one of them.

use misheard_speech::Chunk;

use crate::Decoded;

/// Slow speech has over one word a second.
const MIN_WORDS_A_SECOND: f64 = 0.6;

pub(crate) fn is_speech(decoded: &Decoded, audio: Chunk<'_>) -> bool {
    let voiced = audio.voiced_seconds();
    let count = decoded.words.len() as f64;
    // The geometric mean, because an invented phrase is sure of all but its first word.
    let confidence = (decoded.words.iter().map(|word| word.confidence.ln()).sum::<f64>() / count.max(1.0)).exp();
    let says_nothing = !decoded.words.iter().any(|word| word.text.contains(char::is_alphanumeric));
    let model_finds_no_speech = decoded.no_speech > 0.5 && confidence < 0.3;
    // Holds for large-v3-turbo too, whose no-speech probability is always near zero.
    let too_few_words = count < MIN_WORDS_A_SECOND * voiced && (confidence < 0.3 || decoded.language_confidence < 0.4);
    let no_voice = voiced == 0.0 && (confidence < 0.5 || audio.is_all_zeros());
    !(says_nothing || model_finds_no_speech || too_few_words || no_voice)
}
