//! Which clips of a pool to label, and what their labels say of the whole pool. Nothing here touches a file.
//!
//! Systems' outputs are known for every clip, and where they disagree predicts where they err. Clips are drawn with
//! known probabilities that rise with disagreement. Each total is then a regression's prediction for the whole pool
//! plus the weighted residuals of the labelled clips, which stays unbiased however poor the prediction is.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod cut;
mod design;
mod draw;
mod estimator;
mod measure;
mod pool;
mod predictors;
mod ratio;
mod regression;
pub mod summary;

pub use design::{Budget, Design, Margins, Round, Strata};
pub use draw::Selected;
pub use estimator::{Estimates, Estimator, Observation, weighted_ratio};
pub use measure::{Output, Outputs, measure};
pub use pool::{Clip, MAX_SYSTEMS, Pool};
pub use predictors::{Predictors, Sums};
pub use ratio::{Difference, Ratio};
