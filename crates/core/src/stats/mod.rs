//! How sure the figures are, and for whom they hold.

mod bootstrap;
mod breakdown;
mod columns;
mod comparisons;
pub mod gate;
mod jackknife;
mod kinds;
mod ledger;
pub mod saved;
mod shares;
mod slices;
mod speakers;
mod student;

pub(crate) use breakdown::Breakdown;
pub use columns::slice_value;
pub use ledger::Ledger;
pub(crate) use slices::{Grouping, Slices};
