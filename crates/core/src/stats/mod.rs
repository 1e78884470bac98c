//! How sure the figures are, and for whom they hold.

mod bootstrap;
mod breakdown;
mod columns;
mod comparisons;
mod dates;
pub mod gate;
mod jackknife;
mod kinds;
mod ledger;
pub mod saved;
mod shares;
mod slices;
mod speakers;
mod stretches;
pub mod student;
mod trend;

pub(crate) use breakdown::Breakdown;
pub use columns::{GroupedColumn, slice_value};
pub use comparisons::correct_by_holm;
pub use dates::Period;
pub use ledger::Ledger;
pub use shares::trials_to_show;
pub(crate) use slices::{Grouping, Slices};
pub use stretches::Stretches;
