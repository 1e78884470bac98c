//! What the user says about the input.

use std::path::PathBuf;
use std::sync::Arc;

use misheard_core::{Hyphens, Settings};
use misheard_timed::{Glm, GlmInput, Rewriter};

use crate::Format;

/// How to read the input where the files do not tell.
#[derive(Clone, Debug, Default)]
pub struct InputOptions {
    /// For both sides, unless `hyp_format` is set.
    pub format: Option<Format>,
    pub hyp_format: Option<Format>,
    pub id_column: Option<String>,
    /// Several columns are several whole references.
    pub ref_columns: Vec<String>,
    /// Each column is one system.
    pub hyp_columns: Vec<String>,
    pub speaker_column: Option<String>,
    /// Makes a reference with no hypothesis an error.
    pub refuse_missing: bool,
    /// A table of further columns.
    pub meta: Option<PathBuf>,
    /// The columns that fill `Facts::columns`: from the reference, else `meta`, else a hypothesis file.
    pub columns: Vec<String>,
    /// Reads `{ a / b }` in references whose format does not define it.
    pub alternatives: bool,
    /// Reads `(word)` as a word that may be left out.
    pub optional_words: bool,
    /// Leaves `ID.norm.json` unread.
    pub no_spoken_forms: bool,
    /// Scores timed files per recording even where their segments agree.
    pub whole_recordings: bool,
    /// Reads a single file as references with no systems. Its ids may repeat, and memory does not grow with them.
    pub references_only: bool,
    /// Reads every column of a table, to be written out again.
    pub keep_fields: bool,
    /// A name for each system, in order. Empty leaves them named after their files or columns.
    pub system_names: Vec<String>,
    /// Which row counts where several have one id. `None` makes that an error.
    pub repeated_ids: Option<RepeatedIds>,
    /// NIST's mapping rules, for both sides.
    pub glm: Option<Arc<Glm>>,
    /// Leaves hyphens inside words after those rules.
    pub glm_keeps_hyphens: bool,
    /// Lets a file of hypotheses lack some of `hyp_columns`, which are then another file's.
    pub spreads_hyp_columns: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, strum::EnumString, strum::Display, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum RepeatedIds {
    First,
    Last,
}

impl InputOptions {
    /// The columns that every source looks for. The speaker's comes last: it may lie in any file, like the others.
    pub(crate) fn wanted(&self) -> impl Iterator<Item = &String> {
        self.columns.iter().chain(&self.speaker_column)
    }

    /// Takes the GLM's rules over from the scorer. They depend on each file's format, and apply before words are placed by time.
    pub fn take_glm(&mut self, settings: &mut Settings) {
        self.glm = settings.glm.as_deref().and_then(|source| Glm::parse(source).ok()).map(Arc::new);
        self.glm_keeps_hyphens = settings.text.hyphens != Hyphens::Split;
        settings.mapping = None;
    }

    /// The GLM's rules for a side in NIST's `format`.
    pub(crate) fn rewriter(&self, format: &'static str, is_reference: bool) -> Option<Rewriter> {
        let input = GlmInput {
            format,
            is_reference,
            split_hyphens: !self.glm_keeps_hyphens,
            optional_words: self.optional_words,
        };
        self.glm.as_ref().map(|glm| glm.rewriter(input))
    }

    pub(crate) fn markup(&self) -> misheard_timed::Markup {
        misheard_timed::Markup { alternatives: self.alternatives, optional_words: self.optional_words }
    }
}

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Reference,
    Hypothesis,
    /// One table that holds both sides.
    Both,
    Meta,
}

impl Role {
    pub fn has_reference(self) -> bool {
        matches!(self, Self::Reference | Self::Both)
    }

    pub fn has_hypotheses(self) -> bool {
        matches!(self, Self::Hypothesis | Self::Both)
    }

    pub fn format(self, options: &InputOptions) -> Option<Format> {
        match self {
            Self::Hypothesis => options.hyp_format.or(options.format),
            Self::Reference | Self::Both => options.format,
            Self::Meta => None,
        }
    }

    pub fn format_flag(self) -> &'static str {
        if self == Self::Hypothesis { "--hyp-format" } else { "--format" }
    }
}
