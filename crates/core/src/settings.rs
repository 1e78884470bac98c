//! Everything that can change a score.

use serde::{Deserialize, Serialize};

use crate::Kind;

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
    /// Whether `none` ignores letter case.
    pub fold_case: bool,
    /// Phrases and what to put in their place, applied after the normaliser.
    pub replacements: Vec<(String, String)>,
    /// Additions to the built-in word lists.
    pub word_kinds: Vec<(String, Kind)>,
}

/// A reference phrase and what a recogniser may write for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LexiconPair {
    /// True for another spelling of what was said, false for a rewrite into the standard language.
    pub faithful: bool,
    pub reference: String,
    pub hypothesis: String,
}

/// What one error adds to the weighted rate, where a wrong content word adds 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub name: f64,
    pub number: f64,
    pub negation: f64,
    pub date: f64,
    pub filler: f64,
    pub function: f64,
    pub content: f64,
    /// The most that a near-miss spelling of a function or content word adds.
    pub near_miss: f64,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            name: 2.0,
            number: 2.0,
            negation: 2.0,
            date: 2.0,
            filler: 0.1,
            function: 0.5,
            content: 1.0,
            near_miss: 0.25,
        }
    }
}

impl Weights {
    pub fn of(&self, kind: Kind) -> f64 {
        match kind {
            Kind::Name => self.name,
            Kind::Number => self.number,
            Kind::Negation => self.negation,
            Kind::Date => self.date,
            Kind::Filler => self.filler,
            Kind::Function => self.function,
            Kind::Content => self.content,
        }
    }

    /// The weight called `name`: a kind, `near-miss`, or none.
    pub fn by_name(&mut self, name: &str) -> Option<&mut f64> {
        Some(match name {
            "name" => &mut self.name,
            "number" => &mut self.number,
            "negation" => &mut self.negation,
            "date" => &mut self.date,
            "filler" => &mut self.filler,
            "function" => &mut self.function,
            "content" => &mut self.content,
            "near-miss" | "near_miss" => &mut self.near_miss,
            _ => return None,
        })
    }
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
    /// Whether a row with no hypothesis is left out, rather than counted as deletions.
    pub skip_missing: bool,
    /// The switches that changed how the readers took the text, for the signature.
    pub markup: Vec<&'static str>,
    /// Whether to stop at counts and rates.
    pub brief: bool,
    /// The columns to slice by; two names in one entry are crossed.
    pub slices: Vec<Vec<String>>,
    pub lexicon: Vec<LexiconPair>,
    pub terms: Vec<String>,
    pub weights: Weights,
    /// The confidence under which a line would be hidden.
    pub hide_below: Option<f64>,
    /// The error rate that shown lines should stay under.
    pub error_target: Option<f64>,
}

impl Settings {
    /// The input columns that the slices need, each once.
    pub fn columns(&self) -> Vec<String> {
        let mut columns: Vec<String> = Vec::new();
        for column in self.slices.iter().flatten() {
            if !columns.contains(column) {
                columns.push(column.clone());
            }
        }
        columns
    }
}
