//! Normalising, counting, error analysis and statistics. Nothing here touches a file.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod analysis;
pub mod audit;
pub mod bench;
mod built_in;
pub mod commands;
mod compare;
mod counter;
mod counts;
pub mod disagreement;
mod edit;
mod error;
mod excerpt;
mod kind;
mod percentile;
mod punctuation;
mod record;
mod run;
mod scored;
mod sentence;
mod settings;
pub mod split;
mod stats;
mod stored_steps;
pub mod summary;
mod text;
mod weights;

pub use analysis::dialect::built_in_lexicon;
pub use analysis::meaning::SentenceModel;
pub use analysis::opposites::opposite_pair;
pub use analysis::severity::Severity;
pub use counter::Counter;
pub use counts::{Counts, ratio};
pub use edit::{Edit, Mapping};
pub use error::{Error, RowError};
pub use kind::{BadKindName, ErrorKind, Kind};
pub use percentile::Percentiles;
pub use record::{Facts, Hypothesis, Line, MAX_TEXT_BYTES, Piece, Row, Rows, Transcript, Word};
pub use run::{MAX_SYSTEMS, MAX_THREADS, Merge, Method, Outcome, Results, Run, thread_count};
pub use scored::{Alignment, KindCounts, Layout, LineCounts, Op, Scored, Side, Step, UnknownPair};
pub use sentence::ends_sentence;
pub use settings::{Costs, Hyphens, LexiconPair, Normalizer, Settings, TextSettings, Unit};
pub use stats::{
    GroupedColumn, Ledger, Period, Stretches, correct_by_holm, gate, saved, slice_value, student, trials_to_show,
};
pub use summary::Summary;
pub use text::{Normalize, check_language_count, is_unspaced, language_tag, to_simplified};
pub use weights::Weights;

/// What is stored leaves such values out.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
