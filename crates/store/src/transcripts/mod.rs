//! The rows that `transcribe` writes: each a transcript, with what it was made from and how.

mod merge;
mod row;

pub use merge::{Merged, merge};
pub use row::{Head, Position, Unusable, is_row, short_hash, with_position};
