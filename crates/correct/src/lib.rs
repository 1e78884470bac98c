//! Words in, corrections out. No layer rewrites anything: each proposes changes, with a reason.
#![doc(hidden)]
#![allow(missing_docs)]

mod change;

pub use change::{Change, Heard, Layer, Suggester};
