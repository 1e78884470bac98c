//! Scoring some rows of a set, and joining what the shards found.
//!
//! A shard keeps each row's results rather than their sums. Adding them again in the order of the rows is then the very
//! fold that one process makes, so ties, examples and draws come out the same.

use super::method::Method;
use super::totals::Totals;
use super::worker::{Languages, Results};
use super::{Outcome, Run};
use crate::analysis::confusions::Confusions;
use crate::{Error, Row, Rows};

/// The rows of one shard. It meets the languages of the others too, so that all shards have one signature.
struct Held<'a, R, F> {
    rows: &'a mut R,
    holds: F,
    languages: &'a Languages<'a>,
}

impl<R: Rows, F: FnMut(&mut Row) -> bool + Send> Rows for Held<'_, R, F> {
    type Error = R::Error;

    fn systems(&self) -> Vec<String> {
        self.rows.systems()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, R::Error> {
        while self.rows.next_row(row)? {
            if (self.holds)(row) {
                return Ok(true);
            }
            self.languages.meet(row)?;
        }
        Ok(false)
    }
}

impl Run<'_> {
    /// Shows `holds` every row in order, and scores those that it chooses.
    pub fn score_shard<R: Rows>(
        &self,
        rows: &mut R,
        holds: impl FnMut(&mut Row) -> bool + Send,
        sink: impl FnMut(&Row, &Results) -> Result<(), R::Error> + Send,
    ) -> Result<(Outcome, Method), R::Error> {
        let languages = Languages::new(self.settings)?;
        self.fold(&mut Held { rows, holds, languages: &languages }, &languages, sink)
    }
}

/// Adds up the results of shards that kept their alignments.
pub struct Merge<'a> {
    method: &'a Method,
    systems: usize,
    totals: Totals,
    confusions: Confusions,
}

impl<'a> Merge<'a> {
    pub fn new(method: &'a Method, systems: &[String]) -> Self {
        let totals = Totals::new(method.asked.clone(), systems.to_vec());
        Self { method, systems: systems.len(), totals, confusions: Confusions::default() }
    }

    /// Takes the rows in the order of the whole set.
    pub fn add(&mut self, row: &Row, results: &Results) -> Result<(), Error> {
        let lengths = [row.hypotheses.len(), results.scored.len(), results.found.len(), results.plainer.len()];
        if lengths != [self.systems; 4] {
            return Err(Error::Row { id: row.id.clone(), cause: "it lacks one result for each system".into() });
        }
        self.totals.add(row, results);
        for (system, (scored, hypothesis)) in results.scored.iter().zip(&row.hypotheses).enumerate() {
            if !hypothesis.missing && !self.method.asked.brief {
                self.confusions.add(system, &scored.alignment);
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Outcome {
        self.totals.finish(self.method, &mut self.confusions)
    }
}
