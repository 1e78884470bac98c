//! The API key of a vendor or a server. It goes into one header, and is taken out of whatever comes back.

use serde_json::Value;

use crate::Error;

/// A stretch of the key this long is hidden too, as servers shorten, wrap and escape what they repeat.
const MIN_STRETCH: usize = 12;
/// The same in an answer, whose ids must not be damaged for looking like a made-up key.
const MIN_STRETCH_IN_ANSWER: usize = 24;
/// A shorter key is a mock's, and may well be a word of the transcript.
const MIN_SECRET: usize = 8;
const HIDDEN: &str = "[key]";

/// It has no `Debug` or `Display`, so that no message can take it in.
pub struct Key(String);

impl Key {
    pub fn read(variable: &str) -> Result<Self, Error> {
        match std::env::var(variable).unwrap_or_default().trim() {
            "" => Err(Error::NoKey),
            key if key.chars().all(|c| c.is_ascii_graphic()) => Ok(Self(key.to_owned())),
            _ => Err(Error::BadKey(variable.to_owned())),
        }
    }

    /// The value of its header.
    pub fn after(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.0)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.len() >= MIN_SECRET && text.contains(&self.0)
    }

    pub fn hide(&self, text: &str) -> String {
        self.hide_stretches(text, MIN_STRETCH)
    }

    fn hide_stretches(&self, text: &str, min_stretch: usize) -> String {
        let escaped = String::from_iter(url::form_urlencoded::byte_serialize(self.0.as_bytes()));
        let width = min_stretch.min(self.0.len());
        let mut is_secret = vec![false; text.len()];
        for (at, stretch) in text.as_bytes().windows(width).enumerate() {
            // A key is ASCII without spaces, which settles most stretches of a transcript at once.
            let is_in = |key: &str| key.as_bytes().windows(width).any(|part| part == stretch);
            if stretch.iter().all(u8::is_ascii_graphic) && (is_in(&self.0) || is_in(&escaped)) {
                is_secret[at..at + width].fill(true);
            }
        }
        let mut shown = String::new();
        for (at, character) in text.char_indices() {
            if !is_secret[at] {
                shown.push(character);
            } else if at == 0 || !is_secret[at - 1] {
                shown.push_str(HIDDEN);
            }
        }
        shown
    }

    /// Answers are stored, and some repeat the request.
    pub fn hide_in_answer(&self, answer: &mut Value) {
        let hide = |text: &str| self.hide_stretches(text, MIN_STRETCH_IN_ANSWER);
        match answer {
            _ if self.0.len() < MIN_SECRET => {}
            Value::String(text) => *text = hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in_answer(item)),
            Value::Object(members) => {
                *members = std::mem::take(members).into_iter().map(|(name, value)| (hide(&name), value)).collect();
                members.values_mut().for_each(|value| self.hide_in_answer(value));
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_is_hidden_whole_shortened_and_escaped() {
        let key = Key("made/up+0123456789abcdef==".into());
        assert_eq!(key.hide("é Token made/up+0123456789abcdef== é"), "é Token [key] é");
        assert_eq!(key.hide("made/up+01234… is wrong"), "[key]… is wrong");
        assert_eq!(key.hide("?key=made%2Fup%2B0123456789abcdef%3D%3D&a"), "?key=[key]&a");
        let mut answer = json!({ "sent": [{ "made/up+0123456789abcdef==": "made/up+0123456789abcdef==" }], "n": 1 });
        key.hide_in_answer(&mut answer);
        assert_eq!(answer, json!({ "sent": [{ "[key]": "[key]" }], "n": 1 }));
    }

    #[test]
    fn a_word_that_serves_a_mock_as_its_key_stays_in_transcripts() {
        let key = Key("test".into());
        let mut answer = json!({ "text": "a test" });
        key.hide_in_answer(&mut answer);
        assert_eq!(answer["text"], "a test");
        assert_eq!(key.hide("bad key test"), "bad key [key]");
    }
}
