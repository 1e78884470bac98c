//! Judges voice commands by what the system did. These figures are never mixed with word errors.
//!
//! Each turn is first held against its label once, whatever the threshold. Outcomes, rates, the sweep
//! and the slices all follow from that, so they cannot disagree.

pub mod compared;
mod figures;
mod judge;
mod latency;
mod outcome;
mod reason;
mod slots;
pub mod summary;
mod tables;
mod threshold;
mod transcripts;
mod turn;
mod values;

pub use judge::{Rules, judge};
pub use outcome::{Outcome, Success};
pub use reason::Reason;
pub use turn::{
    Answers, Label, MAX_SLOT_BYTES, MAX_SLOTS, Moment, Prediction, Slot, TestSet, Times, name_key, same_name,
};
