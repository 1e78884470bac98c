//! The language and task that a checkpoint was tuned for.

use misheard_core::language_tag;
use misheard_models::{Checkpoint, Error};

use crate::config::{GENERATION, Generation};
use crate::vocabulary::Vocabulary;

pub(crate) struct Defaults {
    /// Whisper's code. Without it the language is detected.
    pub language: Option<String>,
    /// The token of the task.
    pub task: u32,
}

impl Defaults {
    /// As in Transformers, `forced_decoder_ids` count only where neither `language` nor `task` is given.
    pub fn read(generation: &Generation, vocabulary: &Vocabulary, checkpoint: &Checkpoint) -> Result<Self, Error> {
        let Generation { language, task, forced_decoder_ids, .. } = generation;
        if language.is_none() && task.is_none() {
            let is_forced = |token: u32| forced_decoder_ids.iter().flatten().any(|&(_, forced)| forced == Some(token));
            let language = vocabulary.languages.iter().find(|&&(_, token)| is_forced(token));
            let task = if is_forced(vocabulary.translate) { vocabulary.translate } else { vocabulary.transcribe };
            return Ok(Self { language: language.map(|(code, _)| code.clone()), task });
        }
        let task = match task.as_deref() {
            None | Some("transcribe") => vocabulary.transcribe,
            Some("translate") => vocabulary.translate,
            Some(other) => {
                return Err(
                    checkpoint.error_in(GENERATION, format!("the task is {other:?}; give transcribe or translate"))
                );
            }
        };
        let known = |name: &String| {
            let code = Some(code_of(name)).filter(|code| vocabulary.language_token(code).is_some());
            code.ok_or_else(|| {
                checkpoint.error_in(GENERATION, format!("the model has no token for its language {name:?}"))
            })
        };
        // An English-only model has no token for any language.
        let language = language.as_ref().filter(|_| !vocabulary.languages.is_empty()).map(known).transpose()?;
        Ok(Self { language, task })
    }
}

/// Whisper's code for `hi`, `<|hi|>` or `Hindi`.
fn code_of(name: &str) -> String {
    match language_tag(name.trim_matches(['<', '|', '>'])).split('-').next().unwrap_or_default() {
        "jv" => "jw".to_owned(),
        code => code.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_language_is_found_by_each_of_its_names() {
        let names =
            ["Hindi", "<|haw|>", "yue", "cantonese", "javanese", "flemish", "haitian creole", "norwegian", "tl"];
        assert_eq!(names.map(super::code_of), ["hi", "haw", "yue", "yue", "jw", "nl", "ht", "no", "tl"]);
    }
}
