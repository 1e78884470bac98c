//! Every option, declared once. A field of one of these structs is a flag of the command (`count_spaces` is
//! `--count-spaces`), a key of a plan and a keyword in Python, and its doc comment is its help.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod judging;
mod keys;
mod list;
mod meaning;
mod reading;
mod scoring;
mod split;
mod text;
mod values;

pub use clap::Args;
pub use judging::{JudgingOptions, MissingPrediction, RuleOptions, read_grammar};
pub use keys::{Key, KeyError, Problem, from_keys, keys};
pub use list::{List, no_terms};
pub use meaning::Loading;
pub use reading::{PairingOptions, ReferenceOptions, TrainingOptions};
pub use scoring::{AlignmentOptions, AnalysisOptions, Missing, PlanOptions, ScoringOptions, crossed};
pub use split::SplitOptions;
pub use text::TextOptions;
pub use values::{Bounded, Confidence, Rate, ValueError, Weight, from_text, one_of};

/// Why options that are each well formed cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file that an option names is at fault.
    #[error(transparent)]
    File(#[from] misheard_formats::Error),
    #[error("the only built-in dialect is pcm; give a lexicon for {0} with --lexicon")]
    Dialect(String),
    /// An entry of a list that was given without a file.
    #[error("an entry of --{option} is not valid; {cause}")]
    Entry { option: &'static str, cause: ValueError },
    #[error("--{option} is not valid; {cause}")]
    Value { option: &'static str, cause: ValueError },
    #[error("the rules of --glm are not valid; {0}")]
    Glm(misheard_timed::ParseError),
    #[cfg(feature = "meaning")]
    #[error(transparent)]
    Model(#[from] misheard_meaning::Error),
    #[cfg(not(feature = "meaning"))]
    #[error("--meaning needs a model, and this misheard was built without the feature `transcribe`, which runs them")]
    NoModels,
    #[error("--{option} does nothing without --{needed}")]
    Needs { option: &'static str, needed: &'static str },
}
