//! How sure the figures are, and for whom they hold.

mod bootstrap;
mod comparisons;
mod ledger;
mod shares;
mod slices;

pub use ledger::Ledger;
pub(crate) use slices::{Grouping, Slices};
