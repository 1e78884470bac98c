//! Words in, corrections out. No layer rewrites anything: each proposes changes, with a reason.
#![doc(hidden)]
#![allow(missing_docs)]

mod change;
mod corrector;
mod distance;
mod growing;
mod language;
mod rewrite;
mod script;
mod segments;
mod sound;
mod terms;
mod text;
mod word;

pub use change::{Change, HypothesisWord, Layer, Suggester};
pub use corrector::Corrector;
pub use growing::{GrowingText, Revision};
pub use language::{is_common, is_rare};
pub use segments::correct_segments;
pub use text::{Corrected, Correction};
