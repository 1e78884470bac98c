//! The arithmetic of a transformer on a CPU: packed matrices, attention, and the functions between them.
//!
//! Every product is one loop (`tile`) around one instruction (`dot`), which multiplies the one, two or four
//! numbers in each 32-bit lane and adds them up. Only the instruction differs between processors.
#![doc(hidden)]

mod attention;
mod choice;
mod dot;
mod elementwise;
mod matrix;
mod rows;
mod tile;

pub use attention::{AttentionScratch, Head, RelativeKeys};
pub use choice::{Kernels, Path, Role};
pub use elementwise::Activation;
pub use matrix::Matrix;
pub use rows::{Rows, View};
