//! The rows that are kept to be shown with their alignments.

use std::cmp::Reverse;

use misheard_core::{Row, Scored};

use crate::Error;

/// Which rows to keep.
#[derive(Clone, Debug, Default)]
pub struct Show {
    /// So many of those with most errors. `usize::MAX` keeps every row, in order.
    pub worst: usize,
    pub ids: Vec<String>,
}

pub struct ShownRow {
    errors: u64,
    pub id: String,
    /// One for each system.
    pub scored: Vec<Scored>,
}

pub(super) struct ShownRows<'a> {
    show: &'a Show,
    named: Vec<ShownRow>,
    worst: Vec<ShownRow>,
    /// A row must have this many errors to be among the worst so far.
    min_errors: u64,
}

impl<'a> ShownRows<'a> {
    pub fn new(show: &'a Show) -> Self {
        Self { show, named: Vec::new(), worst: Vec::new(), min_errors: u64::from(show.worst != usize::MAX) }
    }

    pub fn are_wanted(&self) -> bool {
        self.show.worst > 0 || !self.show.ids.is_empty()
    }

    pub fn add(&mut self, row: &Row, scored: &[Scored]) {
        let errors = scored.iter().map(|scored| scored.counts.errors()).sum();
        let kept = || ShownRow { errors, id: row.id.clone(), scored: scored.to_vec() };
        if self.show.ids.contains(&row.id) {
            self.named.push(kept());
        } else if self.show.worst > 0 && errors >= self.min_errors {
            self.worst.push(kept());
            if self.worst.len() / 2 >= self.show.worst {
                self.keep_worst();
                self.min_errors = self.worst.last().map_or(1, |last| last.errors + 1);
            }
        }
    }

    fn keep_worst(&mut self) {
        if self.show.worst != usize::MAX {
            self.worst.sort_by_key(|kept| Reverse(kept.errors));
            self.worst.truncate(self.show.worst);
        }
    }

    /// The rows that were named, then the worst.
    pub fn finish(mut self) -> Result<Vec<ShownRow>, Error> {
        if let Some(id) = self.show.ids.iter().find(|&id| !self.named.iter().any(|kept| kept.id == *id)) {
            return Err(Error::NoSuchRow(id.clone()));
        }
        self.keep_worst();
        self.named.append(&mut self.worst);
        Ok(self.named)
    }
}
