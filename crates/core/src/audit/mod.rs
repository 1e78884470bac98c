//! Whether a test set can be trusted: what it shares with training data, and what is amiss in its references.
//!
//! Text is always compared under the standard normaliser, so that a row is seen or clean however it is scored.

mod agreement;
mod habits;
mod near;
mod overlap;
mod places;
mod rare_units;
mod result;
mod rows;
mod thin;
mod units;

pub use overlap::{OverlapSearch, SEEN_COLUMN, Seen};
pub use result::*;

use crate::summary::SCHEMA;
use crate::{Error, Row};

/// A test set, held whole.
#[derive(Clone, Copy)]
pub struct TestSet<'a> {
    pub rows: &'a [Row],
    /// False where the rows are only numbered.
    pub has_ids: bool,
    /// The language of every row. Without it each row gives its own, or is English.
    pub language: Option<&'a str>,
}

impl TestSet<'_> {
    /// Checks the rows, whose hypotheses are those of `systems` and whose facts hold the columns of `slices`.
    /// Each entry of `slices` names one column, or several to cross.
    pub fn audit(&self, systems: &[String], slices: &[Vec<String>], seen: Option<Seen>) -> Result<Audit, Error> {
        let mut audit = Audit { schema: SCHEMA, rows: self.rows.len() as u64, ..Audit::default() };
        audit.checks = rows::check(self)?;
        audit.thin_slices = thin::slices(self, slices)?;
        if let Some(Seen { leakage, notes, warnings, .. }) = seen {
            audit.leakage = Some(leakage);
            audit.notes = notes;
            audit.warnings = warnings;
        }
        if !systems.is_empty() {
            let mut against = agreement::measure(self, systems)?;
            habits::measure(self, &mut against.systems)?;
            against.suspicions = agreement::suspicions(&against);
            against.suspicions.extend(habits::suspicion(&against.systems));
            audit.warnings.extend(against.suspicions.iter().map(|suspicion| suspicion.text.clone()));
            audit.notes.extend(agreement::blind_spots(&against));
            audit.against_systems = Some(against);
        }
        Ok(audit)
    }
}
