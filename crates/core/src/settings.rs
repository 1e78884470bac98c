//! Everything that can change a score.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ErrorKind, Mapping, Period, SentenceModel, Weights};

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($body:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(strum::Display, strum::EnumString, strum::VariantNames)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
        #[non_exhaustive]
        pub enum $name { $($body)* }
    };
}

choice! {
    /// How text is evened out before it is compared.
    Normalizer {
        /// Splits on white space and changes nothing.
        None,
        /// Lower case, without punctuation.
        Basic,
        /// `Basic`, and one spelling for numbers, money, contractions and the like.
        #[default]
        Standard,
        /// OpenAI's English normaliser, faults included.
        Whisper,
        /// OpenAI's normaliser for other languages, faults included.
        WhisperBasic,
    }
}

choice! {
    /// What is counted.
    Unit {
        /// Characters for languages written without spaces, else words.
        #[default]
        Auto,
        /// What stands between white space.
        Word,
        /// Unicode code points.
        Char,
        /// Each Chinese, Japanese or Korean character, and each other word.
        Mixed,
        /// Characters as readers see them: a letter with its marks.
        Grapheme,
        /// Words found by dictionary in Thai, Chinese, Japanese, Khmer, Lao and Burmese.
        Dictionary,
    }
}

choice! {
    /// What a hyphen inside a word means.
    Hyphens {
        /// "well-known" is two words.
        #[default]
        Split,
        /// It is "wellknown".
        Join,
        /// It stays "well-known".
        Keep,
    }
}

choice! {
    /// The prices that the alignment minimises.
    Costs {
        /// Every error costs 1.
        #[default]
        Unit,
        /// sclite's 4 for a substitution and 3 for a gap, with letter case folded.
        Sclite,
    }
}

/// How text becomes units.
#[derive(Clone, Debug, Default)]
pub struct TextSettings {
    pub normalizer: Normalizer,
    pub unit: Unit,
    /// Whether the gap between two words is a character.
    pub count_spaces: bool,
    pub hyphens: Hyphens,
    pub drop_fillers: bool,
    /// Whether `[noise]` and `<unk>` are removed with their words.
    pub drop_tags: bool,
    /// Whether "comma" and "full stop" are marks where they are dictated.
    pub spoken_punctuation: bool,
    /// Whether `none` ignores letter case.
    pub fold_case: bool,
    /// Whether Traditional and Simplified Chinese, or Cyrillic and Latin Serbian, count as one.
    pub fold_script: bool,
    /// Phrases and what to put in their place, applied after the normaliser.
    pub replacements: Vec<(String, String)>,
    /// Additions to the built-in word lists, and the words of the user's own kinds.
    pub word_kinds: Vec<(String, ErrorKind)>,
}

/// A reference phrase and what a recogniser may write for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LexiconPair {
    /// True for another spelling of what was said, false for a rewrite into the standard language.
    pub faithful: bool,
    pub reference: String,
    pub hypothesis: String,
}

/// How a set of rows is scored.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub text: TextSettings,
    /// The language of every row. Without it each row gives its own, or is English.
    pub language: Option<String>,
    pub costs: Costs,
    /// Whether "ice cream" and "icecream" agree.
    pub compounds: bool,
    /// Whether "fi-" agrees with "fine".
    pub fragments: bool,
    /// Whether each speaker's words are scored against the best-fitting speaker of the other side.
    pub permute_speakers: bool,
    /// With it speakers' words agree only within this many seconds of each other, which makes cpWER tcpWER.
    pub collar: Option<f64>,
    /// Whether marks and capitals are scored too, apart from the words.
    pub punctuation: bool,
    /// The text of a GLM file, for the signature.
    pub glm: Option<String>,
    /// Its rules, unless the readers apply them.
    pub mapping: Option<Arc<dyn Mapping>>,
    /// Whether a row with no hypothesis is left out, rather than counted as deletions.
    pub skip_missing: bool,
    /// Whether a row whose hypothesis has no words is left out too, unless its reference has none.
    pub skip_empty: bool,
    /// The switches that changed how the readers took the text, for the signature.
    pub markup: Vec<&'static str>,
    /// Whether to stop at counts and rates.
    pub brief: bool,
    /// The columns to slice by; two names in one entry are crossed, and `date:week` gives a column's period.
    pub slices: Vec<Vec<String>>,
    pub lexicon: Vec<LexiconPair>,
    pub terms: Vec<String>,
    pub weights: Weights,
    /// Kinds that are critical besides those that always are.
    pub critical: Vec<ErrorKind>,
    /// The model whose judgement is a part of severity.
    pub meaning: Option<Arc<dyn SentenceModel>>,
    /// The confidence under which a line would be hidden.
    pub hide_below: Option<f64>,
    /// The error rate that shown lines should stay under.
    pub error_target: Option<f64>,
}

impl Settings {
    /// The input columns that the slices need, each once.
    pub fn columns(&self) -> Vec<String> {
        let mut columns: Vec<String> = Vec::new();
        for (column, _) in self.slices.iter().flatten().map(|by| Period::split(by)) {
            if !columns.iter().any(|known| known == column) {
                columns.push(column.to_owned());
            }
        }
        columns
    }

    /// The place of `speaker` among [`Self::columns`].
    pub(crate) fn speaker_column(&self) -> Option<usize> {
        self.columns().iter().position(|column| column.eq_ignore_ascii_case("speaker"))
    }
}
