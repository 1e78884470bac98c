//! Whisper has one token for both scripts of Chinese, and writes either unless it is shown one.

use misheard_core::{language_tag, to_simplified};
use misheard_speech::Word;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Script {
    Simplified,
    Traditional,
}

impl Script {
    /// The one that a language tag asks for, by its script or else its region.
    pub fn of(tag: &str) -> Option<Self> {
        let tag = language_tag(tag).to_ascii_lowercase();
        let mut subtags = tag.split('-');
        subtags.next().filter(|&language| language == "zh")?;
        subtags.find_map(|subtag| match subtag {
            "hans" | "cn" | "sg" => Some(Self::Simplified),
            "hant" | "tw" | "hk" | "mo" => Some(Self::Traditional),
            _ => None,
        })
    }

    /// "What follows is Mandarin."
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Simplified => "以下是普通话的句子。",
            Self::Traditional => "以下是普通話的句子。",
        }
    }

    /// Converts what the prompt did not. The way to Traditional depends on the sense, so that is left to the model.
    pub fn enforce(self, words: &mut [Word]) {
        if self == Self::Simplified {
            words.iter_mut().for_each(|word| word.text = to_simplified(&word.text));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_wins_over_a_region_and_other_languages_have_none() {
        assert_eq!(["zh-Hans", "cmn_hans_cn", "zh-CN", "zh-Hans-HK"].map(Script::of), [Some(Script::Simplified); 4]);
        assert_eq!(["zh-Hant", "zh-TW", "zh-Hant-CN"].map(Script::of), [Some(Script::Traditional); 3]);
        assert_eq!(["zh", "en-SG", "ja"].map(Script::of), [None; 3]);
    }

    #[test]
    fn simplified_is_written_whatever_the_model_wrote() {
        let mut words = [Word { text: Script::Traditional.prompt().into(), ..Word::default() }];
        Script::Simplified.enforce(&mut words);
        assert_eq!(words[0].text, Script::Simplified.prompt());
    }
}
