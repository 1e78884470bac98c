//! What a recogniser can do, so that a request for anything else is refused and not ignored.

use crate::{Error, Request};

/// A BCP 47 language, and the code that a model may know it by instead.
const SYNONYMS: [(&str, &str); 4] = [
    ("fil", "tl"),
    ("jv", "jw"),
    ("nb", "no"),
    // Nigerian Pidgin, which misheard scores, is written as the nearest that models know.
    ("pcm", "en"),
];

/// The default can do nothing but give the words of a recording, in any language.
#[derive(Clone, Debug, Default)]
pub struct Abilities {
    /// Whose they are, for messages.
    pub name: String,
    /// Empty where any language may be asked for.
    pub languages: Vec<String>,
    pub word_times: bool,
    /// It then honours [`Prefix`](crate::Prefix), and takes inputs of 28 s.
    pub streaming: bool,
    /// Whether it can favour a list of terms.
    pub biasing: bool,
    pub prompt: bool,
    /// The most audio in one input. Longer speech is split at its pauses.
    pub max_seconds: Option<f64>,
    /// How many inputs it gains from having at once; 0 and 1 both mean one at a time.
    pub batch_size: usize,
}

impl Abilities {
    pub fn check(&self, request: &Request) -> Result<(), Error> {
        if !request.terms.is_empty() && !self.biasing {
            return Err(self.unsupported("terms"));
        } else if !request.prompt.trim().is_empty() && !self.prompt {
            return Err(self.unsupported("prompt"));
        }
        request.language.iter().try_for_each(|tag| self.language(tag).map(drop))
    }

    pub fn check_streaming(&self) -> Result<(), Error> {
        // A word becomes final by its time.
        if self.streaming && self.word_times { Ok(()) } else { Err(self.unsupported("stream")) }
    }

    pub fn unsupported(&self, option: &'static str) -> Error {
        Error::Unsupported { model: self.name.clone(), option }
    }

    /// The recogniser's own code for a BCP 47 tag or a language's name.
    pub fn language(&self, tag: &str) -> Result<String, Error> {
        let primary_of = |tag: &str| tag.split(['-', '_']).next().unwrap_or(tag).trim().to_lowercase();
        let given = primary_of(tag);
        let primary =
            if self.languages.contains(&given) { given } else { primary_of(&misheard_core::language_tag(tag)) };
        if self.languages.is_empty() || self.languages.contains(&primary) {
            return Ok(primary);
        }
        let synonym = SYNONYMS.iter().find(|(name, _)| *name == primary).map(|(_, code)| code.to_string());
        synonym.filter(|code| self.languages.contains(code)).ok_or_else(|| {
            let model = self.name.clone();
            let tag = tag.to_owned();
            if self.languages == ["en"] {
                Error::OnlyEnglish { model, tag }
            } else {
                Error::UnknownLanguage { model, tag, known: self.languages.clone() }
            }
        })
    }
}
