//! What a summary says of its input, which the scorer never sees.

use misheard_core::Summary;
use misheard_core::summary::Frozen;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Provenance {
    /// The paths, as they were given.
    pub inputs: Vec<String>,
    pub frozen: Option<Frozen>,
    /// For each system, the hypotheses with no reference.
    pub extra: Vec<u64>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Provenance {
    pub fn add_to(&self, summary: &mut Summary) {
        summary.frozen.clone_from(&self.frozen);
        summary.systems.iter_mut().zip(&self.extra).for_each(|(system, &extra)| system.extra = extra);
        summary.notes.splice(..0, self.notes.iter().cloned());
        summary.warnings.splice(..0, self.warnings.iter().cloned());
    }
}
