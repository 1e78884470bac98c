//! The rows that `--show` and `--row` ask for.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use misheard_core::{Row, Scored};

use crate::output;

const WIDTH_OFF_TERMINAL: usize = 120;

struct Kept {
    errors: u64,
    id: String,
    scored: Vec<Scored>,
}

pub(crate) struct ShownRows<'a> {
    /// `usize::MAX` keeps every row, in order.
    count: usize,
    ids: &'a [String],
    named: Vec<Kept>,
    worst: Vec<Kept>,
    /// A row must have this many errors to be among the worst so far.
    least_errors: u64,
}

impl<'a> ShownRows<'a> {
    pub(crate) fn new(count: usize, ids: &'a [String]) -> Self {
        Self { count, ids, named: Vec::new(), worst: Vec::new(), least_errors: u64::from(count != usize::MAX) }
    }

    pub(crate) fn are_wanted(&self) -> bool {
        self.count > 0 || !self.ids.is_empty()
    }

    pub(crate) fn add(&mut self, row: &Row, scored: &[Scored]) {
        let errors = scored.iter().map(|scored| scored.counts.errors()).sum();
        let kept = || Kept { errors, id: row.id.clone(), scored: scored.to_vec() };
        if self.ids.contains(&row.id) {
            self.named.push(kept());
        } else if self.count > 0 && errors >= self.least_errors {
            self.worst.push(kept());
            if self.worst.len() / 2 >= self.count {
                self.keep_worst();
                self.least_errors = self.worst.last().map_or(1, |last| last.errors + 1);
            }
        }
    }

    fn keep_worst(&mut self) {
        if self.count != usize::MAX {
            self.worst.sort_by_key(|kept| Reverse(kept.errors));
            self.worst.truncate(self.count);
        }
    }

    pub(crate) fn print(mut self, systems: &[String], unit: &str) -> Result<()> {
        if let Some(id) = self.ids.iter().find(|&id| !self.named.iter().any(|kept| kept.id == *id)) {
            bail!("--row: no reference has the id {id:?}");
        }
        self.keep_worst();
        let width = terminal_size::terminal_size().map_or(WIDTH_OFF_TERMINAL, |(width, _)| width.0.into());
        if self.count > 0 && self.named.is_empty() && self.worst.is_empty() {
            output::note("no row has an error, so --show prints none");
        }
        for kept in self.named.iter().chain(&self.worst) {
            for (system, scored) in systems.iter().zip(&kept.scored) {
                let block = misheard_report::aligned_row(&kept.id, system, scored, unit, width);
                let is_empty = !scored.skipped && scored.alignment.steps().len() == 0;
                output::print(&(block + if is_empty { "Both sides are empty.\n\n" } else { "\n" }))?;
            }
        }
        Ok(())
    }
}
